package explain

import (
	"math"
	"slices"

	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/analyses/frame"
	"github.com/reportgen/reportgen/analyses/ols"
	"github.com/reportgen/reportgen/pipeline/compose"
	"github.com/reportgen/reportgen/render/doc"
	"github.com/reportgen/reportgen/render/figure"
)

const (
	linePoints  = 25 // along a straight line's bands
	curvePoints = 101
	maxGroups   = 6 // the palette's colours
)

// dataFigure shows the model on its data, where it has few enough variables to be seen.
func dataFigure(w *compose.Writer, m Model) error {
	d := m.Design
	var numbers, categories []*design.Variable
	for _, v := range d.Variables {
		if v.Levels != nil || len(d.Variables) <= 2 && isFlag(v) && (len(d.Variables) == 1 || len(categories) == 0) {
			categories = append(categories, v)
		} else if s := v.Summary(); len(d.Variables) <= 2 && s.Min < s.Max {
			numbers = append(numbers, v)
		}
	}
	if len(d.Variables) == 0 || len(d.Variables) > 2 || len(numbers)+len(categories) < len(d.Variables) || !d.HasRows() {
		return nil
	}
	y, err := m.response()
	switch {
	case err != nil:
		return err
	case len(numbers) == 1 && len(categories) == 0:
		lineFigure(w, m, numbers[0], y)
	case len(numbers) == 1 && len(categories[0].Levels) <= maxGroups:
		groupFigure(w, m, numbers[0], categories[0], y)
	case len(numbers) == 2 && numbers[0].Type != frame.Date && numbers[1].Type != frame.Date:
		planeFigure(w, m, numbers[0], numbers[1], y)
	case len(d.Variables) == 1 && len(categories[0].Levels) <= figure.MaxIntervalRows:
		meansFigure(w, m, categories[0])
	}
	return m.Context.Err()
}

func axisOf(w *compose.Writer, v *design.Variable) figure.Axis {
	return figure.Axis{Label: w.Labelled(v.Name, v.Unit), Dates: v.Type == frame.Date}
}

// levelsOf returns a category's levels, or a flag's two values.
func levelsOf(v *design.Variable) []string {
	return choose(v.Levels == nil, []string{"0", "1"}, v.Levels)
}

func levelAt(v *design.Variable, i int) design.Point {
	if v.Levels == nil {
		return design.Point{v.Name: {Number: float64(i)}}
	}
	return design.Point{v.Name: {Text: v.Levels[i]}}
}

func straight(d *design.Design) bool {
	return !hasKind(d, design.Log) && !hasKind(d, design.Power) && !hasKind(d, design.Poly) && !hasKind(d, design.Other)
}

// sweep returns points along x's range, with the other variables as in base.
func sweep(d *design.Design, x *design.Variable, along scale, base design.Point) (at []float64, points []design.Point) {
	s, n := x.Summary(), choose(straight(d), linePoints, curvePoints)
	for i := range n {
		share := float64(i) / float64(n-1)
		at = append(at, min(choose(along.base == 0, s.Min+(s.Max-s.Min)*share, s.Min*math.Pow(s.Max/s.Min, share)), s.Max))
		points = append(points, with(base, x.Name, design.Value{Number: at[i]}))
	}
	return along.of(at), points
}

// series splits estimates into their values and bounds.
func series(name string, n int, at func(i int) ols.Estimate) figure.Series {
	s := figure.Series{Name: name, Estimate: make([]float64, n), Lower: make([]float64, n), Upper: make([]float64, n)}
	for i := range n {
		e := at(i)
		s.Estimate[i], s.Lower[i], s.Upper[i] = e.Value, e.Lower, e.Upper
	}
	return s
}

// A transform may be undefined between the data's values, as 1/x is at 0. The figures below then
// show the points without the model.

func lineFigure(w *compose.Writer, m Model, x *design.Variable, y []float64) {
	along := scaleOf(w, m.Design, x)
	plot := figure.XY{X: along.Axis, Y: figure.Axis{Label: m.responseLabel(w)}, Points: []figure.Points{{X: along.of(m.values(x)), Y: y, Color: figure.Ink}}}
	at, points := sweep(m.Design, x, along, design.Point{})
	var reading doc.Text
	if predictions, err := m.predict(points); err == nil {
		mean := series("", len(at), func(i int) ols.Estimate { return predictions[i].Mean })
		fresh := series("", len(at), func(i int) ols.Estimate { return predictions[i].New })
		plot.Lines = []figure.Line{{X: at, Y: mean.Estimate}}
		if m.Design.Weights == nil && fresh.Upper[0] > fresh.Lower[0] {
			plot.Bands = []figure.Band{{Name: w.Word("interval.prediction", "level", compose.Percent(m.Level())), X: at, Lower: fresh.Lower, Upper: fresh.Upper}}
		}
		if mean.Upper[len(at)-1] > mean.Lower[len(at)-1] {
			plot.Bands = append(plot.Bands, figure.Band{Name: m.intervalName(w).String(), X: at, Lower: mean.Lower, Upper: mean.Upper})
			reading = w.Once(choose(len(plot.Bands) == 2, "figure.line.bands", "figure.line.band"))
		}
	}
	w.Paragraph(w.Say("figure.line", "figure", w.NextFigure()), reading)
	w.Figure("line", w.Say(choose(len(m.Design.Columns) <= 2 && (straight(m.Design) || along.base > 0), "figure.line.caption", "figure.curve.caption"), "x", w.Name(x.Name), "y", w.Name(m.Design.Response.Name)), plot, binned(w, len(y)))
}

func groupFigure(w *compose.Writer, m Model, x, g *design.Variable, y []float64) {
	text, levels := g.Column.AsText(), levelsOf(g)
	groups := slices.Clone(onRows(m.Design, text.Codes))
	place := make([]int32, len(text.Levels))
	for code, level := range text.Levels {
		place[code] = int32(slices.Index(levels, level))
	}
	for i, code := range groups {
		groups[i] = place[code]
	}
	along := scaleOf(w, m.Design, x)
	plot := figure.XY{X: along.Axis, Y: figure.Axis{Label: m.responseLabel(w)},
		Points: []figure.Points{{X: along.of(m.values(x)), Y: y, Group: groups, Groups: levels}}}
	for i := range levels {
		at, points := sweep(m.Design, x, along, levelAt(g, i))
		if fitted, err := m.means(points); err == nil {
			plot.Lines = append(plot.Lines, figure.Line{X: at, Y: fitted, Color: figure.Color(i), Guide: true})
		}
	}
	w.Paragraph(w.Say("figure.groups", "figure", w.NextFigure(), "g", w.Name(g.Name)))
	w.Figure("lines", w.Say("figure.groups.caption", "x", w.Name(x.Name), "y", w.Name(m.Design.Response.Name), "g", w.Name(g.Name)), plot)
}

func meansFigure(w *compose.Writer, m Model, g *design.Variable) {
	points := make([]design.Point, len(levelsOf(g)))
	for i := range points {
		points[i] = levelAt(g, i)
	}
	predictions, err := m.predict(points)
	if err != nil {
		return
	}
	w.Paragraph(w.Say("figure.means", "figure", w.NextFigure(), "g", w.Name(g.Name)))
	w.Figure("means", w.Say("figure.means.caption", "y", w.Name(m.Design.Response.Name), "g", w.Name(g.Name), "interval", m.intervalName(w)), figure.Intervals{
		Label: m.responseLabel(w), Rows: levelsOf(g), Series: []figure.Series{series("", len(points), func(i int) ols.Estimate { return predictions[i].Mean })},
	})
}

func planeFigure(w *compose.Writer, m Model, u, v *design.Variable, y []float64) {
	surface := func(a, b float64) float64 {
		fitted, err := m.means([]design.Point{{u.Name: {Number: a}, v.Name: {Number: b}}})
		if err != nil {
			return math.NaN()
		}
		return fitted[0]
	}
	flat := straight(m.Design) && len(m.Design.Terms) == 2 && len(tangles(m.Design)) == 2
	if su, sv := u.Summary(), v.Summary(); flat {
		origin := surface(su.Min, sv.Min)
		alongU, alongV := (surface(su.Max, sv.Min)-origin)/(su.Max-su.Min), (surface(su.Min, sv.Max)-origin)/(sv.Max-sv.Min)
		surface = func(a, b float64) float64 { return origin + alongU*(a-su.Min) + alongV*(b-sv.Min) }
	}
	w.Paragraph(w.Say("figure.plane", "figure", w.NextFigure()))
	w.Figure("plane", w.Say(choose(flat, "figure.plane.caption", "figure.surface.caption"), "y", w.Name(m.Design.Response.Name), "a", w.Name(u.Name), "b", w.Name(v.Name)),
		figure.Plane{XLabel: axisOf(w, u).Label, YLabel: axisOf(w, v).Label, ZLabel: m.responseLabel(w), X: m.values(u), Y: m.values(v), Z: y, Surface: surface},
		w.Say("figure.plane.colours"), choose(len(y) > figure.MaxPlanePoints, w.Say("figure.sample", "n", figure.MaxPlanePoints), nil))
}

// binned explains a scatter plot that has too many points to show one by one.
func binned(w *compose.Writer, rows int) doc.Text {
	return choose(rows > figure.MaxPoints, w.Say("figure.binned"), nil)
}

// coefficientFigure plots the standardised coefficients, which share a scale whatever the units.
// A lone coefficient keeps its own scale.
func coefficientFigure(w *compose.Writer, m Model) {
	var columns []int
	for j := range m.Design.Columns {
		if !math.IsNaN(m.std(j).Value) {
			columns = append(columns, j)
		}
	}
	at, label, key := m.std, w.Word("head.std.long"), "figure.coefficients"
	if len(columns) < 2 {
		columns, at, label, key = append(columns, 0)[:1], m.coef, w.Word("head.coefficient"), "figure.coefficient"
	}
	var note doc.Text
	if len(columns) > figure.MaxIntervalRows {
		slices.SortStableFunc(columns, func(a, b int) int { return byMagnitude(at(a).Value, at(b).Value) })
		columns, note = columns[:figure.MaxIntervalRows], w.Say("figure.largest", "n", figure.MaxIntervalRows)
	}
	plot := figure.Intervals{Label: label, Vertical: []float64{0}, Series: []figure.Series{series("", len(columns), func(i int) ols.Estimate { return at(columns[i]) })}}
	for _, j := range columns {
		plot.Rows = append(plot.Rows, coefficientName(w, m.Design.Columns[j].Name))
	}
	w.Paragraph(w.Say(key, "figure", w.NextFigure()), w.Once("figure.coefficients.lesson"),
		choose(m.Bayes != nil, w.Say("bayes.density", "figure", w.FigureAfterNext()), nil))
	w.Figure("coefficients", w.Say(key+".caption", "interval", m.intervalName(w)), plot, note)
}
