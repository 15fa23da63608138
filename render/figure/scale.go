package figure

import "math"

// Values beyond these are drawn as missing, or as equal, so that no difference overflows.
const (
	hugest  = 1e300
	tiniest = 1e-290
)

func finite(v float64) bool { return math.Abs(v) <= hugest }

// extent is a range of values.
type extent struct{ lo, hi float64 }

func noExtent() extent { return extent{math.Inf(1), math.Inf(-1)} }

func (e *extent) add(values ...float64) {
	lo, hi := e.lo, e.hi
	for _, v := range values {
		if v < lo && finite(v) {
			lo = v
		}
		if v > hi && finite(v) {
			hi = v
		}
	}
	e.lo, e.hi = lo, hi
}

// addPairs extends x and y by the points that have both coordinates, and counts them.
func addPairs(x, y *extent, xs, ys []float64) (n int) {
	ex, ey := *x, *y
	for i, u := range xs {
		v := ys[i]
		if !finite(u) || !finite(v) {
			continue
		}
		n++
		if u < ex.lo || u > ex.hi || v < ey.lo || v > ey.hi {
			ex, ey = extent{min(ex.lo, u), max(ex.hi, u)}, extent{min(ey.lo, v), max(ey.hi, v)}
		}
	}
	*x, *y = ex, ey
	return n
}

func (e extent) span() float64 { return e.hi - e.lo }

// isPoint reports whether the ends differ by no more than rounding error.
func (e extent) isPoint() bool {
	return e.span() <= max(1e-13*math.Abs(e.lo), tiniest)
}

// opened returns e, or a range around it if it is empty or a point.
func (e extent) opened(whole bool) extent {
	switch {
	case e.lo > e.hi:
		return extent{0, 1}
	case !e.isPoint():
		return e
	case math.Abs(e.lo) <= tiniest*1e3 || whole && math.Abs(e.lo) < 1e9:
		return extent{e.lo - 1, e.lo + 1}
	}
	return extent{e.lo - math.Abs(e.lo)/10, e.lo + math.Abs(e.lo)/10}
}

// scale places values along an axis.
type scale struct {
	extent
	// before and after are the shares of the axis left free at its ends.
	before, after float64
	ticks         []tick
	title         string
}

type tick struct {
	value float64
	label string
}

// at returns the place of v, from 0 to 1 along the axis. Far places are brought near enough to clip.
func (sc *scale) at(v float64) float64 {
	return sc.before + min(max((v-sc.lo)/sc.span(), -1e6), 1e6)*(1-sc.before-sc.after)
}

// direction is the way an axis runs.
type direction uint8

const (
	across direction = iota
	upright
	both // the same scale serves either way
)

// scale chooses the range and ticks of an axis of the given length that shows data.
func (s *sheet) scale(a Axis, data extent, length float64, way direction) *scale {
	data.add(a.Include...)
	if len(a.Names) > 0 {
		data.add(-0.4, float64(len(a.Names))-0.6)
	}
	margin := min(0.04, 7/length)
	if way == both {
		margin = 0.07
	}
	sc := &scale{extent: data.opened(a.Dates || a.Integers), before: margin, after: margin}
	offset := ""
	switch {
	case a.NoTicks && sc.lo == 0:
		sc.before = 0
	case a.NoTicks:
	case len(a.Names) > 0:
		sc.ticks = s.namedTicks(a.Names, length*(1-2*margin)/sc.span(), way)
	default:
		offset = s.chooseTicks(sc, a, length, way)
	}
	for range 4 { // moving one end moves the other's label a little
		s.makeRoom(sc, length, way)
	}
	if offset == "" {
		sc.title = s.wrap(a.Label, labelSize, length)
	} else if sc.title = oneLine(a.Label + " " + offset); !fits(s.width(sc.title, labelSize), length) {
		sc.title = s.shorten(a.Label, labelSize, length) + "\n" + offset
	}
	return sc
}

// footprint returns the length of axis that a tick's label covers.
func (s *sheet) footprint(label string, way direction) float64 {
	switch way {
	case across:
		return s.width(label, tickSize)
	case upright:
		return depth(label, tickSize) + 1
	}
	return max(s.width(label, tickSize), depth(label, tickSize)+1)
}

// makeRoom widens the margins until the outer labels end within the axis.
func (s *sheet) makeRoom(sc *scale, length float64, way direction) {
	if len(sc.ticks) == 0 {
		return
	}
	first, last := sc.ticks[0], sc.ticks[len(sc.ticks)-1]
	reach := func(t tick) float64 { return (s.footprint(t.label, way)/2 + 0.5) / length }
	sc.before = min(0.45, sc.before+max(0, reach(first)-sc.at(first.value)))
	sc.after = min(0.45, sc.after+max(0, reach(last)-(1-sc.at(last.value))))
}

// chooseTicks gives sc the finest round ticks that are not crowded, and returns what their labels
// leave out, if anything.
func (s *sheet) chooseTicks(sc *scale, a Axis, length float64, way direction) (offset string) {
	pitch := min(max(length/9, 22), 42) // the least distance between ticks
	if way != across {
		pitch = min(max(length/8, 14), 22)
	}
	slack := float64(sc.span() * sc.before)
	reach := extent{sc.lo - slack, sc.hi + slack}
	ladder := numberTicks(reach, a.Integers)
	if a.Dates && finiteDates(reach) {
		ladder = dateTicks(reach)
	}
	for rung := range ladder {
		if !fits(pitch/2, rung.step/reach.span()*length) {
			continue
		}
		ticks, dropped := rung.ticks()
		if len(ticks) == 0 || len(ticks) == 1 && len(sc.ticks) > 1 {
			break
		}
		widest := s.widest(ticks, way)
		gap := rung.step / sc.span() * (length - max(widest, 2*sc.before*length))
		sc.ticks, offset = ticks, dropped
		if len(ticks) == 1 || fits(max(pitch, widest+min(9, length/16)), gap) {
			return offset
		}
	}
	// No round step gives two labels and room to spare, so keep the outer ones if they fit at all.
	if n := len(sc.ticks); n > 1 {
		widest := s.widest(sc.ticks, way)
		gap := func(t tick) float64 {
			return (t.value - sc.ticks[0].value) / sc.span() * (length - max(widest, 2*sc.before*length))
		}
		switch {
		case fits(widest+3, gap(sc.ticks[1])):
		case fits(widest+3, gap(sc.ticks[n-1])):
			sc.ticks = []tick{sc.ticks[0], sc.ticks[n-1]}
		default:
			sc.ticks = sc.ticks[n/2:][:1]
		}
	}
	return offset
}

func (s *sheet) widest(ticks []tick, way direction) (widest float64) {
	for _, t := range ticks {
		widest = max(widest, s.footprint(t.label, way))
	}
	return widest
}

// namedTicks names as many of the whole numbers as there is room for, at pitch points apart.
func (s *sheet) namedTicks(names []string, pitch float64, way direction) []tick {
	const legible, side = 36, 90 // the least width for a shortened name, and the most beside an axis
	need := 2 * leading * tickSize
	if way == across {
		need = 0
		for _, name := range names {
			need = max(need, min(s.width(oneLine(name), tickSize), legible))
		}
	}
	every := max(1, int(ceil((need+4)/pitch)))
	room := float64(side)
	if way == across {
		room = max(need, min(float64(every)*pitch-4, fullWidth/4))
	}
	var ticks []tick
	for i := 0; i < len(names); i += every {
		ticks = append(ticks, tick{float64(i), s.wrap(names[i], tickSize, room)})
	}
	return ticks
}
