package tree

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/reportgen/reportgen/internal/parallel"
)

// runItems is the number of a long list's items that one parallel job writes.
const runItems = 1024

// JSON returns v as indented JSON, numbers at full precision. An object or list that holds only
// scalars stands on one line, which keeps the file small and its diffs readable.
func JSON(v any) []byte {
	return append(appendValue(make([]byte, 0, 4096), v, 0), '\n')
}

func appendValue(b []byte, v any, depth int) []byte {
	switch v := v.(type) {
	case bool:
		return strconv.AppendBool(b, v)
	case int:
		return strconv.AppendInt(b, int64(v), 10)
	case float64:
		return appendNumber(b, v)
	case string:
		return appendString(b, v)
	case *Object:
		flat := true
		for _, value := range v.Values {
			flat = flat && isScalar(value)
		}
		return appendItems(b, "{}", len(v.Keys), flat, depth, func(b []byte, i int) []byte {
			return appendValue(append(appendString(b, v.Keys[i]), ": "...), v.Values[i], depth+1)
		})
	case List:
		return appendItems(b, "[]", v.Len, v.Len == 0 || isScalar(v.At(0)), depth, func(b []byte, i int) []byte {
			return appendValue(b, v.At(i), depth+1)
		})
	}
	return append(b, "null"...)
}

func isScalar(v any) bool {
	switch v.(type) {
	case *Object, List:
		return false
	}
	return true
}

func appendItems(b []byte, brackets string, n int, flat bool, depth int, item func(b []byte, i int) []byte) []byte {
	first, between, last := "", ", ", ""
	if !flat {
		last = "\n" + strings.Repeat("  ", depth)
		first = last + "  "
		between = "," + first
	}
	b = append(append(b, brackets[0]), first...)
	start := len(b)
	if b = appendRun(b, 0, n, between, item); n > runItems {
		b = appendLaterRuns(b, len(b)-start, n, between, item)
	}
	return append(append(b, last...), brackets[1])
}

func appendRun(b []byte, from, n int, between string, item func(b []byte, i int) []byte) []byte {
	for i := from; i < min(from+runItems, n); i++ {
		if i > 0 {
			b = append(b, between...)
		}
		b = item(b, i)
	}
	return b
}

// appendLaterRuns writes the runs after the first, whose size tells how much room they need.
func appendLaterRuns(b []byte, size, n int, between string, item func(b []byte, i int) []byte) []byte {
	runs := (n - 1) / runItems
	b = slices.Grow(b, size*(runs+runs/8))
	parallel.Ordered(runs, func() *[]byte { return new([]byte) },
		func(text *[]byte, run int) { *text = appendRun((*text)[:0], (run+1)*runItems, n, between, item) },
		func(text *[]byte) { b = append(b, *text...) })
	return b
}

func appendNumber(b []byte, v float64) []byte {
	switch size := math.Abs(v); {
	case math.IsNaN(v) || math.IsInf(v, 0):
		return append(b, "null"...)
	case size == 0:
		return append(b, '0')
	case size < 1e-6 || size >= 1e21:
		return strconv.AppendFloat(b, v, 'e', -1, 64)
	}
	return strconv.AppendFloat(b, v, 'f', -1, 64)
}

func appendString(b []byte, s string) []byte {
	if strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' || r == '\uFFFD' }) {
		quoted, _ := json.Marshal(s) // a string always encodes
		return append(b, quoted...)
	}
	return append(append(append(b, '"'), s...), '"')
}
