// Package doc is the document tree that stages build and writers print, and the place where
// numbers become text.
package doc

import (
	"strings"

	"github.com/reportgen/reportgen/render/scene"
)

// Document is one report or question sheet.
type Document struct {
	Title, Subtitle, Author, Date string
	Lang                          string // BCP 47: "en" or "ja"
	Paper                         Paper
	// Continued follows the label of a table's later parts: "(continued)".
	Continued string
	Blocks    []Block
}

// Byline returns the author and the date, as far as they are given.
func (d *Document) Byline(separator string) string {
	if d.Author == "" || d.Date == "" {
		return d.Author + d.Date
	}
	return d.Author + separator + d.Date
}

// Paper is a page size.
type Paper string

// The page sizes.
const (
	A4     Paper = "a4"
	Letter Paper = "letter"
)

// Style is a set of marks on a Span.
type Style uint8

// The marks. A Math span holds TeX.
const (
	Bold Style = 1 << iota
	Italic
	Strike
	Mono
	Math
)

// Span is a run of text in one style. Unless it is Math, its text is literal, whatever it holds;
// "\n" is a line break.
type Span struct {
	Text  string
	Style Style
	URL   string
}

// Text is a sequence of spans.
type Text []Span

// Plain returns literal text.
func Plain(s string) Text { return Text{{Text: s}} }

// TeX returns inline mathematics.
func TeX(s string) Text { return Text{{Text: s, Style: Math}} }

// String returns the text without its marks.
func (t Text) String() string {
	var b strings.Builder
	for _, span := range t {
		b.WriteString(span.Text)
	}
	return b.String()
}

// Block is one of the block types of this package.
type Block interface{ block() }

// Heading starts a section. Level 1 is the highest below the title; Number may be empty.
type Heading struct {
	Level  int
	Number string
	Text   Text
}

// Paragraph is running text.
type Paragraph struct{ Text Text }

// Equation is displayed TeX.
type Equation struct{ TeX string }

// List is a bulleted list or, if Ordered, one numbered from Start.
type List struct {
	Ordered bool
	Start   int
	Items   [][]Block
}

// Code is preformatted text.
type Code struct{ Lang, Text string }

// Rule is a horizontal line.
type Rule struct{}

// NoteKind says how a Note is set off from the text.
type NoteKind uint8

// The kinds of note.
const (
	Quote    NoteKind = iota // a quotation
	Findings                 // the summary under the title
	Warning                  // something that limits what the results mean
	Answer                   // a question's answer in a key
	Colophon                 // the closing small print
)

// Note is a group of blocks set off from the text, under an optional title.
type Note struct {
	Kind   NoteKind
	Title  string
	Blocks []Block
}

// Align places cells in their column.
type Align uint8

// The alignments. Decimal lines up the decimal points, or the ends of the integer parts.
const (
	Left Align = iota
	Center
	Right
	Decimal
)

// Column heads a table column.
type Column struct {
	Header Text
	Align  Align
}

// Table is a three-rule table. Label ("Table 1") and Caption may be empty.
type Table struct {
	Label   string
	Caption Text
	Columns []Column
	Rows    [][]Text
	// Stubs is how many leading columns name the row; each part of a split table repeats them.
	Stubs int
	// Breaks lists the rows that start a new group.
	Breaks []int
	// Footnote is small print under the table.
	Footnote Text
}

// Figure is a vector drawing. Name is a safe file name without extension, unique in the document.
type Figure struct {
	Name    string
	Label   string
	Caption Text
	Scene   *scene.Scene
}

// Image is the author's own PNG or JPEG picture. Name is a safe file name with its extension.
type Image struct {
	Name string
	Alt  string
	Data []byte
}

func (Heading) block()   {}
func (Paragraph) block() {}
func (Equation) block()  {}
func (List) block()      {}
func (Code) block()      {}
func (Rule) block()      {}
func (Note) block()      {}
func (Table) block()     {}
func (Figure) block()    {}
func (Image) block()     {}

// Walk calls visit on every block in reading order, nested ones included.
func Walk(blocks []Block, visit func(Block)) {
	for _, b := range blocks {
		visit(b)
		switch b := b.(type) {
		case Note:
			Walk(b.Blocks, visit)
		case List:
			for _, item := range b.Items {
				Walk(item, visit)
			}
		}
	}
}
