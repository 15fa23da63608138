package explain

import (
	"math"
	"slices"
	"strconv"

	"github.com/reportgen/reportgen/analyses/diagnostics"
	"github.com/reportgen/reportgen/pipeline/compose"
	"github.com/reportgen/reportgen/render/doc"
)

// The thresholds behind the verdicts.
const (
	testAlpha    = 0.05
	highVIF      = 5
	notableSkew  = 0.5
	notableTails = 1 // in excess kurtosis
	largeSample  = 1000
)

// Diagnosis shows a model's residuals and gives a verdict on each assumption.
func Diagnosis(w *compose.Writer, m Model, r *diagnostics.Result) error {
	intro := []doc.Text{w.Say("diagnose.intro", "model", m.reference(w)), choose(m.Bayes != nil, w.Say("diagnose.bayes"), nil),
		choose(m.Design.Weights != nil, w.Say("diagnose.weighted"), nil)}
	if r.Perfect {
		w.Paragraph(intro[0])
		w.Warn(w.Say("diagnose.perfect"))
		collinearity(w, m, r)
		return nil
	}
	residualFigure(w, m, r, intro)
	extremeRows(w, m, r)
	if len(r.LeverageOne) > 0 {
		w.Warn(w.Say("diagnose.leverage_one", "rows", w.RowNumbers(r.LeverageOne)))
	}
	var concerns []doc.Text
	if r.TooFewRows {
		w.Warn(w.Say("diagnose.too_few"))
	} else {
		concerns = assumptions(w, m, r)
	}
	if r.Outlier.P < diagnostics.OutlierAlpha && m.studentT() == 0 {
		concerns = append(concerns, w.Say("concern.outlier", "row", rowName(w, m, r.ByResidual[0])))
	}
	if r.Counts.LargeCooks > 0 && m.studentT() == 0 {
		concerns = append(concerns, w.Say("concern.influence", "row", rowName(w, m, r.ByInfluence[0])))
	}
	if collinearity(w, m, r) {
		concerns = append(concerns, w.Say("concern.collinearity"))
	}
	addedVariableFigure(w, m, r)
	if m.Bayes != nil {
		traceFigure(w, m)
		missed, err := predictiveCheck(w, m)
		if err != nil {
			return err
		}
		if missed {
			concerns = append(concerns, w.Say("concern.replicates"))
		}
	}
	if len(concerns) > 0 {
		w.Find(w.Say("diagnose.finding", "list", w.List(concerns)))
	} else if !r.TooFewRows {
		w.Find(w.Say("diagnose.finding.none"))
	}
	return nil
}

// rowLabel returns the row's name in the data, or "" if it has none.
func rowLabel(m Model, row diagnostics.Row) string {
	if m.Label == "" {
		return ""
	}
	column, _ := m.Design.Frame.Use(m.Label, 0) // checked when the data were prepared
	if label := column.Cell(m.Design.Row(row.Index)); label != strconv.Itoa(row.Number) {
		return label
	}
	return ""
}

func rowName(w *compose.Writer, m Model, row diagnostics.Row) doc.Text {
	label := rowLabel(m, row)
	return w.Say(choose(label == "", "row", "row.labelled"), "n", row.Number, "label", label)
}

func extremeRows(w *compose.Writer, m Model, r *diagnostics.Result) {
	if len(r.ByResidual) == 0 {
		return
	}
	unit, scale := responseScale(m.Design).unit, math.Abs(r.ByResidual[0].Residual)
	var items []doc.Text
	for _, row := range r.ByResidual {
		items = append(items, w.Say(bySign(row.Residual, "diagnose.above", "diagnose.below"), "row", rowName(w, m, row), "amount", w.Difference(w.Beside(math.Abs(row.Residual), scale), unit)))
	}
	sentences := []doc.Text{w.Say("diagnose.extreme", "list", w.List(items), "table", w.NextTable())}
	if !math.IsNaN(r.Outlier.P) && m.studentT() == 0 {
		sentences = append(sentences, w.Say(choose(r.Outlier.P < diagnostics.OutlierAlpha, "diagnose.outlier", "diagnose.no_outlier"),
			"row", rowName(w, m, r.ByResidual[0]), "p", compose.PIs(r.Outlier.P), "n", r.N))
	}
	if m.studentT() > 0 {
		sentences = append(sentences, w.Say("diagnose.student"))
	} else if len(r.ByInfluence) > 0 {
		sentences = append(sentences, w.Say(choose(r.Counts.LargeCooks > 0, "diagnose.influential", "diagnose.no_influence"), "n", r.Counts.LargeCooks,
			"row", rowName(w, m, r.ByInfluence[0]), "cooks", w.Number(r.ByInfluence[0].Cooks), "threshold", doc.Exact(diagnostics.LargeCooks)))
	}
	w.Paragraph(sentences...)
	rows := slices.Concat(r.ByResidual, r.ByInfluence)
	headers := []any{w.Say("head.row"), w.Say("head.name"), w.Say("head.fitted"), w.Say("head.residual"), w.Say("head.std_residual"), w.Say("head.leverage"), w.Say("head.cooks")}
	unlabelled := choose(slices.ContainsFunc(rows, func(row diagnostics.Row) bool { return rowLabel(m, row) != "" }), 0, 1)
	t := doc.Table{Caption: w.Say("diagnose.extreme.caption"), Stubs: 1, Columns: compose.Columns(2-unlabelled, slices.Delete(headers, 1, 1+unlabelled)...)}
	var listed []int
	for _, row := range rows {
		if !slices.Contains(listed, row.Index) {
			cells := []any{row.Number, rowLabel(m, row), w.Beside(row.Fitted, scale), w.Beside(row.Residual, scale), w.Statistic(row.StdResidual), w.Number(row.Leverage), w.Number(row.Cooks)}
			listed, t.Rows = append(listed, row.Index), append(t.Rows, compose.Row(slices.Delete(cells, 1, 1+unlabelled)...))
		}
	}
	w.Table(t)
}

// assumptions gives the tests' verdicts, and returns the concerns among them.
func assumptions(w *compose.Writer, m Model, r *diagnostics.Result) (concerns []doc.Text) {
	var items []doc.Text
	judge := func(name string, test diagnostics.Test, statistic doc.Number, failed, handled bool) {
		if math.IsNaN(test.P) {
			return
		}
		key := "diagnose." + name + choose(failed, ".bad", ".good")
		item := w.Say(key, "statistic", statistic, "p", compose.PIs(test.P))
		if concern := w.Say("concern." + name); failed && handled {
			item, concerns = w.Sentences(item, w.Say("diagnose."+name+".handled")), append(concerns, w.Say("concern.handled", "concern", concern))
		} else if failed {
			item, concerns = w.Sentences(item, w.Say("diagnose."+name+choose(m.Bayes == nil, ".advice", ".advice.bayes"))), append(concerns, concern)
		}
		items = append(items, item)
	}
	kind := string(m.OLS.Options.SE)
	judge("linearity", r.Curvature, w.Statistic(r.Curvature.Statistic), r.Curvature.P < testAlpha, false)
	judge("variance", r.BreuschPagan, w.Statistic(r.BreuschPagan.Statistic), r.BreuschPagan.P < testAlpha, m.Options.Robust())
	judge("independence", r.DurbinWatson, w.Statistic(r.DurbinWatson.Statistic), r.DurbinWatson.P < testAlpha, kind == "hac" || kind == "cluster")
	judge("normality", r.ShapiroWilk, w.Ratio(r.ShapiroWilk.Statistic), r.ShapiroWilk.P < testAlpha, m.studentT() > 0)
	if r.N > diagnostics.MaxShapiroRows {
		skewed := math.Abs(r.Skewness) > notableSkew || math.Abs(r.ExcessKurtosis) > notableTails
		items = append(items, w.Say(choose(skewed, "diagnose.shape.bad", "diagnose.shape.good"), "most", diagnostics.MaxShapiroRows,
			"skewness", doc.Fixed(r.Skewness, 2), "kurtosis", doc.Fixed(r.ExcessKurtosis, 2)))
		if skewed && m.studentT() == 0 {
			concerns = append(concerns, w.Say("concern.normality"))
		}
	}
	w.Paragraph(w.Say("diagnose.checks", "figure", w.NextFigure()), choose(r.N > largeSample, w.Say("diagnose.large"), nil))
	w.Bullets(items)
	checkFigure(w, m, r)
	w.Convention("convention.diagnostics")
	return concerns
}
