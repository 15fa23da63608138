package explain

import (
	"maps"
	"math"
	"slices"

	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/analyses/dist"
	"github.com/reportgen/reportgen/analyses/formula"
	"github.com/reportgen/reportgen/analyses/frame"
	"github.com/reportgen/reportgen/analyses/ols"
	"github.com/reportgen/reportgen/pipeline/compose"
	"github.com/reportgen/reportgen/render/doc"
)

// tangleReading reads terms whose coefficients mean nothing one by one: curves and interactions.
// Where it can, it gives differences between the model's means instead, and those alone as short.
func tangleReading(w *compose.Writer, m Model, t tangle, held doc.Text) (full, short doc.Text) {
	numeric := slices.IndexFunc(t.variables, func(v *design.Variable) bool { return v.Levels == nil })
	if len(t.variables) == 1 && numeric == 0 {
		x := t.variables[0]
		short, line := curveSteps(w, m, x, held)
		if line {
			return short, short
		}
		opening := w.Say("effect.curve", "x", w.Name(x.Name), "y", w.Name(outcomeOf(m.Design.Response).name))
		return w.Sentences(opening, short, testOf(w, m, "effect.test.curve", bendColumns(t))), short
	}
	products := slices.ContainsFunc(t.terms, func(term design.Term) bool { return len(term.Factors) > 1 })
	opening := w.Say(choose(products, "effect.interaction", "effect.combined"), "names", variableNames(w, t.variables))
	if len(t.variables) == 2 {
		moving := numeric
		if numeric < 0 {
			moving = choose(len(t.variables[0].Levels) == 2, 0, 1)
		}
		short = moderatedSteps(w, m, t, t.variables[moving], t.variables[1-moving])
	}
	return w.Sentences(opening, choose(short == nil, w.Say("effect.no_reading"), short), testOf(w, m, "effect.test.interaction", interactionColumns(t))), short
}

// bendColumns lists a curve's coefficients beyond its straight line. It is empty if the model has
// no straight line to fall back on.
func bendColumns(t tangle) (columns []int) {
	hasLine := false
	for _, term := range t.terms {
		f := term.Factors[0]
		line := len(term.Factors) == 1 && (f.Kind == design.Plain || f.Kind == design.Poly && f.Expr.Args[0].Op == formula.Column)
		hasLine, columns = hasLine || line, append(columns, term.Indices()[choose(line, 1, 0):]...)
	}
	return choose(hasLine, columns, nil)
}

// interactionColumns lists the products' coefficients. It is empty if a factor lacks its own term,
// since setting them to 0 would then remove more than the interaction.
func interactionColumns(t tangle) (columns []int) {
	for _, term := range t.terms {
		if len(term.Factors) == 1 {
			continue
		}
		for _, f := range term.Factors {
			if !slices.ContainsFunc(t.terms, func(own design.Term) bool { return own.Name == f.Name }) {
				return nil
			}
		}
		columns = append(columns, term.Indices()...)
	}
	return columns
}

// testOf says whether least squares tells the columns' coefficients from 0.
func testOf(w *compose.Writer, m Model, subject string, columns []int) doc.Text {
	if m.Bayes != nil || len(columns) == 0 {
		return nil
	}
	return verdictOn(w, m, subject, m.OLS.Wald(columns))
}

func verdictOn(w *compose.Writer, m Model, subject string, test ols.Test) doc.Text {
	if m.Bayes != nil || math.IsNaN(test.P) {
		return nil
	}
	return w.Say(choose(test.P < 1-m.Level(), "effect.test.clear", "effect.test.unclear"), "subject", w.Say(subject), "p", compose.PIs(test.P))
}

// landmarks returns round values of a numeric variable, low and high among the model's rows.
func landmarks(m Model, v *design.Variable) (low, high, step float64) {
	q := dist.Quantiles(m.values(v), 0.1, 0.9)
	s := v.Summary()
	if q[0] == q[1] {
		q = []float64{s.Min, s.Max}
	}
	step = min(naturalStep(v, (q[1]-q[0])/4), s.Max-s.Min)
	low, high = math.Ceil(q[0]/step-1e-9)*step, math.Floor(q[1]/step+1e-9)*step
	if !(low < high) {
		low, high = max(math.Floor(q[0]/step+1e-9)*step, s.Min), min(math.Ceil(q[1]/step-1e-9)*step, s.Max)
	}
	return low, high, min(step, high-low)
}

func valueOf(w *compose.Writer, v *design.Variable, x float64) doc.Text {
	if v.Type == frame.Date {
		return doc.Plain(frame.FormatDate(x))
	}
	return w.Amount(placed(w, v, x), v.Unit)
}

// placed prints a value of v whole if it could have been typed, and else finely enough for v's range.
func placed(w *compose.Writer, v *design.Variable, x float64) doc.Number {
	if exact := doc.Exact(x); exact == doc.Significant(x, 11).Trim() {
		return exact
	}
	return w.Beside(x, (v.Summary().Max-v.Summary().Min)/10)
}

// snap removes the rounding error from a multiple of step.
func snap(x, step float64) float64 { return choose(math.Abs(x) < 1e-9*step, 0, x) }

func with(base design.Point, name string, value design.Value) design.Point {
	point := maps.Clone(base)
	point[name] = value
	return point
}

// curveSteps reads a curve low and high in x. line is set if it is straight, as I(x - 15) is.
func curveSteps(w *compose.Writer, m Model, x *design.Variable, held doc.Text) (_ doc.Text, line bool) {
	low, high, step := landmarks(m, x)
	stops := []float64{low, low + step, high - step, high}
	if high-low < 1.5*step {
		stops = stops[:2]
	}
	typical := typicalPoint(m.Design)
	var points []design.Point
	for i := range stops {
		stops[i] = snap(stops[i], step)
		points = append(points, with(typical, x.Name, design.Value{Number: stops[i]}))
	}
	y, d := outcomeOf(m.Design.Response), m.differences(points)
	// An odd power rises alike at both ends, so the whole way between them is checked too.
	if whole := m.differences([]design.Point{points[0], points[len(points)-1]}); len(d) == 2 && len(whole) == 1 &&
		math.Abs(d[0].Value-d[1].Value)+math.Abs(d[0].Value-whole[0].Value*step/(high-low)) < 1e-9*math.Abs(d[0].Value) {
		return effect(w, m, w.Say("change.step", "x", w.Name(x.Name), "step", stepOf(w, x, step)), d[0], held), true
	}
	items := y.signed(w, d, func(i int, amount doc.Text) doc.Text {
		return w.Say("effect.curve.item", "from", valueOf(w, x, stops[2*i]), "to", valueOf(w, x, stops[2*i+1]), "amount", amount)
	})
	if items == nil {
		return nil, false
	}
	return w.Say("effect.curve.steps", "x", w.Name(x.Name), "y", w.Name(y.name), "list", w.List(items), "brackets", m.brackets(w)), false
}

// brackets says what the bounds after a difference are, if it has any.
func (m Model) brackets(w *compose.Writer) doc.Text {
	return choose(m.Bayes == nil && m.OLS.Perfect, nil, w.Say("effect.brackets", "interval", m.intervalName(w)))
}

// settings returns the values at which to read a variable: its levels, or a low and a high one.
func settings(w *compose.Writer, m Model, v *design.Variable) (values []design.Value, names []doc.Text) {
	for _, level := range v.Levels {
		values, names = append(values, design.Value{Text: level}), append(names, w.Name(level))
	}
	if v.Levels != nil {
		return values, names
	}
	low, high, _ := landmarks(m, v)
	return []design.Value{{Number: low}, {Number: high}}, []doc.Text{valueOf(w, v, low), valueOf(w, v, high)}
}

// moderatedSteps gives the difference that goes with one change in x, at several values of z.
func moderatedSteps(w *compose.Writer, m Model, t tangle, x, z *design.Variable) doc.Text {
	if len(z.Levels) > maxModeratorLines || len(x.Levels) > 2 {
		return nil
	}
	ends, names := settings(w, m, x)
	change := w.Say("change.level", "x", w.Name(x.Name), "level", names[1], "reference", names[0])
	if x.Levels == nil && !isFlag(x) {
		low, high, step := landmarks(m, x)
		from := snap(low+math.Floor((high-low)/step/2+1e-9)*step, step)
		to := snap(from+step, step)
		ends = []design.Value{{Number: from}, {Number: to}}
		change = w.Say("change.between", "x", w.Name(x.Name), "from", valueOf(w, x, from), "to", valueOf(w, x, to))
		if t.linearIn(x) {
			change = w.Say("change.step", "x", w.Name(x.Name), "step", stepOf(w, x, step))
		}
	}
	values, where := settings(w, m, z)
	typical := typicalPoint(m.Design)
	var points []design.Point
	for _, value := range values {
		base := with(typical, z.Name, value)
		points = append(points, with(base, x.Name, ends[0]), with(base, x.Name, ends[1]))
	}
	y := outcomeOf(m.Design.Response)
	items := y.signed(w, m.differences(points), func(i int, amount doc.Text) doc.Text {
		return w.Say("effect.moderated.item", "z", w.Name(z.Name), "value", where[i], "amount", amount)
	})
	if items == nil {
		return nil
	}
	return w.Say("effect.moderated", "change", change, "y", w.Name(y.name), "list", w.List(items), "brackets", m.brackets(w))
}

// linearIn reports whether x enters the tangle only as itself, and once in any term.
func (t tangle) linearIn(x *design.Variable) bool {
	return !slices.ContainsFunc(t.terms, func(term design.Term) bool {
		return slices.ContainsFunc(term.Factors, func(f *design.Factor) bool { return f.Kind != design.Plain && slices.Contains(f.Variables, x) })
	})
}

// typicalPoint returns a point that the design can encode: its first row, or the means.
func typicalPoint(d *design.Design) design.Point {
	point := design.Point{}
	for _, v := range d.Variables {
		switch {
		case v.Column == nil:
			point[v.Name] = design.Value{Number: v.Summary().Mean}
		case v.Type == frame.Text:
			point[v.Name] = design.Value{Text: v.Column.Cell(d.Row(0))}
		default:
			point[v.Name] = design.Value{Number: v.Column.Numbers[d.Row(0)]}
		}
	}
	return point
}
