package stages

import (
	"slices"
	"strings"

	"github.com/reportgen/reportgen/internal/names"
	"github.com/reportgen/reportgen/pipeline/dataset"
	"github.com/reportgen/reportgen/pipeline/spec"
)

// A handout holds the columns that stages compute from, so that the key follows from it. Simulated
// data also have columns that give the answer away: the noise, or the response before the noise.
// A bare describe leaves those out. Where anything else takes them in, the author must settle it.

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

// determinedBy returns a test of whether a column is given, or follows exactly from those that are.
func (p *Program) determinedBy(given func(column string) bool) (known func(column string) bool) {
	settled := map[string]bool{}
	known = func(column string) bool {
		if _, seen := settled[column]; !seen {
			settled[column] = false // a replaced column can be among its own sources
			settled[column] = given(column) || p.isExact(column) && !slices.ContainsFunc(p.data.Recipes[column].Reads, func(part string) bool { return !known(part) })
		}
		return settled[column]
	}
	return known
}

// secrets lists the columns of a simulation that a bare describe leaves out: the sources that no
// stage asks for and, where there is a model to give away, the exact columns.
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
	wanted := func(column string) bool { return p.uses(column) || names.Find(column, asked) >= 0 }
	modelled := slices.ContainsFunc(p.steps, isModel)
	for column, recipe := range p.data.Recipes {
		// Without a model, noise is only known as the source that is left once another is asked for.
		if modelled || !recipe.Draws && slices.ContainsFunc(recipe.Reads, wanted) {
			all = append(all, recipe.Reads...)
		}
		if modelled && !recipe.Draws {
			all = append(all, column)
		}
	}
	return slices.DeleteFunc(all, wanted)
}

// responses lists what the models explain or, without models, the exact columns in use. A mere
// transform of one column, such as its logarithm, stands for that column.
func (p *Program) responses() (all []string) {
	for _, s := range p.steps {
		if s.model != nil {
			for _, v := range s.model.design.Response.Variables {
				all = append(all, v.Column.Name)
			}
		}
	}
	for _, u := range p.used {
		if !slices.ContainsFunc(p.steps, isModel) && p.isExact(u.column) {
			all = append(all, u.column)
		}
	}
	for i := range all {
		for range p.data.Recipes {
			if reads := p.data.Recipes[all[i]].Reads; p.isExact(all[i]) && len(reads) == 1 {
				all[i] = reads[0]
			}
		}
	}
	return all
}

// giveaways lists the columns that would show how a response was made, if they were handed out.
func (p *Program) giveaways() (all []string) {
	for _, response := range p.responses() {
		sources := p.data.Recipes[response].Reads
		// The noise: with it, the handout determines the response.
		var needed []string
		known := p.determinedBy(func(column string) bool {
			given := column != response && p.uses(column)
			if given {
				needed = append(needed, column)
			}
			return given
		})
		if known(response) {
			all = append(all, needed...)
		}
		// The true values: an exact source to which only noise is added. The noise may read the
		// predictors, so beside its own sources a sum or product counts too, though not a mere power.
		signal := slices.DeleteFunc(slices.Clone(sources), func(part string) bool { return p.data.Recipes[part].Draws && !p.uses(part) })
		for _, part := range signal {
			recipe := p.data.Recipes[part]
			covers := !slices.ContainsFunc(signal, func(other string) bool { return other != part && !slices.Contains(recipe.Reads, other) })
			if p.isExact(part) && (len(signal) == 1 || covers && strings.ContainsAny(recipe.Source, "+*＋＊")) {
				all = append(all, part)
			}
		}
		// The errors, worked out afterwards.
		for column, recipe := range p.data.Recipes {
			if !recipe.Draws && len(recipe.Reads) > 1 && slices.Contains(recipe.Reads, response) {
				all = append(all, column)
			}
		}
	}
	return all
}
