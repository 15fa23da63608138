package figure

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/reportgen/reportgen/render/font"
)

func TestTicks(t *testing.T) {
	for _, c := range []struct {
		axis   Axis
		lo, hi float64
		want   string
	}{
		{Axis{}, -0.3, 0.3, "−0.2 0 0.2|"},
		{Axis{}, 1990, 2020, "1990 2000 2010 2020|"},
		{Axis{}, 0, 60000, "0 20,000 40,000 60,000|"},
		{Axis{}, 0, 3e-9, "0 1 2 3|(×10⁻⁹)"},
		{Axis{}, 0, 3e13, "0 10 20 30|(×10¹²)"},
		{Axis{}, 1.7e9, 1.7e9 + 3, "0 1 2 3|x − 1,700,000,000"},
		{Axis{}, -1 - 3e-9, -1, "−3 −2 −1 0|x + 1 (×10⁻⁹)"},
		{Axis{}, 1e16, 1e16 + 2, "9.0 9.5 10.0 10.5 11.0|(×10¹⁵)"},
		{Axis{Integers: true}, 0, 1, "0 1|"},
		{Axis{Dates: true}, 18262, 18627, "2020-01 2020-07 2021-01|"},
		{Axis{Dates: true}, -1, 1, "1969-12-31 1970-01-01 1970-01-02|"},
		{Axis{Names: []string{"a", "b"}}, 0, 1, "a b|"},
	} {
		sc := (&sheet{fonts: font.Default()}).scale(c.axis, extent{c.lo, c.hi}, 140, across)
		var labels []string
		for _, tick := range sc.ticks {
			labels = append(labels, tick.label)
		}
		if got := strings.Join(labels, " ") + "|" + sc.title; got != c.want {
			t.Errorf("%v to %v: got %q, want %q", c.lo, c.hi, got, c.want)
		}
	}
}

func TestEveryRangeHasTwoTicks(t *testing.T) {
	r, s := rand.New(rand.NewPCG(4, 4)), &sheet{fonts: font.Default()}
	for range 3000 {
		lo := r.NormFloat64() * math.Pow10(r.IntN(30)-12)
		hi := lo + math.Abs(lo)*r.Float64()*math.Pow10(2-r.IntN(19))
		if sc := s.scale(Axis{}, extent{lo, hi}, 80+300*r.Float64(), direction(r.IntN(3))); len(sc.ticks) < 2 {
			t.Fatalf("%v to %v has the ticks %v", lo, hi, sc.ticks)
		}
	}
}
