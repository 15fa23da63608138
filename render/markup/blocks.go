package markup

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"

	"github.com/reportgen/reportgen/internal/diag"
	"github.com/reportgen/reportgen/render/doc"
)

// compiler turns goldmark's tree into a Template.
type compiler struct {
	src      string
	bytes    []byte // src again, for goldmark
	template Template
	errs     []error
}

func (c *compiler) fail(err error) {
	if len(c.errs) < maxErrors {
		c.errs = append(c.errs, err)
	}
}

// tooDeep reports, and records as a fault, that n lies past MaxDepth.
func (c *compiler) tooDeep(n ast.Node, depth int) bool {
	if depth > MaxDepth {
		c.fail(nestingError(min(max(n.Pos(), 0), len(c.src))))
	}
	return depth > MaxDepth
}

func fixed(b doc.Block) block { return func(filling) doc.Block { return b } }

func (c *compiler) blocks(parent ast.Node, depth int) []block {
	if c.tooDeep(parent, depth) {
		return nil
	}
	var body []block
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Paragraph, *ast.TextBlock:
			body = append(body, c.paragraph(n, depth)...)
		case *ast.Heading:
			pieces, level := c.line(n, depth), n.Level
			body = append(body, func(f filling) doc.Block { return doc.Heading{Level: level, Text: f.text(pieces)} })
		case *ast.Blockquote:
			quoted := c.blocks(n, depth+1)
			body = append(body, func(f filling) doc.Block { return doc.Note{Kind: doc.Quote, Blocks: f.blocks(quoted)} })
		case *ast.List:
			body = append(body, c.list(n, depth))
		case *east.Table:
			body = append(body, c.table(n, depth))
		case *ast.ThematicBreak:
			body = append(body, fixed(doc.Rule{}))
		case *ast.CodeBlock:
			body = append(body, c.code(n, ""))
		case *ast.FencedCodeBlock:
			body = append(body, c.code(n, string(n.Language(c.bytes))))
		case *equation:
			if !n.closed {
				c.fail(diag.At(n.start, "this $$ is never closed").WithHint(`end the equation with $$, or write \$ for a dollar sign`))
				continue
			}
			body = append(body, c.equation(n))
		}
	}
	return body
}

func (c *compiler) code(n ast.Node, lang string) block {
	if lang == "math" && n.Lines().Len() > 0 {
		return c.equation(n)
	}
	code := strings.ReplaceAll(string(n.Lines().Value(c.bytes)), "\r\n", "\n")
	return fixed(doc.Code{Lang: lang, Text: strings.TrimSuffix(code, "\n")})
}

func (c *compiler) equation(n ast.Node) block {
	lines := n.Lines()
	return displayed(c.math(n, lines.At(0).Start, lines.At(lines.Len()-1).Stop))
}

func displayed(math piece) block {
	return func(f filling) doc.Block {
		if tex := f.expand(math); tex != "" {
			return doc.Equation{TeX: tex}
		}
		return nil
	}
}

func (c *compiler) list(n *ast.List, depth int) block {
	var items [][]block
	for item := n.FirstChild(); item != nil; item = item.NextSibling() {
		items = append(items, c.blocks(item, depth+1))
	}
	ordered, start := n.IsOrdered(), n.Start
	return func(f filling) doc.Block {
		list := doc.List{Ordered: ordered, Start: start}
		for _, item := range items {
			list.Items = append(list.Items, f.blocks(item))
		}
		return list
	}
}

func (c *compiler) table(n *east.Table, depth int) block {
	var rows [][][]piece
	for row := n.FirstChild(); row != nil; row = row.NextSibling() {
		var cells [][]piece
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			cells = append(cells, c.line(cell, depth))
		}
		rows = append(rows, cells)
		c.refuseExtraCells(row.LastChild())
	}
	aligns := make([]doc.Align, len(n.Alignments))
	for i, a := range n.Alignments {
		switch a {
		case east.AlignCenter:
			aligns[i] = doc.Center
		case east.AlignRight:
			aligns[i] = doc.Right
		}
	}
	return func(f filling) doc.Block {
		var table doc.Table
		for i, header := range rows[0] {
			table.Columns = append(table.Columns, doc.Column{Header: f.text(header), Align: aligns[i]})
		}
		for _, row := range rows[1:] {
			cells := make([]doc.Text, len(row))
			for i, cell := range row {
				cells[i] = f.text(cell)
			}
			table.Rows = append(table.Rows, cells)
		}
		return table
	}
}

// refuseExtraCells faults text after a row's last cell, which Markdown would drop unseen.
func (c *compiler) refuseExtraCells(last ast.Node) {
	if last == nil || last.Lines().Len() == 0 {
		return
	}
	end := last.Lines().At(0).Stop
	rest, _, _ := strings.Cut(c.src[end:], "\n")
	if extra := strings.TrimLeft(rest, "| \t\r"); extra != "" {
		c.fail(diag.At(end+len(rest)-len(extra), "this row has more cells than the table's header").
			WithHint(`write \| for a bar inside a cell`))
	}
}
