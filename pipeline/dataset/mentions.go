package dataset

import (
	"slices"

	"github.com/reportgen/reportgen/analyses/formula"
	"github.com/reportgen/reportgen/internal/expression"
	"github.com/reportgen/reportgen/internal/names"
	"github.com/reportgen/reportgen/pipeline/spec"
)

// spellings lists the names by which the spec may refer to columns.
func spellings(s *spec.Spec) []string {
	all := slices.Concat(namedByStages(s), spec.Values(s.Data.Derive.Keys), readBy(s.Data.Derive.Values...), readBy(s.Data.Where))
	if all = append(all, s.Data.Label.Value); s.Each != nil {
		all = append(all, s.Each.Column.Value)
	}
	return all
}

// Ingredients lists the derived columns that other derived columns are made from, and that no
// stage or handout names. Without a formula to go by, nothing tells noise from a predictor.
func Ingredients(s *spec.Spec) []string {
	named, read := namedByStages(s), readBy(s.Data.Derive.Values...)
	return slices.DeleteFunc(spec.Values(s.Data.Derive.Keys), func(name string) bool {
		return names.Find(name, read) < 0 || names.Find(name, named) >= 0
	})
}

// namedByStages lists the columns that stages and the handout ask for by name. What does not parse
// is reported where it is used.
func namedByStages(s *spec.Spec) []string {
	all := spec.Values(s.Data.Handout)
	for _, stage := range s.Stages {
		switch o := stage.Options.(type) {
		case *spec.Describe:
			all = slices.Concat(all, spec.Values(o.Columns), readBy(o.Where))
		case *spec.Fit:
			if f, err := formula.Parse(o.Formula.Value); err == nil {
				for _, v := range f.Variables() {
					all = append(all, v.Name)
				}
			}
			if all = append(append(all, o.Weights.Value), readBy(o.Where)...); o.SE != nil {
				all = append(all, o.SE.Cluster.Value)
			}
		}
	}
	return all
}

func readBy(expressions ...spec.Text) (all []string) {
	for _, text := range expressions {
		if !text.Given() {
			continue
		}
		if e, err := expression.Parse(text.Value); err == nil {
			for _, name := range e.Names() {
				if !name.Member {
					all = append(all, name.Text)
				}
			}
		}
	}
	return all
}
