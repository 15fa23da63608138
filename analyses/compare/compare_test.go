package compare

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/analyses/frame"
	"github.com/reportgen/reportgen/analyses/model"
	"github.com/reportgen/reportgen/analyses/model/modeltest"
	"github.com/reportgen/reportgen/analyses/ols"
)

var (
	near = modeltest.Near
	nan  = math.NaN()
	ids  = []string{"a", "b", "c", "d"}
)

func run(t testing.TB, models ...*model.Model) *Result {
	t.Helper()
	r, err := Run(t.Context(), ids[:len(models)], models)
	modeltest.Must(t, err)
	return r
}

func fitAll(t testing.TB, data *frame.Frame, weighted bool, o model.Options, formulas ...string) (models []*model.Model) {
	t.Helper()
	for _, formula := range formulas {
		models = append(models, modeltest.Fit(t, modeltest.Design(t, data, formula, weighted), o))
	}
	return models
}

func TestAgainstR(t *testing.T) {
	type reference struct {
		Formulas           []string
		Weighted           bool
		SE                 ols.SE
		N                  int
		AIC, BIC, DF, F, P []float64
	}
	for _, p := range modeltest.Reference[reference](t) {
		for _, want := range p.Cases {
			t.Run(fmt.Sprint(want.Formulas), func(t *testing.T) {
				r := run(t, fitAll(t, p.Frame(), want.Weighted, model.Options{OLS: ols.Options{SE: want.SE}}, want.Formulas...)...)
				if r.N != want.N || r.Refitted != (want.N < p.Frame().Rows) || len(r.Tests) != len(want.F) {
					t.Fatalf("%+v", r)
				}
				for i, e := range r.Entries {
					near(t, "criteria", 1e-9, []float64{e.AIC.Value, e.AIC.Delta, e.BIC.Value, e.BIC.Delta, e.WAIC.Value},
						want.AIC[i], want.AIC[i]-slices.Min(want.AIC), want.BIC[i], want.BIC[i]-slices.Min(want.BIC), nan)
				}
				for i, test := range r.Tests {
					near(t, "test", 1e-9, []float64{float64(test.DF), test.F, test.P}, want.DF[i], want.F[i], want.P[i])
				}
			})
		}
	}
}

func TestErrorVarianceComesFromAModelThatContainsThePair(t *testing.T) {
	data := modeltest.Random(1, 40, 1, 1, 1, 1, 1).Frame()
	r := run(t, fitAll(t, data, false, model.Options{}, "y ~ x1", "y ~ 1", "y ~ x1 + x2", "y ~ x2 + x3 + x4 + x5")...)
	if first := r.Tests[0]; len(r.Tests) != 2 || first.Small != "b" || first.Large != "a" || first.ErrorFrom != "c" || first.ErrorDF != 37 {
		t.Errorf("%+v", r.Tests)
	}
}

func TestNeighboursWithoutATest(t *testing.T) {
	data := modeltest.Random(2, 30, 1, 1).Frame(modeltest.Cycle("g", 30, "p", "q"))
	robust := model.Options{OLS: ols.Options{SE: ols.HC1}}
	for _, c := range []struct {
		fit           model.Options
		first, second string
		want          Reason
	}{
		{model.Options{}, "y ~ x1", "y ~ x2", NotNested},
		{model.Options{}, "y ~ x1", "y ~ x2 + g", NotNested},
		{model.Options{}, "y ~ x1", "y ~ 0 + x1 + x2 + x1:x2", NotNested},
		{model.Options{}, "y ~ x1 * x2", "y ~ x2 * x1", Equivalent},
		{model.Options{}, "y ~ g", "y ~ 0 + g", Equivalent},
		{robust, "y ~ x1", "y ~ poly(x1, 2)", Reparametrised},
		{modeltest.Bayes(), "y ~ x1", "y ~ x1 + x2", Bayesian},
	} {
		if r := run(t, fitAll(t, data, false, c.fit, c.first, c.second)...); len(r.Tests) > 0 || r.Untested[0] != (Gap{"a", "b", c.want}) {
			t.Errorf("%s and %s: %+v %+v", c.first, c.second, r.Tests, r.Untested)
		}
	}
	if r := run(t, fitAll(t, data, false, robust, "y ~ poly(x1, 2)", "y ~ poly(x1, 3)")...); len(r.Tests) != 1 || !r.Tests[0].Robust {
		t.Errorf("polynomials: %+v", r)
	}
}

func TestPerfectFitHasNoF(t *testing.T) {
	data := modeltest.Columns{"x": {1, 2, 3, 4}, "y": {0.4, 0.7, 1, 1.3}}.Frame()
	r := run(t, fitAll(t, data, false, model.Options{}, "y ~ 1", "y ~ x")...)
	near(t, "undefined", 0, []float64{r.Tests[0].F, r.Tests[0].P, r.Entries[1].AIC.Value, r.Entries[0].AIC.Delta}, nan, nan, nan, nan)
}

func TestBayesianDifferences(t *testing.T) {
	c := modeltest.Random(3, 30, 1, 2)
	c["x2"][4] = nan
	models := fitAll(t, c.Frame(), false, modeltest.Bayes(), "y ~ x1", "y ~ x1 + x2")
	r := run(t, models[0], models[1], modeltest.OLS(t, c.Frame(), "y ~ x1 + x2"))
	worse, best := r.Entries[0], r.Entries[1]
	if !r.Mixed || worse.RowsLeftOut != 1 || best.Model != models[1] || !best.LOOIC.Best || worse.LOOIC.Best {
		t.Fatalf("%+v", r)
	}
	var sum, squares float64
	for i, term := range worse.Model.Bayes.PointwiseLOO {
		d := term - best.Model.Bayes.PointwiseLOO[i]
		sum, squares = sum+d, squares+d*d
	}
	near(t, "LOO", 1e-10, []float64{worse.LOOIC.Delta, worse.LOOIC.SE, best.LOOIC.Delta, best.LOOIC.SE}, sum, math.Sqrt((29*squares-sum*sum)/28), 0, 0)
	near(t, "what does not apply", 0, []float64{worse.AIC.Value, worse.JointWAIC.SE, r.Entries[2].AIC.Delta}, nan, nan, nan)
}

func TestMomentsCompareAsRowsDo(t *testing.T) {
	c := modeltest.Random(4, 30, 1, 0.3)
	formulas := []string{"y ~ x1 + x2", "y ~ x1", "y ~ x2"}
	var models []*model.Model
	for _, formula := range formulas {
		models = append(models, modeltest.Fit(t, modeltest.FromMoments(t, c, formula), model.Options{}))
	}
	got, want := run(t, models...), run(t, fitAll(t, c.Frame(), false, model.Options{}, formulas...)...)
	if near(t, "F", 1e-10, []float64{got.Tests[0].F}, want.Tests[0].F); got.N != 30 || !slices.Equal(got.Untested, want.Untested) {
		t.Errorf("%+v", got)
	}
}

func TestOrderChangesNoTest(t *testing.T) {
	for a, b := range modeltest.Degenerate(t, 1000) {
		forth, back := run(t, a, b), run(t, b, a)
		if len(forth.Tests) != len(back.Tests) || len(forth.Tests) == 0 && forth.Untested[0] != back.Untested[0] {
			t.Fatalf("%s and %s: %+v and %+v", a.Design.Formula, b.Design.Formula, forth, back)
		}
		for i, test := range forth.Tests {
			if near(t, "test", 0, []float64{test.F, test.P}, back.Tests[i].F, back.Tests[i].P); test.F < 0 || test.F > 1e9 {
				t.Errorf("%+v", test)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	c := modeltest.Random(5, 8, 1, 1)
	c["w"] = []float64{1, 2, 3, 4, 5, 6, 7, 8}
	data := c.Frame()
	on := func(formula string, rows ...int32) *design.Design {
		return modeltest.Design(t, data.Take(rows), formula, false)
	}
	plain := modeltest.Design(t, data, "y ~ x1", false)
	for text, designs := range map[string][]*design.Design{
		"at least two":       {plain},
		"explains x2":        {plain, modeltest.Design(t, data, "x2 ~ x1", false)},
		"explains exp(y)":    {plain, modeltest.Design(t, data, "exp(y) ~ x1", false)},
		`has the weights "w`: {plain, modeltest.Design(t, data, "y ~ x1", true)},
		"no row in common":   {on("y ~ x1", 0, 1, 2), on("y ~ x1", 3, 4, 5)},
	} {
		if e, ok := errors.AsType[*Error](Check(ids[:len(designs)], designs)); !ok || !strings.Contains(e.Message, text) {
			t.Errorf("got %v, want %q", e, text)
		}
	}
	if Check([]string{"a", "a"}, []*design.Design{plain, plain}) == nil {
		t.Error("a model was compared with itself")
	}
	models := []*model.Model{modeltest.Fit(t, on("y ~ 1", 0, 1, 2, 3), model.Options{}), modeltest.Fit(t, on("y ~ x1 + x2", 2, 3, 4, 5), model.Options{})}
	_, err := Run(t.Context(), ids[:2], models)
	if e, ok := errors.AsType[*Error](err); !ok || e.Index != 1 || !strings.Contains(e.Message, "2 rows that the models share") {
		t.Errorf("too few shared rows: %v", err)
	}
}

func BenchmarkRun(b *testing.B) {
	c := modeltest.Random(1, 1_000_000, 1, 1, 1)
	c["x3"][0] = nan
	models := fitAll(b, c.Frame(), false, model.Options{}, "y ~ x1 + x2", "y ~ poly(x1, 2) + x2 + x3")
	for b.Loop() {
		run(b, models...)
	}
}
