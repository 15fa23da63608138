package explain

import (
	"math"

	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/pipeline/compose"
	"github.com/reportgen/reportgen/render/doc"
)

// fewClusters is where clustered errors are known to run too small.
const fewClusters = 20

func coefficientName(w *compose.Writer, name string) string {
	return choose(name == design.InterceptName, w.Word("intercept.name"), name)
}

func coefficientTable(w *compose.Writer, m Model) {
	level := compose.Percent(m.Level())
	t := doc.Table{Caption: w.Say("ols.caption", "y", w.Name(m.Design.Response.Name)), Stubs: 1,
		Columns: compose.Columns(1, w.Say("head.term"), w.Say("head.estimate"), w.Say("head.se"), doc.TeX("t"), doc.TeX("p"),
			w.Say("head.lower", "level", level), w.Say("head.upper", "level", level), w.Say("head.std"))}
	for j, c := range m.OLS.Coef {
		round := rounder(w, c.Estimate)
		std := choose[any](m.Design.Columns[j].Term < 0, "", w.Ratio(c.Std.Value))
		t.Rows = append(t.Rows, compose.Row(coefficientName(w, c.Name), round(c.Value), round(c.SE), w.Statistic(c.T), compose.P(c.P), round(c.Lower), round(c.Upper), std))
	}
	w.Table(t)
	w.Convention("convention.ols")
}

func fitTable(w *compose.Writer, m Model) {
	fit := m.OLS
	t := doc.Table{Caption: w.Say("ols.fit.caption"),
		Columns: compose.Columns(0, doc.TeX("n"), doc.TeX(`\hat{\sigma}`), doc.TeX("R"), doc.TeX("R^2"), w.Say("head.adjusted"), doc.TeX("F"), doc.TeX("p"), "AIC", "BIC"),
		Rows: [][]doc.Text{compose.Row(fit.N, w.Number(fit.Sigma), w.Ratio(fit.Multiple), w.Ratio(fit.R2), w.Ratio(fit.AdjR2),
			w.Statistic(fit.Overall.F), compose.P(fit.Overall.P), compose.Criterion(fit.AIC), compose.Criterion(fit.BIC))}}
	if !m.Design.Intercept {
		t.Footnote = w.Say("ols.fit.uncentred")
	}
	w.Table(t)
}

// anovaTable is left out for a single coefficient, whose t test says the same.
func anovaTable(w *compose.Writer, m Model) {
	rows := m.OLS.ANOVA
	if len(rows) == 0 || len(rows) == 1 && rows[0].DF < 2 || m.OLS.Perfect {
		return
	}
	w.Paragraph(w.Say("anova", "table", w.NextTable()))
	t := doc.Table{Caption: w.Say("anova.caption"), Stubs: 1, Breaks: []int{len(rows)},
		Columns: compose.Columns(1, w.Say("head.term"), w.Say("head.ss"), w.Say("head.df"), doc.TeX("F"), doc.TeX("p"))}
	squares := func(ss float64) doc.Number { return doc.Beside(ss, m.OLS.RSS/float64(m.OLS.DF), w.Digits) }
	for _, row := range rows {
		t.Rows = append(t.Rows, compose.Row(row.Term, large(w, row.SS, squares), row.DF, w.Statistic(row.F), compose.P(row.P)))
	}
	t.Rows = append(t.Rows, compose.Row(w.Say("head.residuals"), large(w, m.OLS.RSS, squares), m.OLS.DF, "", ""))
	if m.Options.Robust() {
		t.Footnote = w.Say("anova.robust")
	}
	w.Table(t)
}

// large rounds as round does, but gives a number of five digits or more no decimals.
func large(w *compose.Writer, v float64, round func(float64) doc.Number) doc.Number {
	return choose(math.Abs(v) >= 10_000, w.Number(v), round(v))
}

func leastSquaresWarnings(w *compose.Writer, m Model) {
	fit := m.OLS
	var aliases []doc.Text
	for _, alias := range fit.Aliased {
		var on []string
		for _, j := range alias.On {
			if fit.Design.Columns[j].Term >= 0 {
				on = append(on, fit.Coef[j].Name)
			}
		}
		aliases = append(aliases, w.Say(choose(on == nil, "aliased.constant", "aliased.on"), "name", w.Name(fit.Coef[alias.Column].Name), "on", w.Names(on)))
	}
	if aliases != nil {
		w.Warn(w.Say("aliased", "n", len(aliases), "list", w.Some(aliases)))
	}
	switch {
	case fit.ConstantResponse:
		w.Warn(w.Say("ols.constant", "y", w.Name(fit.Design.Response.Name)))
	case fit.DF == 0:
		w.Warn(w.Say("ols.saturated"))
	case fit.Perfect:
		w.Warn(w.Say("ols.perfect"))
	case len(fit.LeverageOne) > 0:
		w.Warn(w.Say("ols.leverage_one", "rows", w.RowNumbers(fit.LeverageOne)))
	case fit.SingularCovariance:
		w.Warn(w.Say("ols.singular_covariance"))
	}
	if fit.Clusters > 0 && fit.Clusters < fewClusters {
		w.Warn(w.Say("ols.few_clusters", "n", fit.Clusters))
	}
}
