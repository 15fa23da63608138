package stages

import (
	"cmp"
	"errors"
	"slices"

	"github.com/reportgen/reportgen/analyses/frame"
	"github.com/reportgen/reportgen/internal/names"
	"github.com/reportgen/reportgen/pipeline/dataset"
	"github.com/reportgen/reportgen/pipeline/spec"
)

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

func (p *Program) isNamed(column string) bool { return slices.Contains(p.used, usage{column: column}) }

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

// checkHandout checks data.handout or, without it, that no column slips in to give the answer away.
func (p *Program) checkHandout() error {
	var errs []error
	for _, name := range p.spec.Data.Handout {
		_, err := dataset.Column(p.data.Frame, name)
		if errs = append(errs, err); !p.spec.HasQuestions() {
			return name.Errorf("handout has no effect without a question stage")
		}
	}
	if !p.mayLeak() {
		return errors.Join(errs...)
	}
	var slipped []string
	var first spec.Place
	giveaways := p.giveaways()
	for _, u := range p.used {
		if slices.Contains(giveaways, u.column) && !p.isNamed(u.column) && !slices.Contains(slipped, u.column) {
			slipped, first = append(slipped, u.column), cmp.Or(first, u.by)
		}
	}
	if slipped == nil {
		return nil
	}
	return first.Errorf("this would hand out %s, which no formula names; simulated noise or true values give the answer away", names.List(slipped)).
		WithHint("list the students' columns under data.handout")
}

// Withheld lists the columns that formulas name but that data.handout neither has nor determines.
func (p *Program) Withheld() (all []string) {
	if p.spec.Data.Handout == nil {
		return nil
	}
	handout := p.Handout()
	if handout == nil {
		return nil
	}
	handed := handout.Names()
	known := p.determinedBy(func(column string) bool { return slices.Contains(handed, column) })
	for _, c := range p.data.Frame.Columns {
		if p.isNamed(c.Name) && !known(c.Name) {
			all = append(all, c.Name)
		}
	}
	return all
}
