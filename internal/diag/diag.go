// Package diag holds errors that point at the place in a user's file that caused them.
package diag

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// Pos is a place in a file. Line and Column count from 1, Column in characters; 0 means unknown.
type Pos struct {
	File         string
	Line, Column int
	Source       string // the text of that line, if known
}

func (p Pos) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Errorf returns an error at p.
func (p Pos) Errorf(format string, args ...any) *Error {
	return &Error{Pos: p, Message: fmt.Sprintf(format, args...)}
}

// Error is a fault in the user's input: where it is, its cause and what to do about it.
type Error struct {
	Pos     Pos
	Message string
	Hint    string
}

// WithHint sets the hint and returns e.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

func (e *Error) Error() string {
	var b strings.Builder
	if e.Pos.File != "" {
		b.WriteString(e.Pos.String() + ": ")
	}
	b.WriteString(e.Message)
	if e.Pos.Source != "" {
		line, caret := excerpt(e.Pos.Source, e.Pos.Column)
		b.WriteString("\n    " + line)
		if e.Pos.Column > 0 {
			b.WriteString("\n    " + strings.Repeat(" ", caret) + "^")
		}
	}
	if e.Hint != "" {
		b.WriteString("\n  hint: " + e.Hint)
	}
	return b.String()
}

// excerpt cuts a long line down to the part around column and returns it with the caret's indent.
func excerpt(source string, column int) (line string, caret int) {
	const reach = 70
	runes := []rune(source)
	for i, r := range runes {
		if unicode.IsControl(r) {
			runes[i] = ' '
		}
	}
	at := min(max(column-1, 0), len(runes))
	before, after := string(runes[:at]), string(runes[at:])
	if at > reach {
		before = "..." + string(runes[at-reach:at])
	}
	if len(runes)-at > reach {
		after = string(runes[at:at+reach]) + "..."
	}
	return before + after, uniseg.StringWidth(before)
}

// Inline is a fault at a byte offset of a string (a formula, an expression, TeX), made by code
// that does not know which file holds the string. The spec turns it into an Error.
type Inline struct {
	Offset  int
	Message string
	Hint    string
}

// At returns an Inline error.
func At(offset int, format string, args ...any) *Inline {
	return &Inline{Offset: offset, Message: fmt.Sprintf(format, args...)}
}

// WithHint sets the hint and returns e.
func (e *Inline) WithHint(format string, args ...any) *Inline {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

func (e *Inline) Error() string { return e.Message }

// Shift moves the Inline errors in err by offset bytes, for a string that was cut out of a longer one.
func Shift(err error, offset int) error {
	all := Flatten(err)
	for i, one := range all {
		if inline, ok := errors.AsType[*Inline](one); ok {
			all[i] = &Inline{Offset: inline.Offset + offset, Message: inline.Message, Hint: inline.Hint}
		}
	}
	return errors.Join(all...)
}

// PosOf returns where an error points, if anywhere.
func PosOf(err error) Pos {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Pos
	}
	return Pos{}
}

// Flatten lists the distinct errors inside err, which may be nested errors.Join values.
func Flatten(err error) []error {
	if err == nil {
		return nil
	}
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return []error{err}
	}
	var all []error
	seen := map[any]bool{}
	for _, inner := range joined.Unwrap() {
		for _, leaf := range Flatten(inner) {
			var identity any
			switch leaf := leaf.(type) {
			case *Inline:
				identity = *leaf
			case *Error: // without its line's text, which may be long
				identity = [2]string{leaf.Pos.String(), leaf.Message}
			default:
				identity = leaf.Error()
			}
			if !seen[identity] {
				seen[identity], all = true, append(all, leaf)
			}
		}
	}
	return all
}

// ErrReported stands for a fault that follows from one already reported, and needs no message.
var ErrReported = errors.New("follows from an earlier error")
