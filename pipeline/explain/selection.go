package explain

import (
	"math"

	"github.com/reportgen/reportgen/analyses/selection"
	"github.com/reportgen/reportgen/pipeline/compose"
	"github.com/reportgen/reportgen/render/doc"
	"github.com/reportgen/reportgen/render/figure"
)

// maxFindingBytes is the longest sentence of names that suits the summary.
const maxFindingBytes = 200

// Selection says how terms were chosen, what was dropped and why, and what that gained.
func Selection(w *compose.Writer, r *selection.Result, from, chosen Model) {
	o := r.Options
	by := criterionName(w, o.By, from)
	opening := w.Say("select.from", "model", from.reference(w), "n", from.Design.N)
	var kept doc.Text
	if len(o.Keep) > 0 {
		kept = w.Say("select.keep", "terms", w.Names(o.Keep))
	}
	switch {
	case o.By == selection.Interval:
		w.Paragraph(opening, intervalRule(w, o.Confidence, from), kept, w.Say("select.decisions", "table", w.NextTable()))
		decisionTable(w, r, from)
	case o.Search == selection.All:
		w.Paragraph(opening, w.Say("select.all", "by", by), w.Once("select.whole"), kept, w.Say("select.best", "table", w.NextTable(), "figure", w.NextFigure()))
		subsetTable(w, r, by)
	default:
		rule := w.Say("select."+string(o.Search)+choose(o.By == selection.P, ".p", ""), "by", by, "alpha", doc.Exact(o.Alpha))
		w.Paragraph(opening, rule, w.Once("select.whole"), kept, w.Say("select.path", "table", w.NextTable()))
		pathTable(w, r, by)
	}
	result := w.Say("select.unchanged", "by", by)
	if len(r.Dropped) > 0 {
		terms := chosen.Design.TermNames()
		result = w.Say(choose(len(terms) == 0, "select.emptied", "select.result"), "by", by, "dropped", w.Names(r.Dropped), "kept", w.Names(terms))
	}
	gain := selectionGain(w, r, from, chosen)
	w.Paragraph(result, gain, choose(len(r.Dropped) > 0, w.Say("select.caution"), nil))
	if len(result.String()) > maxFindingBytes {
		result = w.Say("select.counts", "by", by, "n", len(chosen.Design.Terms), "from", len(from.Design.Terms))
	}
	w.Find(result, gain)
	if r.LastTerm {
		w.Warn(w.Say("select.last_term"))
	}
	if r.Undefined > 0 {
		w.Warn(w.Say("select.undefined", "n", r.Undefined))
	}
	if len(r.LostQuantities) > 0 {
		w.Warn(w.Say("select.lost", "names", w.Names(r.LostQuantities)))
	}
}

// Refit introduces the model that a selection chose.
func Refit(w *compose.Writer, chosen Model) {
	w.Heading(2, w.Say("select.refit"))
	w.Paragraph(w.Say("select.refit.intro", "formula", compose.Code(chosen.Design.Formula)))
	modelEquation(w, chosen)
}

func criterionName(w *compose.Writer, by selection.By, m Model) doc.Text {
	switch {
	case by == selection.WAIC && m.Options.JointWAIC:
		return w.Say("criterion.waic_joint")
	case by == selection.LOO:
		return w.Say("criterion.looic")
	}
	return w.Say("criterion." + string(by))
}

func intervalRule(w *compose.Writer, confidence float64, m Model) doc.Text {
	rule := w.Say(choose(m.Bayes == nil, "select.interval.ols", "select.interval.bayes"), "confidence", compose.Percent(confidence), "lower", compose.Percent(1-confidence))
	if len(m.Design.Columns) > len(m.Design.Terms)+choose(m.Design.Intercept, 1, 0) {
		return w.Sentences(rule, w.Say("select.interval.joint", "level", compose.Percent(2*confidence-1)))
	}
	return rule
}

func decisionTable(w *compose.Writer, r *selection.Result, m Model) {
	c := r.Options.Confidence
	t := doc.Table{Caption: w.Say("select.decisions.caption"), Stubs: 1,
		Columns: compose.Columns(1, w.Say("head.term"), w.Say("head.estimate"), w.Say("head.point", "level", compose.Percent(1-c)), w.Say("head.point", "level", compose.Percent(c)),
			w.Say(choose(m.Bayes == nil, "head.confidence", "head.sign")), w.Say("head.decision"))}
	t.Columns[5].Align = doc.Left
	for i, d := range r.Decisions {
		round := rounder(w, m.coef(m.Design.Terms[i].Start))
		t.Rows = append(t.Rows, compose.Row(d.Term, round(d.Estimate), round(d.Lower), round(d.Upper), probability(w, d.Probability),
			w.Say("select.reason."+string(d.Reason), "under", d.Under)))
	}
	if len(t.Rows) > 0 {
		w.Table(t)
	}
}

func pathTable(w *compose.Writer, r *selection.Result, by doc.Text) {
	byP := r.Options.By == selection.P
	headers := []any{w.Say("head.step"), w.Say("head.change"), w.Say("head.terms"), by}
	if byP {
		headers = append(headers[:3], doc.TeX("F"), doc.TeX("p"))
	}
	t := doc.Table{Caption: w.Say("select.path.caption"), Stubs: 2, Columns: compose.Columns(2, headers...)}
	var steps, values []float64
	for i, step := range r.Path {
		row := []any{i, w.Say("select.action."+string(step.Action), "term", step.Term), step.Size, compose.Criterion(step.Criterion)}
		if byP {
			row = append(row[:3], w.Statistic(step.F), compose.P(step.P))
		}
		t.Rows = append(t.Rows, compose.Row(row...))
		steps, values = append(steps, float64(i)), append(values, choose(byP, step.P, step.Criterion))
	}
	if r.CriterionMCSE > 0 {
		t.Footnote = w.Say("criteria.error", "error", doc.Significant(r.CriterionMCSE, 1))
	}
	w.Table(t)
	if len(r.Path) < 2 {
		return
	}
	plot := figure.XY{X: figure.Axis{Label: w.Word("head.step"), Integers: true}, Y: figure.Axis{Label: by.String()}, Lines: []figure.Line{{X: steps, Y: values, Stroke: figure.Marked}}}
	for i, step := range r.Path[1:] {
		plot.Labels = append(plot.Labels, figure.Label{X: steps[i+1], Y: values[i+1], Text: choose(step.Action == selection.Add, "+ ", "− ") + step.Term})
	}
	if byP {
		plot.Horizontal = []float64{r.Options.Alpha}
	}
	w.Paragraph(w.Say("select.path.figure", "figure", w.NextFigure(), "by", by))
	w.Figure("path", w.Say("select.path.figure.caption", "by", by), plot)
}

func subsetTable(w *compose.Writer, r *selection.Result, by doc.Text) {
	t := doc.Table{Caption: w.Say("select.best.caption"), Stubs: 1, Columns: compose.Columns(0, w.Say("head.terms"), by, w.Say("head.model"))}
	t.Columns[2].Align = doc.Left
	var sizes, values []float64
	for _, subset := range r.Best {
		terms := make([]doc.Text, len(subset.Terms))
		for i, term := range subset.Terms {
			terms[i] = doc.Plain(term)
		}
		t.Rows = append(t.Rows, compose.Row(len(terms), compose.Criterion(subset.Criterion), choose(len(terms) == 0, w.Say("select.no_terms"), w.Join(terms, "join.item", "join.item"))))
		sizes, values = append(sizes, float64(len(terms))), append(values, subset.Criterion)
	}
	t.Footnote = choose(r.SizesUnproven, w.Say("select.best.unproven"), nil)
	w.Table(t)
	w.Figure("path", w.Say("select.best.figure.caption", "by", by), figure.XY{
		X: figure.Axis{Label: w.Word("head.terms"), Integers: true}, Y: figure.Axis{Label: by.String()}, Lines: []figure.Line{{X: sizes, Y: values, Stroke: figure.Marked}}})
}

// selectionGain compares the two models by the search's criterion, or else by the method's usual one.
func selectionGain(w *compose.Writer, r *selection.Result, from, chosen Model) doc.Text {
	by := r.Options.By
	if by == selection.Interval || by == selection.P {
		by = choose(from.Bayes == nil, selection.AIC, selection.WAIC)
	}
	if by == selection.WAIC && !from.Design.HasRows() {
		options := *from.Model
		options.Options.JointWAIC, from.Model = true, &options
	}
	value := func(m Model) float64 {
		switch by {
		case selection.AIC:
			return m.OLS.AIC
		case selection.BIC:
			return m.OLS.BIC
		case selection.LOO:
			return m.Bayes.LOOIC
		}
		return from.Options.WAIC(m.Bayes.Criteria)
	}
	before, after := value(from), value(chosen)
	if len(r.Dropped) == 0 || math.IsNaN(before) || math.IsNaN(after) {
		return nil
	}
	return w.Say(choose(after <= before, "select.better", "select.worse"), "by", criterionName(w, by, from), "before", compose.Criterion(before), "after", compose.Criterion(after))
}
