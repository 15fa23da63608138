package selection

import (
	"errors"
	"strings"
	"testing"

	"github.com/reportgen/reportgen/analyses/bayes"
	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/analyses/model"
	"github.com/reportgen/reportgen/analyses/model/modeltest"
	"github.com/reportgen/reportgen/analyses/ols"
)

func wantRefusal(t *testing.T, err error, key, text string) {
	t.Helper()
	if e, ok := errors.AsType[*Error](err); !ok || e.Key != key || !strings.Contains(e.Message+e.Hint, text) {
		t.Errorf("got %#v, want a refusal of %s with %q", err, key, text)
	}
}

func TestCheck(t *testing.T) {
	terms := func(count int) *design.Design {
		return modeltest.Design(t, modeltest.Random(1, 200, make([]float64, count)...).Frame(), "y ~ .", false)
	}
	small, moments := terms(2), modeltest.FromMoments(t, modeltest.Random(1, 20, 0), "y ~ x1")
	plain, exact, sampled := model.Options{}, modeltest.Bayes(), model.Options{Bayes: &bayes.Options{StudentT: 4}}
	for _, c := range []struct {
		design    *design.Design
		fit       model.Options
		options   Options
		key, text string
	}{
		{small, plain, Options{By: "cp"}, "by", "unknown"},
		{small, plain, Options{By: AIC, Search: "up"}, "search", "unknown"},
		{small, plain, Options{By: LOO}, "by", "Bayesian models"},
		{small, exact, Options{By: P}, "by", "least squares"},
		{small, plain, Options{By: Interval, Search: Forward}, "search", "one pass"},
		{small, plain, Options{By: P, Search: All}, "search", "nested"},
		{small, plain, Options{By: AIC, Alpha: 0.1}, "alpha", "only"},
		{small, plain, Options{By: P, Alpha: 1}, "alpha", "between"},
		{small, plain, Options{By: P, Confidence: 0.9}, "confidence", "only"},
		{small, plain, Options{By: Interval, Confidence: 0.5}, "confidence", "between"},
		{small, plain, Options{By: AIC, Quantities: []bayes.Quantity{{}}}, "quantities", "Bayesian"},
		{small, plain, Options{By: AIC, Keep: []string{"x1", "x22"}}, "keep", `did you mean "x2"`},
		{modeltest.Design(t, awkward(1), "y ~ 0 + g + h", false), model.Options{OLS: ols.Options{SE: ols.HC1}}, Options{By: P}, "by", "coded differently"},
		{moments, exact, Options{By: LOO}, "by", "moments"},
		{moments, exact, Options{By: WAIC}, "by", "waic: joint"},
		{terms(31), plain, Options{By: AIC, Search: All}, "search", "at most 30"},
		{terms(30), exact, Options{By: WAIC, Search: All}, "search", "limit"},
		{terms(10), sampled, Options{By: LOO, Search: All}, "search", "limit"},
		{terms(40), sampled, Options{By: LOO}, "by", "limit"},
	} {
		wantRefusal(t, Check(c.design, c.fit, c.options), c.key, c.text)
	}
	modeltest.Must(t, Check(terms(31), plain, Options{By: AIC, Search: All, Keep: []string{"x1"}}))
	modeltest.Must(t, Check(terms(10), sampled, Options{By: LOO}))
}

func TestPerfectFitIsRefused(t *testing.T) {
	data := modeltest.Columns{"x": {1, 2, 3, 4}, "z": {1, 0, 0, 1}, "y": {0.4, 0.7, 1, 1.3}}.Frame()
	_, err := Run(t.Context(), modeltest.OLS(t, data, "y ~ x + z"), Options{By: AIC})
	wantRefusal(t, err, "from", "exactly")
}
