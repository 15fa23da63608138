package explain

import (
	"math"

	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/analyses/ols"
	"github.com/reportgen/reportgen/pipeline/compose"
	"github.com/reportgen/reportgen/render/doc"
)

// outcome turns differences on the model's scale into differences in the response as people know
// it: percentages if it is logged, else its own units.
type outcome struct {
	name string
	unit string
	base float64 // of the logarithm, or 0
}

func outcomeOf(response *design.Factor) outcome {
	switch v := response.Variables[0]; response.Kind {
	case design.Plain:
		return outcome{name: v.Name, unit: v.Unit}
	case design.Log:
		return outcome{name: v.Name, unit: "%", base: response.Base}
	}
	return outcome{name: response.Name}
}

func (o outcome) of(difference float64) float64 {
	if o.base == 0 {
		return difference
	}
	return 100 * math.Expm1(difference*math.Log(o.base))
}

// amount prints a difference that o.of has converted.
func (o outcome) amount(w *compose.Writer, n doc.Number) doc.Text {
	if o.base > 0 {
		return w.Amount(n, "%")
	}
	return w.Difference(n, o.unit)
}

func (o outcome) bound(n doc.Number) string { return n.Grouped() + choose(o.base > 0, "%", "") }

// signed prints the differences that are defined, to a common place and each with its sign and
// bounds, as item words them.
func (o outcome) signed(w *compose.Writer, differences []ols.Estimate, item func(i int, amount doc.Text) doc.Text) (items []doc.Text) {
	scale := 0.0
	for _, d := range differences {
		scale = max(scale, zeroIfNaN(math.Abs(o.of(d.Value))))
	}
	for _, d := range differences {
		if width := o.of(d.Upper) - o.of(d.Lower); width > 0 {
			scale = min(scale, 10*width)
		}
	}
	for i, d := range differences {
		round := func(v float64) doc.Number { return w.Beside(o.of(v), scale) }
		amount := append(doc.Plain(choose(round(d.Value).Value() > 0, "+", "")), o.amount(w, round(d.Value))...)
		if d.Upper > d.Lower {
			amount = w.Say("effect.bounded", "amount", amount, "lower", o.bound(round(d.Lower)), "upper", o.bound(round(d.Upper)))
		}
		if !math.IsNaN(d.Value) {
			items = append(items, item(i, amount))
		}
	}
	return items
}

// effect says what difference in the response goes with a change in a predictor.
func effect(w *compose.Writer, m Model, change doc.Text, e ols.Estimate, held doc.Text) doc.Text {
	y := outcomeOf(m.Design.Response)
	value, lower, upper := y.of(e.Value), y.of(e.Lower), y.of(e.Upper)
	key, direction := "effect.unclear", doc.Text(nil)
	if bounded := !math.IsNaN(lower) && lower != upper; excludesZero(e) || !bounded {
		if key, direction = "effect.clear", w.Comparative(value > 0, y.unit); value < 0 {
			value, lower, upper = -value, -upper, -lower
		}
	}
	if value == 0 && !(upper > lower) {
		key = "effect.zero"
	}
	// Prose needs the estimate's own digits, and enough more to tell the bounds apart.
	scale := value
	if width := upper - lower; width > 0 {
		scale = min(max(math.Abs(lower), math.Abs(upper)), 10*width)
	}
	amount := func(v float64) doc.Number { return w.Beside(v, scale) }
	var interval doc.Text
	if upper > lower {
		interval = w.Say("effect.interval", "interval", m.intervalName(w), "lower", y.bound(amount(lower)), "upper", y.bound(amount(upper)))
	}
	return w.Say(key, "change", change, "y", w.Name(y.name), "amount", y.amount(w, amount(value)), "direction", direction, "interval", interval, "held", held)
}
