package explain

import (
	"math"
	"slices"

	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/analyses/frame"
	"github.com/reportgen/reportgen/analyses/ols"
	"github.com/reportgen/reportgen/pipeline/compose"
	"github.com/reportgen/reportgen/render/doc"
)

// How much of a large model the prose reads out. The table has the rest.
const (
	maxReadings       = 8
	maxReadLevels     = 6
	logStep           = 1.1 // a logged predictor is read per 10%
	notableReversal   = 0.1 // the least simple correlation whose sign is worth opposing
	maxModeratorLines = 8
)

// reading is what one group of terms says, in a sentence or a few.
type reading struct {
	// say writes it; held says that the other predictors stay fixed.
	say      func(held doc.Text) doc.Text
	strength float64 // the largest |standardised coefficient|
	clear    bool    // some interval excludes 0
	brief    bool    // short and plain enough for the findings
}

// tangle is a set of terms that share variables, and so must be read together.
type tangle struct {
	terms     []design.Term
	variables []*design.Variable
}

func tangles(d *design.Design) []tangle {
	var all []tangle
	for _, term := range d.Terms {
		joined := tangle{terms: []design.Term{term}, variables: variablesOf(term)}
		at := len(all)
		for i := len(all) - 1; i >= 0; i-- {
			if slices.ContainsFunc(all[i].variables, func(v *design.Variable) bool { return slices.Contains(joined.variables, v) }) {
				joined = tangle{slices.Concat(all[i].terms, joined.terms), union(all[i].variables, joined.variables)}
				all, at = slices.Delete(all, i, i+1), i
			}
		}
		all = slices.Insert(all, at, joined)
	}
	return all
}

func variablesOf(term design.Term) (all []*design.Variable) {
	for _, f := range term.Factors {
		all = union(all, f.Variables)
	}
	return all
}

func union(a, b []*design.Variable) []*design.Variable {
	a = slices.Clip(a)
	for _, v := range b {
		if !slices.Contains(a, v) {
			a = append(a, v)
		}
	}
	return a
}

// lone returns the tangle's only factor, or nil if it has more.
func (t tangle) lone() *design.Factor {
	if len(t.terms) > 1 || len(t.terms[0].Factors) > 1 {
		return nil
	}
	return t.terms[0].Factors[0]
}

// slope reports whether the tangle is one number with one straight-line coefficient.
func (t tangle) slope() bool {
	f := t.lone()
	return f != nil && (f.Kind == design.Plain || f.Kind == design.Log)
}

func readings(w *compose.Writer, m Model) []reading {
	var all []reading
	for _, t := range tangles(m.Design) {
		var r reading
		estimable := false
		for _, term := range t.terms {
			for j := term.Start; j < term.End; j++ {
				if b := m.coef(j); !math.IsNaN(b.Value) {
					estimable, r.clear = true, r.clear || excludesZero(b)
					r.strength = max(r.strength, zeroIfNaN(math.Abs(m.std(j).Value)))
				}
			}
		}
		switch f := t.lone(); {
		case !estimable:
			continue
		case m.entangled(t):
			r.say, r.clear = func(doc.Text) doc.Text { return w.Say("effect.confounded", "names", variableNames(w, t.variables)) }, false
		case t.slope():
			r.say, r.brief = func(held doc.Text) doc.Text { return slopeReading(w, m, t.terms[0], held) }, true
		case f != nil && f.Kind == design.Category:
			r.say = func(held doc.Text) doc.Text { return categoryReading(w, m, t.terms[0], held) }
			r.brief = len(f.Levels) == 2
		default:
			r.say = func(doc.Text) doc.Text { return tangleReading(w, m, t) }
		}
		all = append(all, r)
	}
	return all
}

// entangled reports whether a column of the tangle is part of an exact dependence with a column
// of another, so that it cannot change while the rest stay fixed.
func (m Model) entangled(t tangle) bool {
	inside := func(j int) bool {
		return slices.ContainsFunc(t.terms, func(term design.Term) bool { return term.Start <= j && j < term.End })
	}
	outside := func(j int) bool { return !inside(j) && m.Design.Columns[j].Term >= 0 }
	return m.Bayes == nil && slices.ContainsFunc(m.OLS.Aliased, func(a ols.Alias) bool {
		columns := append([]int{a.Column}, a.On...)
		return slices.ContainsFunc(columns, inside) && slices.ContainsFunc(columns, outside)
	})
}

func excludesZero(e ols.Estimate) bool { return e.Lower > 0 || e.Upper < 0 }

func zeroIfNaN(v float64) float64 { return choose(math.IsNaN(v), 0, v) }

func variableNames(w *compose.Writer, variables []*design.Variable) doc.Text {
	names := make([]string, len(variables))
	for i, v := range variables {
		names[i] = v.Name
	}
	return w.Names(names)
}

// naturalStep returns the power of ten nearest below 1.5 standard deviations, and no fraction for
// a variable that only takes whole values.
func naturalStep(v *design.Variable, sd float64) float64 {
	if !(sd > 0) {
		return 1
	}
	step := math.Pow10(int(math.Floor(math.Log10(1.5*sd) + 1e-9)))
	if step < 1 && v.Column != nil && !slices.ContainsFunc(v.Column.Numbers, func(x float64) bool { return math.Abs(x-math.Trunc(x)) > 0 }) {
		return 1
	}
	return step
}

// stepOf names an amount of a variable: "100 kcal", "10 days".
func stepOf(w *compose.Writer, v *design.Variable, step float64) doc.Text {
	if v.Type == frame.Date && step == 1 {
		return w.Say("unit.day")
	}
	if v.Type == frame.Date {
		return w.Say("unit.days", "n", doc.Exact(step))
	}
	return w.Amount(doc.Exact(step), v.Unit)
}

func slopeReading(w *compose.Writer, m Model, term design.Term, held doc.Text) doc.Text {
	f := term.Factors[0]
	v := f.Variables[0]
	if f.Kind == design.Log {
		change := w.Say("change.percent", "x", w.Name(v.Name), "percent", compose.Percent(logStep-1))
		return effect(w, m, change, scaled(m.coef(term.Start), math.Log(logStep)/math.Log(f.Base)), held)
	}
	step := naturalStep(v, m.OLS.Stats[term.Start].SD)
	return effect(w, m, w.Say("change.step", "x", w.Name(v.Name), "step", stepOf(w, v, step)), scaled(m.coef(term.Start), step), held)
}

func scaled(e ols.Estimate, by float64) ols.Estimate {
	return ols.Estimate{Value: e.Value * by, SE: e.SE * by, Lower: e.Lower * by, Upper: e.Upper * by}
}

func categoryReading(w *compose.Writer, m Model, term design.Term, held doc.Text) doc.Text {
	x := w.Name(term.Factors[0].Variables[0].Name)
	part := func(j int) design.Part { return m.Design.Columns[j].Parts[0] }
	if part(term.Start).Reference == "" {
		return w.Say("effect.level_means", "x", x, "y", w.Name(m.Design.Response.Name))
	}
	columns := slices.DeleteFunc(term.Indices(), func(j int) bool { return math.IsNaN(m.coef(j).Value) })
	reference := w.Name(part(term.Start).Reference)
	if len(columns) == 1 {
		return effect(w, m, w.Say("change.level", "x", x, "level", w.Name(part(columns[0]).Level), "reference", reference), m.coef(columns[0]), held)
	}
	var clear []string
	for _, j := range columns {
		if excludesZero(m.coef(j)) {
			clear = append(clear, part(j).Level)
		}
	}
	key, all := "effect.levels", len(columns)
	if all > maxReadLevels {
		slices.SortStableFunc(columns, func(a, b int) int { return byMagnitude(m.coef(a).Value, m.coef(b).Value) })
		key, columns = "effect.levels.largest", columns[:3]
	}
	differences := make([]float64, len(columns))
	for i, j := range columns {
		differences[i] = m.coef(j).Value
	}
	y := outcomeOf(m.Design.Response)
	items := y.signed(w, differences)
	for i, j := range columns {
		items[i] = w.Say("effect.moderated.item", "value", w.Name(part(j).Level), "amount", items[i])
	}
	verdict := w.Say("effect.levels.some", "names", w.Names(clear), "interval", m.intervalName(w))
	if len(clear) == 0 || len(clear) == all {
		verdict = w.Say(choose(len(clear) == 0, "effect.levels.none", "effect.levels.all"), "interval", m.intervalName(w))
	}
	return w.Sentences(w.Say(key, "x", x, "y", w.Name(y.name), "reference", reference, "list", w.List(items), "k", all),
		choose(m.OLS.Perfect && m.Bayes == nil, nil, verdict), testOf(w, m, []design.Term{term}))
}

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

// signed prints differences on the model's scale to a common place, each with its sign.
func (o outcome) signed(w *compose.Writer, differences []float64) []doc.Text {
	scale := 0.0
	for _, d := range differences {
		scale = max(scale, math.Abs(o.of(d)))
	}
	texts := make([]doc.Text, len(differences))
	for i, d := range differences {
		number := w.Beside(o.of(d), scale)
		texts[i] = append(doc.Plain(choose(number.Value() > 0, "+", "")), w.Amount(number, o.unit)...)
	}
	return texts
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
		suffix := choose(y.base > 0, "%", "")
		interval = w.Say("effect.interval", "interval", m.intervalName(w), "lower", amount(lower).Grouped()+suffix, "upper", amount(upper).Grouped()+suffix)
	}
	return w.Say(key, "change", change, "y", w.Name(y.name), "amount", w.Amount(amount(value), y.unit), "direction", direction, "interval", interval, "held", held)
}
