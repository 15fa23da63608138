package docs

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// page is what the tests need of a Markdown file. Its path starts from the repository's root.
type page struct {
	path           string
	code           []code
	links, anchors []string
}

// code is a block or a span, and the anchor of the heading above it.
type code struct {
	text, language, section string
	span                    bool
}

func manual(t *testing.T) []page {
	pages := []page{readPage(t, "README.md"), readPage(t, "README.ja.md"), readPage(t, "CHANGELOG.md")}
	must(t, fs.WalkDir(os.DirFS(".."), "docs", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".md" {
			pages = append(pages, readPage(t, name))
		}
		return err
	}))
	return pages
}

var notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)

func readPage(t *testing.T, name string) page {
	source, err := os.ReadFile(filepath.Join("..", name))
	must(t, err)
	p, section := page{path: name}, ""
	root := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	must(t, ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := node.(type) {
		case *ast.Heading:
			title := strings.ToLower(string(n.Lines().Value(source)))
			section = strings.ReplaceAll(notInAnchor.ReplaceAllString(title, ""), " ", "-")
			p.anchors = append(p.anchors, section)
		case *ast.FencedCodeBlock:
			p.code = append(p.code, code{text: string(n.Lines().Value(source)), language: string(n.Language(source)), section: section})
		case *ast.CodeSpan:
			var lines []string
			for line := n.FirstChild(); line != nil; line = line.NextSibling() {
				lines = append(lines, strings.TrimSpace(string(line.(*ast.Text).Value(source))))
			}
			p.code = append(p.code, code{text: strings.Join(lines, " "), section: section, span: true})
		case *ast.Link:
			p.links = append(p.links, string(n.Destination))
		case *ast.Image:
			p.links = append(p.links, string(n.Destination))
		}
		return ast.WalkContinue, nil
	}))
	return p
}
