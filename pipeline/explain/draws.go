package explain

import (
	"slices"

	"github.com/reportgen/reportgen/analyses/bayes"
	"github.com/reportgen/reportgen/analyses/bayes/convergence"
	"github.com/reportgen/reportgen/pipeline/compose"
	"github.com/reportgen/reportgen/render/doc"
	"github.com/reportgen/reportgen/render/figure"
)

// maxDensities is the most panels in a grid of posteriors.
const maxDensities = 12

func chainTable(w *compose.Writer, m Model) {
	if m.Bayes.Sampler == bayes.Independent {
		return
	}
	w.Paragraph(w.Say(choose(m.Bayes.PoorMixing, "chains.poor", "chains.good"), "table", w.NextTable(),
		"most", doc.Exact(convergence.MaxRHat), "least", doc.Exact(convergence.MinESS)))
	t := doc.Table{Caption: w.Say("chains.caption"), Stubs: 1,
		Columns: compose.Columns(1, "", doc.TeX(`\hat{R}`), w.Say("head.ess_bulk"), w.Say("head.ess_tail"), w.Say("head.mcse"))}
	groups := parameters(w, m)
	for _, p := range slices.Concat(groups[0], groups[1], groups[3]) {
		if c := p.Chains; c != nil {
			t.Rows = append(t.Rows, compose.Row(p.label, doc.Fixed(c.RHat, 3), doc.Fixed(c.ESSBulk, 0), doc.Fixed(c.ESSTail, 0), doc.Significant(p.MCSE, 2)))
		}
	}
	w.Table(t)
}

// plotted picks the parameters that a grid has room for: σ, R² and the quantities, and the first coefficients.
func plotted(w *compose.Writer, m Model) (chosen []parameter, all bool) {
	groups := parameters(w, m)
	others := slices.Concat(groups[1][:min(len(groups[1]), 2)], groups[3][:min(len(groups[3]), 3)])
	room := min(len(groups[0]), maxDensities-len(others))
	return slices.Concat(groups[0][:room], others), room == len(groups[0]) && len(groups[3]) <= 3
}

func densityFigure(w *compose.Writer, m Model) {
	chosen, all := plotted(w, m)
	var grid figure.Grid
	for _, p := range chosen {
		curve := p.Density()
		if len(curve.X) == 0 || isIndicator(p.Posterior) && p.signed {
			continue
		}
		grid.Panels = append(grid.Panels, figure.XY{Title: p.plain, Y: figure.Axis{NoTicks: true, Include: []float64{0}},
			Bands: []figure.Band{under(curve, p.Lower, p.Upper)}, Lines: []figure.Line{{X: curve.X, Y: curve.Y}}})
	}
	if grid.Panels != nil {
		w.Figure("posterior", w.Say("bayes.density.caption", "interval", m.intervalName(w)), grid, choose(all, nil, w.Say("figure.partial")))
	}
}

// under returns the area below a curve from lower to upper.
func under(c bayes.Curve, lower, upper float64) (band figure.Band) {
	for i := 1; i < len(c.X); i++ {
		from, to := max(c.X[i-1], lower), min(c.X[i], upper)
		if !(from < to) {
			continue
		}
		height := func(x float64) float64 { return c.Y[i-1] + (c.Y[i]-c.Y[i-1])*(x-c.X[i-1])/(c.X[i]-c.X[i-1]) }
		if band.X == nil {
			band.X, band.Upper = []float64{from}, []float64{height(from)}
		}
		band.X, band.Upper = append(band.X, to), append(band.Upper, height(to))
	}
	return band
}
