package table

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"unicode/utf8"

	"github.com/reportgen/reportgen/analyses/frame"
	"github.com/reportgen/reportgen/internal/diag"
)

// show quotes a cell for a message.
func show(cell []byte) string {
	const most = 60
	if runes := []rune(string(cell)); len(runes) > most {
		return strconv.Quote(string(runes[:most]) + "...")
	}
	return strconv.Quote(string(cell))
}

// strayFault describes the first of n cells that a column's reading could not read.
func (r *rules) strayFault(c *column, s stray, n int) *fault {
	cell := fmt.Sprintf("%s in column %q", show(s.text), c.name)
	asText := fmt.Sprintf("set data.columns.%s.type to text", c.name)
	f := &fault{s.row, fmt.Sprintf("%s is not a %s", cell, c.reading.kind),
		"correct the cell, list it in data.missing, or " + asText}
	_, point := pointStyle.read(s.text, c.reading.unit)
	_, comma := commaStyle.read(s.text, c.reading.unit)
	switch _, flaw := c.reading.read(s.text); {
	case flaw == infinite:
		f.message, f.hint = cell+" is infinite", "correct the cell, or list it in data.missing"
	case flaw == inexact:
		f.message = cell + " has more digits than a number can keep"
		f.hint = asText + " for an identifier, or to number to round it"
	case c.reading.kind == frame.Number && (point == sound || comma == sound):
		f.message = cell + " has another decimal mark than the rest"
		f.hint = `correct the cell, or set data.decimal to "." or ","`
	case c.reading.kind == frame.Date && slices.ContainsFunc(dateOrders, func(order string) bool { _, ok := readDate(s.text, order); return ok }):
		f.message = cell + " has day, month and year in another order than the rest"
		f.hint = "correct the cell, or set data.dates to dmy, mdy or ymd"
	case c.reading.unit != "" && isValue(s.text):
		f.message = fmt.Sprintf("%s lacks the %q of the other cells", cell, c.reading.unit)
	case s.row == 0:
		f.hint += "; if this row is part of the header, give the header's first and last line in data.header"
	}
	if n > 1 {
		f.message += fmt.Sprintf(" (the first of %d cells that cannot be read)", n)
	}
	return f
}

// rivalFault describes a cell that two readings give different values.
func rivalFault(c *column, v verdict, s stray) *fault {
	format, hint := frame.FormatNumber, `set data.decimal to "." or ","`
	if v.reading.kind == frame.Date {
		format, hint = frame.FormatDate, "set data.dates to dmy, mdy or ymd"
	}
	one, _ := v.reading.read(s.text)
	other, _ := v.rival.read(s.text)
	return &fault{s.row, fmt.Sprintf("%s in column %q could be %s or %s", show(s.text), c.name, format(one), format(other)), hint}
}

// lineMap gives each data row's line. It lists the rows that do not follow on the line after the last.
type lineMap []rowLine

type rowLine struct{ row, line int }

func (m lineMap) of(row int) int {
	i := sort.Search(len(m), func(i int) bool { return m[i].row > row }) - 1
	if i < 0 {
		return 0
	}
	return m[i].line + row - m[i].row
}

func (m lineMap) with(row, line int) lineMap {
	if n := len(m); n > 0 && line-m[n-1].line == row-m[n-1].row {
		return m
	}
	return append(m, rowLine{row, line})
}

// report gives each faulty column its error, placed as well as can be without reading the file again.
func (t *Table) report(columns []*column) {
	for j, c := range columns {
		if c.fault == nil {
			continue
		}
		err := &diag.Error{Pos: t.Pos(c.fault.row), Message: c.fault.message, Hint: c.fault.hint}
		switch t.Format {
		case XLSX:
			err.Pos.Column = j + 1
			err.Message = fmt.Sprintf("sheet %q, cell %s%d: %s", t.Sheet, columnLetters(j), err.Pos.Line, err.Message)
		case Parquet:
			err.Message = fmt.Sprintf("row %d: %s", c.fault.row+1, err.Message)
		}
		c.result.Fault, c.reported = err, err
	}
}

// quoteLines adds the source line and the column to the errors of a text file's columns.
func quoteLines(ctx context.Context, src source, d dialect, columns []*column) error {
	var faulty []int
	for j, c := range columns {
		if c.reported != nil {
			faulty = append(faulty, j)
		}
	}
	if len(faulty) == 0 {
		return nil
	}
	lineOf := func(j int) int { return columns[j].reported.Pos.Line }
	slices.SortStableFunc(faulty, func(a, b int) int { return lineOf(a) - lineOf(b) })
	s, err := src.open()
	for c := (chunk{}); err == nil && len(faulty) > 0 && !s.ended; err = cmp.Or(err, ctx.Err()) {
		c, err = s.next(d, c.text)
		for at, line := 0, c.line; len(faulty) > 0 && lineOf(faulty[0]) < c.line+c.lines; {
			for ; line < lineOf(faulty[0]); line++ {
				at += bytes.IndexByte(c.text[at:], '\n') + 1
			}
			// Faults on one line share one walk along it, and one copy of it.
			row, cell, k := chunk{text: c.text[at:], line: line}, 0, 0
			pos, posAt := row.pos(0), 0
			for ; len(faulty) > 0 && lineOf(faulty[0]) == line; faulty = faulty[1:] {
				for ; k < faulty[0]; k++ {
					if _, next := d.cut(row.text, cell); next > 0 && row.text[next-1] != '\n' {
						cell = d.skipPadding(row.text, next)
					}
				}
				if passed := row.text[posAt:cell]; bytes.Contains(passed, newline) {
					pos = row.pos(cell)
				} else {
					pos.Column += utf8.RuneCount(passed)
				}
				posAt, pos.File = cell, columns[faulty[0]].reported.Pos.File
				columns[faulty[0]].reported.Pos = pos
			}
		}
	}
	return err
}
