package design

import (
	"slices"
	"strings"

	"github.com/reportgen/reportgen/internal/names"
)

// FindName returns the index of a term's or coefficient's name in known, however a formula may
// spell it, or -1.
func FindName(name string, known []string) int {
	if i := names.Find(name, known); i >= 0 {
		return i
	}
	return slices.IndexFunc(known, func(term string) bool { return spelling(term) == spelling(name) })
}

// spelling is the same for b:a and a:b, for I(x^2) and x^2, and with or without backticks and spaces.
func spelling(term string) string {
	factors := strings.Split(strings.NewReplacer("`", "", " ", "").Replace(term), ":")
	for i, factor := range factors {
		if inner, wrapped := strings.CutPrefix(factor, "I("); wrapped {
			factors[i] = strings.TrimSuffix(inner, ")")
		}
	}
	slices.Sort(factors)
	return strings.Join(factors, ":")
}
