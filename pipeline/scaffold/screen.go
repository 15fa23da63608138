package scaffold

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/reportgen/reportgen/analyses/frame"
	"github.com/reportgen/reportgen/internal/names"
)

// maxLevels is the most categories that a first model gives one column.
const maxLevels = 20

// Why a column is not in the formula. The last two give way if nothing else is left.
const (
	isEmpty      = "no values"
	isSparse     = "mostly missing"
	isConstant   = "constant"
	isFlag       = "quality flags or notes"
	isIdentifier = "identifiers or free text"
	isManyLevels = "too many categories for a first model"
	isCounter    = "counts the rows"
	isCalendar   = "a date or part of one (add it for a trend, or as factor(...) for seasons)"
)

// unsuitable returns why a column is a poor predictor whatever the others are, or "".
// rows are those that have a response.
func unsuitable(c *frame.Column, rows []int32) string {
	if c.Fault != nil {
		return "cannot be read: " + faultCause(c.Fault)
	}
	rows = present(c, rows, nil)
	name, words := names.Fold(c.Name), wordsOf(c.Name)
	last := words[len(words)-1]
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
	}
	switch distinct := countDistinct(c, rows); {
	case has("品質情報", "均質番号", "現象なし情報", "注釈", "備考"), len(words) > 1 && slices.Contains([]string{"qc", "footnote", "footnotes"}, last),
		last == "flag" && has("quality"):
		return isFlag
	case len(rows) == 0:
		return isEmpty
	case distinct == 1:
		return isConstant
	case c.Type == frame.Text && 2*distinct > len(rows),
		c.Type == frame.Number && isWhole(c) && (has("コード", "番号") || slices.Contains([]string{"id", "code", "no", "zip"}, last)) && (last == "id" || distinct > maxLevels || distinct == len(rows)):
		return isIdentifier
	case c.Type == frame.Text && distinct > maxLevels:
		return isManyLevels
	case c.Type == frame.Number && countsRows(c):
		return isCounter
	case c.Type == frame.Date, c.Type == frame.Number && slices.Contains([]string{"月", "日", "month", "day", "date", "日付", "年月日", "年月"}, name):
		return isCalendar
	}
	return ""
}

// wordsOf splits student_id, "Student ID" and studentId alike. It returns at least one word.
func wordsOf(name string) []string {
	var spaced []rune
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLetter(previous) && !unicode.IsUpper(previous) {
			spaced = append(spaced, ' ')
		}
		spaced, previous = append(spaced, r), r
	}
	words := strings.FieldsFunc(names.Fold(string(spaced)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) == 0 {
		return []string{name}
	}
	return words
}

// present returns those of rows in which c has a value, using buffer's memory if it needs any.
func present(c *frame.Column, rows, buffer []int32) []int32 {
	if c.Missing == 0 {
		return rows
	}
	return slices.DeleteFunc(append(buffer[:0], rows...), func(row int32) bool { return c.IsMissing(int(row)) })
}

// countDistinct counts c's values in rows, where it has one. It gives up on a column of numbers
// once there are more than maxLevels.
func countDistinct(c *frame.Column, rows []int32) int {
	seen := map[float64]bool{}
	for _, row := range rows {
		if c.Type == frame.Text {
			seen[float64(c.Codes[row])] = true
		} else if seen[c.Numbers[row]] = true; len(seen) > maxLevels {
			break
		}
	}
	return len(seen)
}

func isWhole(c *frame.Column) bool {
	return !slices.ContainsFunc(c.Numbers, func(v float64) bool { return v != math.Trunc(v) && !math.IsNaN(v) })
}

func countsRows(c *frame.Column) bool {
	for i, v := range c.Numbers {
		if v != c.Numbers[0]+float64(i) {
			return false
		}
	}
	return c.Numbers[0] == 0 || c.Numbers[0] == 1
}

// labelColumn returns the column that best names the rows, or nil: one whose cells are text, all
// there and all different. Names are better than codes, and sentences are no names.
func labelColumn(f *frame.Frame, rowNames string) *frame.Column {
	const longest = 80
	var codes *frame.Column
	for _, c := range f.Columns {
		if c.Fault != nil || c.Type != frame.Text || c.Missing > 0 || len(c.Levels) != f.Rows ||
			slices.ContainsFunc(c.Levels, func(level string) bool { return len([]rune(level)) > longest || oneLine(level) != level }) {
			continue
		}
		if c.Name == rowNames || slices.ContainsFunc(c.Levels, func(level string) bool { return !strings.ContainsFunc(level, unicode.IsDigit) }) {
			return c
		}
		if codes == nil {
			codes = c
		}
	}
	return codes
}
