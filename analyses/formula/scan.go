package formula

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/reportgen/reportgen/internal/diag"
)

// A token's kind is one of these or an operator's ASCII character.
const (
	endToken    = 0
	nameToken   = 'a'
	quotedToken = '`'
	numberToken = '0'
	operators   = "~+-*/:^(),="
)

const backtickHint = "put a column name with spaces or symbols in backticks, like `body weight (kg)`"

type token struct {
	kind   byte
	text   string
	value  float64
	offset int
}

// narrow maps what a Japanese input method or a word processor types to ASCII.
func narrow(r rune) rune {
	switch {
	case r == '〜' || r == '∼':
		return '~'
	case r == '−':
		return '-'
	case r >= '！' && r <= '～':
		return width.LookupRune(r).Narrow()
	}
	return r
}

func isNameRune(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '_' || r == '.' || unicode.IsLetter(r) || unicode.IsDigit(r)
	}
	return !unicode.IsSpace(r) && !unicode.IsControl(r) && !strings.ContainsRune(operators+"`", narrow(r))
}

// Quote returns name as a formula must spell it: in backticks if it needs them.
func Quote(name string) string {
	first, _ := utf8.DecodeRuneInString(name)
	if t, size, err := scanToken(name); err == nil && t.kind == nameToken && size == len(name) && !unicode.IsDigit(first) {
		return name
	}
	return "`" + strings.NewReplacer(`\`, `\\`, "`", "\\`", "｀", `\｀`).Replace(name) + "`"
}

func scan(text string) ([]token, error) {
	var tokens []token
	for at := 0; ; {
		rest := strings.TrimLeftFunc(text[at:], unicode.IsSpace)
		at = len(text) - len(rest)
		if rest == "" {
			return append(tokens, token{kind: endToken, offset: at}), nil
		}
		if len(tokens) == MaxTokens {
			return nil, diag.At(at, "the formula has more than %d names and signs", MaxTokens).WithHint("write . for all other columns")
		}
		t, size, err := scanToken(rest)
		if err != nil {
			return nil, diag.Shift(err, at)
		}
		t.offset = at
		tokens, at = append(tokens, t), at+size
	}
}

func scanToken(text string) (t token, size int, err error) {
	first, size := utf8.DecodeRuneInString(text)
	switch r := narrow(first); {
	case r == '`':
		return scanQuoted(text, size)
	case strings.ContainsRune(operators, r):
		return token{kind: byte(r), text: text[:size]}, size, nil
	case strings.ContainsRune("<>=!", r):
		return t, 0, diag.At(0, "unexpected %q in the formula", string(first)).
			WithHint("make a condition into a column with data.derive; %s", backtickHint)
	case text == "" || !isNameRune(first):
		return t, 0, diag.At(0, "unexpected %q in the formula", string(first)).WithHint(backtickHint)
	}
	size = nameLength(text)
	word := strings.Map(narrow, text[:size])
	if word == "." {
		return token{kind: '.', text: text[:size]}, size, nil
	}
	if word[0] == '.' || word[0] >= '0' && word[0] <= '9' {
		if t, size, ok := scanNumber(text, size); ok {
			return t, size, nil
		}
	}
	// Full-width brackets after anything but a function belong to the name, as in 気温（℃）.
	const longestUnit = 200
	for !slices.Contains(functions, word) && strings.HasPrefix(text[size:], "（") {
		closing := strings.Index(text[size:min(len(text), size+longestUnit)], "）")
		if closing < 0 {
			break
		}
		size += closing + len("）")
		size += nameLength(text[size:])
	}
	return token{kind: nameToken, text: text[:size]}, size, nil
}

func nameLength(text string) int {
	return len(text) - len(strings.TrimLeftFunc(text, isNameRune))
}

// scanNumber reads the word text[:size] as a decimal number, with a signed exponent if one follows.
func scanNumber(text string, size int) (t token, length int, ok bool) {
	if rest := text[size:]; strings.ContainsAny(text[size-1:size], "eE") && (strings.HasPrefix(rest, "-") || strings.HasPrefix(rest, "+")) {
		size += 1 + nameLength(rest[1:])
	}
	word := strings.Map(narrow, text[:size])
	value, err := strconv.ParseFloat(word, 64)
	ok = err == nil && !strings.ContainsAny(word, "_xX")
	return token{kind: numberToken, text: text[:size], value: value}, size, ok
}

// scanQuoted reads a name in backticks, in which a backslash escapes a backtick or a backslash.
func scanQuoted(text string, start int) (t token, size int, err error) {
	var name strings.Builder
	for at := start; at < len(text); at += size {
		var r rune
		r, size = utf8.DecodeRuneInString(text[at:])
		if narrow(r) == '`' {
			if name.Len() == 0 {
				return t, 0, diag.At(0, "there is no name between the backticks")
			}
			return token{kind: quotedToken, text: name.String()}, at + size, nil
		}
		if next, nextSize := utf8.DecodeRuneInString(text[at+size:]); r == '\\' && (next == '\\' || narrow(next) == '`') {
			at, size = at+1, nextSize
		}
		name.WriteString(text[at : at+size])
	}
	return t, 0, diag.At(0, "this backtick is never closed").WithHint("add ` after the name")
}
