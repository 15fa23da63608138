package parallel

import "sync"

// Ordered is With followed by merge(scratch), which is called for one job at a time in the jobs'
// order. Memory is then bounded by the workers and not by the jobs.
func Ordered[S any](n int, newScratch func() S, job func(scratch S, i int), merge func(scratch S)) {
	turn := sync.NewCond(new(sync.Mutex))
	merged := 0
	With(n, newScratch, func(scratch S, i int) {
		job(scratch, i)
		turn.L.Lock()
		defer turn.L.Unlock()
		for merged != i {
			turn.Wait()
		}
		merge(scratch)
		merged++
		turn.Broadcast()
	})
}
