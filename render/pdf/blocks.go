package pdf

import (
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/reportgen/reportgen/render/doc"
	"github.com/reportgen/reportgen/render/font"
	"github.com/reportgen/reportgen/render/tex"
)

// typesetter turns blocks into bands. It goes on after a fault and keeps the first.
type typesetter struct {
	doc       *doc.Document
	fonts     *font.Set
	paper     paper
	body      frame
	resources *resources

	bands   []band
	pending float64 // the space owed above the next band
	snug    bool    // the next band starts a panel or item, and gets no more space than is owed
	outline []int   // the levels of the headings that enclose this point
	err     error

	// Scratch space.
	shaped []font.Glyph
	atoms  []atom
	lines  []line
}

// frame is where and how blocks are set.
type frame struct {
	x, width float64
	text     textStyle
	gap      float64 // between paragraphs
	panel    *panel
	lists    int // how many lists it is inside
}

// inset narrows the frame, unless deep nesting has made it narrow already.
func (f frame) inset(left, right float64) frame {
	if fits(left+right, f.width-textWidth/2) {
		f.x, f.width = f.x+left, f.width-left-right
	}
	return f
}

func newTypesetter(d *doc.Document, fonts *font.Set, sheet paper) *typesetter {
	body := frame{x: (sheet.width - textWidth) / 2, width: textWidth, text: englishBody, gap: paragraphGap}
	if d.Lang == "ja" {
		body.text = japaneseBody
	}
	return &typesetter{doc: d, fonts: fonts, paper: sheet, body: body, resources: new(resources), bands: make([]band, 0, 8*len(d.Blocks))}
}

// space asks for at least this much above the next band.
func (t *typesetter) space(height float64) {
	if !t.snug {
		t.pending = max(t.pending, height)
	}
}

func (t *typesetter) add(b band, f frame) {
	b.before, b.panel = t.pending, f.panel
	t.bands, t.pending, t.snug = append(t.bands, b), 0, false
}

// keepFrom ties the bands from an index on to one another and to the next.
func (t *typesetter) keepFrom(first int) {
	for i := max(first, 0); i < len(t.bands); i++ {
		t.bands[i].keep = true
	}
}

func (t *typesetter) blocks(blocks []doc.Block, f frame) {
	for i, block := range blocks {
		switch b := block.(type) {
		case doc.Heading:
			t.heading(b, f)
		case doc.Paragraph:
			t.space(f.gap)
			t.paragraph(t.shape(nil, b.Text, f.text), f, justified)
			t.space(f.gap)
		case doc.Equation:
			if i > 0 {
				if _, introduced := blocks[i-1].(doc.Paragraph); introduced {
					t.keepFrom(len(t.bands) - 1)
				}
			}
			t.equation(b, f)
		case doc.List:
			t.list(b, f)
		case doc.Code:
			t.code(b, f)
		case doc.Rule:
			t.space(noteGap)
			t.add(ruleBand(f.x, f.width, 0.5, hairline), f)
			t.space(noteGap)
		case doc.Note:
			t.note(b, f)
		case doc.Table:
			t.table(b, f)
		case doc.Figure:
			t.figure(b, f)
		case doc.Image:
			t.image(b, f)
		}
	}
}

type alignment uint8

const (
	ragged alignment = iota
	justified
	centredIfShort // centred if it is one line, else justified
)

func (t *typesetter) paragraph(atoms []atom, f frame, align alignment) {
	lines := wrap(nil, atoms, f.text, f.width)
	for i := range lines {
		l, x := &lines[i], f.x
		if align == centredIfShort && len(lines) == 1 {
			x += (f.width - l.width) / 2
		} else if align != ragged {
			l.justify(f.width, f.text.size)
		}
		t.add(lineBand(l, x, i < len(lines)-1 && (i == 0 || i == len(lines)-2)), f) // no widow or orphan
	}
}

func lineBand(l *line, x float64, keep bool) band {
	return band{height: l.height(), baseline: l.ascent, keep: keep, draw: func(c *canvas, top, _ float64) { l.draw(c, x, top+l.ascent) }}
}

func ruleBand(x, width, thickness float64, fill color.NRGBA) band {
	return band{height: thickness, draw: func(c *canvas, top, height float64) { c.rect(x, top, width, height, fill) }}
}

// plain sets literal text in a style of its own.
func (t *typesetter) plain(text string, st textStyle, f frame) {
	if f.text = st; text != "" {
		t.paragraph(t.shape(nil, doc.Plain(text), st), f, ragged)
	}
}

// prefix draws something more, first, with the band at an index.
func (t *typesetter) prefix(index int, draw func(c *canvas, top float64)) {
	rest := t.bands[index].draw
	t.bands[index].draw = func(c *canvas, top, height float64) {
		draw(c, top)
		if rest != nil {
			rest(c, top, height)
		}
	}
}

func (t *typesetter) title() {
	d, f := t.doc, t.body
	byline := slices.DeleteFunc([]string{d.Author, d.Date}, func(s string) bool { return s == "" })
	t.plain(d.Title, titleStyle, f)
	t.space(3)
	t.plain(d.Subtitle, subtitleStyle, f)
	t.space(6)
	t.plain(strings.Join(byline, "  ·  "), bylineStyle, f)
	if len(t.bands) > 0 {
		t.space(9)
		t.add(ruleBand(f.x, f.width, 1, accent), f)
		t.space(16)
	}
}

// footer draws the page number and, after the first page, the title if it fits.
func (t *typesetter) footer(c *canvas, number, pages int) {
	y, f := t.paper.height-bottomMargin+34, t.body
	if number > 1 {
		t.atoms = t.shape(t.atoms[:0], doc.Plain(strings.ReplaceAll(t.doc.Title, "\n", " ")), smallStyle)
		if title := newLine(t.atoms, smallStyle, false); fits(title.width, f.width-60) {
			title.draw(c, f.x, y)
		}
	}
	t.atoms = t.shape(t.atoms[:0], doc.Plain(strconv.Itoa(number)+" / "+strconv.Itoa(pages)), smallStyle)
	count := newLine(t.atoms, smallStyle, false)
	count.draw(c, f.x+f.width-count.width, y)
}

func (t *typesetter) heading(h doc.Heading, f frame) {
	st := headingStyles[min(max(h.Level, 1), len(headingStyles))-1]
	t.space(st.before)
	first, x := len(t.bands), f.x
	number := newLine(t.shape(nil, doc.Plain(h.Number), st.textStyle), st.textStyle, false)
	if h.Number != "" {
		f = f.inset(number.width+0.7*st.size, 0)
	}
	f.text = st.textStyle
	atoms := t.shape(nil, h.Text, f.text)
	t.paragraph(atoms, f, ragged)

	for len(t.outline) > 0 && t.outline[len(t.outline)-1] >= h.Level {
		t.outline = t.outline[:len(t.outline)-1]
	}
	title, depth, baseline := strings.TrimSpace(h.Number+" "+plainText(atoms)), len(t.outline), t.bands[first].baseline
	t.outline = append(t.outline, h.Level)
	t.prefix(first, func(c *canvas, top float64) {
		c.bookmarks = append(c.bookmarks, bookmark{title, depth, top - 8})
		number.draw(c, x, top+baseline)
	})
	t.bands[first].section = h.Level <= 1
	t.keepFrom(first)
	t.space(st.after)
}

func (t *typesetter) equation(e doc.Equation, f frame) {
	size, fill := f.text.size, f.text.color
	lines, err := tex.Display(e.TeX, t.fonts, f.width/size)
	t.failFormula(e.TeX, err)
	t.space(8)
	for i := range lines {
		box := &lines[i]
		box.Shrink(math.Inf(1), 0.8*t.paper.textHeight()/size)
		ascent, descent := max(box.Height, 0.72)*size, max(box.Depth, 0.23)*size
		t.add(band{height: ascent + descent, baseline: ascent, keep: i < len(lines)-1 && (i == 0 || i == len(lines)-2),
			draw: func(c *canvas, top, _ float64) {
				c.setFill(fill)
				c.formula(box, f.x+(f.width-box.Width*size)/2, top+ascent, size)
			}}, f)
		t.space(0.5 * size)
	}
	t.space(9)
}

func (t *typesetter) list(l doc.List, f frame) {
	st := f.text
	marker := func(i int) line {
		text := [...]string{"•", "–", "·"}[f.lists%3]
		if l.Ordered {
			text = strconv.Itoa(l.Start+i) + "."
		}
		return newLine(t.shape(nil, doc.Plain(text), st), st, false)
	}
	gap := 0.5 * st.size
	item := f.inset(max(1.2*st.size, marker(len(l.Items)-1).width+gap), 0)
	item.gap, item.lists = 2.5, f.lists+1
	t.space(f.gap)
	for i, blocks := range l.Items {
		first := len(t.bands)
		t.snug = true
		t.blocks(blocks, item)
		if len(t.bands) == first {
			t.paragraph(nil, item, ragged)
		}
		m := marker(i)
		baseline := max(t.bands[first].baseline, m.ascent)
		t.prefix(first, func(c *canvas, top float64) { m.draw(c, item.x-gap-m.width, top+baseline) })
		t.space(item.gap)
	}
	t.space(f.gap)
}

// inPanel sets what fill adds on a background, with padding all round.
func (t *typesetter) inPanel(f frame, bar, tint color.NRGBA, fill func(inner frame)) {
	t.space(noteGap)
	f.panel = &panel{x: f.x, width: f.width, bar: bar, tint: tint, outer: f.panel}
	padding := band{height: 7, keep: true}
	if tint.A == 0 {
		padding.height = 1
	}
	first := len(t.bands)
	t.add(padding, f)
	t.snug = true
	fill(f.inset(13, 11))
	const shortPanel = 8 // bands, up to which it is not split
	if len(t.bands)-first > shortPanel {
		first = len(t.bands) - 1
	}
	t.keepFrom(first)
	t.pending, padding.keep = 0, false
	t.add(padding, f)
	t.space(noteGap)
}

func (t *typesetter) code(c doc.Code, f frame) {
	text := strings.ReplaceAll(strings.TrimRight(c.Text, "\n"), "\t", "    ")
	t.inPanel(f, color.NRGBA{}, codeTint, func(inner frame) { t.plain(text, codeStyle, inner) })
}

func (t *typesetter) note(n doc.Note, f frame) {
	titled := func(inner frame, st textStyle) {
		first := len(t.bands)
		t.plain(n.Title, st, inner)
		t.keepFrom(first)
		t.space(2)
		t.snug = true
		t.blocks(n.Blocks, inner)
		t.snug = false
	}
	if n.Kind == doc.Colophon {
		t.space(20)
		t.add(ruleBand(f.x, f.width, 0.5, hairline), f)
		t.keepFrom(len(t.bands) - 1)
		t.space(6)
		f.text, f.gap = smallStyle, 2
		titled(f, textStyle{sansBold, smallStyle.size, smallStyle.leading, grey})
		t.space(noteGap)
		return
	}
	colors := noteColors[n.Kind]
	t.inPanel(f, colors.bar, colors.tint, func(inner frame) {
		title := textStyle{sansBold, 10.3, 1.45, colors.bar}
		switch n.Kind {
		case doc.Quote:
			title.color, inner.text.color = grey, grey
		case doc.Warning:
			inner.text.size *= 0.94
		}
		inner.gap = 4
		titled(inner, title)
	})
}

// caption sets "Table 1  Its text", then suffix in grey.
func (t *typesetter) caption(label string, text doc.Text, suffix string, f frame) {
	f.text = captionStyle
	var atoms []atom
	for _, part := range []struct {
		text doc.Text
		font font.Style
		fill color.NRGBA
	}{{doc.Plain(label), sansBold, accent}, {text, sans, ink}, {doc.Plain(suffix), sans, grey}} {
		if n := len(atoms); n > 0 && part.text.String() != "" {
			atoms = t.shape(atoms, doc.Plain(" "), f.text)
			atoms[n].width = 0.6 * f.text.size
		}
		atoms = t.shape(atoms, part.text, textStyle{part.font, f.text.size, f.text.leading, part.fill})
	}
	if len(atoms) > 0 {
		first := len(t.bands)
		t.paragraph(atoms, f, centredIfShort)
		t.keepFrom(first)
	}
}
