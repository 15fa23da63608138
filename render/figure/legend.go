package figure

import (
	"slices"

	"gonum.org/v1/plot/text"
)

// entry is a name in a legend and the way to draw its sample in a box.
type entry struct {
	name   string
	sample func(s *sheet, in box)
}

func dotEntry(name string, c Color) entry {
	return entry{name, func(s *sheet, in box) { s.dots(c.rgb(), 2.3, pt(in.right-4, in.bottom+in.height()/2)) }}
}

// legend draws each distinct name once, in rows that start at the sheet's top, and returns their
// bottom.
func (s *sheet) legend(entries []entry, left, right float64) (bottom float64) {
	const (
		most                         = 12
		sampleWidth, gap, lineHeight = 14, 11, 12
	)
	var shown []string
	x := right
	for _, e := range entries {
		if e.name == "" || slices.Contains(shown, e.name) {
			continue
		}
		name := s.shorten(e.name, tickSize, (right-left)/2-sampleWidth-gap)
		width := sampleWidth + 4 + s.width(name, tickSize)
		if !fits(x+width, right) {
			x, bottom = left, bottom-lineHeight
		}
		baseline := bottom + 3.5
		if len(shown) == most {
			s.write("…", x, baseline, s.style(tickSize, ink, text.XLeft))
			break
		}
		e.sample(s, box{x, baseline - 1, x + sampleWidth, baseline + 6.4})
		s.write(name, x+sampleWidth+4, baseline, s.style(tickSize, ink, text.XLeft))
		shown, x = append(shown, e.name), x+width+gap
	}
	if len(shown) > 0 {
		bottom -= 3
	}
	return bottom
}
