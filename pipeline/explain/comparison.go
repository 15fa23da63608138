package explain

import (
	"math"
	"slices"

	"github.com/reportgen/reportgen/analyses/compare"
	"github.com/reportgen/reportgen/analyses/ols"
	"github.com/reportgen/reportgen/pipeline/compose"
	"github.com/reportgen/reportgen/render/doc"
	"github.com/reportgen/reportgen/render/figure"
)

// slightLead is the difference in a criterion below which two models are about as good.
const slightLead = 2

// sameFit is the difference below which they are the same model.
const sameFit = 1e-6

// Comparison sets models side by side: coefficients, criteria and nested tests.
func Comparison(w *compose.Writer, r *compare.Result) {
	var items []doc.Text
	var columns []string
	for _, e := range r.Entries {
		items = append(items, w.Say("compare.item", "id", compose.Code(e.ID), "section", w.SectionOf(e.ID)))
		for _, name := range e.Model.Design.ColumnNames() {
			if !slices.Contains(columns, name) {
				columns = append(columns, name)
			}
		}
	}
	w.Paragraph(w.Say("compare.intro", "list", w.List(items), "n", r.N, "table", w.NextTable()))
	if r.Refitted {
		var refitted []doc.Text
		for _, e := range r.Entries {
			if e.RowsLeftOut > 0 {
				refitted = append(refitted, w.Say("compare.refitted.item", "id", compose.Code(e.ID), "n", e.RowsLeftOut))
			}
		}
		w.Warn(w.Say("compare.refitted", "n", r.N, "list", w.List(refitted)))
	}
	sideBySide(w, r, columns)
	criteriaTable(w, r)
	nestedTests(w, r)
}

// lookup returns an entry's estimate of a coefficient, all NaN if its model has none of that name.
func lookup(e compare.Entry, name string, at func(Model, int) ols.Estimate) (ols.Estimate, bool) {
	if j := slices.Index(e.Model.Design.ColumnNames(), name); j >= 0 {
		return at(Model{Model: e.Model}, j), true
	}
	nan := math.NaN()
	return ols.Estimate{Value: nan, SE: nan, Lower: nan, Upper: nan}, false
}

func sideBySide(w *compose.Writer, r *compare.Result, columns []string) {
	headers, fit := []any{w.Say("head.term")}, []any{doc.TeX("R^2")}
	for _, e := range r.Entries {
		headers, fit = append(headers, e.ID), append(fit, w.Ratio(Model{Model: e.Model}.r2()))
	}
	t := doc.Table{Caption: w.Say("compare.coefficients.caption"), Stubs: 1, Columns: compose.Columns(1, headers...),
		Breaks: []int{len(columns)}, Footnote: w.Say("compare.coefficients.footnote")}
	var shown []string
	for _, name := range columns {
		row := []any{coefficientName(w, name)}
		standardised := false
		for _, e := range r.Entries {
			b, present := lookup(e, name, Model.coef)
			round := rounder(w, b)
			row = append(row, choose(present, round(b.Value).String()+choose(math.IsNaN(b.Value), "", " ("+round(b.SE).String()+")"), ""))
			std, _ := lookup(e, name, Model.std)
			standardised = standardised || !math.IsNaN(std.Value)
		}
		if t.Rows = append(t.Rows, compose.Row(row...)); standardised {
			shown = append(shown, name)
		}
	}
	t.Rows = append(t.Rows, compose.Row(fit...))
	w.Table(t)
	if shown == nil {
		return
	}
	w.Paragraph(w.Say("compare.figure", "figure", w.NextFigure()))
	room := max(figure.MaxIntervalRows*2/len(r.Entries), 1)
	plot := figure.Intervals{Label: w.Word("head.std.long"), Rows: shown[:min(len(shown), room, figure.MaxIntervalRows)], Vertical: []float64{0}}
	for _, e := range r.Entries {
		plot.Series = append(plot.Series, series(e.ID, len(plot.Rows), func(i int) ols.Estimate {
			std, _ := lookup(e, plot.Rows[i], Model.std)
			return std
		}))
	}
	w.Figure("coefficients", w.Say("compare.figure.caption"), plot, choose(len(plot.Rows) < len(shown), w.Say("figure.partial"), nil))
}

// measure is one criterion across the compared models.
type measure struct {
	key string
	of  func(compare.Entry) compare.Criterion
}

func measures(r *compare.Result) []measure {
	waic := measure{"criterion.waic", func(e compare.Entry) compare.Criterion { return e.WAIC }}
	if slices.ContainsFunc(r.Entries, func(e compare.Entry) bool { return e.Model.Options.JointWAIC || !e.Model.Design.HasRows() }) {
		waic = measure{"criterion.waic_joint", func(e compare.Entry) compare.Criterion { return e.JointWAIC }}
	}
	return slices.DeleteFunc([]measure{
		{"criterion.aic", func(e compare.Entry) compare.Criterion { return e.AIC }},
		{"criterion.bic", func(e compare.Entry) compare.Criterion { return e.BIC }},
		waic,
		{"criterion.looic", func(e compare.Entry) compare.Criterion { return e.LOOIC }},
	}, func(m measure) bool {
		return !slices.ContainsFunc(r.Entries, func(e compare.Entry) bool { return !math.IsNaN(m.of(e).Value) })
	})
}

func criteriaTable(w *compose.Writer, r *compare.Result) {
	all := measures(r)
	if len(all) == 0 {
		return
	}
	headers, rows := []any{w.Say("head.model")}, make([][]any, len(r.Entries))
	for i, e := range r.Entries {
		rows[i] = []any{e.ID}
	}
	var verdicts []doc.Text
	for _, m := range all {
		withError := slices.ContainsFunc(r.Entries, func(e compare.Entry) bool { return m.of(e).SE > 0 })
		if headers = append(headers, w.Say(m.key), doc.TeX(`\Delta`)); withError {
			headers = append(headers, w.Say("head.delta_se"))
		}
		for i, e := range r.Entries {
			c := m.of(e)
			if rows[i] = append(rows[i], compose.Criterion(c.Value), compose.Criterion(c.Delta)); withError {
				rows[i] = append(rows[i], choose[any](c.Best, "", compose.Criterion(c.SE)))
			}
		}
		if verdict := criterionVerdict(w, r, m); verdict != nil {
			verdicts = append(verdicts, verdict)
		}
	}
	w.Paragraph(append([]doc.Text{w.Say("compare.criteria", "table", w.NextTable()), choose(r.Mixed, w.Say("compare.mixed"), nil)}, verdicts...)...)
	t := doc.Table{Caption: w.Say("compare.criteria.caption"), Stubs: 1, Columns: compose.Columns(1, headers...)}
	for _, row := range rows {
		t.Rows = append(t.Rows, compose.Row(row...))
	}
	w.Table(t)
	if len(verdicts) > 0 {
		w.Find(verdicts[0])
	}
}

func criterionVerdict(w *compose.Writer, r *compare.Result, m measure) doc.Text {
	ranked := slices.DeleteFunc(slices.Clone(r.Entries), func(e compare.Entry) bool { return math.IsNaN(m.of(e).Delta) })
	if len(ranked) < 2 {
		return nil
	}
	slices.SortStableFunc(ranked, func(a, b compare.Entry) int { return byMagnitude(m.of(b).Delta+1, m.of(a).Delta+1) })
	best := []doc.Text{compose.Code(ranked[0].ID)}
	for ranked = ranked[1:]; len(ranked) > 0 && m.of(ranked[0]).Delta < sameFit; ranked = ranked[1:] {
		best = append(best, compose.Code(ranked[0].ID))
	}
	if len(ranked) == 0 {
		return w.Say("compare.tie", "by", w.Say(m.key), "best", w.List(best))
	}
	next := m.of(ranked[0])
	key := "compare.lead.clear"
	if next.Delta < slightLead {
		key = "compare.lead.slight"
	} else if next.Delta < 2*next.SE {
		key = "compare.lead.noisy"
	}
	return w.Say(key, "by", w.Say(m.key), "n", len(best), "best", w.List(best), "next", compose.Code(ranked[0].ID), "delta", compose.Criterion(next.Delta))
}

func nestedTests(w *compose.Writer, r *compare.Result) {
	var sentences []doc.Text
	for _, test := range r.Tests {
		key := choose(test.P < 0.05, "compare.test.clear", "compare.test.unclear")
		if math.IsNaN(test.P) {
			key = "compare.test.undefined"
		}
		sentence := w.Say(key, "small", compose.Code(test.Small), "large", compose.Code(test.Large), "test", fTest(w, test.F, test.DF, test.ErrorDF), "p", compose.PIs(test.P))
		if test.Robust {
			sentence = w.Sentences(sentence, w.Say("compare.test.robust"))
		} else if test.ErrorFrom != test.Large {
			sentence = w.Sentences(sentence, w.Say("compare.test.variance", "id", compose.Code(test.ErrorFrom)))
		}
		sentences = append(sentences, sentence)
	}
	for _, gap := range r.Untested {
		if gap.Reason != compare.Bayesian {
			sentences = append(sentences, w.Say("compare.untested."+string(gap.Reason), "a", compose.Code(gap.First), "b", compose.Code(gap.Second)))
		}
	}
	w.Bullets(sentences)
}
