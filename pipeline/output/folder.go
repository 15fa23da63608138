package output

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

const (
	lockName   = ".reportgen-lock"
	workPrefix = ".reportgen-work-"
)

// Folder is the Target that writes. It touches the disk only once it is given a file.
//
// Runs that share a folder build side by side, each in its own work folder, and take turns only
// to swap finished reports into place.
type Folder struct {
	root   string
	inputs *Inputs
	drafts atomic.Int64

	turn sync.Mutex // the lock on root, within this run

	opening  sync.Once
	openErr  error
	created  []string // the folders down to root that we made, deepest first
	work     string
	workLock *lock

	// The calls that change what users see; tests make them fail.
	rename, exchange func(a, b string) error
}

// NewFolder returns the Target that writes under root and never replaces one of inputs.
func NewFolder(root string, inputs *Inputs) *Folder {
	return &Folder{root: root, inputs: inputs, rename: os.Rename, exchange: exchangeAtomically}
}

// exclusively calls change while no other run changes the folder.
func (f *Folder) exclusively(ctx context.Context, change func() error) error {
	f.turn.Lock()
	defer f.turn.Unlock()
	l, err := acquire(ctx, filepath.Join(f.root, lockName))
	if err != nil {
		return err
	}
	defer l.release()
	return change()
}

// scratch returns a path in the work folder that nothing has yet.
func (f *Folder) scratch(ctx context.Context) (string, error) {
	f.opening.Do(func() { f.openErr = cannotWrite(f.root, f.open(ctx)) })
	return filepath.Join(f.work, strconv.FormatInt(f.drafts.Add(1), 10)), f.openErr
}

func (f *Folder) open(ctx context.Context) error {
	for dir := filepath.Clean(f.root); !exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		f.created = append(f.created, dir)
	}
	if err := os.MkdirAll(f.root, 0o777); err != nil {
		return err
	}
	return f.exclusively(ctx, func() (err error) {
		f.clearLeftovers()
		if f.work, err = os.MkdirTemp(f.root, workPrefix); err != nil {
			return err
		}
		f.workLock, err = acquire(ctx, filepath.Join(f.work, lockName))
		return err
	})
}

// clearLeftovers removes the work folders of runs that were killed. Those of live runs are locked.
func (f *Folder) clearLeftovers() {
	entries, _ := os.ReadDir(f.root)
	for _, entry := range entries {
		if entry.IsDir() && strings.HasPrefix(entry.Name(), workPrefix) {
			work := filepath.Join(f.root, entry.Name())
			if l, _ := tryLock(filepath.Join(work, lockName)); l != nil {
				l.release()
				f.removeWork(work)
			}
		}
	}
}

// removeWork removes a work folder, unless it holds a report that cannot be put back.
// What it fails to remove, the next run tries again.
func (f *Folder) removeWork(work string) {
	if f.restoreAside(work) == nil {
		_ = os.RemoveAll(work)
	}
}

// Close implements Target.
func (f *Folder) Close() {
	if f.workLock != nil {
		f.workLock.release()
	}
	if f.work != "" {
		f.removeWork(f.work)
	}
	for _, dir := range f.created {
		if os.Remove(dir) != nil { // it holds a report
			return
		}
	}
}

func exists(file string) bool {
	_, err := os.Lstat(file)
	return !errors.Is(err, fs.ErrNotExist)
}
