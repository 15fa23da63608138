package explain

import (
	"math"
	"slices"

	"github.com/reportgen/reportgen/analyses/bayes"
	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/analyses/frame"
	"github.com/reportgen/reportgen/analyses/ols"
	"github.com/reportgen/reportgen/pipeline/compose"
	"github.com/reportgen/reportgen/render/doc"
	"github.com/reportgen/reportgen/render/figure"
)

// What a report shows of many predictions. results.json has them all.
const (
	maxPredictionRows    = 1000
	maxPredictionColumns = 8 // of predictors
	maxPredictionFigure  = 20
)

// Predicted is a model's predictions at some points, by one method or the other.
type Predicted struct {
	Points *design.Points
	// Columns holds the points: one column for each of the design's Variables.
	Columns []*frame.Column
	Level   float64
	OLS     []ols.Prediction
	Bayes   []bayes.Prediction
	// Unused names the variables that were given a value but are not in the model.
	Unused []string
}

// Predictions tabulates the predictions and says how to read them.
func Predictions(w *compose.Writer, m Model, p Predicted) {
	all := p.OLS
	if m.Bayes != nil {
		all = summaries(p.Bayes)
	}
	level := compose.Percent(p.Level)
	w.Paragraph(w.Say(choose(m.Bayes == nil, "predict.intro.ols", "predict.intro.bayes"), "table", w.NextTable(), "model", m.reference(w), "n", len(all),
		"y", w.Name(m.Design.Response.Name), "level", level),
		choose(len(p.Unused) > 0, w.Say("predict.unused", "names", w.Names(p.Unused)), nil),
		choose(m.Design.Weights != nil, w.Say("predict.weighted"), nil))
	predictionTable(w, m, p, all)
	shown := all[:min(len(all), maxPredictionRows)]
	inside := max(slices.IndexFunc(shown, func(one ols.Prediction) bool { return !one.Extrapolated && !one.NotEstimable }), 0)
	example := predictionExample(w, m, p, inside, all[inside])
	w.Paragraph(example)
	if example != nil && len(all) == 1 {
		w.Find(example, choose(all[0].Extrapolated, w.Say("predict.extrapolation"), nil))
	}
	predictionWarnings(w, m, p, all)
	if len(all) < 2 || len(all) > maxPredictionFigure {
		return
	}
	plot := figure.Intervals{Label: m.responseLabel(w), Series: []figure.Series{
		series(w.Word("predict.mean"), len(all), func(i int) ols.Estimate { return all[i].Mean }),
		series(w.Word("predict.new"), len(all), func(i int) ols.Estimate { return all[i].New }),
	}}
	for i := range all {
		plot.Rows = append(plot.Rows, w.Word("predict.point", "n", i+1))
	}
	w.Paragraph(w.Say("predict.figure", "figure", w.NextFigure()))
	w.Figure("intervals", w.Say("predict.figure.caption", "level", level), plot)
}

func pointCell(w *compose.Writer, c *frame.Column, i int) any {
	if c.Type == frame.Number {
		return w.Given(c.Numbers[i])
	}
	return c.Cell(i)
}

func predictionTable(w *compose.Writer, m Model, p Predicted, all []ols.Prediction) {
	level := compose.Percent(p.Level)
	columns := choose(len(p.Columns) > maxPredictionColumns, nil, p.Columns)
	headers := []any{w.Say("head.point_number")}
	for _, c := range columns {
		headers = append(headers, c.Name)
	}
	stubs := len(headers)
	// The one-sided points, where the posterior's table has that quantile.
	point := -1
	if m.Bayes != nil {
		point = slices.IndexFunc(m.Bayes.Options.Quantiles, func(q float64) bool { return math.Abs(q-p.Level) < 1e-12 })
	}
	y := outcomeOf(m.Design.Response)
	if point >= 0 {
		headers = append(headers, w.Say("head.predicted"), "post.sd", w.Say("head.posterior_point", "level", level), w.Say("head.predictive_sd"), w.Say("head.predictive_point", "level", level))
	} else {
		headers = append(headers, w.Say("head.predicted"), choose[any](m.Bayes == nil, w.Say("head.se"), "post.sd"), w.Say("head.mean_lower"), w.Say("head.mean_upper"))
	}
	if headers = append(headers, w.Say("head.new_lower"), w.Say("head.new_upper")); y.base > 0 {
		headers = append(headers, w.Say("head.back", "y", y.name))
	}
	t := doc.Table{Caption: w.Say("predict.caption", "y", m.responseLabel(w), "level", level), Stubs: choose(stubs <= 4, stubs, 1), Columns: compose.Columns(1, headers...)}
	for j, c := range columns {
		t.Columns[1+j].Align = choose(c.Type == frame.Number, doc.Decimal, doc.Left)
	}
	round := rounder(w, all[0].New)
	for i, one := range all[:min(len(all), maxPredictionRows)] {
		row := []any{doc.Count(i+1) + choose(one.Extrapolated, "†", "")}
		for _, c := range columns {
			row = append(row, pointCell(w, c, i))
		}
		if math.IsNaN(all[0].New.Value) {
			round = rounder(w, one.New)
		}
		if row = append(row, round(one.Mean.Value), round(one.Mean.SE)); point >= 0 {
			row = append(row, round(p.Bayes[i].Mean.Quantiles[point]), round(one.New.SE), round(p.Bayes[i].New.Quantiles[point]))
		} else {
			row = append(row, round(one.Mean.Lower), round(one.Mean.Upper))
		}
		if row = append(row, round(one.New.Lower), round(one.New.Upper)); y.base > 0 {
			row = append(row, w.Number(math.Pow(y.base, one.Mean.Value)))
		}
		t.Rows = append(t.Rows, compose.Row(row...))
	}
	t.Footnote = w.Sentences(choose(point >= 0, w.Say("predict.one_sided", "level", level), nil),
		choose(slices.ContainsFunc(all[:len(t.Rows)], func(one ols.Prediction) bool { return one.Extrapolated }), w.Say("predict.dagger"), nil),
		choose(y.base > 0, w.Say("predict.back"), nil),
		choose(m.Bayes != nil && p.Bayes[0].New.MCSE > 0, w.Say("predict.error", "error", doc.Significant(largestError(p.Bayes), 1)), nil),
		choose(len(all) > len(t.Rows), w.Say("predict.first", "n", len(t.Rows)), nil))
	w.Table(t)
}

func largestError(predictions []bayes.Prediction) (largest float64) {
	for _, p := range predictions {
		largest = max(largest, zeroIfNaN(p.Mean.MCSE))
	}
	return largest
}

// predictionExample reads out point i, on the response's own scale if that is possible.
func predictionExample(w *compose.Writer, m Model, p Predicted, i int, one ols.Prediction) doc.Text {
	if !(one.New.Upper > one.New.Lower) {
		return nil
	}
	var settings []doc.Text
	for j, c := range p.Columns {
		value := w.Name(c.Cell(i))
		if v := m.Design.Variables[j]; v.Levels == nil {
			value = valueOf(w, v, c.Numbers[i])
		}
		settings = append(settings, w.Say("predict.setting", "x", w.Name(c.Name), "value", value))
	}
	at := choose(len(settings) == 0 || len(settings) > 4, w.Say("predict.at_number", "n", i+1), w.Say("predict.at", "list", w.List(settings)))
	y, round := responseScale(m.Design), rounder(w, one.New)
	if logged := outcomeOf(m.Design.Response); logged.base > 0 {
		y = outcome{name: logged.name, unit: m.Design.Response.Variables[0].Unit}
		round = func(v float64) doc.Number { return w.Number(math.Pow(logged.base, v)) }
	}
	return w.Say("predict.example", "at", at, "y", w.Name(y.name), "value", w.Amount(round(one.Mean.Value), y.unit),
		"level", compose.Percent(p.Level), "lower", round(one.New.Lower).Grouped(), "upper", w.Amount(round(one.New.Upper), y.unit))
}

func predictionWarnings(w *compose.Writer, m Model, p Predicted, all []ols.Prediction) {
	var outside []*design.Variable
	extrapolated, undefined := 0, 0
	for i, one := range all {
		if one.Extrapolated {
			extrapolated, outside = extrapolated+1, union(outside, p.Points.Outside(i))
		}
		if one.NotEstimable {
			undefined++
		}
	}
	if extrapolated > 0 {
		ranges := make([]doc.Text, len(outside))
		for i, v := range outside {
			s := v.Summary()
			end := func(x float64) doc.Text { return valueOf(w, v, w.Beside(x, (s.Max-s.Min)/10).Value()) }
			ranges[i] = w.Say("predict.range", "x", w.Name(v.Name), "min", end(s.Min), "max", end(s.Max))
		}
		w.Warn(w.Say("predict.outside", "n", extrapolated, "list", w.Some(ranges)))
	}
	if undefined > 0 {
		w.Warn(w.Say("predict.not_estimable", "n", undefined))
	}
	if !m.Design.HasRows() {
		w.Paragraph(w.Say("predict.moments"))
	}
}
