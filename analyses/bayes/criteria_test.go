package bayes

import (
	"math"
	"testing"
)

func TestLog1pIsExactToRounding(t *testing.T) {
	for size := 1e-20; size < 1; size *= 1.07 {
		for _, x := range []float64{size, -size} {
			if got, want := log1p(x), math.Log1p(x); math.Abs(got-want) > 0x1p-52*math.Abs(want) {
				t.Errorf("log1p(%g) = %g, want %g", x, got, want)
			}
		}
	}
}
