package spec

import (
	"math"
	"reflect"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"
	"gopkg.in/yaml.v3"

	"github.com/reportgen/reportgen/analyses/frame"
	"github.com/reportgen/reportgen/internal/diag"
	"github.com/reportgen/reportgen/internal/names"
	"github.com/reportgen/reportgen/internal/tree"
)

func (v *Value[T]) decode(d *decoder, at Place, key string, r rules) {
	if at.node.Kind != yaml.ScalarNode {
		d.fail(at.Errorf("%s takes one value, not %s", key, describe(at.node)).
			WithHint("put text that starts with { or [, or holds a colon and a space, in quotes"))
		return
	}
	if isEmpty(at.node) {
		d.fail(at.Errorf("%s has no value", key).WithHint("give it one or remove the key; text that starts with # or ! needs quotes"))
		return
	}
	if tag := at.node.Tag; strings.HasPrefix(tag, "!") && !strings.HasPrefix(tag, "!!") {
		d.fail(at.Errorf("YAML reads %s as a tag", tag).WithHint("put a value that starts with ! in quotes"))
		return
	}
	switch target := any(&v.Value).(type) {
	case *string:
		*target = d.text(at, key, r)
	case *bool:
		*target = d.text(at, key, rules{enum: []string{"true", "false"}}) == "true"
	case *float64:
		*target = d.number(at, key, r, false)
	case *int:
		*target = int(d.number(at, key, r, true))
	}
}

func (d *decoder) text(at Place, key string, r rules) string {
	text := at.node.Value
	if fault := damage(at); fault != nil {
		d.fail(fault)
	}
	if r.enum == nil {
		return text
	}
	i := names.Find(strings.ReplaceAll(text, " ", ""), r.enum)
	if i < 0 {
		d.fail(at.Errorf("%s cannot be %q", key, text).WithHint("%s", names.Suggest(text, r.enum)))
		return ""
	}
	return r.enum[i]
}

// damage finds text that YAML has changed without a word: a TeX command or Windows path read as an
// escape, or the end of a line read as a comment.
func damage(at Place) *diag.Error {
	if comment := at.node.LineComment; at.node.Style == 0 && len(comment) > 1 && unicode.IsDigit(rune(comment[1])) {
		return at.Errorf("YAML reads %q as a comment", comment).WithHint("put the whole value in quotes, or a space after the #")
	}
	text, inMaths := at.node.Value, false
	for i, r := range text {
		inMaths = inMaths != (r == '$')
		command := i+1 < len(text) && 'a' <= text[i+1] && text[i+1] <= 'z'
		if at.node.Style == yaml.DoubleQuotedStyle && command && unicode.IsControl(r) && (r != '\n' || inMaths && strings.Contains(text[i:], "$")) {
			return at.Errorf("in double quotes, YAML reads a backslash and a letter as the control character %q", r).
				WithHint("use single quotes for TeX and Windows paths")
		}
	}
	return nil
}

func (d *decoder) number(at Place, key string, r rules, whole bool) float64 {
	text := at.node.Value
	v, ok := parseNumber(text)
	switch {
	case !ok:
		d.fail(at.Errorf("%s must be a number, not %q", key, text).WithHint("write it with a decimal point and no unit or thousands mark"))
	case whole && v != math.Trunc(v):
		d.fail(at.Errorf("%s must be a whole number, not %s", key, text))
	case r.bounds != nil && !r.bounds.hold(v):
		low, high := frame.FormatNumber(r.bounds.low), frame.FormatNumber(r.bounds.high)
		if r.bounds.open {
			d.fail(at.Errorf("%s must be above %s and below %s, not %s", key, low, high, text))
		} else {
			d.fail(at.Errorf("%s must be from %s to %s, not %s", key, low, high, text))
		}
	case whole && math.Abs(v) >= 1<<53:
		d.fail(at.Errorf("%s must have at most 15 digits, not %s", key, text))
	default:
		return v
	}
	return 0
}

var numberSpelling = strings.NewReplacer("−", "-", "_", "")

// parseNumber reads a decimal number, whatever YAML would make of it: 010 is ten.
func parseNumber(text string) (float64, bool) {
	text = numberSpelling.Replace(width.Narrow.String(strings.TrimSpace(text)))
	v, err := strconv.ParseFloat(text, 64)
	return v, err == nil && strings.Trim(text, "0123456789+-.eE") == ""
}

// Typed returns a cell or an unquoted parameter as a number if it is one, and else as text.
// A code keeps its leading zeros and every digit.
func Typed(text string) any {
	v, ok := parseNumber(text)
	digits := strings.TrimLeft(text, "+-")
	isCode := strings.Trim(digits, "0123456789") == "" && (len(digits) > 15 || len(digits) > 1 && digits[0] == '0')
	if !ok || isCode || strings.Contains(text, "_") {
		return text
	}
	return v
}

func (f *Free) decode(d *decoder, at Place, key string, r rules) {
	switch node := at.node; {
	case node.Kind == yaml.MappingNode:
		var m Map[Free]
		m.decode(d, at, key, r)
		f.Value = tree.Keyed(Values(m.Keys), func(i int) any { return m.Values[i].Value })
	case node.Kind == yaml.SequenceNode:
		var items []Free
		d.decode(node, reflect.ValueOf(&items).Elem(), key, r)
		f.Value = tree.List{Len: len(items), At: func(i int) any { return items[i].Value }}
	case node.Tag == "!!bool":
		f.Value = strings.EqualFold(node.Value, "true")
	default:
		var text Text
		text.decode(d, at, key, r)
		f.Value = text.Value
		if node.Style == 0 {
			f.Value = Typed(text.Value)
		}
	}
}
