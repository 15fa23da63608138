// Command speed times the reportgen command and prints the tables of docs/performance.md.
// Run it from the repository's root:
//
//	go run ./internal/cmd/speed rivals [NAME...]   beside the rivals; exits 1 if a goal is missed
//	go run ./internal/cmd/speed wide [NAME...]     alone, on large and awkward inputs
package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

const (
	rivalsFolder = "internal/cmd/speed/rivals"
	raceRuns     = 7
	wideRuns     = 3
)

// bench is one run of this command.
type bench struct {
	folder
	binary string
	only   []string // the workloads to time; none means all
}

func main() {
	log.SetFlags(0)
	modes := map[string]func(bench) error{"rivals": bench.rivals, "wide": bench.wide}
	if len(os.Args) < 2 || modes[os.Args[1]] == nil {
		log.Fatal("usage: speed rivals|wide [NAME...]")
	}
	if err := run(modes[os.Args[1]], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func run(mode func(bench) error, only []string) (err error) {
	dir, err := os.MkdirTemp("", "speed")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	s := bench{folder{path: dir}, filepath.Join(dir, "reportgen"), only}
	if output, err := exec.Command("go", "build", "-o", s.binary, "./cmd/reportgen").CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	return mode(s)
}

// chosen returns the items that only names, or all of them.
func chosen[T any](all []T, only []string, name func(T) string) ([]T, error) {
	if len(only) == 0 {
		return all, nil
	}
	var some []T
	for _, wanted := range only {
		i := slices.IndexFunc(all, func(item T) bool { return name(item) == wanted })
		if i < 0 {
			return nil, fmt.Errorf("no workload is called %q; docs/performance.md lists them", wanted)
		}
		some = append(some, all[i])
	}
	return some, nil
}

func (s bench) wide() error {
	cases, err := chosen(wideCases(), s.only, func(w workload) string { return w.name })
	if err != nil {
		return err
	}
	fmt.Println("| Name | Case | Time | CPU time | Memory | Largest PDF |\n|---|---|--:|--:|--:|--:|")
	for _, w := range cases {
		spec, _, err := s.prepare(w)
		runs := make([]cost, wideRuns)
		for i := 0; i < wideRuns && err == nil; i++ {
			runs[i], err = measure([]string{s.binary, "-q", "-c", spec})
		}
		if err != nil {
			return err
		}
		c := medians(runs)
		fmt.Printf("| %s | %s | %.2f s | %.2f s | %.0f MB | %.1f MB |\n", w.name, w.about, c.seconds, c.cpu, c.peakMB, c.largestPDFMB)
	}
	return nil
}

func (s bench) rivals() error {
	all, err := chosen(races(), s.only, func(r race) string { return r.name })
	if err != nil {
		return err
	}
	fmt.Println("| Name | Workload | reportgen | Rival | Times as fast | Goal |\n|---|---|--:|--:|--:|--:|")
	var missed []error
	for _, r := range all {
		ours, theirs, err := s.race(r)
		if err != nil {
			return err
		}
		times, goal := theirs.seconds/ours.seconds, "none"
		if r.times > 0 {
			goal = fmt.Sprint(r.times)
		}
		if r.memory > 0 {
			goal += fmt.Sprintf(", in %.0f%% of the memory", 100*r.memory)
		}
		fmt.Printf("| %s | %s | %.3f s, %.0f MB | %.3f s, %.0f MB | %.1f | %s |\n",
			r.name, r.about, ours.seconds, ours.peakMB, theirs.seconds, theirs.peakMB, times, goal)
		if times < r.times || r.memory > 0 && ours.peakMB > r.memory*theirs.peakMB {
			missed = append(missed, fmt.Errorf("%s missed its goal", r.name))
		}
	}
	return errors.Join(missed...)
}

// race runs reportgen and the rival in turn, so that a busy spell slows both.
func (s bench) race(r race) (ours, theirs cost, err error) {
	cache, cacheErr := os.UserCacheDir()
	scripts, scriptsErr := filepath.Abs(rivalsFolder)
	spec, data, err := s.prepare(r.workload)
	if err = errors.Join(err, cacheErr, scriptsErr); err != nil {
		return ours, theirs, err
	}
	tools := filepath.Join(cmp.Or(os.Getenv("RIVALS_HOME"), filepath.Join(cache, "reportgen-rivals")), "bin")
	if _, err := os.Stat(tools); err != nil {
		return ours, theirs, fmt.Errorf("the rivals are not installed: run %s/setup", rivalsFolder)
	}
	// The scripts share out the cores themselves, and BLAS threads would only spin.
	env := []string{"LC_ALL=C.UTF-8", "OPENBLAS_NUM_THREADS=1", "PATH=" + tools + string(filepath.ListSeparator) + os.Getenv("PATH")}
	rival, rivalPDFs := []string{"python", filepath.Join(scripts, r.rival), data}, 0
	if filepath.Ext(r.rival) == ".R" {
		// R starts sooner with few packages, and runs short scripts faster uncompiled in a large heap.
		env = append(env, "R_DEFAULT_PACKAGES=stats,graphics,grDevices", "R_ENABLE_JIT=0", "R_VSIZE=100M")
		env = append(env, fmt.Sprint("TYPST_BUNDLE=", r.name == bundled))
		const program = "a <- commandArgs(TRUE); source(a[1]); source(a[2]); report(utils::read.csv(a[3]))"
		rival, rivalPDFs = []string{"Rscript", "--vanilla", "-e", program, filepath.Join(scripts, "document.R"), filepath.Join(scripts, r.rival), data}, r.pdfs
	}
	var ourRuns, theirRuns []cost
	for range raceRuns {
		if ours, err = measure([]string{s.binary, "-q", "-c", spec}); err != nil {
			return ours, theirs, err
		}
		if theirs, err = measure(rival, env...); err != nil {
			return ours, theirs, err
		}
		if ours.pdfs != r.pdfs || theirs.pdfs != rivalPDFs {
			return ours, theirs, fmt.Errorf("%s: reportgen wrote %d PDFs and the rival %d", r.name, ours.pdfs, theirs.pdfs)
		}
		ourRuns, theirRuns = append(ourRuns, ours), append(theirRuns, theirs)
	}
	return medians(ourRuns), medians(theirRuns), nil
}
