package output

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

const lockRetry = 10 * time.Millisecond

// lock is an exclusive lock on a file that exists only while it is held. The system releases the
// lock of a process that dies.
type lock struct{ file *flock.Flock }

// tryLock returns nil if another holder has the lock.
func tryLock(file string) (*lock, error) {
	f := flock.New(file, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	locked, err := f.TryLock()
	if !locked {
		return nil, err
	}
	// The last holder may have removed the file between our opening and locking it.
	held, err := f.Stat()
	if named, _ := os.Stat(file); err != nil || named == nil || !os.SameFile(held, named) {
		return nil, errors.Join(err, f.Unlock())
	}
	return &lock{f}, nil
}

// acquire waits for the lock. On a file system without locks it succeeds at once.
func acquire(ctx context.Context, file string) (*lock, error) {
	for ctx.Err() == nil {
		l, err := tryLock(file)
		switch {
		case errors.Is(err, errors.ErrUnsupported), errors.Is(err, syscall.ENOLCK):
			return &lock{flock.New(file)}, nil
		case l != nil, err != nil:
			return l, err
		}
		time.Sleep(lockRetry)
	}
	return nil, ctx.Err()
}

// release cannot fail in a way that matters: the next holder removes a file that is left.
func (l *lock) release() {
	err := os.Remove(l.file.Path())
	_ = l.file.Unlock()
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // Windows removes no open file
		_ = os.Remove(l.file.Path())
	}
}
