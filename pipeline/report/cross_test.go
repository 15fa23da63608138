package report_test

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/reportgen/reportgen/internal/diag"
	"github.com/reportgen/reportgen/pipeline/internal/spectest"
	"github.com/reportgen/reportgen/render"
)

var crossings = flag.Int("crossings", 100, "how many seeded combinations TestFeaturesCross builds")

var (
	formulas = []string{
		"y ~ 1", "y ~ x", "y ~ x + z", "y ~ x + z + u", "y ~ .", "y ~ g", "y ~ x + g", "y ~ x * g", "y ~ x * z", "y ~ g * h", "y ~ x:g",
		"log(y) ~ x", "y ~ log(x)", "log(y) ~ log(x) + g", "sqrt(y) ~ x + z", "y ~ x + x^2", "y ~ poly(x, 2)", "y ~ poly(x, 2) + z",
		"y ~ 0 + x", "y ~ 0 + g", "y ~ 0 + x + z", "y ~ day", "y ~ day + x", "y ~ factor(k) + x", "y ~ I(x / z)", "I(1 / y) ~ exp(u)",
		"log(y) ~ x * g", "log(y) ~ x + z + h", "y ~ (x + z + u)^2", "y ~ x + x^2 + z", "y ~ log(x) * z", "y ~ 0 + x * g", "log(y) ~ g",
	}
	plainFormulas = formulas[:5]
	methods       = []string{
		"method: ols", "method: ols", "method: ols", "se: hc3", "se: {cluster: k}", "se: {hac: 1}", "weights: w", "level: 0.8", "where: z > 2",
		"method: bayes, draws: 200", "method: bayes, draws: 200, waic: joint, quantiles: 50, quantities: {twice: 2 * sigma, good: r2 > 0.5, wild: 1 / (r2 - 0.5)}", "method: bayes, draws: 200, weights: w",
		"method: bayes, mcmc: {chains: 2, iterations: 120, warmup: 20}",
		"method: bayes, mcmc: {chains: 2, iterations: 120, warmup: 20}, errors: student_t(4)",
		"method: bayes, mcmc: {chains: 2, iterations: 120, warmup: 20}, prior: {slopes: 'normal(0, 5)', sigma: half_cauchy(2)}",
	}
	quirks = []string{"", "", "", "3 rows", "5 rows", "constant x", "constant y", "perfect", "dependent", "tiny", "huge", "mixed", "missing", "null", "outlier",
		"close", "curved", "negative", "binary", "lever", "600 rows"}
)

func pick[T any](rng *rand.Rand, from ...T) T { return from[rng.IntN(len(from))] }

// crossTable returns a d.csv with the given quirk.
func crossTable(rng *rand.Rand, quirk string) string {
	var b strings.Builder
	b.WriteString("-- d.csv --\nx,z,u,y,w,k,g,h,day,site\n")
	for i := range cmp.Or(map[string]int{"3 rows": 3, "5 rows": 5, "600 rows": 600}[quirk], 36) {
		x, z, u := float64(1+rng.IntN(90))/10, float64(1+rng.IntN(90))/10, rng.Float64()
		y := 30 + 2*x - z + float64(i%3) + 2*rng.NormFloat64()
		switch quirk {
		case "constant x":
			x = 5
		case "constant y":
			y = 5
		case "perfect":
			y = 3 + 2*x
		case "dependent":
			z = 2 * x
		case "tiny":
			x, z, y = x*1e-9, z*1e-9, y*1e-9
		case "huge":
			x, z, y = x*1e12, z+1e12, y*1e12
		case "mixed":
			x, y = x*1e12, y*1e-9
		case "null":
			y = 30 + rng.NormFloat64()
		case "outlier":
			y += 500 * float64(i/35)
		case "close":
			z = x + u/10
			y += 9 * (x - z) * 10
		case "curved":
			y += x * x * (1 + u)
		case "negative":
			x, y = x-5, y-35
		case "binary":
			x, y = float64(i%2), math.Round(y/30-0.7)
		case "lever":
			x = 1 + float64(i/35)
		case "missing":
			*pick(rng, &x, &z, &y, new(float64), new(float64), new(float64), new(float64), new(float64)) = math.NaN()
		}
		for _, v := range []float64{x, z, u, y, float64(1 + i%4), float64(i / 2 % 5)} {
			b.WriteString(strconv.FormatFloat(v, 'g', -1, 64) + ",")
		}
		fmt.Fprintf(&b, "%c,%c,2024-%02d-%02d,s%d\n", 'a'+i%3, 'p'+i/3%2, 1+i/28%12, 1+i%28, i/18%2)
	}
	return b.String()
}

// crossSpec returns an archive with a random choice of every feature.
func crossSpec(rng *rand.Rand) string {
	data, each := "{file: d.csv, columns: {x: {unit: kg}, y: {unit: 円}}}", pick(rng, "", "", "", "{count: 2}", "{column: site}", "{file: roster.csv, id: student}")
	formula, point := pick(rng, formulas...), "{x: 2, z: 3, u: 0.5, w: 1, k: 1, g: b, h: p, day: 2024-01-02, site: s0}"
	switch rng.IntN(8) {
	case 0:
		data = `{rows: 30, derive: {x: 'uniform(1, 9)', z: 'uniform(1, 9)', u: 'uniform(0, 1)', w: 'uniform(1, 2)', k: 'round(uniform(0, 3))',
  g: 'uniform(0, 1) < 0.5 ? "a" : "b"', h: 'uniform(0, 1) < 0.5 ? "p" : "q"', site: '"s0"', y: '30 + 2 * x + normal(0, 2)'}}`
		point = "{x: 2, z: 3, u: 0.5, w: 1, k: 1, g: b, h: p, site: s0}"
	case 1:
		data = "{moments: {n: " + pick(rng, "6", "40", "1e9") + ", mean: {x: 5, z: 4, u: 1, y: 30}, sd: [2, 3, 1, 5], cor: [[1, .2, 0, .7], [.2, 1, 0, -.1], [0, 0, 1, 0], [.7, -.1, 0, 1]]}}"
		formula, point = pick(rng, plainFormulas...), "{x: 2, z: 3, u: 0.5}"
	}
	method, criteria := pick(rng, methods...), []string{"p", "aic", "bic", "p, search: forward", "aic, search: both", "bic, search: all"}
	if strings.Contains(method, "bayes") {
		criteria = []string{"interval", "interval", "waic", "loo", "waic, search: forward", "loo, search: all"}
	}
	response, _, _ := strings.Cut(formula, "~")
	text := fmt.Sprintf("lang: %s\ndigits: %d\ndata: %s\n", pick(rng, "en", "ja"), pick(rng, 3, 3, 2, 8), data)
	if each != "" {
		text += "each: " + each + "\n"
	}
	text += fmt.Sprintf("stages:\n- fit: {id: m, formula: '%s', worked: %t, %s}\n", formula, rng.IntN(3) == 0, method)
	for _, stage := range []string{
		"describe",
		"select: {by: " + pick(rng, criteria...) + "}",
		"diagnose",
		"predict: {at: [" + point + pick(rng, "", ", "+strings.Replace(point, "x: 2", "x: 50", 1)) + "]}",
		pick(rng, "predict: {file: d.csv, level: 0.5}", "describe: {columns: [y], divisor: n}", "describe: {columns: [g, day, x], where: z > 2}"),
		fmt.Sprintf("fit: {formula: '%s~ %s', %s}\n- compare", response, pick(rng, "1", "x", "z", "x + z"), pick(rng, method, method, pick(rng, methods...))),
		"text: 'n = {{ m.n }}, $\\sqrt{ {{ m.n }} }$'\n- check: {title: Checks, that: [m.n > 0, m.n < 0]}",
		"question: {ask: 'How many rows?', value: m.n, answer: Count them.}",
	} {
		if rng.IntN(3) == 0 {
			text += "- " + stage + "\n"
		}
	}
	return text + "-- roster.csv --\nstudent\n007\n" + crossTable(rng, pick(rng, quirks...))
}

// Any combination of features and awkward data builds a sound report or is refused with a place.
func TestFeaturesCross(t *testing.T) {
	refused := 0
	for seed := range *crossings {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			archive := crossSpec(rand.New(rand.NewPCG(uint64(seed), 1)))
			defer func() {
				if t.Failed() {
					t.Log(archive)
				}
			}()
			for _, err := range diag.Flatten(buildAndInspect(t, archive)) {
				if located, ok := errors.AsType[*diag.Error](err); !ok || located.Pos.Line == 0 {
					t.Errorf("refused without a place: %v", err)
				}
				t.Log("refused:", err)
				refused++
			}
		})
	}
	if refused > *crossings/2 {
		t.Errorf("%d refusals in %d combinations leave too little tested", refused, *crossings)
	}
}

func buildAndInspect(t *testing.T, archive string) error {
	plan, err := spectest.Prepare(t, archive)
	if err != nil {
		return err
	}
	built, err := plan.Build(t.Context(), 0, render.Formats())
	if err == nil {
		inspect(t, built.Report)
		spectest.Value(t, built, "stages")
	}
	if err == nil && built.Handout != nil {
		inspect(t, built.Handout)
	}
	return err
}

// Past certain sizes, tables split and figures change their kind.
func TestWideAndLongReports(t *testing.T) {
	var derive, sum []string
	for i := range 45 {
		name := fmt.Sprintf("a_rather_long_name_for_variable_%d", i)
		derive, sum = append(derive, fmt.Sprintf("%s: 'normal(0, 1e%d)'", name, i%22-9)), append(sum, name)
	}
	wide := "data: {rows: 90, derive: {" + strings.Join(derive, ", ") + ", y: " + strings.Join(sum[:9], " + ") + " + 1 / row}}\nstages:\n"
	const long = "data: {rows: 12000, derive: {x: 'normal(0, 1)', z: 'normal(0, 1)', k: row % 50, y: 'x + z + normal(0, 1)'}}\nstages:\n"
	for i, archive := range []string{
		wide + "- describe\n- fit: y ~ .\n- diagnose\n- select: {by: bic}\n- compare",
		wide + "- fit: {formula: y ~ ., method: bayes, draws: 200}\n- select: {by: interval}",
		long + "- describe\n- fit: y ~ x\n- diagnose\n- fit: y ~ x + z\n- fit: y ~ factor(k)\n- fit: y ~ x * factor(k)\n- compare",
		"data: {file: d.csv}\nstages:\n- fit: y ~ x + g\n- predict: {file: d.csv}\n" + crossTable(rand.New(rand.NewPCG(1, 1)), "600 rows"),
	} {
		if err := buildAndInspect(t, "lang: "+[]string{"en", "ja"}[i%2]+"\n"+archive); err != nil {
			t.Error(err)
		}
	}
}
