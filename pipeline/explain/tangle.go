package explain

import (
	"maps"
	"math"
	"slices"

	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/analyses/dist"
	"github.com/reportgen/reportgen/analyses/frame"
	"github.com/reportgen/reportgen/pipeline/compose"
	"github.com/reportgen/reportgen/render/doc"
)

// tangleReading reads terms whose coefficients mean nothing one by one: curves and interactions.
// Where it can, it gives differences between the model's predictions instead.
func tangleReading(w *compose.Writer, m Model, t tangle) doc.Text {
	y := w.Name(outcomeOf(m.Design.Response).name)
	numeric := slices.IndexFunc(t.variables, func(v *design.Variable) bool { return v.Levels == nil })
	if len(t.variables) == 1 && numeric == 0 {
		x := t.variables[0]
		return w.Sentences(w.Say("effect.curve", "x", w.Name(x.Name), "y", y), curveSteps(w, m, x), testOf(w, m, t.terms))
	}
	opening := w.Say("effect.interaction", "names", variableNames(w, t.variables))
	products := slices.DeleteFunc(slices.Clone(t.terms), func(term design.Term) bool { return len(term.Factors) < 2 })
	if len(products) == 0 {
		opening = w.Say("effect.combined", "names", variableNames(w, t.variables))
	}
	if len(t.variables) != 2 {
		return w.Sentences(opening, w.Say("effect.no_reading"), testOf(w, m, products))
	}
	moving := numeric
	if numeric < 0 {
		moving = choose(len(t.variables[0].Levels) == 2, 0, 1)
	}
	return w.Sentences(opening, moderatedSteps(w, m, t.variables[moving], t.variables[1-moving]), testOf(w, m, products))
}

// testOf says whether least squares finds the terms to matter at all.
func testOf(w *compose.Writer, m Model, terms []design.Term) doc.Text {
	if m.Bayes != nil || len(terms) == 0 {
		return nil
	}
	var columns []int
	var names []string
	for _, term := range terms {
		columns, names = append(columns, term.Indices()...), append(names, term.Name)
	}
	test := m.OLS.Wald(columns)
	if math.IsNaN(test.P) {
		return nil
	}
	return w.Say(choose(test.P < 1-m.Level(), "effect.test.clear", "effect.test.unclear"), "terms", w.Names(names), "p", compose.PIs(test.P))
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
		return q[0], q[1], q[1] - q[0]
	}
	return low, high, step
}

func valueOf(w *compose.Writer, v *design.Variable, x float64) doc.Text {
	if v.Type == frame.Date {
		return doc.Plain(frame.FormatDate(x))
	}
	return w.Amount(w.Given(x), v.Unit)
}

// differences returns how the response differs from each even point to the odd one after it, or
// nil if the model cannot say.
func differences(w *compose.Writer, m Model, points []design.Point) []doc.Text {
	fitted, err := m.means(points)
	if err != nil || slices.ContainsFunc(fitted, math.IsNaN) {
		return nil
	}
	var values []float64
	for pair := range slices.Chunk(fitted, 2) {
		values = append(values, pair[1]-pair[0])
	}
	return outcomeOf(m.Design.Response).signed(w, values)
}

func with(base design.Point, name string, value design.Value) design.Point {
	point := maps.Clone(base)
	point[name] = value
	return point
}

func curveSteps(w *compose.Writer, m Model, x *design.Variable) doc.Text {
	low, high, step := landmarks(m, x)
	stops := []float64{low, low + step, high - step, high}
	if high-low < 1.5*step {
		stops = stops[:2]
	}
	typical := Typical(m.Design)
	var points []design.Point
	for _, stop := range stops {
		points = append(points, with(typical, x.Name, design.Value{Number: stop}))
	}
	items := differences(w, m, points)
	for i := range items {
		items[i] = w.Say("effect.curve.item", "from", valueOf(w, x, stops[2*i]), "to", valueOf(w, x, stops[2*i+1]), "amount", items[i])
	}
	if items == nil {
		return nil
	}
	return w.Say("effect.curve.steps", "x", w.Name(x.Name), "list", w.List(items))
}

// moderatedSteps gives the difference that goes with one change in x, at several values of z.
func moderatedSteps(w *compose.Writer, m Model, x, z *design.Variable) doc.Text {
	if len(z.Levels) > maxModeratorLines || len(x.Levels) > 2 {
		return w.Say("effect.no_reading")
	}
	var ends [2]design.Value
	var names [2]doc.Text
	if x.Levels != nil {
		for i, level := range x.Levels {
			ends[i], names[i] = design.Value{Text: level}, w.Name(level)
		}
	} else {
		low, high, step := landmarks(m, x)
		from := low + math.Floor((high-low)/step/2+1e-9)*step
		for i, v := range []float64{from, from + step} {
			ends[i], names[i] = design.Value{Number: v}, valueOf(w, x, v)
		}
	}
	var settings []design.Value
	var where []doc.Text
	for _, level := range z.Levels {
		settings, where = append(settings, design.Value{Text: level}), append(where, w.Name(level))
	}
	if z.Levels == nil {
		low, high, _ := landmarks(m, z)
		settings, where = []design.Value{{Number: low}, {Number: high}}, []doc.Text{valueOf(w, z, low), valueOf(w, z, high)}
	}
	typical := Typical(m.Design)
	var points []design.Point
	for _, setting := range settings {
		base := with(typical, z.Name, setting)
		points = append(points, with(base, x.Name, ends[0]), with(base, x.Name, ends[1]))
	}
	items := differences(w, m, points)
	for i := range items {
		items[i] = w.Say("effect.moderated.item", "value", where[i], "amount", items[i])
	}
	if items == nil {
		return w.Say("effect.no_reading")
	}
	return w.Say("effect.moderated", "x", w.Name(x.Name), "z", w.Name(z.Name), "y", w.Name(outcomeOf(m.Design.Response).name),
		"from", names[0], "to", names[1], "list", w.List(items))
}

// Typical returns a point that the design can encode: its first row, or the means.
func Typical(d *design.Design) design.Point {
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
