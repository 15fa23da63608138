package parallel

import "sync"

// Ordered is With followed by merge(scratch), which is called for one job at a time in the jobs'
// order. Memory is then bounded by the workers and not by the jobs.
func Ordered[S any](n int, newScratch func() S, job func(scratch S, i int), merge func(scratch S)) {
	turn := sync.NewCond(new(sync.Mutex))
	merged, failed := 0, false
	With(n, newScratch, func(scratch S, i int) {
		finished := false
		defer func() { // also after a panic, or the later jobs would wait for ever
			turn.L.Lock()
			defer turn.L.Unlock()
			merged, failed = merged+1, failed || !finished
			turn.Broadcast()
		}()
		job(scratch, i)
		turn.L.Lock()
		defer turn.L.Unlock()
		for merged != i && !failed {
			turn.Wait()
		}
		if !failed {
			merge(scratch)
		}
		finished = true
	})
}
