package explain

import (
	"math"
	"slices"

	"github.com/reportgen/reportgen/analyses/bayes"
	"github.com/reportgen/reportgen/analyses/bayes/convergence"
	"github.com/reportgen/reportgen/pipeline/compose"
	"github.com/reportgen/reportgen/render/doc"
)

// parameter is one row of a posterior's table.
type parameter struct {
	label  doc.Text
	plain  string // for figures
	signed bool   // whether its sign is in question
	bayes.Posterior
}

// parameters lists the coefficients, then σ and the fit, the standardised coefficients, and the quantities.
func parameters(w *compose.Writer, m Model) (groups [4][]parameter) {
	b := m.Bayes
	for j, c := range b.Coef {
		name := coefficientName(w, c.Name)
		groups[0] = append(groups[0], parameter{doc.Plain(name), name, true, c.Posterior})
		if m.Design.Columns[j].Term >= 0 {
			label := w.Say("bayes.std", "name", name)
			groups[2] = append(groups[2], parameter{label, label.String(), true, c.Std})
		}
	}
	groups[1] = []parameter{{doc.TeX(`\sigma`), "σ", false, b.Sigma}}
	if len(m.Design.Terms) > 0 {
		groups[1] = append(groups[1], parameter{w.Say("bayes.r2"), "R²", false, b.R2}, parameter{w.Say("bayes.r"), "R", false, b.Multiple})
	}
	for i, q := range b.Options.Quantities {
		groups[3] = append(groups[3], parameter{doc.Plain(q.Name), q.Name, true, b.Quantities[i]})
	}
	return groups
}

func priors(w *compose.Writer, m Model) doc.Text {
	b := m.Bayes
	var items []doc.Text
	for rest := slices.Clone(b.Coef); len(rest) > 0; {
		prior := rest[0].Prior
		var names []string
		rest = slices.DeleteFunc(rest, func(c bayes.Coefficient) bool {
			if c.Prior == prior {
				names = append(names, coefficientName(w, c.Name))
			}
			return c.Prior == prior
		})
		on := choose(len(names) == len(b.Coef), w.Say("prior.all"), w.Names(names))
		items = append(items, w.Say("prior.item", "on", on, "prior", choose(prior.Flat(), w.Say("prior.flat"), compose.Code(prior.String()))))
	}
	sigma := b.Options.Prior.Sigma
	items = append(items, w.Say("prior.item", "on", doc.TeX(`\sigma > 0`), "prior", choose(sigma.Family == bayes.Flat, w.Say("prior.flat"), compose.Code(sigma.String()))))
	sentence := w.Say("prior", "list", w.Join(items, "join.clause", "join.clause"))
	if len(items) == 2 && b.Coef[0].Prior.Flat() && sigma.Family == bayes.Flat {
		sentence = w.Say("prior.default")
	}
	if df := m.studentT(); df > 0 {
		return w.Sentences(sentence, w.Say("bayes.student", "df", doc.Exact(df)))
	}
	return sentence
}

func sampling(w *compose.Writer, m Model) doc.Text {
	b := m.Bayes
	if b.Sampler == bayes.Independent {
		return w.Say("bayes.exact", "nu", doc.Exact(b.Nu), "draws", b.Draws)
	}
	sentence := w.Say("bayes.mcmc", "chains", b.MCMC.Chains, "iterations", b.MCMC.Iterations, "warmup", max(b.MCMC.Warmup, 0), "draws", b.Draws)
	return w.Sentences(sentence, choose(b.Shortened, w.Say("bayes.shortened"), nil))
}

func probability(w *compose.Writer, p float64) string {
	switch {
	case p > 0.999:
		return "> 0.999"
	case p < 0.001:
		return "< 0.001"
	}
	return w.Ratio(p).String()
}

func probabilityWords(w *compose.Writer, p float64) doc.Text {
	if p > 0.999 || p < 0.001 {
		return w.Say(choose(p > 0.5, "probability.high", "probability.low"))
	}
	return doc.Plain(w.Ratio(p).String())
}

func posteriorTable(w *compose.Writer, m Model) {
	b := m.Bayes
	headers := []any{"", "EAP", "post.sd"}
	for _, p := range b.Options.Quantiles {
		headers = append(headers, compose.Percent(p))
	}
	// The prose quotes the central interval, so the table has it even where the quantiles do not.
	bounds := !slices.ContainsFunc(b.Options.Quantiles, func(q float64) bool { return math.Abs(2*q-1-m.Level()) < 1e-12 })
	if level := compose.Percent(m.Level()); bounds {
		headers = append(headers, w.Say("head.lower", "level", level), w.Say("head.upper", "level", level))
	}
	t := doc.Table{Caption: w.Say("bayes.caption", "y", w.Name(m.Design.Response.Name)), Stubs: 1, Columns: compose.Columns(1, append(headers, doc.TeX(`P(>0)`))...)}
	worst := 0.0
	for _, group := range parameters(w, m) {
		if len(group) > 0 && len(t.Rows) > 0 {
			t.Breaks = append(t.Breaks, len(t.Rows))
		}
		for _, p := range group {
			round := rounder(w, summary(p.Posterior))
			row := []any{p.label, round(p.Estimate), round(p.SD)}
			for _, q := range p.Quantiles {
				row = append(row, round(q))
			}
			if bounds {
				row = append(row, round(p.Lower), round(p.Upper))
			}
			t.Rows = append(t.Rows, compose.Row(append(row, choose(p.signed, probability(w, p.PPositive), ""))...))
			worst = max(worst, zeroIfNaN(p.MCSE/p.SD))
		}
	}
	t.Footnote = w.Say("bayes.footnote")
	if worst > 0 {
		key := choose(b.Sampler == bayes.Independent, "bayes.error.independent", "bayes.error.chains")
		t.Footnote = w.Sentences(t.Footnote, w.Say(key, "share", doc.Significant(100*worst, 1).String()+"%"))
	}
	w.Table(t)
	w.Convention("convention.bayes")
}

// conflicts lists the coefficients whose prior is at odds with least squares, or moves the
// estimate further from it than the data allow.
func conflicts(m Model) (names []string) {
	const apart = 3 // standard deviations
	for j, c := range m.Bayes.Coef {
		data := m.OLS.Coef[j]
		if !c.Prior.Flat() && (math.Abs(c.Prior.Mean-data.Value) > apart*math.Hypot(c.Prior.SD, data.SE) ||
			m.studentT() == 0 && math.Abs(c.Estimate-data.Value) > apart*data.SE) {
			names = append(names, c.Name)
		}
	}
	return names
}

func posteriorWarnings(w *compose.Writer, m Model) {
	b := m.Bayes
	if names := conflicts(m); names != nil {
		w.Warn(w.Say("bayes.conflict", "names", w.Names(names)))
	}
	if b.PoorMixing {
		w.Warn(w.Say("bayes.poor_mixing", "rhat", doc.Fixed(b.WorstRHat, 3), "ess", doc.Fixed(b.LeastESS, 0),
			"most", doc.Exact(convergence.MaxRHat), "least", doc.Exact(convergence.MinESS)))
	}
	if b.UndefinedMoments {
		w.Warn(w.Say("bayes.no_moments", "nu", doc.Exact(b.Nu)))
	}
	if df := m.studentT(); df > 0 && df <= 2 {
		w.Warn(w.Say("bayes.no_variance"))
	}
	if len(m.OLS.Aliased) > 0 {
		w.Warn(w.Say("bayes.aliased", "name", w.Name(b.Coef[m.OLS.Aliased[0].Column].Name)))
	}
	for i, q := range b.Quantities {
		if name := w.Name(b.Options.Quantities[i].Name); q.HeavyTails {
			w.Warn(w.Say("quantity.heavy", "name", name))
		}
	}
}

func quantities(w *compose.Writer, m Model) {
	var items []doc.Text
	for i, q := range m.Bayes.Quantities {
		name, e := m.Bayes.Options.Quantities[i].Name, summary(q)
		round := rounder(w, e)
		key := choose(q.Lower >= 0 && q.Upper <= 1 && isIndicator(q), "quantity.event", "quantity")
		items = append(items, w.Say(key, "name", w.Name(name), "expression", compose.Code(m.Quantities[name]), "value", round(choose(q.HeavyTails, q.Median, e.Value)),
			"interval", m.intervalName(w), "lower", round(e.Lower), "upper", round(e.Upper), "probability", probabilityWords(w, q.PPositive)))
	}
	w.Bullets(items)
}

// isIndicator recognises a condition, whose draws are all 0 or 1.
func isIndicator(q bayes.Posterior) bool { return math.Abs(q.Estimate-q.PPositive) < 1e-9 }

func criteria(w *compose.Writer, m Model) {
	c := m.Bayes.Criteria
	var items []doc.Text
	values := []float64{c.WAIC, c.JointWAIC, c.LOOIC}
	for i, key := range []string{"criterion.waic", "criterion.waic_joint", "criterion.looic"} {
		if !math.IsNaN(values[i]) {
			items = append(items, w.Say("criteria.item", "name", w.Say(key), "value", compose.Criterion(values[i])))
		}
	}
	if items != nil {
		w.Paragraph(w.Say("criteria", "list", w.List(items)), w.Once("criteria.lesson"),
			choose(c.CriteriaMCSE > 0, w.Say("criteria.error", "error", doc.Significant(c.CriteriaMCSE, 1)), nil),
			choose(m.Design.HasRows(), nil, w.Say("criteria.moments")))
		w.Convention("convention.waic")
	}
	if len(c.Indispensable) > 0 {
		w.Warn(w.Say("criteria.indispensable", "rows", w.RowNumbers(c.Indispensable)))
	}
	if len(c.HighPareto) > 0 {
		w.Warn(w.Say("criteria.pareto", "rows", w.RowNumbers(c.HighPareto), "threshold", doc.Fixed(c.ParetoThreshold, 2), "worst", doc.Fixed(c.MaxPareto, 2)))
	}
}
