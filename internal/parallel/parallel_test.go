package parallel

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
)

func TestOrderedMergesEveryJobInOrder(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	for _, n := range []int{0, 1, 500} {
		var merged []int
		Ordered(n, func() *int { return new(int) }, func(scratch *int, i int) {
			*scratch = i
			runtime.Gosched()
		}, func(scratch *int) { merged = append(merged, *scratch) })
		if !slices.IsSorted(merged) || len(slices.Compact(merged)) != n {
			t.Errorf("%d jobs were merged as %v", n, merged)
		}
	}
}

func TestTryReturnsTheFirstError(t *testing.T) {
	job := func(i int) error {
		if i < 7 {
			return nil
		}
		return fmt.Errorf("job %d", i)
	}
	if err := Try(100, job); fmt.Sprint(err) != "job 7" || Try(7, job) != nil {
		t.Errorf("got %v", err)
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "job 3" {
			t.Errorf("recovered %v", cause)
		}
	}()
	Ordered(100, func() int { return 0 }, func(_, i int) {
		if i == 3 {
			panic("job 3")
		}
	}, func(int) {})
}
