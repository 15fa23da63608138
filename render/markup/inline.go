package markup

import (
	"bufio"
	"html"
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	ghtml "github.com/yuin/goldmark/renderer/html"

	"github.com/reportgen/reportgen/internal/diag"
	"github.com/reportgen/reportgen/render/doc"
)

// flow collects the inline content of one source block.
type flow struct {
	*compiler
	node   ast.Node
	splits bool // whether equations and pictures may break it into blocks
	pieces []piece
	body   []block
}

// paragraph compiles running text, which equations and pictures split into several blocks.
func (c *compiler) paragraph(n ast.Node, depth int) []block {
	f := flow{compiler: c, node: n, splits: true}
	f.children(n, piece{}, depth)
	f.flush()
	return f.body
}

// line compiles a heading or a cell.
func (c *compiler) line(n ast.Node, depth int) []piece {
	f := flow{compiler: c, node: n}
	f.children(n, piece{}, depth)
	return f.pieces
}

// flush ends the paragraph so far.
func (f *flow) flush() {
	pieces := f.pieces
	f.pieces = nil
	f.body = append(f.body, func(fill filling) doc.Block {
		if text := fill.text(pieces); len(text) > 0 {
			return doc.Paragraph{Text: text}
		}
		return nil
	})
}

func (f *flow) add(marks piece, text string) {
	marks.parts = []string{text}
	f.pieces = append(f.pieces, marks)
}

// children compiles the nodes under parent, with the style and link of marks.
func (f *flow) children(parent ast.Node, marks piece, depth int) {
	if f.tooDeep(parent, depth) {
		return
	}
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		inner := marks
		switch n := n.(type) {
		case *ast.Text:
			f.text(n, marks)
		case *ast.CodeSpan:
			inner.style |= doc.Mono
			f.add(inner, f.codeSpan(n))
		case *literal:
			f.literal(n, marks)
		case *ast.RawHTML:
			if n.Segments.Len() == 0 {
				f.fail(diag.At(max(n.Pos(), 0), "this comment is not closed in its paragraph").WithHint("end it with --> before the next blank line"))
			}
		case *ast.Image:
			f.image(n, depth)
		case *ast.AutoLink:
			f.autoLink(n, marks)
		case *ast.Link:
			inner.url = f.link(unescape(string(n.Destination)), n.Pos())
			f.children(n, inner, depth+1)
		case *east.Strikethrough:
			inner.style |= doc.Strike
			f.children(n, inner, depth+1)
		case *ast.Emphasis:
			inner.style |= [...]doc.Style{1: doc.Italic, 2: doc.Bold}[n.Level]
			f.children(n, inner, depth+1)
		}
	}
}

func (f *flow) text(n *ast.Text, marks piece) {
	if s := f.src[n.Segment.Start:n.Segment.Stop]; s != "" {
		f.add(marks, unescape(s))
	}
	switch {
	case n.HardLineBreak():
		f.add(marks, "\n")
	case n.SoftLineBreak():
		marks.softBreak = true
		f.add(marks, "")
	}
}

// unescape resolves backslash escapes and entities. goldmark does both in one pass only on the
// way to HTML.
func unescape(s string) string {
	if !strings.ContainsAny(s, "\\&\x00") {
		return s
	}
	var b strings.Builder
	w := bufio.NewWriterSize(&b, len(s))
	ghtml.DefaultWriter.Write(w, []byte(s))
	_ = w.Flush() // a Builder cannot fail
	return html.UnescapeString(b.String())
}

func (f *flow) codeSpan(n *ast.CodeSpan) string {
	var b strings.Builder
	for part := n.FirstChild(); part != nil; part = part.NextSibling() {
		segment := part.(*ast.Text).Segment
		b.WriteString(f.src[segment.Start:segment.Stop])
	}
	return unescapePipes(f.node, strings.ReplaceAll(strings.ReplaceAll(b.String(), "\r", ""), "\n", " "))
}

// unescapePipes undoes the escape that a bar needs in a table cell, even inside code and maths.
func unescapePipes(block ast.Node, s string) string {
	if block.Kind() == east.KindTableCell {
		return strings.ReplaceAll(s, `\|`, "|")
	}
	return s
}

func (f *flow) literal(n *literal, marks piece) {
	switch {
	case n.kind == placeholder:
		marks.parts, marks.first = []string{"", ""}, len(f.template.Values)
		f.placeholder(f.source(f.node, n.start, n.end), n.start)
		f.pieces = append(f.pieces, marks)
	case n.kind == displayMath && f.splits:
		f.flush()
		f.body = append(f.body, displayed(f.math(f.node, n.start, n.end)))
	default:
		math := f.math(f.node, n.start, n.end)
		math.url = marks.url
		f.pieces = append(f.pieces, math)
	}
}

func (f *flow) autoLink(n *ast.AutoLink, marks piece) {
	label, target := string(n.Label(f.bytes)), string(n.URL(f.bytes))
	if n.AutoLinkType == ast.AutoLinkEmail {
		target = "mailto:" + target
	}
	if isSafe(target) { // else it only looks like a link, as <dose:age> does
		marks.url = target
	} else if f.src[n.Pos()] == '<' {
		label = "<" + label + ">"
	}
	f.add(marks, label)
}

func (f *flow) link(target string, offset int) string {
	if !isSafe(target) {
		f.fail(diag.At(offset, "cannot link to %q", target).
			WithHint("use an address that starts with https://, http:// or mailto:, or a relative path"))
	}
	return target
}

// isSafe reports whether a link leads to the web, to mail or to a file near the report.
func isSafe(target string) bool {
	u, err := url.Parse(target)
	if err != nil {
		return false
	}
	if u.Scheme == "" {
		return strings.TrimLeft(target, `/\ `) == target
	}
	return slices.Contains([]string{"https", "http", "mailto"}, u.Scheme)
}

func (f *flow) image(n *ast.Image, depth int) {
	path := unescape(string(n.Destination))
	switch {
	case !f.splits:
		f.fail(diag.At(n.Pos(), "a picture cannot stand in a heading, a table or another picture's text").
			WithHint("give it a paragraph of its own"))
		return
	case path == "" || strings.Contains(path, ":") || strings.HasPrefix(path, "//") || strings.HasPrefix(path, `\`):
		f.fail(diag.At(n.Pos(), "the picture %q is not a local file", path).
			WithHint("save it near the spec and give its relative path"))
		return
	}
	if decoded, err := url.PathUnescape(path); err == nil {
		path = decoded
	}
	index := len(f.template.Images)
	f.template.Images = append(f.template.Images, ImageRef{Path: path, Offset: n.Pos()})
	alt := flow{compiler: f.compiler, node: f.node}
	alt.children(n, piece{}, depth+1)
	pieces := alt.pieces
	f.flush()
	f.body = append(f.body, func(fill filling) doc.Block {
		image := fill.images[index]
		image.Alt = fill.text(pieces).String()
		return image
	})
}
