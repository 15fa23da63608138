package bayes

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/analyses/dist"
)

// Differences returns the posterior of how the mean response differs within each pair of
// neighbouring points, the second less the first. There may be at most ols.BlockRows points.
func (m *Model) Differences(p *design.Points) (all []Posterior) {
	if m.chains == nil {
		sum := m.newSummariser(0, nil)
		fitted, steps := m.Solution.Steps(p)
		for i, q := range steps {
			all = append(all, sum.student(fitted[i], m.residualScale()*floats.Norm(q, 2)))
		}
		return all
	}
	sum := m.newSummariser(0, m.chains)
	origins, loadings := m.locate(m.Solution.NewPointReader(p).Read(0))
	for i := 0; i+1 < len(origins); i += 2 {
		floats.Sub(loadings[i+1], loadings[i])
		values := m.chains.linear(origins[i+1]-origins[i], loadings[i+1])
		difference := fromDraws(values, dist.Quantiles(values, sum.probabilities...))
		if slices.ContainsFunc(m.priors, Normal.Flat) {
			difference.dropMoments(m.linearOrder(loadings[i+1]))
		}
		all = append(all, difference)
	}
	return all
}
