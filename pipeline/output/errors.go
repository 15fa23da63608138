package output

import (
	"errors"
	"os"
	"syscall"

	"github.com/reportgen/reportgen/internal/diag"
)

// ErrForeignIndex means that a file with the index's name is not ours, and was left alone.
var ErrForeignIndex = errors.New(IndexName + " was not written by reportgen, so it is left as it is and the batch has no index")

var errNotRegular = errors.New("not a plain file")

func inTheWay(file string) error {
	return diag.Pos{File: file}.Errorf("this is in the way of the report, and reportgen has no record of writing it").
		WithHint("move or delete it, or choose another folder with -o")
}

func isAnInput(file string) error {
	return diag.Pos{File: file}.Errorf("this build reads the file, and would also replace it").
		WithHint("copy it out of the output folder and use the copy")
}

// cannotWrite words a system error by the place that the user knows, not by our work folder.
func cannotWrite(place string, err error) error {
	if _, worded := errors.AsType[*diag.Error](err); worded || err == nil {
		return err
	}
	if inner, ok := errors.AsType[*os.PathError](err); ok {
		err = inner.Err
	} else if inner, ok := errors.AsType[*os.LinkError](err); ok {
		err = inner.Err
	} else {
		return err
	}
	hint := "nothing there was changed; check the free space and permissions, and close programs that hold its files open"
	if errors.Is(err, syscall.EXDEV) || errors.Is(err, syscall.EBUSY) {
		hint = "a report's folder must be on the same file system as the output folder; mount or link the whole output folder"
	}
	return diag.Pos{File: place}.Errorf("cannot write: %v", err).WithHint("%s", hint)
}
