package homework

import (
	"encoding/base64"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/reportgen/reportgen/render/doc"
)

// page builds the HTML of a Moodle text field, and the files that it links.
type page struct {
	html  strings.Builder
	files []attachment
}

func (p *page) add(parts ...string) {
	for _, part := range parts {
		p.html.WriteString(part)
	}
}

func (p *page) richText() *richText {
	text := &richText{Format: "html", Files: p.files}
	text.Text.HTML = p.html.String()
	return text
}

// attach adds a file and returns its address.
func (p *page) attach(name string, data []byte) string {
	if !slices.ContainsFunc(p.files, func(file attachment) bool { return file.Name == name }) {
		p.files = append(p.files, attachment{name, "/", "base64", base64.StdEncoding.EncodeToString(data)})
	}
	return "@@PLUGINFILE@@/" + escape(url.PathEscape(name))
}

// Moodle looks for {1:NUMERICAL:...}, {#1} and @@PLUGINFILE@@ in the HTML source, so character
// references hide them from it and still reach the reader, and MathJax, as the characters.
var moodleMarks = strings.NewReplacer("{", "&#123;", "}", "&#125;", "@", "&#64;")

// MathJax does not join a delimiter across elements, so these keep \( and $$ in plain text literal.
var textMarks = strings.NewReplacer(`\`, `<span>\</span>`, "$", "<span>$</span>", "\n", "<br>")

// escape makes s inert in HTML and in a cloze, and drops the characters that XML forbids.
func escape(s string) string {
	legal := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || r == 0xFFFE || r == 0xFFFF {
			return -1
		}
		return r
	}, s)
	return moodleMarks.Replace(html.EscapeString(legal))
}

var styleTags = []struct {
	style doc.Style
	tag   string
}{{doc.Mono, "code"}, {doc.Strike, "s"}, {doc.Italic, "em"}, {doc.Bold, "strong"}}

func inline(text doc.Text) string {
	var b strings.Builder
	for _, span := range text {
		s := textMarks.Replace(escape(span.Text))
		if span.Style&doc.Math != 0 {
			s = `\(` + escape(span.Text) + `\)`
		}
		for _, mark := range styleTags {
			if span.Style&mark.style != 0 {
				s = "<" + mark.tag + ">" + s + "</" + mark.tag + ">"
			}
		}
		if link, err := url.Parse(span.URL); err == nil && slices.Contains([]string{"http", "https", "mailto"}, link.Scheme) {
			s = `<a href="` + escape(span.URL) + `">` + s + "</a>"
		}
		b.WriteString(s)
	}
	return b.String()
}

// blocks writes what an author's Markdown can make, which is every block but a Figure.
func (p *page) blocks(blocks []doc.Block) {
	for _, block := range blocks {
		switch b := block.(type) {
		case doc.Heading:
			tag := "h" + strconv.Itoa(min(b.Level+3, 6))
			p.add("<", tag, ">", inline(b.Text), "</", tag, ">")
		case doc.Paragraph:
			p.add("<p>", inline(b.Text), "</p>")
		case doc.Equation:
			p.add(`<p>\[`, escape(b.TeX), `\]</p>`)
		case doc.Code:
			p.add("<pre><code>", escape(b.Text), "</code></pre>")
		case doc.Rule:
			p.add("<hr>")
		case doc.Image:
			p.add(`<p><img src="`, p.attach(b.Name, b.Data), `" alt="`, escape(b.Alt), `" style="max-width:100%"></p>`)
		case doc.List:
			p.list(b)
		case doc.Table:
			p.table(b)
		case doc.Note:
			p.add("<blockquote>")
			if b.Title != "" {
				p.add("<p>", inline(doc.Text{{Text: b.Title, Style: doc.Bold}}), "</p>")
			}
			p.blocks(b.Blocks)
			p.add("</blockquote>")
		}
	}
}

func (p *page) list(l doc.List) {
	start, end := "<ul>", "</ul>"
	if l.Ordered {
		start, end = `<ol start="`+strconv.Itoa(l.Start)+`">`, "</ol>"
	}
	p.add(start)
	for _, item := range l.Items {
		p.add("<li>")
		p.blocks(item)
		p.add("</li>")
	}
	p.add(end)
}

func (p *page) table(t doc.Table) {
	cell := func(tag string, column int, text doc.Text) {
		align := [...]string{doc.Left: "left", doc.Center: "center", doc.Right: "right", doc.Decimal: "right"}[t.Columns[column].Align]
		p.add("<", tag, ` style="text-align:`, align, `">`, inline(text), "</", tag, ">")
	}
	p.add(`<table class="table table-sm w-auto"><thead><tr>`)
	for j, column := range t.Columns {
		cell("th", j, column.Header)
	}
	p.add("</tr></thead><tbody>")
	for _, row := range t.Rows {
		p.add("<tr>")
		for j, text := range row {
			cell("td", j, text)
		}
		p.add("</tr>")
	}
	p.add("</tbody></table>")
}
