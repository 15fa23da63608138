package markup

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

const commentStart = "<!--"

// commentParser reads the one piece of HTML that must not stay text: an author's note to self.
type commentParser struct{}

func (commentParser) Trigger() []byte { return []byte("<") }

// Parse gives an *ast.RawHTML, with no segments if the comment does not close in its paragraph.
func (commentParser) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	if line, _ := block.PeekLine(); !bytes.HasPrefix(line, []byte(commentStart)) {
		return nil
	}
	if comment := parser.NewRawHTMLParser().Parse(parent, block, pc); comment != nil {
		return comment
	}
	block.Advance(len(commentStart))
	return ast.NewRawHTML()
}
