package selection

import (
	"iter"
	"slices"

	"github.com/reportgen/reportgen/analyses/design"
)

// set says which of a design's terms are in a model.
type set []bool

func (s set) indices() []int {
	var all []int
	for t, in := range s {
		if in {
			all = append(all, t)
		}
	}
	return all
}

func (s set) toggled(term int) set {
	next := slices.Clone(s)
	next[term] = !next[term]
	return next
}

// key is equal for equal sets.
func (s set) key() string {
	bits := make([]byte, (len(s)+7)/8)
	for t, in := range s {
		if in {
			bits[t/8] |= 1 << (t % 8)
		}
	}
	return string(bits)
}

// scope holds the rules on which sets of terms are models.
type scope struct {
	design       *design.Design
	inner, outer [][]int // for each term, those it contains and those that contain it
	asked        set     // named by Options.Keep
	kept         set     // those, and all that they contain
}

func newScope(d *design.Design, keep []int) *scope {
	n := len(d.Terms)
	s := &scope{design: d, inner: make([][]int, n), outer: make([][]int, n), asked: make(set, n)}
	for outer := range n {
		for inner := range n {
			if d.Contains(outer, inner) {
				s.inner[outer], s.outer[inner] = append(s.inner[outer], inner), append(s.outer[inner], outer)
			}
		}
	}
	for _, t := range keep {
		s.asked[t] = true
	}
	s.kept = s.closure(s.asked)
	return s
}

// closure adds the terms that hierarchy requires.
func (s *scope) closure(terms set) set {
	closed := slices.Clone(terms)
	for _, t := range terms.indices() {
		for _, inner := range s.inner[t] {
			closed[inner] = true
		}
	}
	return closed
}

func (s *scope) all() set { return slices.Repeat(set{true}, len(s.kept)) }

// free counts the terms that a search decides on.
func (s *scope) free() int { return len(s.kept) - len(s.kept.indices()) }

// empty reports whether the terms leave a model with no coefficient at all.
func (s *scope) empty(in set) bool { return !s.design.Intercept && !slices.Contains(in, true) }

func (s *scope) canAdd(in set, term int) bool {
	return !in[term] && !slices.ContainsFunc(s.inner[term], func(t int) bool { return !in[t] })
}

func (s *scope) canDrop(in set, term int) bool {
	if !in[term] || s.kept[term] || slices.ContainsFunc(s.outer[term], func(t int) bool { return in[t] }) {
		return false
	}
	return s.design.Intercept || slices.Contains(in[:term], true) || slices.Contains(in[term+1:], true)
}

// innerFirst sorts terms so that each comes after those it contains.
func (s *scope) innerFirst(terms []int) []int {
	slices.SortStableFunc(terms, func(a, b int) int { return len(s.inner[a]) - len(s.inner[b]) })
	return terms
}

// subsets yields every model in the scope, those with earlier terms first. It reuses the set.
func (s *scope) subsets() iter.Seq[set] {
	return func(yield func(set) bool) {
		in := slices.Clone(s.kept)
		var decide func(terms []int) bool
		decide = func(terms []int) bool {
			if len(terms) == 0 {
				return s.empty(in) || yield(in)
			}
			if t := terms[0]; s.canAdd(in, t) {
				in[t] = true
				if !decide(terms[1:]) {
					return false
				}
				in[t] = false
			}
			return decide(terms[1:])
		}
		decide(s.innerFirst(slices.DeleteFunc(s.all().indices(), func(t int) bool { return s.kept[t] })))
	}
}

// names lists the terms that are in the set, or those that are not.
func (s *scope) names(terms set, in bool) []string {
	all := []string{}
	for t, term := range s.design.Terms {
		if terms[t] == in {
			all = append(all, term.Name)
		}
	}
	return all
}

// findRecoded lists the terms that gain columns when others leave, because a category in them is
// measured from a reference level that only those others provide.
func (s *scope) findRecoded() ([]int, error) {
	var all []int
	for t, term := range s.design.Terms {
		parts := s.design.Columns[term.Start].Parts
		if !slices.ContainsFunc(parts, func(p design.Part) bool { return p.Reference != "" }) {
			continue
		}
		smallest, err := s.design.Subset(append([]int{t}, s.inner[t]...))
		if err != nil {
			return nil, err
		}
		alone := smallest.Terms[slices.Index(smallest.TermNames(), term.Name)]
		if alone.End-alone.Start > term.End-term.Start {
			all = append(all, t)
		}
	}
	return all, nil
}
