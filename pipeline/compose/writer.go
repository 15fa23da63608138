// Package compose builds a report's blocks in one language: it numbers sections, tables and
// figures, and gathers the findings, warnings and conventions that stand at the report's two ends.
package compose

import (
	"slices"
	"strconv"
	"strings"

	"github.com/reportgen/reportgen/internal/parallel"
	"github.com/reportgen/reportgen/pipeline/locale"
	"github.com/reportgen/reportgen/render/doc"
	"github.com/reportgen/reportgen/render/figure"
	"github.com/reportgen/reportgen/render/font"
	"github.com/reportgen/reportgen/render/scene"
)

// Writer accumulates one document.
type Writer struct {
	*locale.Catalogue
	// Digits is the number of significant digits to print.
	Digits int

	Blocks   []doc.Block
	Findings []Finding
	Answers  []doc.Text // in short, to lead a key
	// Warnings are plain text, each led by the id of its stage.
	Warnings    []string
	Conventions []string // message keys

	stage, slug string
	given       doc.Text // the author's title for the stage
	found       bool     // the stage has a finding
	sections    [2]int
	tables      int
	drawings    []drawing
	figureNames map[string]bool
	sectionOf   map[string]string
	said        map[string]bool
}

// Finding is one line of the summary.
type Finding struct {
	Text doc.Text
	// Section is the number of the section that has the detail.
	Section string
}

type drawing struct {
	figure figure.Figure
	scene  *scene.Scene
}

// NewWriter returns an empty writer.
func NewWriter(lang string, digits int) *Writer {
	return &Writer{Catalogue: locale.For(lang), Digits: digits, figureNames: map[string]bool{}, sectionOf: map[string]string{}, said: map[string]bool{}}
}

// Begin starts a stage. slug starts the names of its figures' files; title may be empty.
func (w *Writer) Begin(id, slug, title string) {
	w.stage, w.slug, w.given, w.found = id, slug, nil, false
	if title != "" {
		w.given = doc.Plain(title)
	}
}

// Title returns the author's title for the stage, if there is one.
func (w *Writer) Title() doc.Text { return w.given }

// Section opens the stage's section, under the author's title or else under fallback.
func (w *Writer) Section(fallback doc.Text) {
	if w.given != nil {
		fallback = w.given
	}
	w.Heading(1, fallback)
	w.sectionOf[w.stage] = w.SectionNumber()
}

// SectionOf returns the number of an earlier stage's section.
func (w *Writer) SectionOf(id string) string { return w.sectionOf[id] }

// Heading adds a heading, numbered at the first two levels.
func (w *Writer) Heading(level int, text doc.Text) {
	if level == 2 && w.sections[0] == 0 {
		level = 1
	}
	h := doc.Heading{Level: level, Text: text}
	switch level {
	case 1:
		w.sections = [2]int{w.sections[0] + 1, 0}
		h.Number = w.SectionNumber()
	case 2:
		w.sections[1]++
		h.Number = w.SectionNumber() + "." + strconv.Itoa(w.sections[1])
	}
	w.Add(h)
}

// SectionNumber returns the number of the open section.
func (w *Writer) SectionNumber() string { return strconv.Itoa(w.sections[0]) }

// Add appends blocks as they are.
func (w *Writer) Add(blocks ...doc.Block) { w.Blocks = append(w.Blocks, blocks...) }

// Paragraph adds the sentences that are not empty, if there are any.
func (w *Writer) Paragraph(sentences ...doc.Text) {
	if text := w.Sentences(sentences...); len(text) > 0 {
		w.Add(doc.Paragraph{Text: text})
	}
}

// Once is Say for a lesson that a report need not repeat: later calls return nothing.
func (w *Writer) Once(key string, args ...any) doc.Text {
	if w.said[key] {
		return nil
	}
	w.said[key] = true
	return w.Say(key, args...)
}

// Bullets adds a list, or a paragraph if there is one item.
func (w *Writer) Bullets(items []doc.Text) {
	if len(items) < 2 {
		w.Paragraph(items...)
		return
	}
	w.Add(Bullets(items))
}

// Bullets returns a list of one-paragraph items.
func Bullets(items []doc.Text) doc.List {
	var list doc.List
	for _, item := range items {
		list.Items = append(list.Items, []doc.Block{doc.Paragraph{Text: item}})
	}
	return list
}

// Equation adds displayed TeX.
func (w *Writer) Equation(tex string) { w.Add(doc.Equation{TeX: tex}) }

// NextTable returns the label that the next table will get, for the prose before it.
func (w *Writer) NextTable() string { return w.Word("table", "n", w.tables+1) }

// Table numbers and adds a table.
func (w *Writer) Table(t doc.Table) {
	t.Label = w.NextTable()
	w.tables++
	w.Add(t)
}

// NextFigure returns the label that the next figure will get.
func (w *Writer) NextFigure() string { return w.Word("figure", "n", len(w.drawings)+1) }

// FigureAfterNext returns the label of the figure after that.
func (w *Writer) FigureAfterNext() string { return w.Word("figure", "n", len(w.drawings)+2) }

// Figure numbers and adds a figure. notes are sentences for its caption. Its scene is empty until Draw.
func (w *Writer) Figure(name string, caption doc.Text, f figure.Figure, notes ...doc.Text) {
	if more := w.Sentences(notes...); len(more) > 0 {
		caption = w.Say("figure.caption", "title", caption, "notes", more)
	}
	name = strings.ToLower(w.slug + "-" + name)
	for w.figureNames[name] {
		name += "_"
	}
	w.figureNames[name] = true
	block := doc.Figure{Name: name, Label: w.NextFigure(), Caption: caption, Scene: new(scene.Scene)}
	w.drawings = append(w.drawings, drawing{f, block.Scene})
	w.Add(block)
}

// Draw draws every figure, in parallel.
func (w *Writer) Draw(fonts *font.Set) error {
	return parallel.Try(len(w.drawings), func(i int) error {
		drawn, err := w.drawings[i].figure.Draw(fonts)
		if err == nil {
			*w.drawings[i].scene = *drawn
		}
		return err
	})
}

// plainSymbols spells, for a terminal, the TeX that warnings hold.
var plainSymbols = strings.NewReplacer(`\nu`, "ν", `\hat{R}`, "R-hat", `\hat{k}`, "k-hat", `R^2`, "R²")

// Warn adds a note that limits what the results mean. Neighbouring warnings share one box.
func (w *Writer) Warn(sentences ...doc.Text) {
	text := w.Sentences(sentences...)
	w.Warnings = append(w.Warnings, w.stage+": "+plainSymbols.Replace(text.String()))
	if last := len(w.Blocks) - 1; last >= 0 {
		if note, ok := w.Blocks[last].(doc.Note); ok && note.Kind == doc.Warning {
			note.Blocks = append(note.Blocks, doc.Paragraph{Text: text})
			w.Blocks[last] = note
			return
		}
	}
	w.Add(doc.Note{Kind: doc.Warning, Title: w.Word("note"), Blocks: []doc.Block{doc.Paragraph{Text: text}}})
}

// Find adds a line to the summary at the top of the report. The author's title leads a stage's first.
func (w *Writer) Find(sentences ...doc.Text) {
	text := w.Sentences(sentences...)
	if w.given != nil && !w.found {
		text = w.Say("finding.titled", "title", w.given, "text", text)
	}
	w.found, w.Findings = true, append(w.Findings, Finding{text, w.SectionNumber()})
}

// Convention has the closing note state the message under key, once.
func (w *Writer) Convention(key string) {
	if !slices.Contains(w.Conventions, key) {
		w.Conventions = append(w.Conventions, key)
	}
}
