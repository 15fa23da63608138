package stages

import (
	"github.com/reportgen/reportgen/analyses/bayes"
	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/analyses/model"
	"github.com/reportgen/reportgen/analyses/ols"
	"github.com/reportgen/reportgen/internal/tree"
	"github.com/reportgen/reportgen/render/doc"
)

// modelValues returns a model's part of results.json.
func modelValues(m *model.Model) *tree.Object {
	d := m.Design
	coefficients, first := d.ColumnNames(), 0
	if d.Intercept {
		first = 1
	}
	values := tree.New("method", "ols", "formula", d.Formula, "n", d.N, "terms", tree.Slice(d.TermNames()), "level", m.Options.OLS.Level)
	if b := m.Bayes; b != nil {
		posterior := posteriorValues(b.Options.Quantiles)
		values.Values[0] = "bayes"
		quantities := tree.New()
		for i, q := range b.Options.Quantities {
			quantities.Add(q.Name, posterior(b.Quantities[i]))
		}
		return values.
			Add("coef", tree.Keyed(coefficients, func(j int) any { return posterior(b.Coef[j].Posterior) })).
			Add("std", tree.Keyed(coefficients[first:], func(j int) any { return posterior(b.Coef[first+j].Std) })).
			Add("sigma", posterior(b.Sigma)).Add("r2", posterior(b.R2)).Add("r", posterior(b.Multiple)).Add("quantities", quantities).
			Add("waic", b.WAIC).Add("waic_joint", b.JointWAIC).Add("looic", b.LOOIC)
	}
	fit := m.OLS
	anova := tree.New()
	for _, row := range fit.ANOVA {
		anova.Add(row.Term, tree.New("df", row.DF, "ss", row.SS, "f", row.F, "p", row.P))
	}
	return values.
		Add("coef", tree.Keyed(coefficients, func(j int) any {
			c := fit.Coef[j]
			return tree.New("estimate", c.Value, "se", c.SE, "t", c.T, "p", c.P, "lower", c.Lower, "upper", c.Upper)
		})).
		Add("std", tree.Keyed(coefficients[first:], func(j int) any {
			std := fit.Coef[first+j].Std
			return tree.New("estimate", std.Value, "lower", std.Lower, "upper", std.Upper)
		})).
		Add("sigma", fit.Sigma).Add("r2", fit.R2).Add("adj_r2", fit.AdjR2).Add("r", fit.Multiple).
		Add("f", fit.Overall.F).Add("f_p", fit.Overall.P).Add("df_resid", fit.DF).
		Add("rss", fit.RSS).Add("aic", fit.AIC).Add("bic", fit.BIC).Add("anova", anova)
}

func estimateValues(e ols.Estimate) *tree.Object {
	return tree.New("estimate", e.Value, "se", e.SE, "lower", e.Lower, "upper", e.Upper)
}

// posteriorValues returns the writer of posteriors that have quantiles at these probabilities.
func posteriorValues(probabilities []float64) func(bayes.Posterior) *tree.Object {
	keys := make([]string, len(probabilities))
	for i, p := range probabilities {
		keys[i] = doc.Significant(100*p, 10).Trim().String()
	}
	return func(p bayes.Posterior) *tree.Object {
		values := tree.New("estimate", p.Estimate, "sd", p.SD, "lower", p.Lower, "upper", p.Upper,
			"quantiles", tree.Keyed(keys, func(i int) any { return p.Quantiles[i] }), "p_positive", p.PPositive, "mcse", p.MCSE)
		if c := p.Chains; c != nil {
			values.Add("rhat", c.RHat).Add("ess_bulk", c.ESSBulk).Add("ess_tail", c.ESSTail)
		}
		return values
	}
}

// blankModel returns a model with the parts that a fit of d would have, and no numbers. Its values
// are the shape against which references are checked, so the two cannot drift apart.
func blankModel(d *design.Design, o model.Options) *model.Model {
	m := &model.Model{Design: d, Options: o, OLS: &ols.Model{Solution: &ols.Solution{}, Coef: make([]ols.Coefficient, len(d.Columns))}}
	for _, term := range d.Terms {
		m.OLS.ANOVA = append(m.OLS.ANOVA, ols.ANOVARow{Term: term.Name})
	}
	if o.Bayes == nil {
		return m
	}
	filled, chains := o.Bayes.Preview(d)
	blank := bayes.Posterior{Quantiles: make([]float64, len(filled.Quantiles))}
	if chains {
		blank.Chains = new(bayes.Chains)
	}
	m.Bayes = &bayes.Model{Options: filled, Sigma: blank, R2: blank, Multiple: blank}
	for range d.Columns {
		m.Bayes.Coef = append(m.Bayes.Coef, bayes.Coefficient{Posterior: blank, Std: blank})
	}
	for range o.Bayes.Quantities {
		m.Bayes.Quantities = append(m.Bayes.Quantities, blank)
	}
	return m
}

// unsized returns a list whose length is not known yet and whose items look like item.
func unsized(item any) tree.List { return tree.List{Len: -1, At: func(int) any { return item }} }
