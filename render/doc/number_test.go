package doc

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestNumbers(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Significant(0.914285, 3).String(), "0.914"},
		{Significant(250239.9, 3).String(), "250240"},
		{Significant(-9e-6, 3).String(), "−9.00×10⁻⁶"},
		{Significant(0.99996, 3).String(), "1.00"},
		{Significant(3.2e12, 3).TeX(), `3.20 \times 10^{12}`},
		{Significant(math.Inf(1), 3).String(), Undefined},
		{Fixed(-0.001, 2).String(), "0.00"},
		{Fixed(2.675, 2).String(), "2.68"},
		{Fixed(math.Nextafter(0.125, 0), 2).String(), "0.13"},
		{Beside(0.01733, 0.003, 3).String(), "0.01733"},
		{Beside(1000.12345, 0.01, 3).String(), "1000.1235"},
		{Beside(9e-6, 3, 3).String(), "9×10⁻⁶"},
		{Beside(-1e-17, 3, 3).String(), "0.00"},
		{Beside(-28863326358, 4e11, 3).String(), "−2.9×10¹⁰"},
		{Beside(5, math.NaN(), 3).String(), "5.00"},
		{Exact(0.1 + 0.2).String(), "0.3"},
		{Exact(-2).Operand(), "(-2)"},
		{Fixed(-868835.25, 1).Grouped(), "−868,835.3"},
		{Fixed(2871, 0).Grouped(), "2871"},
		{Count(1234567), "1,234,567"},
	} {
		if c.got != c.want {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
}

func TestRoundingStaysNearAndNeverHidesANumber(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		v := rng.NormFloat64() * math.Pow10(rng.IntN(40)-20)
		scale := math.Abs(v) * math.Pow10(rng.IntN(13)-6)
		if got := Significant(v, 3).Value(); math.Abs(got-v) > 0.00501*math.Abs(v) {
			t.Fatalf("%g prints as %g", v, got)
		}
		n := Beside(v, scale, 3)
		if got := n.Value(); got == 0 || math.Abs(got-v) > 0.00501*scale || strings.Contains(n.String(), "-") {
			t.Fatalf("%g beside %g prints as %s", v, scale, n)
		}
	}
}
