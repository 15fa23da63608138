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

	lacksWeights bool // the model has weights and the points none, so a new observation has no known spread
}

// Predictions tabulates the predictions and says how to read them.
func Predictions(w *compose.Writer, m Model, p Predicted) {
	all := p.OLS
	if m.Bayes != nil {
		all = summaries(p.Bayes)
	}
	level := compose.Percent(p.Level)
	p.lacksWeights = m.Design.Weights != nil && p.Points.Weights == nil
	w.Paragraph(w.Say(choose(m.Bayes == nil, "predict.intro.ols", "predict.intro.bayes"), "table", w.NextTable(), "model", m.reference(w), "n", len(all),
		"y", w.Name(m.Design.Response.Name), "level", level),
		choose(len(p.Unused) > 0, w.Say("predict.unused", "names", w.Names(p.Unused)), nil),
		choose(p.Points.Weights != nil, w.Say("predict.weighted"), nil))
	predictionTable(w, m, p, all)
	shown := all[:min(len(all), maxPredictionRows)]
	inside := max(slices.IndexFunc(shown, func(one ols.Prediction) bool { return !one.Extrapolated && !one.NotEstimable }), 0)
	example := predictionExample(w, m, p, inside, all[inside])
	w.Paragraph(example)
	if example != nil && len(all) == 1 && len(m.OLS.Aliased) == 0 {
		w.Find(example, choose(all[0].Extrapolated, w.Say("predict.extrapolation"), nil))
	}
	predictionWarnings(w, m, p, all)
	if m.Bayes != nil {
		upperPointTable(w, m, p, all)
	}
	if len(all) < 2 || len(all) > maxPredictionFigure {
		return
	}
	plot := figure.Intervals{Label: m.responseLabel(w), Series: []figure.Series{
		series(w.Word("predict.mean"), len(all), func(i int) ols.Estimate { return all[i].Mean }),
		series(w.Word("predict.new"), len(all), func(i int) ols.Estimate { return all[i].New }),
	}}
	plot.Series = plot.Series[:choose(p.lacksWeights, 1, 2)]
	for i := range all {
		plot.Rows = append(plot.Rows, w.Word("predict.point", "n", i+1))
	}
	w.Paragraph(w.Say("predict.figure", "figure", w.NextFigure()))
	w.Figure("intervals", w.Say("predict.figure.caption", "level", level), plot)
}

func pointCell(w *compose.Writer, v *design.Variable, c *frame.Column, i int) any {
	if c.Type == frame.Number {
		return placed(w, v, c.Numbers[i])
	}
	return c.Cell(i)
}

// pointTable starts a table whose rows name the points, and adds cells(i) to each.
func pointTable(w *compose.Writer, m Model, p Predicted, all []ols.Prediction, headers []any, cells func(i int, round func(float64) doc.Number) []any) doc.Table {
	columns := choose(len(p.Columns) > maxPredictionColumns, nil, p.Columns)
	stubs := []any{w.Say("head.point_number")}
	for _, c := range columns {
		stubs = append(stubs, c.Name)
	}
	t := doc.Table{Stubs: choose(len(stubs) <= 4, len(stubs), 1), Columns: compose.Columns(1, slices.Concat(stubs, headers)...)}
	for j, c := range columns {
		t.Columns[1+j].Align = choose(c.Type == frame.Number, doc.Decimal, doc.Left)
	}
	all = all[:min(len(all), maxPredictionRows)]
	defined := max(slices.IndexFunc(all, func(one ols.Prediction) bool { return !one.NotEstimable }), 0)
	round := rounder(w, choose(p.lacksWeights, all[defined].Mean, all[defined].New))
	for i, one := range all {
		row := []any{doc.Count(i+1) + choose(one.Extrapolated, "†", "")}
		for j, c := range columns {
			row = append(row, pointCell(w, m.Design.Variables[j], c, i))
		}
		t.Rows = append(t.Rows, compose.Row(append(row, cells(i, round)...)...))
	}
	if slices.ContainsFunc(all, func(one ols.Prediction) bool { return one.Extrapolated }) {
		t.Footnote = w.Say("predict.dagger")
	}
	return t
}

func predictionTable(w *compose.Writer, m Model, p Predicted, all []ols.Prediction) {
	y := outcomeOf(m.Design.Response)
	headers := []any{w.Say("head.predicted"), choose[any](m.Bayes == nil, w.Say("head.se"), "post.sd"), w.Say("head.mean_lower"), w.Say("head.mean_upper"),
		w.Say("head.new_lower"), w.Say("head.new_upper"), w.Say("head.back", "y", y.name)}
	shown := func(cells []any) []any {
		return slices.Concat(cells[:choose(p.lacksWeights, 4, 6)], choose(y.base > 0, cells[6:], nil))
	}
	t := pointTable(w, m, p, all, shown(headers), func(i int, round func(float64) doc.Number) []any {
		mean, fresh := all[i].Mean, all[i].New
		return shown([]any{round(mean.Value), round(mean.SE), round(mean.Lower), round(mean.Upper), round(fresh.Lower), round(fresh.Upper), w.Number(math.Pow(y.base, mean.Value))})
	})
	t.Caption = w.Say("predict.caption", "y", m.responseLabel(w), "level", compose.Percent(p.Level))
	samplingError := largestError(p.Bayes)
	t.Footnote = w.Sentences(t.Footnote, choose(y.base > 0, w.Say("predict.back"), nil),
		choose(samplingError > 0, w.Say("predict.error", "error", doc.Significant(samplingError, 1)), nil),
		choose(len(all) > len(t.Rows), w.Say("predict.first", "n", len(t.Rows)), nil))
	w.Table(t)
}

// upperPointTable gives a few posteriors' one-sided bounds, if the model's quantiles have that level.
func upperPointTable(w *compose.Writer, m Model, p Predicted, all []ols.Prediction) {
	point := slices.IndexFunc(m.Bayes.Options.Quantiles, func(q float64) bool { return math.Abs(q-p.Level) < 1e-12 })
	if point < 0 || len(all) > maxPredictionFigure || p.lacksWeights {
		return
	}
	level := compose.Percent(p.Level)
	w.Paragraph(w.Say("predict.one_sided", "table", w.NextTable(), "level", level))
	headers := []any{w.Say("head.predicted"), "post.sd", w.Say("head.posterior_point", "level", level), w.Say("head.predictive_sd"), w.Say("head.predictive_point", "level", level)}
	t := pointTable(w, m, p, all, headers, func(i int, round func(float64) doc.Number) []any {
		return []any{round(all[i].Mean.Value), round(all[i].Mean.SE), round(p.Bayes[i].Mean.Quantiles[point]), round(all[i].New.SE), round(p.Bayes[i].New.Quantiles[point])}
	})
	t.Caption = w.Say("predict.one_sided.caption", "y", m.responseLabel(w), "level", level)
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
	y, round := responseScale(m.Design), rounder(w, choose(p.lacksWeights, one.Mean, one.New))
	if logged := outcomeOf(m.Design.Response); logged.base > 0 {
		y = outcome{name: logged.name, unit: m.Design.Response.Variables[0].Unit}
		width := math.Pow(logged.base, one.New.Upper) - math.Pow(logged.base, one.New.Lower)
		round = func(v float64) doc.Number {
			return w.Beside(math.Pow(logged.base, v), min(math.Pow(logged.base, v), 10*width))
		}
	}
	if p.lacksWeights {
		return w.Say("predict.example.mean", "at", at, "y", w.Name(y.name), "value", m.level(w, round(one.Mean.Value), y.unit),
			"interval", m.intervalAt(w, p.Level), "lower", m.level(w, round(one.Mean.Lower), ""), "upper", m.level(w, round(one.Mean.Upper), ""))
	}
	return w.Say("predict.example", "at", at, "y", w.Name(y.name), "value", m.level(w, round(one.Mean.Value), y.unit),
		"level", compose.Percent(p.Level), "lower", m.level(w, round(one.New.Lower), ""), "upper", m.level(w, round(one.New.Upper), y.unit))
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
	if p.lacksWeights {
		w.Warn(w.Say("predict.unweighted", "column", w.Name(m.Design.Weights.Name)))
	}
	if m.Bayes != nil && len(m.OLS.Aliased) > 0 {
		w.Warn(w.Say("predict.by_prior"))
	}
	if !m.Design.HasRows() {
		w.Paragraph(w.Say("predict.moments"))
	}
}
