// Package table reads delimited text, .gz, .xlsx and .parquet files into frames.
package table

import (
	"context"
	"errors"

	"github.com/reportgen/reportgen/analyses/frame"
	"github.com/reportgen/reportgen/internal/diag"
)

// The limits on a table.
const (
	MaxHeaderLines = 20
	MaxFooterRows  = 1000
)

// Format is a kind of file.
type Format string

// The formats.
const (
	Delimited Format = "text"
	XLSX      Format = "xlsx"
	Parquet   Format = "parquet"
)

// SkipKind says why lines are not part of the table.
type SkipKind string

// The kinds of skipped lines.
const (
	SkippedTitle  SkipKind = "title"  // title, legend or comment lines above the header
	SkippedUnits  SkipKind = "units"  // a row of units, which became Column.Unit
	SkippedBlank  SkipKind = "blank"  // empty rows among the data
	SkippedHeader SkipKind = "header" // the header again, among the data
	SkippedNote   SkipKind = "note"   // comments among the data, or notes below them
	SkippedFooter SkipKind = "footer" // rows left out by Options.Footer
)

// Skip is a run of lines that hold no data.
type Skip struct {
	Kind  SkipKind
	Lines Lines
}

// Table is a file's data and how it was read. It is immutable.
type Table struct {
	Frame *frame.Frame
	Path  string // as given to Read
	Hash  string // "xxh128:" and the hash of the file's bytes, as xxh128sum prints it

	Format    Format
	Gzip      bool
	Encoding  string   // of delimited text: its WHATWG name
	Delimiter string   // of delimited text; " " is any run of spaces
	Decimal   string   // of delimited text: "." or ","
	Sheet     string   // of a workbook: the sheet that was read
	Sheets    []string // of a workbook: all its sheets
	Header    Lines    // zero if there is none
	RowNames  string   // the column that names the rows, if the file has one
	Skipped   []Skip   // in file order
}

// Pos returns the place in the file of a data row, counted from 0 (frame.RowNumber - 1).
func (t *Table) Pos(row int) diag.Pos { return diag.Pos{File: t.Path} }

// Read reads the table in the file at path. A fault that concerns one column is left in that
// column's Fault; any other is returned, as a *diag.Error or an *OptionError.
func Read(ctx context.Context, path string, o Options) (*Table, error) {
	return nil, errors.ErrUnsupported
}

// ParseNumber reads text by the rule for a table's cells, with "." as the decimal mark.
func ParseNumber(text string) (value float64, ok bool) { return 0, false }

// ParseDate reads text by the rule for a table's cells and returns days since 1970-01-01. order is
// as Options.Dates; without it, a date that reads both day first and month first is refused.
func ParseDate(text, order string) (days float64, ok bool) { return 0, false }
