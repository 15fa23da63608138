package pdf

import "image/color"

// band is a strip across the text area that is never split: a line, a table row, a figure.
type band struct {
	before   float64 // space above it, dropped at the top of a page
	height   float64
	baseline float64 // from its top; 0 if it is not a line of text
	draw     func(c *canvas, top, height float64)
	panel    *panel
	table    *tablePart // if it is a row, what repeats around a page break

	keep    bool    // it stays on the page of the next band
	give    float64 // how much of its height it can lose by being drawn smaller
	floats  bool    // with the bands it keeps, it may wait for the next page while later ones move up
	section bool    // it starts a section
}

// panel is the background and side bar behind a run of bands.
type panel struct {
	x, width  float64
	bar, tint color.NRGBA
	outer     *panel
}

// tablePart is what a table needs when a page ends inside it.
type tablePart struct {
	head []band // opens the next page
	foot band   // closes this one
}

type placed struct {
	*band
	top, height float64
}

type page []placed

// Shares of the page left empty that are worth moving a figure for: past text, and past a heading.
const (
	gapWorthFloating = 0.1
	gapWorthCrossing = 0.2
)

// paginator deals bands out to pages.
type paginator struct {
	pages   []page
	height  float64 // of the text area
	used    float64 // of the last page
	waiting [][]band
}

func paginate(bands []band, height float64) []page {
	p := paginator{pages: []page{nil}, height: height}
	for len(bands) > 0 {
		n := 1
		for n < len(bands) && bands[n-1].keep {
			n++
		}
		p.add(bands[:n])
		bands = bands[n:]
	}
	p.flush()
	return p.pages
}

func (p *paginator) room() float64 { return p.height - p.used }

// add places bands that belong together.
func (p *paginator) add(group []band) {
	first := &group[0]
	if first.floats {
		if len(p.waiting) == 0 && p.tryPlace(group) {
			return
		}
		if p.waiting = append(p.waiting, group); fits(p.room(), gapWorthFloating*p.height) {
			p.nextPage()
		}
		return
	}
	// Figures stay in their section unless that would waste much of a page.
	for first.section && len(p.waiting) > 0 && (len(p.waiting) > 1 || fits(p.room(), gapWorthCrossing*p.height)) {
		p.nextPage()
	}
	for !p.tryPlace(group) {
		if needed, _ := p.measure(group); len(p.waiting) == 0 && (p.used == 0 || !fits(needed, 0.6*p.height)) {
			p.force(group)
			return
		}
		p.nextPage()
	}
}

func (p *paginator) flush() {
	for len(p.waiting) > 0 {
		p.nextPage()
	}
}

// interrupted reports whether b is a table row that the row before it does not precede on this page.
func (p *paginator) interrupted(b *band) bool {
	last := p.pages[len(p.pages)-1]
	return b.table != nil && (len(last) == 0 || last[len(last)-1].table != b.table)
}

// measure returns the height that group would take here and how much of it can be given up.
func (p *paginator) measure(group []band) (needed, give float64) {
	if p.interrupted(&group[0]) {
		needed, _ = p.measure(group[0].table.head)
	} else if p.used == 0 {
		needed = -group[0].before
	}
	for i := range group {
		needed, give = needed+group[i].before+group[i].height, give+group[i].give
	}
	return needed, give
}

// tryPlace puts group on this page if it fits, with its figures shrunk as far as they allow.
func (p *paginator) tryPlace(group []band) bool {
	needed, give := p.measure(group)
	if !fits(needed-give, p.room()) {
		return false
	}
	share := 0.0
	if give > 0 {
		share = max(0, needed-p.room()) / give
	}
	if p.interrupted(&group[0]) {
		p.placeAll(group[0].table.head, 0)
	}
	p.placeAll(group, share)
	return true
}

func (p *paginator) placeAll(group []band, share float64) {
	last := &p.pages[len(p.pages)-1]
	for i := range group {
		b := &group[i]
		if p.used > 0 {
			p.used += b.before
		}
		*last = append(*last, placed{b, topMargin + p.used, b.height - share*b.give})
		p.used += b.height - share*b.give
	}
}

// force places a group that is too tall to keep together, breaking it wherever a page ends.
func (p *paginator) force(group []band) {
	for i := range group {
		if one := group[i : i+1]; !p.tryPlace(one) {
			if p.used > 0 {
				p.turn()
			}
			if !p.tryPlace(one) {
				p.placeAll(one, 1)
			}
		}
	}
}

// turn starts an empty page.
func (p *paginator) turn() {
	if last := p.pages[len(p.pages)-1]; len(last) > 0 && last[len(last)-1].table != nil {
		p.placeAll([]band{last[len(last)-1].table.foot}, 0)
	}
	p.pages, p.used = append(p.pages, nil), 0
}

// nextPage starts a page with the figures that were waiting for one.
func (p *paginator) nextPage() {
	if p.used > 0 {
		p.turn()
	}
	for len(p.waiting) > 0 {
		if !p.tryPlace(p.waiting[0]) {
			if p.used > 0 {
				return
			}
			p.force(p.waiting[0])
		}
		p.waiting = p.waiting[1:]
		p.used += displayGap - paragraphGap // what comes next was spaced to follow something else
	}
}

func (pg page) draw(c *canvas) {
	for i, b := range pg {
		pg.drawPanels(c, b.panel, i)
	}
	for _, b := range pg {
		if b.draw != nil {
			b.draw(c, b.top, b.height)
		}
	}
}

// drawPanels paints p and those around it, each in one piece, if they start on this page at band i.
func (pg page) drawPanels(c *canvas, p *panel, i int) {
	if p == nil || i > 0 && p.holds(pg[i-1].panel) {
		return
	}
	pg.drawPanels(c, p.outer, i)
	last := i
	for last+1 < len(pg) && p.holds(pg[last+1].panel) {
		last++
	}
	height := pg[last].top + pg[last].height - pg[i].top
	c.rect(p.x, pg[i].top, p.width, height, p.tint)
	c.rect(p.x, pg[i].top, 2.2, height, p.bar)
}

func (p *panel) holds(inner *panel) bool {
	for inner != nil && inner != p {
		inner = inner.outer
	}
	return inner == p
}
