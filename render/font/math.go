package font

import "sort"

// This file reads the OpenType MATH table. Glyphs of faces without one get plain defaults.

func (t table) child(at int) table {
	if t.u16(at) == 0 {
		return nil
	}
	return t.from(t.u16(at))
}

// covered returns the index of a glyph in a coverage table.
func (t table) covered(glyph uint16) (index int, ok bool) {
	id, count := int(glyph), t.u16(2)
	if t.u16(0) == 1 {
		return sort.Find(count, func(i int) int { return id - t.u16(4+2*i) })
	}
	i := sort.Search(count, func(i int) bool { return t.u16(6+6*i) >= id })
	first := t.u16(4 + 6*i)
	return t.u16(8+6*i) + id - first, i < count && first <= id
}

// mathValue looks the glyph up in one of the lists of MathGlyphInfo.
func (g Glyph) mathValue(list int) (float64, bool) {
	values := g.Face.math.child(6).child(2 * list)
	i, ok := values.child(0).covered(g.ID)
	return g.Face.em(values.i16(4 + 4*i)), ok
}

// ItalicCorrection returns how far a slanted glyph leans past its width.
func (g Glyph) ItalicCorrection() float64 {
	if lean, ok := g.mathValue(0); ok {
		return lean
	}
	return 0
}

// AccentAt returns where along the glyph an accent is centred.
func (g Glyph) AccentAt() float64 {
	if x, ok := g.mathValue(1); ok {
		return x
	}
	ink := g.Bounds()
	return (ink.Left + ink.Right) / 2
}

// Taller returns the smallest form of a bracket, root or large operator that is at least height
// tall, else the tallest.
func (g Glyph) Taller(height float64) Glyph { return g.variant(2, 0, height) }

// Wider is Taller for accents.
func (g Glyph) Wider(width float64) Glyph { return g.variant(4, g.Face.math.child(8).u16(6), width) }

func (g Glyph) variant(coverage, skip int, size float64) Glyph {
	variants := g.Face.math.child(8)
	index, ok := variants.child(coverage).covered(g.ID)
	if !ok {
		return g
	}
	forms := variants.child(10 + 2*(skip+index))
	for i := range forms.u16(2) {
		g.ID = uint16(forms.u16(4 + 4*i))
		if g.Face.em(forms.u16(6+4*i))+1e-7 >= size { // the margin keeps ties from depending on the CPU
			break
		}
	}
	g.Advance = g.Face.Advance(g.ID)
	return g
}
