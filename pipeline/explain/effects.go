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
	maxReadings        = 8
	maxReadLevels      = 6
	logStep            = 1.1  // a logged predictor is read per 10%
	notableReversal    = 0.1  // the least simple correlation whose sign is worth opposing
	notableCoefficient = 0.02 // the least standardised coefficient whose sign is worth a remark
	maxModeratorLines  = 8
)

// reading is what one group of terms says.
type reading struct {
	// say writes it in full and, if it can, in one sentence for the findings, with held at the
	// place that says that the other predictors stay fixed.
	say      func(held doc.Text) (full, short doc.Text)
	strength float64 // the largest |standardised coefficient|
	clear    bool    // some interval excludes 0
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

func (t tangle) columns() (all []int) {
	for _, term := range t.terms {
		all = append(all, term.Indices()...)
	}
	return all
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
		for _, j := range t.columns() {
			if b := m.coef(j); !math.IsNaN(b.Value) {
				estimable, r.clear = true, r.clear || excludesZero(b)
				r.strength = max(r.strength, zeroIfNaN(math.Abs(m.std(j).Value)))
			}
		}
		switch f := t.lone(); {
		case !estimable:
			continue
		case m.entangled(t):
			r.clear = false
			r.say = func(doc.Text) (_, _ doc.Text) {
				return w.Say("effect.confounded", "names", variableNames(w, t.variables)), nil
			}
		case t.slope():
			r.say = func(held doc.Text) (_, _ doc.Text) {
				sentence := slopeReading(w, m, t.terms[0], held)
				return sentence, sentence
			}
		case f != nil && f.Kind == design.Category:
			r.say = func(held doc.Text) (_, _ doc.Text) { return categoryReading(w, m, t.terms[0], held) }
		default:
			r.clear = r.clear || m.OLS.Wald(t.columns()).P < 1-m.Level()
			r.say = func(held doc.Text) (_, _ doc.Text) { return tangleReading(w, m, t, held) }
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
	if step < 1 && v.Column != nil && v.Column.IsWhole() {
		return 1
	}
	return step
}

// stepOf names an amount of a variable: "100 kcal", "10 days".
func stepOf(w *compose.Writer, v *design.Variable, step float64) doc.Text {
	if v.Type == frame.Date {
		return w.Say("unit.days", "n", doc.Exact(step))
	}
	return w.Difference(doc.Exact(step), v.Unit)
}

// isFlag reports whether a numeric variable is only ever 0 or 1.
func isFlag(v *design.Variable) bool {
	return v.Levels == nil && v.Column != nil && v.Type == frame.Number &&
		!slices.ContainsFunc(v.Column.Numbers, func(x float64) bool { return x != 0 && x != 1 && !math.IsNaN(x) })
}

func slopeReading(w *compose.Writer, m Model, term design.Term, held doc.Text) doc.Text {
	f := term.Factors[0]
	v := f.Variables[0]
	if f.Kind == design.Log {
		change := w.Say("change.percent", "x", w.Name(v.Name), "percent", compose.Percent(logStep-1))
		return effect(w, m, change, scaled(m.coef(term.Start), math.Log(logStep)/math.Log(f.Base)), held)
	}
	if isFlag(v) {
		return effect(w, m, w.Say("change.level", "x", w.Name(v.Name), "level", 1, "reference", 0), m.coef(term.Start), held)
	}
	step := naturalStep(v, m.OLS.Stats[term.Start].SD)
	return effect(w, m, w.Say("change.step", "x", w.Name(v.Name), "step", stepOf(w, v, step)), scaled(m.coef(term.Start), step), held)
}

func scaled(e ols.Estimate, by float64) ols.Estimate {
	return ols.Estimate{Value: e.Value * by, SE: e.SE * by, Lower: e.Lower * by, Upper: e.Upper * by}
}

func categoryReading(w *compose.Writer, m Model, term design.Term, held doc.Text) (full, short doc.Text) {
	x := w.Name(term.Factors[0].Variables[0].Name)
	part := func(j int) design.Part { return m.Design.Columns[j].Parts[0] }
	if part(term.Start).Reference == "" {
		return w.Say(choose(len(m.Design.Terms) == 1, "effect.level_means", "effect.level_baselines"), "x", x, "y", w.Name(m.Design.Response.Name)), nil
	}
	columns := slices.DeleteFunc(term.Indices(), func(j int) bool { return math.IsNaN(m.coef(j).Value) })
	reference := w.Name(part(term.Start).Reference)
	if len(columns) == 1 {
		short = effect(w, m, w.Say("change.level", "x", x, "level", w.Name(part(columns[0]).Level), "reference", reference), m.coef(columns[0]), held)
		return short, short
	}
	key, all := "effect.levels", len(columns)
	if all > maxReadLevels {
		slices.SortStableFunc(columns, func(a, b int) int { return byMagnitude(m.coef(a).Value, m.coef(b).Value) })
		key, columns = "effect.levels.largest", columns[:3]
	}
	differences := make([]ols.Estimate, len(columns))
	for i, j := range columns {
		differences[i] = m.coef(j)
	}
	y := outcomeOf(m.Design.Response)
	items := y.signed(w, differences, func(i int, amount doc.Text) doc.Text {
		return w.Say("effect.levels.item", "level", w.Name(part(columns[i]).Level), "amount", amount)
	})
	short = w.Say(key, "x", x, "y", w.Name(y.name), "reference", reference, "list", w.List(items), "k", all, "held", held, "brackets", m.brackets(w))
	return w.Sentences(short, verdictOn(w, m, "effect.test.levels", m.OLS.ANOVA[m.Design.Columns[term.Start].Term].Test)), choose(len(columns) > 3, nil, short)
}
