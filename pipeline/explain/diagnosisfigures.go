package explain

import (
	"slices"
	"strconv"

	"github.com/reportgen/reportgen/analyses/bayes"
	"github.com/reportgen/reportgen/analyses/diagnostics"
	"github.com/reportgen/reportgen/pipeline/compose"
	"github.com/reportgen/reportgen/render/doc"
	"github.com/reportgen/reportgen/render/figure"
)

// surprising is the tail share beyond which the replicates miss a feature of the data.
const surprising = 0.025

func labels(m Model, rows []diagnostics.Row, at func(rank int, row diagnostics.Row) (x, y float64)) (all []figure.Label) {
	for rank, row := range rows {
		x, y := at(rank, row)
		label := rowLabel(m, row)
		all = append(all, figure.Label{X: x, Y: y, Text: choose(label == "", strconv.Itoa(row.Number), label)})
	}
	return all
}

// scatter plots y against x with a trend line and the largest residuals labelled.
func scatter(m Model, r *diagnostics.Result, x, y []float64) figure.XY {
	trend := diagnostics.Trend(x, y)
	return figure.XY{
		Points: []figure.Points{{X: x, Y: y}}, Lines: []figure.Line{{X: trend.X, Y: trend.Y, Color: figure.Orange, Guide: true}},
		Labels: labels(m, r.ByResidual, func(_ int, row diagnostics.Row) (float64, float64) { return x[row.Index], y[row.Index] }),
	}
}

func residualFigure(w *compose.Writer, m Model, r *diagnostics.Result, intro []doc.Text) {
	unit := responseScale(m.Design).unit
	x, axis, against := r.Fitted, figure.Axis{Label: w.Labelled(w.Word("head.fitted"), unit)}, w.Say("diagnose.fitted_values")
	if v, values := r.Predictor(); v != nil {
		scale := scaleOf(w, m.Design, v)
		x, axis, against = scale.of(values), scale.Axis, w.Name(v.Name)
	}
	plot := scatter(m, r, x, r.Pearson)
	plot.X, plot.Horizontal = axis, []float64{0}
	plot.Y.Label = choose(m.Design.Weights == nil, w.Labelled(w.Word("head.residual"), unit), w.Word("head.weighted_residual"))
	w.Paragraph(append(intro, w.Say("diagnose.residuals", "figure", w.NextFigure(), "against", against), w.Once("diagnose.residuals.lesson"))...)
	w.Figure("residuals", w.Say("diagnose.residuals.caption", "against", against), plot, w.Say("diagnose.residuals.marks"), binned(w, r.N))
}

func checkFigure(w *compose.Writer, m Model, r *diagnostics.Result) {
	q, standardised := r.QQ, figure.Axis{Label: w.Word("head.std_residual")}
	quantiles := figure.XY{Title: w.Word("diagnose.qq"), X: figure.Axis{Label: w.Word(choose(q.DF == 0, "diagnose.qq.normal", "diagnose.qq.t"))}, Y: standardised,
		Bands:  []figure.Band{{X: q.Theoretical, Lower: q.Lower, Upper: q.Upper, Color: figure.Grey}},
		Lines:  []figure.Line{{X: q.Theoretical, Y: q.Line, Color: figure.Grey, Stroke: figure.Thin}},
		Points: []figure.Points{{X: q.Theoretical, Y: q.Sample}},
		Labels: labels(m, r.ByResidual[:len(q.Labelled)], func(rank int, row diagnostics.Row) (float64, float64) { return q.Labelled[rank], row.StdResidual }),
	}
	histogram := figure.XY{Title: w.Word("diagnose.histogram"), X: standardised, Y: figure.Axis{Label: w.Word("head.rows"), Integers: true}, Histogram: r.StdResidual}
	spread := scatter(m, r, r.Fitted, r.ScaleLocation())
	spread.Title, spread.X.Label, spread.Y = w.Word("diagnose.spread"), w.Word("head.fitted"), figure.Axis{Label: w.Word("diagnose.spread.axis"), Include: []float64{0}}
	influence := figure.XY{Title: w.Word("diagnose.influence"), X: figure.Axis{Label: w.Word("head.leverage"), Include: []float64{0}}, Y: standardised,
		Points: []figure.Points{{X: r.Leverage, Y: r.StdResidual}}, Horizontal: []float64{0},
		Labels: labels(m, r.ByInfluence, func(_ int, row diagnostics.Row) (float64, float64) { return row.Leverage, row.StdResidual }),
	}
	for _, distance := range []float64{diagnostics.LargeCooks, 1} {
		upper, lower := r.CooksContour(distance)
		for _, c := range []diagnostics.Curve{upper, lower} {
			influence.Lines = append(influence.Lines, figure.Line{X: c.X, Y: c.Y, Color: figure.Orange, Stroke: figure.Dashed, Guide: true})
		}
	}
	w.Figure("checks", w.Say("diagnose.checks.caption", "level", compose.Percent(diagnostics.EnvelopeLevel)),
		figure.Grid{Columns: 2, Panels: []figure.XY{quantiles, histogram, spread, influence}})
}

func addedVariableFigure(w *compose.Writer, m Model, r *diagnostics.Result) {
	var grid figure.Grid
	for _, p := range r.Added.Plots {
		ends := []float64{slices.Min(p.X), slices.Max(p.X)}
		grid.Panels = append(grid.Panels, figure.XY{
			X: figure.Axis{Label: p.Column}, Y: figure.Axis{Label: m.Design.Response.Name}, Points: []figure.Points{{X: p.X, Y: p.Y}},
			Lines: []figure.Line{{X: ends, Y: []float64{p.Slope * ends[0], p.Slope * ends[1]}, Color: figure.Orange}},
		})
	}
	if grid.Panels == nil {
		return
	}
	w.Paragraph(w.Say("diagnose.added", "figure", w.NextFigure()))
	w.Figure("added", w.Say("diagnose.added.caption"), grid, w.Say("diagnose.added.axes"),
		choose(r.Added.Omitted > 0, w.Say("diagnose.added.some", "n", len(grid.Panels)), nil),
		choose(len(r.Added.Rows) < r.N, w.Say("figure.sample", "n", len(r.Added.Rows)), nil))
}

func traceFigure(w *compose.Writer, m Model) {
	chosen, all := plotted(w, m)
	var grid figure.Grid
	for _, p := range chosen {
		if p.Chains == nil {
			continue
		}
		panel := figure.XY{Title: p.plain}
		for chain, trace := range p.Chains.Traces {
			iterations := make([]float64, len(trace))
			for i := range iterations {
				iterations[i] = float64(max(m.Bayes.MCMC.Warmup, 0) + 1 + i*p.Chains.Step)
			}
			panel.Lines = append(panel.Lines, figure.Line{X: iterations, Y: trace, Color: figure.Color(chain), Stroke: figure.Thin})
		}
		grid.Panels = append(grid.Panels, panel)
	}
	if grid.Panels != nil {
		w.Paragraph(w.Say("diagnose.traces", "figure", w.NextFigure()))
		w.Figure("traces", w.Say("diagnose.traces.caption"), grid, choose(all, nil, w.Say("figure.partial")))
	}
}

// predictiveCheck reports whether the replicates miss some feature of the data.
func predictiveCheck(w *compose.Writer, m Model) (bool, error) {
	check, err := m.Bayes.Replicate(m.Context)
	if err != nil {
		return false, err
	}
	var missed []doc.Text
	keys := []string{"diagnose.feature.sd", "diagnose.feature.min", "diagnose.feature.max", "diagnose.feature.skewness"}
	for i, statistic := range []bayes.Statistic{check.SD, check.Min, check.Max, check.Skewness} {
		if statistic.P < surprising || statistic.P > 1-surprising {
			round := func(v float64) doc.Number { return doc.Beside(v, statistic.Upper-statistic.Lower, 2) }
			missed = append(missed, w.Say("diagnose.feature", "name", w.Say(keys[i]), "observed", round(statistic.Observed), "lower", round(statistic.Lower), "upper", round(statistic.Upper)))
		}
	}
	w.Paragraph(w.Say("diagnose.replicates", "figure", w.NextFigure()), w.Say(choose(missed == nil, "diagnose.replicates.good", "diagnose.replicates.bad"), "list", w.List(missed)))
	plot := figure.XY{X: figure.Axis{Label: m.responseLabel(w)}, Y: figure.Axis{Label: w.Word("head.density"), NoTicks: true, Include: []float64{0}}}
	for i, c := range check.Replicated {
		plot.Lines = append(plot.Lines, figure.Line{Name: choose(i == 0, w.Word("diagnose.replicated"), ""), X: c.X, Y: c.Y, Stroke: figure.Faint})
	}
	plot.Lines = append(plot.Lines, figure.Line{Name: w.Word("diagnose.observed"), X: check.Observed.X, Y: check.Observed.Y, Color: figure.Ink, Stroke: figure.Bold})
	w.Figure("replicates", w.Say("diagnose.replicates.caption"), plot, choose(check.Rows < m.Design.N, w.Say("figure.sample", "n", check.Rows), nil))
	return missed != nil, nil
}
