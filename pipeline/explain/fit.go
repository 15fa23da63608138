package explain

import (
	"slices"

	"github.com/reportgen/reportgen/analyses/frame"
	"github.com/reportgen/reportgen/analyses/ols"
	"github.com/reportgen/reportgen/pipeline/compose"
	"github.com/reportgen/reportgen/render/doc"
)

// Heading names a fit's section by what it relates.
func Heading(w *compose.Writer, m Model) doc.Text {
	d := m.Design
	method := w.Say(choose(m.Bayes == nil, "fit.heading.ols", "fit.heading.bayes"))
	var names []doc.Text
	for _, v := range d.Variables {
		names = append(names, doc.Plain(v.Name))
	}
	key := "fit.heading"
	switch {
	case len(names) == 0:
		key = "fit.heading.mean"
	case len(names) > 3 || len([]rune(w.List(names).String())) > 40:
		key = "fit.heading.many"
	}
	heading := w.Say(key, "method", method, "y", d.Response.Name, "list", w.List(names), "n", len(names))
	if condition := compose.Code(m.Where.Condition).String(); condition != "" && len([]rune(condition)) <= 30 {
		return w.Say("fit.heading.where", "heading", heading, "condition", condition)
	}
	return heading
}

// Method says what was fitted to which rows, and how.
func Method(w *compose.Writer, m Model) {
	d := m.Design
	sentences := []doc.Text{Where(w, m.Where), w.Say(choose(m.Bayes == nil, "fit.intro.ols", "fit.intro.bayes"), "formula", compose.Code(d.Formula), "n", d.N)}
	if d.Weights != nil {
		sentences = append(sentences, w.Say("fit.weights", "column", w.Name(d.Weights.Name)))
	}
	w.Paragraph(sentences...)
	modelEquation(w, m)
	if m.Bayes != nil {
		w.Paragraph(append(notation(w, d), priors(w, m), sampling(w, m))...)
	} else {
		w.Paragraph(append(notation(w, d), errorKind(w, m))...)
	}
	Undecided(w, m.Where)
	Dropped(w, d)
	for _, v := range slices.Concat(d.Response.Variables, d.Variables) {
		if v.Type == frame.Number && v.Levels == nil {
			sentinel(w, v.Name, v.Summary().Min)
		}
	}
}

func errorKind(w *compose.Writer, m Model) doc.Text {
	switch o := m.OLS.Options; o.SE {
	case ols.Classical:
		return nil
	case ols.Cluster:
		return w.Say("fit.se.cluster", "column", w.Name(m.Design.Cluster.Name), "n", m.OLS.Clusters, "df", m.OLS.TestDF)
	case ols.HAC:
		return w.Say("fit.se.hac", "n", o.Lags)
	default:
		return w.Say("fit.se.hc", "kind", "HC"+string(o.SE[2:]))
	}
}

// Estimates writes a model's tables, what they mean, and its figures.
func Estimates(w *compose.Writer, m Model) error {
	equation := fittedEquation(w, m)
	lead := []doc.Text{w.Say(choose(m.Bayes == nil, "ols.table", "bayes.table"), "table", w.NextTable())}
	if m.Bayes == nil && !m.OLS.Perfect {
		lead = append(lead, w.Once("ols.table.lesson"))
	}
	w.Paragraph(lead...)
	if m.Bayes != nil {
		posteriorTable(w, m)
		posteriorWarnings(w, m)
	} else {
		coefficientTable(w, m)
		leastSquaresWarnings(w, m)
	}
	if equation != "" {
		w.Paragraph(w.Say(choose(m.Bayes == nil || m.Bayes.UndefinedMoments, "ols.equation", "bayes.equation")))
		w.Equation(equation)
	}
	if !m.OLS.ConstantResponse {
		all := readings(w, m)
		interpret(w, m, all)
		sumUp(w, m, all)
	}
	if m.Bayes != nil {
		quantities(w, m)
		criteria(w, m)
		chainTable(w, m)
	} else {
		fitTable(w, m)
		anovaTable(w, m)
	}
	if err := dataFigure(w, m); err != nil {
		return err
	}
	coefficientFigure(w, m)
	if m.Bayes != nil {
		densityFigure(w, m)
	}
	return nil
}
