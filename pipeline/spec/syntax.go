package spec

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"

	"github.com/reportgen/reportgen/internal/diag"
)

// slip is a way of mistyping YAML that the parser's own message does not name.
type slip struct {
	pattern *regexp.Regexp
	hint    string
}

var typingSlips = sync.OnceValue(func() []slip {
	return []slip{
		{regexp.MustCompile(`^[ -]*(\x{3000}|\x{a0})|^[ -]*[\pL\pN_]+:(\x{3000}|\x{a0})|[{,] *[\pL\pN_]+:(\x{3000}|\x{a0})`),
			"this line has a full-width or no-break space where YAML needs a plain one"},
		{regexp.MustCompile(`(^[ -]*|[{,] *)[\pL\pN_]+：`), "this line has a full-width colon (：); YAML needs a plain colon and a space"},
		{regexp.MustCompile(`^ *[－ー−–・] `), "this line starts with a full-width dash; YAML needs a plain -"},
		{regexp.MustCompile(`: +[｛［]|[，、] *[\pL\pN_]+:`), "this line has a full-width bracket or comma; YAML needs plain { } [ ] and ,"},
		{regexp.MustCompile(`: +[“‘]`), "this line has curly quotes; YAML needs straight ones"},
		{regexp.MustCompile(`^ *\t`), "this line is indented with a tab; YAML needs spaces"},
		{regexp.MustCompile("^```"), "this line is a Markdown code fence; remove it"},
	}
})

func typingHint(line string) string {
	for _, s := range typingSlips() {
		if s.pattern.MatchString(line) {
			return s.hint
		}
	}
	return ""
}

// cutByComma returns the first piece of a value such as f(a, b) that a flow collection has split.
func cutByComma(parent *yaml.Node) (first *yaml.Node) {
	if parent.Style&yaml.FlowStyle == 0 {
		return nil
	}
	for _, child := range parent.Content {
		switch unclosed := strings.Count(child.Value, "(") - strings.Count(child.Value, ")"); {
		case child.Style != 0:
		case unclosed > 0 && first == nil:
			first = child
		case unclosed < 0 && first != nil:
			return first
		}
	}
	return nil
}

// syntaxError locates the parser's complaint. The parser names the line where the enclosing block
// began, or none; the fault is on the first line from there by which the text draws that complaint.
func syntaxError(file *source, err error) *diag.Error {
	line, message := splitComplaint(err)
	for end, budget := line, maxBytes; end <= len(file.lines) && budget > 0; end++ {
		var node yaml.Node
		text := strings.Join(file.lines[:end], "\n") + "\n"
		budget -= len(text)
		if partial := yaml.Unmarshal([]byte(text), &node); partial != nil {
			if _, same := splitComplaint(partial); same == message {
				line = end
				break
			}
		}
	}
	for _, near := range []int{line, line - 1} {
		if hint := typingHint(file.pos(near, 0).Source); hint != "" {
			return file.pos(near, 1).Errorf("this is not valid YAML: %s", message).WithHint("%s", hint)
		}
	}
	hint := "check the indentation, and put a value in single quotes if it starts with ` { [ * & ! % @ or holds a colon and a space (inside { } or [ ], also a comma or ?)"
	if strings.Contains(message, "escape") || strings.Contains(message, "hexdecimal") {
		hint = `a backslash in double quotes is an escape: use single quotes for TeX and Windows paths`
	}
	if strings.Contains(message, "expected ','") {
		hint = "close every { and [, and inside them put a value in single quotes if it holds , ? : or a bracket"
	}
	source := file.pos(line, 0).Source
	return file.pos(line, len(source)-len(strings.TrimLeft(source, " "))+1).
		Errorf("this is not valid YAML: %s", message).WithHint("%s", hint)
}

func splitComplaint(err error) (line int, message string) {
	message = strings.TrimPrefix(err.Error(), "yaml: ")
	if _, scanErr := fmt.Sscanf(message, "line %d:", &line); scanErr != nil {
		return 1, message
	}
	_, message, _ = strings.Cut(message, ": ")
	return line, message
}
