package output

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strconv"
)

// replacement works out the fewest moves that turn a spec's folders into those of a stage.
//
// A folder changes in one move where it can: the user's files in it are first linked into its
// successor, so they are never absent. A folder is pinned, and changes entry by entry, if it holds
// a folder or link that is not ours, or is the working directory.
type replacement struct {
	stage   string
	inputs  *Inputs
	old     holdings
	workDir fs.FileInfo
	// expected holds the files that the moves displace knowingly: ours (nil), and those linked into a successor.
	expected map[string]fs.FileInfo
	removals int
}

// replace moves the stage's folders into place. After an error, all is as it was.
func (f *Folder) replace(stage, name string, spared map[string]bool) error {
	r := replacement{stage: stage, inputs: f.inputs, old: superseded(f.root, name, spared), expected: map[string]fs.FileInfo{}}
	r.workDir, _ = os.Stat(".")
	var moves []move
	for _, rel := range []string{name + HandoutSuffix, name} {
		more, err := r.top(filepath.Join(stage, path.Base(rel)), filepath.Join(f.root, rel), rel)
		if err != nil {
			return err
		}
		moves = append(moves, more...)
	}
	if err := f.apply(moves); err != nil {
		return err
	}
	for _, m := range moves {
		if err := r.rescue(m); err != nil {
			return err
		}
	}
	return nil
}

// top plans one of a spec's two folders, which may be a link to a folder elsewhere.
func (r *replacement) top(staged, live, rel string) ([]move, error) {
	if !exists(staged) && !r.old.has(rel+"/") {
		return nil, nil
	}
	info, err := os.Lstat(live)
	if errors.Is(err, fs.ErrNotExist) {
		if !exists(staged) {
			return nil, nil
		}
		return []move{{staged: staged, live: live, brings: true}}, os.MkdirAll(filepath.Dir(live), 0o777)
	}
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if !exists(staged) {
			err = os.Mkdir(staged, 0o777) // an empty successor keeps the link alive
		}
		if err == nil {
			live, err = filepath.EvalSymlinks(live)
		}
	}
	if err != nil {
		return nil, err
	}
	moves, _, err := r.entry(staged, live, rel)
	return moves, err
}

// entry plans for something that is at live now, and says whether it pins the folder around it.
func (r *replacement) entry(staged, live, rel string) (moves []move, pins bool, err error) {
	current, err := os.Lstat(live)
	if err != nil {
		return nil, false, err
	}
	next, _ := os.Lstat(staged)
	switch {
	case current.IsDir() && (next == nil && r.old.has(rel+"/") || next != nil && next.IsDir()):
		moves, pins, err = r.children(staged, live, rel)
		if err != nil {
			return nil, false, err
		}
		if pins || r.workDir != nil && os.SameFile(current, r.workDir) {
			return append(moves, additions(staged, live)...), true, nil
		}
	case current.Mode().IsRegular() && (r.old.has(rel) || next != nil && sameBytes(staged, live)):
		if r.inputs.holds(current) {
			return nil, false, isAnInput(live)
		}
		r.expected[live] = nil
	case next != nil:
		return nil, false, inTheWay(live)
	default:
		// Windows cannot move a folder while a program has one of its files open.
		carried := current.Mode().IsRegular() && runtime.GOOS != "windows" && os.Link(live, staged) == nil
		if carried {
			r.expected[live] = current
		}
		return nil, !carried, nil
	}

	if next == nil {
		r.removals++
		return []move{{staged: filepath.Join(r.stage, ".removed-"+strconv.Itoa(r.removals)), live: live, displaces: true}}, false, nil
	}
	// Answer keys that someone has closed to others stay closed.
	if mode := current.Mode() | next.Mode()&0o700; mode != next.Mode() && current.IsDir() == next.IsDir() {
		err = os.Chmod(staged, mode)
	}
	return []move{{staged: staged, live: live, brings: true, displaces: true}}, false, err
}

func (r *replacement) children(staged, live, rel string) (moves []move, pinned bool, err error) {
	entries, err := os.ReadDir(live)
	if err != nil {
		return nil, false, err
	}
	for _, e := range entries {
		more, pins, err := r.entry(filepath.Join(staged, e.Name()), filepath.Join(live, e.Name()), rel+"/"+e.Name())
		if err != nil {
			return nil, false, err
		}
		moves, pinned = append(moves, more...), pinned || pins
	}
	return moves, pinned, nil
}

// additions returns the moves for what staged has and live lacks.
func additions(staged, live string) (moves []move) {
	entries, _ := os.ReadDir(staged) // absent if the folder is only being emptied
	for _, e := range entries {
		if to := filepath.Join(live, e.Name()); !exists(to) {
			moves = append(moves, move{staged: filepath.Join(staged, e.Name()), live: to, brings: true})
		}
	}
	return moves
}

// rescue puts back any file that someone saved into a folder between our listing and displacing it.
func (r *replacement) rescue(m move) error {
	if !m.displaces {
		return nil
	}
	return filepath.WalkDir(m.staged, func(displaced string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() {
			return err
		}
		live := m.live + displaced[len(m.staged):]
		if seen, ok := r.expected[live]; ok && (seen == nil || sameFile(seen, displaced)) {
			return nil
		}
		if err := os.MkdirAll(filepath.Dir(live), 0o777); err != nil {
			return err
		}
		return os.Rename(displaced, live)
	})
}

func sameFile(info fs.FileInfo, file string) bool {
	other, err := os.Lstat(file)
	return err == nil && os.SameFile(info, other)
}

// sameBytes lets a build adopt a copy of its own output whose manifest was lost: nothing is overwritten.
func sameBytes(a, b string) bool {
	x, errA := digest(a)
	y, errB := digest(b)
	return errA == nil && errB == nil && x == y
}
