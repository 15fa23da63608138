package output

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// IndexName is the name of a batch's index in the output folder.
const IndexName = "index.md"

// indexMark opens an index of ours. Markdown reads it as a link definition and shows nothing.
const indexMark = "[//]: # (Written by reportgen, which will replace it.)"

func markedIndex(markdown []byte) []byte {
	return slices.Concat([]byte(indexMark+"\n\n"), markdown)
}

// claimIndex returns ErrForeignIndex unless the index under root is ours or absent.
func claimIndex(root string) error {
	start, err := readRegular(filepath.Join(root, IndexName), int64(len(indexMark)))
	if errors.Is(err, fs.ErrNotExist) || bytes.Equal(start, []byte(indexMark)) {
		return nil
	}
	return ErrForeignIndex
}

// Index implements Target.
func (f *Folder) Index(ctx context.Context, markdown []byte) ([]Difference, error) {
	staged, err := f.scratch(ctx)
	if err != nil {
		return nil, err
	}
	live := filepath.Join(f.root, IndexName)
	return nil, cannotWrite(live, f.exclusively(ctx, func() error {
		if err := claimIndex(f.root); err != nil {
			return err
		}
		if err := os.WriteFile(staged, markedIndex(markdown), 0o666); err != nil {
			return err
		}
		return f.rename(staged, live)
	}))
}
