package output

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
)

// In a work folder: what an exchange by plain renames has set aside, and a note of where it was.
const asideName, asideNoteName = "aside", "aside-from"

// move exchanges a path in the work folder with a live one. Either may be absent.
type move struct {
	staged, live      string
	brings, displaces bool // whether there is something at staged, and at live
}

func (m move) inverse() move {
	m.brings, m.displaces = m.displaces, m.brings
	return m
}

// apply makes all the moves or, by undoing those before a failure, none.
func (f *Folder) apply(moves []move) error {
	for i, m := range moves {
		if err := f.do(m); err != nil {
			for _, done := range slices.Backward(moves[:i]) {
				err = errors.Join(err, f.do(done.inverse()))
			}
			return err
		}
	}
	return nil
}

func (f *Folder) do(m move) error {
	switch {
	case !m.displaces:
		return f.rename(m.staged, m.live)
	case !m.brings:
		return f.rename(m.live, m.staged)
	case f.exchange(m.staged, m.live) == nil:
		return nil
	}
	// Windows and network file systems have no exchange. The note lets the next run put the
	// previous report back if this one is killed between the renames.
	aside := filepath.Join(f.work, asideName)
	from, err := filepath.Rel(f.root, m.live)
	if err != nil {
		from = m.live
	}
	if err := os.WriteFile(filepath.Join(f.work, asideNoteName), []byte(from), 0o666); err != nil {
		return err
	}
	if err := f.rename(m.live, aside); err != nil {
		return err
	}
	if err := f.rename(m.staged, m.live); err != nil {
		return errors.Join(err, f.rename(aside, m.live))
	}
	return os.Rename(aside, m.staged)
}

// restoreAside puts back what a run set aside and did not replace.
func (f *Folder) restoreAside(work string) error {
	aside := filepath.Join(work, asideName)
	if !exists(aside) {
		return nil
	}
	from, err := readRegular(filepath.Join(work, asideNoteName), maxManifestBytes)
	if err != nil || !filepath.IsLocal(string(from)) {
		return errors.Join(err, errors.New("the report came from outside the output folder"))
	}
	live := filepath.Join(f.root, string(from))
	if exists(live) {
		return nil
	}
	return os.Rename(aside, live)
}
