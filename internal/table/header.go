package table

import (
	"bytes"
	"slices"
)

// survey is what the last of a file's first rows say of its columns.
type survey struct {
	width  int    // the commonest number of cells
	valued []bool // the columns that hold numbers or dates
	used   []bool // the columns that hold anything
	first  int    // the first of those
	sheet  bool
}

func newSurvey(records []record, sheetWidth int) survey {
	s := survey{width: sheetWidth, sheet: sheetWidth > 0}
	body := slices.DeleteFunc(slices.Clone(records), isComment)
	if !s.sheet {
		s.width = commonWidth(body)
	}
	for s.width > 1 && len(body) > 2 && filled(body[len(body)-1].cells) == 1 && !body[len(body)-1].hasValue() &&
		slices.ContainsFunc(body[1:], func(r record) bool { return filled(r.cells) > 1 }) {
		body = body[:len(body)-1] // a note
	}
	body = body[max(len(body)/2, len(body)-sampleRows):]
	body = body[max(slices.IndexFunc(body, record.hasValue), 0):]
	s.valued, s.used = make([]bool, s.width), make([]bool, s.width)
	for j := range s.width {
		var values, words int
		for _, r := range body {
			switch cell := r.cell(j); {
			case isValue(cell):
				values++
			case !isGap(cell):
				words++
			}
			s.used[j] = s.used[j] || len(r.cell(j)) > 0
		}
		s.valued[j] = values > 0 && values >= words
	}
	s.first = max(slices.Index(s.used, true), 0)
	return s
}

// tally counts a row's values and words in the columns that hold values. Rows are aligned on the
// right if they are one cell short, as R writes a header above row names.
func (s survey) tally(r record) (values, words int) {
	shift := 0
	if s.isShort(r) {
		shift = 1
	}
	for j, cell := range r.cells {
		if j+shift < s.width && s.valued[j+shift] {
			if isValue(cell) {
				values++
			} else if !isGap(cell) {
				words++
			}
		}
	}
	return values, words
}

func (s survey) isShort(r record) bool {
	return !s.sheet && len(r.cells) == s.width-1 && s.used[s.width-1]
}

// isData reports whether a row has values where the table has them.
func (s survey) isData(r record) bool {
	values, words := s.tally(r)
	return values > 0 && values >= words && !isComment(r)
}

// rank orders the rows that could hold the names: more is better, in order of importance.
func (s survey) rank(r record) []int {
	_, words := s.tally(r)
	fits := len(r.cells) <= s.width || filled(r.cells[s.width:]) == 0
	named, distinct := 0, map[string]bool{}
	for j, cell := range r.cells {
		if len(cell) > 0 || j == s.first { // row names have none
			named, distinct[string(cell)] = named+1, true
		}
	}
	if s.isShort(r) && s.width > 2 {
		named, distinct[""] = named+1, true
	}
	if named >= s.width && slices.Index(s.valued, true) == 0 && (s.isShort(r) || len(r.cells[0]) == 0) && !repeats(r.cells) {
		words++
	}
	return []int{asInt(fits), words, named, asInt(!isComment(r)), len(distinct)}
}

func repeats(cells [][]byte) bool {
	return len(slices.CompactFunc(slices.Clone(cells), bytes.Equal)) < len(cells)
}

func asInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

// namesRow returns the row that best names the columns; of equals, the first after the last blank line.
func (s survey) namesRow(rows []record) int {
	best, bestRank, afterBlank := 0, s.rank(rows[0]), false
	for i := 1; i < len(rows); i++ {
		afterBlank = afterBlank || !adjoins(rows[i-1], rows[i])
		rank := s.rank(rows[i])
		if order := slices.Compare(rank, bestRank); order > 0 || order == 0 && afterBlank && rank[1] > 0 {
			best, bestRank, afterBlank = i, rank, false
		}
	}
	return best
}

func adjoins(above, below record) bool { return above.lines.Last+1 == below.lines.First }

// preamble returns how many of the first rows are titles or "key, value" lines.
func (s survey) preamble(records []record) int {
	n := slices.IndexFunc(records, func(r record) bool {
		return !isComment(r) && (filled(r.cells) > 2 || len(r.cells[0]) > 0 && isValue(r.cells[0]))
	})
	if n >= 0 && count(s.used, func(used bool) bool { return used }) > 3 && !s.isData(records[n]) {
		return n
	}
	if n < 0 {
		n = len(records) - 1
	}
	// In a narrow table such lines look like data, so it takes a blank line and then a row of names.
	for i := min(n, sampleRows); i > 0; i-- {
		values, words := s.tally(records[i])
		if values == 0 && words > 0 && i < len(records)-1 && !adjoins(records[i-1], records[i]) && s.isData(records[i+1]) &&
			slices.Compare(s.rank(records[i]), s.rank(records[s.namesRow(records[:i])])) >= 0 {
			return i
		}
	}
	return 0
}

// findHeader returns the index of the row of names and of the first data row, or -1 and -1.
func (s survey) findHeader(records []record) (names, data int) {
	start := s.preamble(records)
	rows := records[start:]
	first := slices.IndexFunc(rows, s.isData)
	if first < 0 { // all text: only the shape of the rows can tell
		rows = rows[:min(len(rows), sampleRows)]
		names = slices.IndexFunc(rows, func(r record) bool { return !isComment(r) && s.spans(r) })
		if names < 0 {
			names = s.namesRow(rows)
		}
		return start + names, start + names + 1
	}
	if first > 0 {
		names = s.namesRow(rows[:first])
	}
	underTitle := first == 0 || s.width > 2 && filled(rows[names].cells) == 1
	if _, words := s.tally(rows[first]); underTitle && words > 0 ||
		(first == 0 || !s.spans(rows[names]) || isComment(rows[names])) && s.isLabels(rows[first:]) {
		return start + first, start + first + 1
	}
	if first == 0 || s.width > 1 && len(rows[names].cells) == 1 && !s.isShort(rows[names]) && !s.spans(rows[names]) {
		return -1, -1
	}
	for data = names + 1; data < first && s.continuesHeader(rows[names], rows[data]); {
		data++
	}
	return start + names, start + data
}

// spans reports whether a row has something over every column in use, but for row names.
func (s survey) spans(r record) bool {
	for j, used := range s.used {
		if used && len(r.cell(j)) == 0 && j > s.first && (j < s.width-1 || s.width == 2 || !s.isShort(r)) {
			return false
		}
	}
	return true
}

// isLabels reports whether the first row's values name columns. They must be unlike the row below:
// a series, or quoted, or with a blank corner above row names.
func (s survey) isLabels(rows []record) bool {
	r := rows[0]
	if len(rows) == 1 {
		return isSeries(r)
	}
	below := rows[1]
	quoted := r.quotes == 2*len(r.cells) && below.quotes < 2*filled(below.cells) && !slices.ContainsFunc(r.cells, hasComma)
	corner := len(r.cell(s.first)) == 0 && s.spans(r) && !s.valued[s.first] &&
		!slices.ContainsFunc(rows[1:], func(row record) bool { return len(row.cell(s.first)) == 0 })
	return isSeries(r) && !isSeries(below) || quoted || corner
}

func hasComma(cell []byte) bool { return bytes.IndexByte(cell, ',') >= 0 }

// isSeries reports whether a row's values are years, dates, or evenly spaced after a name.
func isSeries(r record) bool {
	var numbers []float64
	values, years, dates := 0, 0, 0
	for _, cell := range r.cells {
		if !isValue(cell) {
			continue
		}
		values++
		if v, flaw := pointStyle.read(cell, ""); flaw == foreign {
			dates += asInt(unitOf(cell) == "")
		} else {
			numbers, years = append(numbers, v), years+asInt(len(cell) == 4 && v >= 1500 && v <= 2200)
		}
	}
	if years == values || dates == values && dates > 1 {
		return values > 0 && !repeats(slices.DeleteFunc(slices.Clone(r.cells), isGap))
	}
	for i := 2; i < len(numbers); i++ {
		if step := numbers[1] - numbers[0]; step == 0 || numbers[i]-numbers[i-1] != step {
			return false
		}
	}
	return len(numbers) > 2 && !isValue(r.cells[0])
}

// continuesHeader reports whether a row below the names is units, or tells repeated names apart.
func (s survey) continuesHeader(names, r record) bool {
	if s.isUnits(r) {
		return true
	}
	values, words := s.tally(r)
	if values > 0 || words == 0 {
		return false
	}
	for j, cell := range r.cells {
		name := names.cell(j)
		repeated := j > 0 && bytes.Equal(name, names.cell(j-1)) || bytes.Equal(name, names.cell(j+1))
		if len(cell) > 0 && len(name) > 0 && !repeated && len(names.cell(j+1)) > 0 {
			return false
		}
	}
	return words > 1 || !s.spans(names) || repeats(names.cells)
}

// unitWords are units too, but beside a number they would as likely be part of a code.
const unitWords = " s h d yr yrs year years month months day days hours t l K C F A V W J N Pa kPa MPa Hz mol deg degC in mph " +
	"count n No. pcs units percent dollars 年 月 日 時間 分 秒 回 度 倍 枚 台 戸 世帯 "

// isUnits reports whether a row gives units: all of its cells, or some where all over values are words.
// Dashes alone say that there are none.
func (s survey) isUnits(r record) bool {
	if s.width > 1 && !slices.ContainsFunc(r.cells, func(cell []byte) bool { return !isDashes(cell) }) {
		return true
	}
	known, others := 0, 0
	for j, cell := range r.cells {
		bare := unbracket(cell)
		switch {
		case isGap(bare):
		case len(bare) < len(cell), isListed(units, bare), isListed(unitWords, bare), !isValue(bare) && bytes.ContainsAny(bare, "/²³°µμ"):
			known += asInt(j < s.width && s.valued[j])
		default:
			others++
		}
	}
	values, words := s.tally(r)
	return values == 0 && known > 0 && (others == 0 || words > 1 && known >= others)
}

func isDashes(cell []byte) bool { return len(bytes.Trim(cell, "-:=")) == 0 }

func unbracket(cell []byte) []byte {
	for _, pair := range [][2]string{{"(", ")"}, {"[", "]"}, {"（", "）"}, {"【", "】"}} {
		if inner, ok := bytes.CutPrefix(cell, []byte(pair[0])); ok {
			if inner, ok = bytes.CutSuffix(inner, []byte(pair[1])); ok {
				return trim(inner)
			}
		}
	}
	return cell
}
