package stages

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/reportgen/reportgen/analyses/frame"
	"github.com/reportgen/reportgen/internal/names"
	"github.com/reportgen/reportgen/pipeline/dataset"
	"github.com/reportgen/reportgen/pipeline/spec"
)

// A handout holds the columns that stages compute from, so that the key follows from it. Simulated
// data also have columns that give the answer away: the noise, or the response before the noise.
// A bare describe leaves those out. To "." and to a question's value they look like predictors, so
// there the author must settle it.

// usage is one reason why a handout needs a column.
type usage struct {
	// by is the formula, expression or stage that takes the column in without naming it as a
	// variable. It is not Given if a stage does name it.
	by     spec.Place
	column string
}

// use records that a stage names the columns.
func (p *Program) use(columns ...*frame.Column) { p.imply(spec.Place{}, columns...) }

// imply records that what is written at by needs the columns.
func (p *Program) imply(by spec.Place, columns ...*frame.Column) {
	for _, c := range columns {
		if c != nil {
			p.used = append(p.used, usage{by, c.Name})
		}
	}
}

func (p *Program) uses(column string) bool {
	return slices.ContainsFunc(p.used, func(u usage) bool { return u.column == column })
}

// Handout returns the data that a student gets, or nil if there are none.
func (p *Program) Handout() *frame.Frame {
	if p.data.Frame == nil {
		return nil
	}
	handout := &frame.Frame{Rows: p.data.Frame.Rows}
	for _, name := range p.spec.Data.Handout {
		if c, err := dataset.Column(p.data.Frame, name); err == nil && !slices.Contains(handout.Columns, c) {
			handout.Columns = append(handout.Columns, c)
		}
	}
	for _, c := range p.data.Frame.Columns {
		if p.spec.Data.Handout == nil && p.uses(c.Name) {
			handout.Columns = append(handout.Columns, c)
		}
	}
	if handout.Columns == nil {
		return nil
	}
	return handout
}

// setAside lists the columns that "." and a bare describe leave out: those that name rows or
// variants, and those that data.handout keeps from the students.
func (p *Program) setAside() []string {
	all := []string{p.data.Label, p.data.RowNames}
	if p.spec.Each != nil && p.spec.Each.Column.Given() {
		all = append(all, p.data.Variant.Of)
	}
	if handout := p.Handout(); p.spec.Data.Handout != nil && handout != nil {
		for _, c := range p.data.Frame.Columns {
			if !slices.Contains(handout.Columns, c) {
				all = append(all, c.Name)
			}
		}
	}
	return slices.DeleteFunc(all, func(name string) bool { return name == "" })
}

// mayLeak reports whether simulated columns can reach a handout unasked.
func (p *Program) mayLeak() bool {
	for _, recipe := range p.data.Recipes {
		if recipe.Draws {
			return p.spec.HasQuestions() && p.spec.Data.Handout == nil
		}
	}
	return false
}

// isExact reports whether a column is derived without noise of its own, as true values are.
func (p *Program) isExact(column string) bool {
	recipe, derived := p.data.Recipes[column]
	return derived && !recipe.Draws
}

// secrets lists the columns of a simulation that no stage asks for: those that others are made
// from and, where there is a model to give away, the exact ones.
func (p *planner) secrets() []string {
	if !p.mayLeak() {
		return nil
	}
	var all, asked []string
	for _, s := range p.steps {
		switch o := s.Options.(type) {
		case *spec.Fit:
			if o.Formula.Given() {
				_, _, _ = p.design(o) // for the columns that it uses; the stage reports its own faults
			}
		case *spec.Describe:
			asked = append(asked, spec.Values(o.Columns)...)
		case *spec.Question:
			asked = append(asked, strings.Split(strings.Join(dataset.Paths(o.Value), "."), ".")...)
		}
	}
	for column, recipe := range p.data.Recipes {
		if all = append(all, recipe.Reads...); p.isExact(column) && slices.ContainsFunc(p.steps, isModel) {
			all = append(all, column)
		}
	}
	return slices.DeleteFunc(all, func(column string) bool { return p.uses(column) || names.Find(column, asked) >= 0 })
}

// checkHandout checks data.handout or, without it, that no doubtful column slips in.
func (p *Program) checkHandout() error {
	var errs []error
	for _, name := range p.spec.Data.Handout {
		_, err := dataset.Column(p.data.Frame, name)
		if errs = append(errs, err); !p.spec.HasQuestions() {
			return name.Errorf("handout has no effect without a question stage")
		}
	}
	if !p.mayLeak() || !slices.ContainsFunc(p.steps, isModel) {
		return errors.Join(errs...)
	}
	// The exact columns, and the derived ones that they are made from.
	doubtful := map[string]bool{}
	for column, recipe := range p.data.Recipes {
		if !recipe.Draws {
			doubtful[column] = true
			for _, part := range recipe.Reads {
				_, doubtful[part] = p.data.Recipes[part]
			}
		}
	}
	var slipped []string
	var first spec.Place
	for _, u := range p.used {
		if doubtful[u.column] && !slices.Contains(p.used, usage{column: u.column}) {
			if !slices.Contains(slipped, u.column) {
				slipped = append(slipped, u.column)
			}
			first = cmp.Or(first, u.by)
		}
	}
	if slipped == nil {
		return nil
	}
	return first.Errorf("this would hand out %s, which no formula names; simulated noise or true values give the answer away", names.List(slipped)).
		WithHint("list the students' columns under data.handout")
}
