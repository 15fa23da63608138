package selection

import (
	"fmt"
	"slices"
	"testing"

	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/analyses/model"
	"github.com/reportgen/reportgen/analyses/model/modeltest"
	"github.com/reportgen/reportgen/analyses/ols"
)

type reference struct {
	Formula  string
	Weighted bool
	SE       ols.SE
	Options
	Terms []string // of a stepwise search
	Path  []float64
}

var near = modeltest.Near

func run(t testing.TB, m *model.Model, o Options) *Result {
	t.Helper()
	r, err := Run(t.Context(), m, o)
	modeltest.Must(t, err)
	return r
}

// trace returns the numbers that a search went by.
func trace(r *Result) (values []float64) {
	for _, best := range r.Best {
		values = append(values, best.Criterion)
	}
	for _, step := range r.Path {
		if r.Options.By != P {
			values = append(values, step.Criterion)
		} else if step.Action != Start {
			values = append(values, step.P)
		}
	}
	return values
}

func TestAgainstR(t *testing.T) {
	for _, p := range modeltest.Reference[reference](t) {
		for _, want := range p.Cases {
			t.Run(fmt.Sprint(want.Formula, " ", want.By, " ", want.Search, " ", want.SE), func(t *testing.T) {
				d := modeltest.Design(t, p.Frame(), want.Formula, want.Weighted)
				r := run(t, modeltest.Fit(t, d, model.Options{OLS: ols.Options{SE: want.SE}}), want.Options)
				near(t, "path", 1e-9, trace(r), want.Path...)
				if want.Search == All {
					final := map[By]float64{AIC: r.Model.OLS.AIC, BIC: r.Model.OLS.BIC}[want.By]
					near(t, "the chosen model's criterion", 1e-9, []float64{final}, slices.Min(want.Path))
					return
				}
				terms := r.Model.Design.TermNames()
				absent := func(term string) bool { return design.FindName(term, terms) < 0 }
				if len(terms) != len(want.Terms) || slices.ContainsFunc(want.Terms, absent) {
					t.Errorf("terms %v, want %v", terms, want.Terms)
				}
			})
		}
	}
}
