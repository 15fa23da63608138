package explain

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/reportgen/reportgen/analyses/bayes"
	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/analyses/frame"
	"github.com/reportgen/reportgen/analyses/model"
	"github.com/reportgen/reportgen/analyses/model/modeltest"
	"github.com/reportgen/reportgen/analyses/ols"
	"github.com/reportgen/reportgen/internal/random"
	"github.com/reportgen/reportgen/pipeline/compose"
	"github.com/reportgen/reportgen/render/doc"
)

// table has x from 100 to 690 kcal, a follower of x, groups a and b, a 0/1 flag, and y = f(x, b, follower)
// plus noise that is tiny beside every effect.
func table(f func(x, b, follower float64) float64) *frame.Frame {
	const n = 60
	rng := random.Seed(1).New()
	x, follower, flag, noise, y := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range n {
		x[i], flag[i], noise[i] = float64(100+10*i), float64(i%2), rng.NormFloat64()
		follower[i] = x[i]/100 + rng.Float64()
		y[i] = f(x[i], flag[i], follower[i]) * (1 + 1e-6*rng.NormFloat64())
	}
	energy := frame.NewNumbers("x", x)
	energy.Unit = "kcal"
	return &frame.Frame{Rows: n, Columns: []*frame.Column{energy, frame.NewNumbers("follower", follower), frame.NewNumbers("flag", flag),
		frame.NewNumbers("noise", noise), modeltest.Cycle("g", n, "a", "b"), frame.NewNumbers("y", y)}}
}

func prose(t *testing.T, lang string, data *frame.Frame, formula string) string {
	w := compose.NewWriter(lang, 3)
	modeltest.Must(t, Estimates(w, Model{Model: modeltest.OLS(t, data, formula), Context: t.Context()}))
	var text strings.Builder
	doc.Walk(w.Blocks, func(b doc.Block) {
		if p, ok := b.(doc.Paragraph); ok {
			text.WriteString(p.Text.String() + "\n")
		}
	})
	// So little noise makes the prose print many digits. Four are enough here.
	return regexp.MustCompile(`\d+\.\d{4,}`).ReplaceAllStringFunc(text.String(), func(long string) string {
		v, _ := strconv.ParseFloat(long, 64)
		return doc.Significant(v, 4).String()
	})
}

func TestReadings(t *testing.T) {
	falling := table(func(x, _, _ float64) float64 { return 50 - 0.02*x })
	for _, c := range []struct {
		name, lang, formula string
		data                *frame.Frame
		want                []string
	}{
		{"a negative slope per natural step", "en", "y ~ x", falling,
			[]string{"increase of 100 kcal in x is associated with y being 2.000", " lower on average", "do not reach 0 in x"}},
		{"the same in Japanese", "ja", "y ~ x", falling, []string{"「x」が100 kcal大きいと", "小さい", "外挿"}},
		{"a null term", "en", "y ~ x + noise", falling, []string{"1 in noise corresponds to an estimated difference", "its sign is uncertain"}},
		{"a flag", "en", "y ~ flag", table(func(_, b, _ float64) float64 { return 10 + 3*b }),
			[]string{"flag = 1 rather than 0 is associated with y being 3.000", "within the range"}},
		{"a category", "en", "y ~ g", table(func(_, b, _ float64) float64 { return 10 - 3*b }),
			[]string{"g = b rather than a is associated with y being 3.000", " lower", "where g is a"}},
		{"a logged response: exp(0.1) = 1.1052", "en", "log(y) ~ x", table(func(x, _, _ float64) float64 { return math.Exp(x / 1000) }),
			[]string{"y being 10.52", "% higher"}},
		{"an elasticity: 1.1² = 1.21", "en", "log(y) ~ log10(x)", table(func(x, _, _ float64) float64 { return x * x }),
			[]string{"increase of 10% in x is associated with y being 21.00", "no plain reading"}},
		{"a curve", "en", "y ~ x + x^2", table(func(x, _, _ float64) float64 { return 100 - (x-400)*(x-400)/1e4 }),
			[]string{"+3.000 (3.000 to 3.000) from 200 kcal to 300 kcal and −3.000 (−3.000 to −3.000) from 500", "straight line is significant"}},
		{"an interaction", "en", "y ~ x * g", table(func(x, b, _ float64) float64 { return 50 + x/100 - 3*b*x/100 }),
			[]string{"cannot be read one by one", "+1.000 (1.000 to 1.000) where g is a and −2.000 (−2.000 to −2.000) where g is b"}},
		{"a shifted line is no curve", "en", "y ~ I(x - 400)", falling, []string{"increase of 100 kcal in x is associated with y being 2.000 lower"}},
		{"an odd power is a curve", "en", "y ~ I((x - 400)^3)", falling, []string{"fits a curve"}},
		{"a flag that interacts", "en", "y ~ flag * x", table(func(x, b, _ float64) float64 { return 5 + b*x/100 }), []string{"flag = 1 rather than 0"}},
		{"cells without margins", "en", "y ~ g:factor(flag)", falling, []string{"no plain reading"}},
		{"a square that adds nothing", "en", "y ~ poly(x, 2)", falling, []string{"straight line is not significant"}},
		{"a reversed sign", "en", "y ~ x + follower", table(func(x, _, f float64) float64 { return x/10 - f }),
			[]string{"coefficient of follower (r = 0.9", "opposite sign"}},
		{"dependent columns", "en", "y ~ flag + g", table(func(_, b, _ float64) float64 { return 10 + b }),
			[]string{"g[b] is determined by flag", "flag cannot vary while the other predictors stay fixed"}},
	} {
		got := prose(t, c.lang, c.data, c.formula)
		for _, want := range c.want {
			if !strings.Contains(got, want) {
				t.Errorf("%s: no %q in\n%s", c.name, want, got)
			}
		}
	}
}

func TestSlopesWithoutMarginsClaimNoInteraction(t *testing.T) {
	if got := prose(t, "en", table(func(x, _, _ float64) float64 { return x }), "y ~ x:g"); strings.Contains(got, "The interaction is") {
		t.Error(got)
	}
}

func noisy() *frame.Frame {
	return table(func(x, b, follower float64) float64 { return 10 + x/100*(1+b) + follower })
}

// In y ~ g + x:g each group's slope is a coefficient, with its own interval to compare with.
func TestDifferencesMatchARecodedModel(t *testing.T) {
	sampled := modeltest.Bayes()
	sampled.Bayes.MCMC, sampled.Bayes.Draws = &bayes.MCMC{}, 0
	for name, c := range map[string]struct {
		options   model.Options
		tolerance float64
	}{"ols": {model.Options{}, 1e-9}, "hc3": {model.Options{OLS: ols.Options{SE: ols.HC3}}, 1e-9}, "exact": {modeltest.Bayes(), 1e-9}, "mcmc": {sampled, 0.01}} {
		fit := func(formula string) Model {
			return Model{Model: modeltest.Fit(t, modeltest.Design(t, noisy(), formula, false), c.options)}
		}
		got := fit("y ~ x * g").differences([]design.Point{{"x": {Number: 200}, "g": {Text: "b"}}, {"x": {Number: 300}, "g": {Text: "b"}}})[0]
		want := scaled(fit("y ~ g + x:g").coef(3), 100)
		modeltest.Near(t, name, c.tolerance, []float64{got.Value, got.Lower, got.Upper}, want.Value, want.Lower, want.Upper)
	}
}

func TestPriorsThatFightTheDataAreNamed(t *testing.T) {
	for prior, want := range map[bayes.Normal]int{{Mean: -1, SD: 0.001}: 1, {Mean: 0, SD: 10}: 0} {
		options := model.Options{Bayes: &bayes.Options{Prior: bayes.Prior{Slopes: prior}, MCMC: &bayes.MCMC{Iterations: 2000}}}
		if got := conflicts(Model{Model: modeltest.Fit(t, modeltest.Design(t, noisy(), "y ~ x", false), options)}); len(got) != want {
			t.Errorf("%v: %v", prior, got)
		}
	}
}
