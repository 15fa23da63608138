package markup

import (
	"sort"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"

	"github.com/reportgen/reportgen/internal/diag"
	"github.com/reportgen/reportgen/render/doc"
	"github.com/reportgen/reportgen/render/tex"
)

// source returns src[start:end] with spaces for what lies between the lines of block, such as a
// quotation's > signs, so that offsets still hold.
func (c *compiler) source(block ast.Node, start, end int) string {
	text := []byte(strings.Repeat(" ", end-start))
	lines := block.Lines()
	for i := sort.Search(lines.Len(), func(i int) bool { return lines.At(i).Stop > start }); i < lines.Len(); i++ {
		from, to := max(lines.At(i).Start, start), min(lines.At(i).Stop, end)
		if from > to {
			break
		}
		copy(text[from-start:], c.src[from:to])
	}
	return string(text)
}

// placeholder records the placeholder that starts s, which is at offset, and returns its length.
func (c *compiler) placeholder(s string, offset int) int {
	length, closed := scanPlaceholder(s)
	if !closed {
		c.fail(diag.At(offset, "this {{ is never closed").WithHint("close any quotes, and end the value with }}"))
		return length
	}
	inside := s[2 : length-2]
	source := strings.TrimLeftFunc(inside, unicode.IsSpace)
	if source == "" {
		c.fail(diag.At(offset, "there is no expression between {{ and }}"))
	}
	c.template.Values = append(c.template.Values, Placeholder{
		Source: strings.TrimRightFunc(source, unicode.IsSpace),
		Offset: offset + 2 + len(inside) - len(source),
	})
	return length
}

// math compiles and checks the TeX at src[start:end].
func (c *compiler) math(block ast.Node, start, end int) piece {
	s := c.source(block, start, end)
	p := piece{style: doc.Math, first: len(c.template.Values)}
	var (
		sample, part strings.Builder // sample has a number of the same length for each placeholder
		groups       []string        // the command before each open brace, with that brace
	)
	faults, from := len(c.errs), 0
	for i := 0; i < len(s); i++ {
		switch {
		case s[i] == '\\':
			i++
		case opensPlaceholder(s[i:]):
			length := c.placeholder(s[i:], start+i)
			sample.WriteString(s[from:i] + "{" + strings.Repeat("0", length-2) + "}")
			part.WriteString(s[from:i])
			// A value is maths, so any \text around it pauses.
			paused := fromText(groups)
			p.parts = append(p.parts, part.String()+strings.Repeat("}", len(paused)))
			part.Reset()
			part.WriteString(strings.Join(paused, ""))
			from = i + length
			i = from - 1
		case s[i] == '{':
			name := strings.TrimRightFunc(s[:i], unicode.IsLetter)
			if strings.HasSuffix(name, `\`) {
				groups = append(groups, s[len(name)-1:i+1])
			} else {
				groups = append(groups, "{")
			}
		case s[i] == '}' && len(groups) > 0:
			groups = groups[:len(groups)-1]
		}
	}
	p.parts = append(p.parts, part.String()+s[from:])
	for i := range p.parts {
		p.parts[i] = unescapePipes(block, p.parts[i])
	}
	p.parts[0] = strings.TrimLeftFunc(p.parts[0], unicode.IsSpace)
	last := &p.parts[len(p.parts)-1]
	if trimmed := strings.TrimRightFunc(*last, unicode.IsSpace); tex.EndsInEscape(trimmed) {
		*last = trimmed + " "
	} else {
		*last = trimmed
	}
	if err := tex.Check(sample.String() + s[from:]); err != nil && len(c.errs) == faults {
		c.fail(diag.Shift(err, start))
	}
	return p
}

// fromText returns the groups from the outermost \text command inwards.
func fromText(groups []string) []string {
	for i, opener := range groups[:min(len(groups), tex.MaxDepth)] {
		if strings.HasPrefix(opener, `\text`) && opener != `\textstyle{` {
			return groups[i:min(len(groups), tex.MaxDepth)]
		}
	}
	return nil
}
