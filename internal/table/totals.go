package table

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reportgen/reportgen/analyses/frame"
	"github.com/reportgen/reportgen/internal/names"
)

// A total may be labelled in any column. The other labels could be categories, so they count only as a row's first words.
var (
	totalLabels   = []string{"total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt", "insgesamt", "totale", "totaal", "合計", "計", "総計", "小計"}
	summaryLabels = []string{"mean", "average", "avg", "median", "sd", "stdev", "overall", "all", "moyenne", "mittelwert",
		"総数", "総和", "平均", "平均値", "中央値", "標準偏差", "全体", "全国", "全国計", "年計"}
)

// flagTotals faults the columns that have a cell in a summary row at the end of the table.
// footer is how many rows have already been left out.
func flagTotals(columns []*column, rows, footer int) {
	const mostSummaryRows = 6
	first, why := rows, ""
	for row := rows - 1; row >= max(2, rows-mostSummaryRows); row-- {
		reason := summaryLabel(columns, row)
		if reason == "" && addsUp(columns, row) {
			reason = "its numbers are the sums of the rows above"
		}
		if reason == "" {
			break
		}
		first, why = row, reason
	}
	if first == rows {
		return
	}
	f := &fault{first, "this looks like a row of totals, not data: " + why,
		fmt.Sprintf("set data.footer to %d to leave it out, or to 0 if it is data", footer+rows-first)}
	for _, c := range columns {
		if c.fault == nil || c.fault.row >= first {
			c.fault = f
		}
	}
}

// text returns the words in a row of the column, if it has any.
func (c *column) text(row int) string {
	if c.result.Type == frame.Text {
		return c.result.Cell(row)
	}
	if i, found := slices.BinarySearchFunc(c.strays, row, func(s stray, row int) int { return s.row - row }); found {
		return string(c.strays[i].text)
	}
	return ""
}

// summaryLabel says which label makes a row a summary. It must be new to its column.
func summaryLabel(columns []*column, row int) string {
	labels := slices.Concat(totalLabels, summaryLabels)
	for _, c := range columns {
		text := c.text(row)
		if text == "" {
			continue
		}
		label := strings.Trim(names.Fold(text), ":*()【】 ")
		label, _, _ = strings.Cut(label, " (")
		if codes := c.result.Codes; (slices.Contains(labels, label) || slices.Contains(labels, strings.ReplaceAll(label, " ", ""))) &&
			(codes == nil || !slices.Contains(codes[:row], codes[row])) &&
			slices.ContainsFunc(columns, func(c *column) bool { return c.result.Type == frame.Number && !c.result.IsMissing(row) }) {
			return fmt.Sprintf("it is labelled %q", text)
		}
		labels = totalLabels
	}
	return ""
}

// addsUp reports whether a row holds the sums of its columns. One sum may be chance, unless the
// row also lacks a cell that every other has.
func addsUp(columns []*column, row int) bool {
	const handMade = 100_000 // longer tables are exports, and adding them up takes time
	lacking := slices.ContainsFunc(columns, func(c *column) bool { return c.result.Missing == 1 && c.result.IsMissing(row) })
	if row > handMade && !lacking {
		return false
	}
	var sums, others int
	for _, c := range columns {
		if c.result.Type != frame.Number || c.result.IsMissing(row) {
			continue
		}
		sum, terms, last := 0.0, 0, c.result.Numbers[row]
		for _, v := range c.result.Numbers[:row] {
			if v != 0 && !math.IsNaN(v) {
				sum, terms = sum+v, terms+1
			}
		}
		if terms > 2 && last != 0 && math.Abs(sum-last) <= 1e-6*math.Abs(last) && !isBalanced(c.result.Numbers[:row], last) {
			sums++
		} else if terms > 2 {
			others++
		}
	}
	return sums > others && sums > 1 || sums > 0 && sums >= others && lacking
}

// isBalanced reports whether total is just the size of some cell, as when signs cancel in a coded design.
func isBalanced(values []float64, total float64) bool {
	return slices.ContainsFunc(values, func(v float64) bool { return math.Abs(v) == math.Abs(total) })
}
