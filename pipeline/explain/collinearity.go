package explain

import (
	"slices"

	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/analyses/diagnostics"
	"github.com/reportgen/reportgen/pipeline/compose"
	"github.com/reportgen/reportgen/render/doc"
)

// collinearity reports whether predictors overlap enough to matter.
func collinearity(w *compose.Writer, m Model, r *diagnostics.Result) bool {
	if len(r.VIF) < 2 {
		return false
	}
	general := slices.ContainsFunc(r.VIF, func(v diagnostics.VIF) bool { return v.DF > 1 })
	headers := []any{w.Say("head.term"), "VIF"}
	if general {
		headers = []any{w.Say("head.term"), "GVIF", w.Say("head.df"), doc.TeX(`\mathrm{GVIF}^{1/\mathrm{df}}`)}
	}
	t := doc.Table{Caption: w.Say("diagnose.vif.caption"), Stubs: 1, Columns: compose.Columns(1, headers...)}
	// Powers and interactions of one variable overlap by construction.
	var built []string
	for _, group := range tangles(m.Design) {
		for _, term := range choose(len(group.terms) > 1 && !overlap(m, group), group.terms, nil) {
			built = append(built, term.Name)
		}
	}
	var high, expected, dependent []string
	for _, v := range r.VIF {
		t.Rows = append(t.Rows, compose.Row([]any{v.Term, w.Statistic(v.Value), v.DF, w.Statistic(v.Scaled)}[:len(headers)]...))
		switch {
		case v.Dependent:
			dependent = append(dependent, v.Term)
		case v.Scaled > highVIF && slices.Contains(built, v.Term):
			expected = append(expected, v.Term)
		case v.Scaled > highVIF:
			high = append(high, v.Term)
		}
	}
	about := func(key string, terms []string) doc.Text {
		return choose(terms == nil, nil, w.Say(key, "threshold", highVIF, "terms", w.Names(terms)))
	}
	verdict := w.Sentences(about("diagnose.vif.high", high), about("diagnose.vif.expected", expected), about("diagnose.vif.dependent", dependent))
	w.Paragraph(w.Say("diagnose.vif", "table", w.NextTable()), choose(general, w.Say("diagnose.vif.general"), nil),
		choose(verdict == nil, w.Say("diagnose.vif.low", "threshold", highVIF), verdict))
	w.Table(t)
	return high != nil || dependent != nil
}

// overlap reports whether two different variables of a tangle are themselves closely correlated.
func overlap(m Model, t tangle) bool {
	const closely = 1 - 1.0/highVIF // in r²
	plain := slices.DeleteFunc(slices.Clone(t.terms), func(term design.Term) bool { return len(term.Factors) > 1 || term.Factors[0].Kind != design.Plain })
	if len(plain) < 2 {
		return false
	}
	s := m.OLS.Centred()
	for i, a := range plain {
		for _, b := range plain[:i] {
			if s[a.Start][b.Start]*s[a.Start][b.Start] > closely*s[a.Start][a.Start]*s[b.Start][b.Start] {
				return true
			}
		}
	}
	return false
}
