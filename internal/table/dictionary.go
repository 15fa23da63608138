package table

import (
	"bytes"
	"slices"
)

// dictionary numbers a column's distinct cells. Where nearly all cells differ it stops looking
// for repeats, and leaves them to merge.
type dictionary struct {
	codes map[string]int32
	cells [][]byte
	arena []byte
	seen  int
}

func (d *dictionary) code(cell []byte) int32 {
	const trial = 1 << 15
	d.seen++
	code := int32(len(d.cells))
	if len(d.cells) < trial || len(d.cells) < d.seen/10*9 {
		if known, ok := d.codes[string(cell)]; ok {
			return known
		}
		if d.codes == nil {
			d.codes = map[string]int32{}
		}
		d.codes[string(cell)] = code
	}
	if len(cell) > cap(d.arena)-len(d.arena) {
		d.arena = make([]byte, 0, len(cell)+min(2*cap(d.arena)+64, 1<<20))
	}
	d.arena = append(d.arena, cell...)
	d.cells = append(d.cells, slices.Clip(d.arena[len(d.arena)-len(cell):]))
	return code
}

// merge returns the distinct cells that codes use, in byte order, and rewrites codes to match.
// A code of -1 stays.
func merge(cells [][]byte, codes []int32) []spelling {
	rows := make([]int32, len(cells))
	for _, code := range codes {
		if code >= 0 {
			rows[code]++
		}
	}
	type entry struct {
		text []byte
		code int32
	}
	entries := make([]entry, 0, len(cells))
	for code, cell := range cells {
		if rows[code] > 0 {
			entries = append(entries, entry{cell, int32(code)})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return bytes.Compare(a.text, b.text) })
	distinct := make([]spelling, 0, len(entries))
	recoded := make([]int32, len(cells))
	for i, e := range entries {
		if i == 0 || !bytes.Equal(e.text, entries[i-1].text) {
			distinct = append(distinct, spelling{text: e.text})
		}
		distinct[len(distinct)-1].rows += int(rows[e.code])
		recoded[e.code] = int32(len(distinct) - 1)
	}
	recode(codes, recoded)
	return distinct
}

func recode(codes, to []int32) {
	for i, code := range codes {
		if code >= 0 {
			codes[i] = to[code]
		}
	}
}
