package expression

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/reportgen/reportgen/analyses/dist"
	"github.com/reportgen/reportgen/analyses/frame"
	"github.com/reportgen/reportgen/internal/diag"
	"github.com/reportgen/reportgen/internal/names"
	"github.com/reportgen/reportgen/internal/random"
)

// maxDecimals bounds the decimals of fixed and percent.
const maxDecimals = 15

type builder func(c *compiler, n *node, args []value) value

// function is a function or an operator.
type function struct {
	params string // as in its usage; a default follows "=", and "..." allows more
	build  builder
}

// functions is the table of all that can be called, except summaries.
var functions = sync.OnceValue(func() map[string]function {
	all := map[string]function{
		"+":   {"a, ...", (*compiler).add},
		"-":   {"a, ...", (*compiler).add},
		"*":   {"a, b", twoNumbers(func(x, y float64) float64 { return x * y })},
		"/":   {"a, b", twoNumbers(func(x, y float64) float64 { return x / y })},
		"%":   {"a, b", twoNumbers(modulus)},
		"^":   {"a, b", twoNumbers(math.Pow)},
		"and": {"a, b", (*compiler).connect},
		"or":  {"a, b", (*compiler).connect},
		"in":  {"x, list", (*compiler).member},
		"not": {"a", typed(condition, condition, func(x, _, _ float64) float64 { return 1 - x })},

		"ifelse":  {"condition, a, b", (*compiler).choose},
		"missing": {"x", (*compiler).missing},
		"near":    {"a, b, tolerance", typed(number, condition, near)},
		"min":     {"a, b, ...", extreme(math.Min)},
		"max":     {"a, b, ...", extreme(math.Max)},

		"abs":    {"x", oneNumber(math.Abs)},
		"sqrt":   {"x", oneNumber(math.Sqrt)},
		"exp":    {"x", oneNumber(math.Exp)},
		"log":    {"x, base=0", (*compiler).log},
		"log2":   {"x", oneNumber(math.Log2)},
		"log10":  {"x", oneNumber(log10)},
		"sin":    {"x", oneNumber(math.Sin)},
		"cos":    {"x", oneNumber(math.Cos)},
		"floor":  {"x", oneNumber(math.Floor)},
		"ceil":   {"x", oneNumber(math.Ceil)},
		"round":  {"x, digits=0", twoNumbers(round)},
		"signif": {"x, digits=6", twoNumbers(signif)},

		"date":    {"text", typed(date, date, func(x, _, _ float64) float64 { return x })},
		"year":    {"date", datePart(time.Time.Year)},
		"month":   {"date", datePart(func(t time.Time) int { return int(t.Month()) })},
		"day":     {"date", datePart(time.Time.Day)},
		"weekday": {"date", datePart(func(t time.Time) int { return (int(t.Weekday())+6)%7 + 1 })},

		"qnorm":  {"p", oneNumber(dist.NormalQuantile)},
		"pnorm":  {"z", oneNumber(dist.NormalCDF)},
		"qt":     {"p, df", twoNumbers(dist.TQuantile)},
		"pt":     {"t, df", twoNumbers(dist.TCDF)},
		"qchisq": {"p, df", twoNumbers(dist.ChiSquareQuantile)},
		"pchisq": {"x, df", twoNumbers(dist.ChiSquareCDF)},
		"qf":     {"p, df1, df2", typed(number, number, func(p, df1, df2 float64) float64 { return dist.FCritical(1-p, df1, df2) })},
		"pf":     {"f, df1, df2", typed(number, number, func(f, df1, df2 float64) float64 { return 1 - dist.FUpper(f, df1, df2) })},

		"normal":  {"mean, sd", draw(normal)},
		"uniform": {"low, high", draw(uniform)},
		"fixed":   {"x, decimals", (*compiler).format},
		"percent": {"x, decimals=0", (*compiler).format},
	}
	for operator := range comparisons {
		all[operator] = function{"a, b", (*compiler).compare}
	}
	for inR, ours := range map[string]string{"is.na": "missing", "ceiling": "ceil", "as.date": "date", "pmin": "min", "pmax": "max"} {
		all[inR] = all[ours]
	}
	return all
})

// replacements are hints for functions known from R and spreadsheets.
var replacements = map[string]string{
	"if": "ifelse(condition, a, b)", "if_else": "ifelse(condition, a, b)", "ln": "log(x)", "pow": "x^y",
	"rnorm": "normal(mean, sd)", "runif": "uniform(low, high)", "average": "mean(x)", "stdev": "sd(x)",
	"length": "count(x)", "len": "count(x)", "nrow": "count()", "n": "count()", "between": "low <= x <= high",
	"scale": "(x - mean(x)) / sd(x)", "sprintf": "fixed(x, decimals)", "format": "fixed(x, decimals)",
	"as.numeric": "`type: number` under data.columns", "factor": "`type: text` under data.columns",
}

func (c *compiler) call(n *node, args []value) value {
	if s, ok := findSummary(n); ok {
		return c.summarise(s, n, args)
	}
	f, ok := functions()[n.text]
	if !ok {
		return c.fail(n, c.unknownFunction(n))
	}
	params := strings.Split(f.params, ", ")
	for i := len(args); i < len(params); i++ {
		if _, preset, ok := strings.Cut(params[i], "="); ok && len(args) == i {
			x, _ := strconv.ParseFloat(preset, 64)
			args = append(args, constant(number, n, x))
		}
	}
	if open := params[len(params)-1] == "..."; open && len(args) < len(params)-1 || !open && len(args) != len(params) {
		return c.fail(n, wrongArguments(n, f.params))
	}
	return f.build(c, n, args)
}

func wrongArguments(n *node, params string) error {
	return diag.At(n.at, "%s cannot take %d argument(s)", n.text, len(n.args)).WithHint("write %s(%s)", n.text, params)
}

func (c *compiler) unknownFunction(n *node) error {
	err := diag.At(n.at, "unknown function %q", n.text)
	if instead, ok := replacements[n.text]; ok {
		return err.WithHint("write %s", instead)
	}
	if strings.Contains(n.text, ".") || names.Find(c.source[n.start:n.end], c.Frame.Names()) >= 0 {
		return err.WithHint("put a name with brackets in backticks, as in fit.coef.`log(x)`.estimate or `size(cm)`")
	}
	known := slices.AppendSeq(slices.Collect(maps.Keys(functions())), maps.Keys(summaries))
	known = slices.DeleteFunc(known, func(name string) bool { return !unicode.IsLetter(rune(name[0])) })
	slices.Sort(known)
	return err.WithHint("%s", names.Suggest(n.text, slices.Compact(known)))
}

// apply returns f of up to three values. A missing one makes the result missing; any other result
// that is not finite is a fault.
func (c *compiler) apply(k kind, n *node, f func(x, y, z float64) float64, args ...value) value {
	var evals [3]func(*cursor) float64
	for i, arg := range args {
		evals[i] = arg.eval
	}
	first, second, third := evals[0], evals[1], evals[2]
	return computed(k, n, func(at *cursor) float64 {
		x, y, z := first(at), 0.0, 0.0
		if second != nil {
			y = second(at)
		}
		if third != nil {
			z = third(at)
		}
		if math.IsNaN(x) || math.IsNaN(y) || math.IsNaN(z) {
			return math.NaN()
		}
		if result := f(x, y, z); math.Abs(result) <= math.MaxFloat64 {
			return result
		}
		return at.fail(c.undefined(n, x, y, z))
	}, args...)
}

// undefined describes a computation that had no finite result.
func (c *compiler) undefined(n *node, operands ...float64) *diag.Inline {
	var shown []string
	for _, x := range operands[:min(len(n.args), len(operands))] {
		shown = append(shown, strconv.FormatFloat(x, 'g', 6, 64))
	}
	attempt := fmt.Sprintf("%s(%s)", n.text, strings.Join(shown, ", "))
	if !unicode.IsLetter(rune(n.text[0])) {
		attempt = strings.Join(shown, " "+n.text+" ")
	}
	return diag.At(n.at, "%s is %s, which is undefined or too large", c.quote(n), attempt)
}

func (c *compiler) allAs(want kind, args []value) []value {
	for i, arg := range args {
		args[i] = c.as(want, arg)
	}
	return args
}

func typed(in, out kind, f func(x, y, z float64) float64) builder {
	return func(c *compiler, n *node, args []value) value { return c.apply(out, n, f, c.allAs(in, args)...) }
}

func oneNumber(f func(float64) float64) builder {
	return typed(number, number, func(x, _, _ float64) float64 { return f(x) })
}

func twoNumbers(f func(x, y float64) float64) builder {
	return typed(number, number, func(x, y, _ float64) float64 { return f(x, y) })
}

func datePart(part func(time.Time) int) builder {
	return typed(date, number, func(days, _, _ float64) float64 {
		return float64(part(time.Unix(int64(math.Round(days*frame.SecondsPerDay)), 0).UTC()))
	})
}

// extreme is the min or max of several numbers or dates, row by row.
func extreme(pick func(x, y float64) float64) builder {
	return func(c *compiler, n *node, args []value) value {
		common := number
		if slices.ContainsFunc(args, func(v value) bool { return v.kind == date }) {
			common = date
		}
		result := c.as(common, args[0])
		for _, arg := range args[1:] {
			result = c.apply(common, n, func(x, y, _ float64) float64 { return pick(x, y) }, result, c.as(common, arg))
		}
		return result
	}
}

func (c *compiler) log(n *node, args []value) value {
	if len(n.args) == 1 {
		return oneNumber(math.Log)(c, n, args[:1])
	}
	return twoNumbers(logBase)(c, n, args)
}

func (c *compiler) missing(n *node, args []value) value {
	c.unify(args)
	eval := args[0].eval
	return computed(condition, n, func(at *cursor) float64 { return truth(math.IsNaN(eval(at))) }, args[0])
}

func (c *compiler) format(n *node, args []value) value {
	v, decimals := c.as(number, args[0]), c.as(number, args[1])
	places := -1.0
	if decimals.varies == nil {
		places = decimals.eval(&cursor{})
	}
	if math.IsNaN(places) && c.dry {
		places = 0
	}
	if places != math.Floor(places) || places < 0 || places > maxDecimals {
		return c.fail(n, diag.At(decimals.node.start, "the decimals must be a whole number from 0 to %d", maxDecimals))
	}
	format := Formatted{Decimals: int(places), Percent: n.text == "percent"}
	return value{kind: formatted, node: n, eval: v.eval, varies: v.varies, format: format}
}

// draw is a random number for each row. The generator restarts from a hash of the row's number, so
// a row's draw depends on neither the other rows nor the workers.
func draw(sample func(r *rand.Rand, a, b float64) float64) builder {
	return func(c *compiler, n *node, args []value) value {
		if c.Random == (random.Key{}) {
			return c.fail(n, diag.At(n.at, "%s draws random numbers, which only derive may do", n.text).
				WithHint("make a column of them under data.derive"))
		}
		seed := c.Random.With(n.text, strconv.Itoa(n.repeat)).New().Uint64()
		first, second := c.as(number, args[0]).eval, c.as(number, args[1]).eval
		return value{kind: number, node: n, varies: n, eval: func(at *cursor) float64 {
			a, b := first(at), second(at)
			if math.IsNaN(a) || math.IsNaN(b) {
				return math.NaN()
			}
			if at.random == nil {
				at.random = rand.New(&at.source)
			}
			var row [8]byte
			binary.LittleEndian.PutUint64(row[:], uint64(c.Frame.RowNumber(at.row)))
			state := xxh3.Hash128Seed(row[:], seed)
			at.source.Seed(state.Hi, state.Lo)
			if x := sample(at.random, a, b); math.Abs(x) <= math.MaxFloat64 {
				return x
			}
			return at.fail(c.undefined(n, a, b).WithHint("normal needs sd >= 0, and uniform needs low <= high"))
		}}
	}
}
