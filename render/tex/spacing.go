package tex

// piece is a set atom of a list, with the space before it.
type piece struct {
	box
	class  class
	before float64
}

// spacing is TeX's table of the mu between classes. A letter (a = 3, b = 4, c = 5) is left out in scripts.
var spacing = [...]string{
	ordinary:    "03bc000a",
	operator:    "330c000a",
	binary:      "bb00b00b",
	relation:    "cc00c00c",
	opening:     "00000000",
	closing:     "03bc000a",
	punctuation: "aa0aaaaa",
	inner:       "a3bca0aa",
}

// pieces sets each atom. The brackets and contents of a fence become pieces too, so lines can break inside.
func (l *layout) pieces(dst []piece, atoms list, e env) []piece {
	for i := range atoms {
		a := &atoms[i]
		if s, ok := a.nucleus.(style); ok {
			e.style = s
		} else if f, ok := a.nucleus.(fenced); ok && a.sub == nil && a.sup == nil {
			dst = f.pieces(l, dst, e)
		} else {
			dst = append(dst, piece{box: a.set(l, e), class: a.class})
		}
	}
	return dst
}

// spaceOut fills in the space before each piece. An operator with nothing on one side is a sign.
func spaceOut(pieces []piece, e env) []piece {
	var last *piece
	for i := range pieces {
		p := &pieces[i]
		if p.class == glue {
			continue
		}
		if p.class == binary && (last == nil || last.class != ordinary && last.class != closing && last.class != inner) {
			p.class = ordinary
		}
		if last != nil {
			if last.class == binary && (p.class == relation || p.class == closing || p.class == punctuation) {
				last.class, last.before = ordinary, 0
			}
			if code := spacing[last.class][p.class]; code == '3' {
				p.before = 3 * mu * e.size()
			} else if code != '0' && e.style < scriptStyle {
				p.before = float64(code-'a'+3) * mu
			}
		}
		last = p
	}
	if last != nil && last.class == binary {
		last.class, last.before = ordinary, 0
	}
	return pieces
}

// join puts pieces side by side from x, leaving out the space before the first.
func (l *layout) join(pieces []piece, x float64) box {
	b := l.empty()
	if len(pieces) > 0 {
		b.from, b.to = pieces[0].from, pieces[0].from
	}
	for i, p := range pieces {
		if i > 0 {
			x = max(0, x+p.before)
		}
		l.put(&b, p.box, x, 0)
		x = max(0, x+p.width)
	}
	if len(pieces) == 1 {
		b.width, b.lean, b.accentAt = x, pieces[0].lean, pieces[0].accentAt
	}
	return b
}

func (atoms list) set(l *layout, e env) box {
	return l.join(spaceOut(l.pieces(make([]piece, 0, len(atoms)), atoms, e), e), 0)
}
