package bayes

import (
	"gonum.org/v1/gonum/floats"

	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/analyses/dist"
)

// Bounds returns the posterior quantiles of coefficient j at 1 − confidence and at confidence.
func (m *Model) Bounds(j int, confidence float64) (lower, upper float64) {
	loading := m.basis.loadings[j]
	if m.chains == nil {
		reach := dist.TQuantile(confidence, m.Nu) * m.residualScale() * floats.Norm(loading, 2)
		return m.Solution.Beta[j] - reach, m.Solution.Beta[j] + reach
	}
	bounds := dist.Quantiles(m.chains.linear(m.basis.origin[j], loading), 1-confidence, confidence)
	return bounds[0], bounds[1]
}

// SamplingWork estimates from the sizes alone what Score spends on draws for d, in the unit of
// MaxWork. It is 0 where there is a closed form.
func (o Options) SamplingWork(d *design.Design) float64 {
	if o.closedForm(d) {
		return 0
	}
	n, k := float64(d.N), float64(len(d.Columns))
	iteration := 400 + k*(k/2+80)
	if o.StudentT != 0 {
		iteration += min(n, metropolisRows)*(30+k*k/8) + n*(2+k/3)
	}
	var asked MCMC
	if o.MCMC != nil {
		asked = *o.MCMC
	}
	run, _ := asked.filled(iteration, len(d.Columns), defaultLength/5) // Score itself refuses a run past the limits
	work := iteration * float64(run.Chains) * float64(run.Iterations)
	if d.HasRows() {
		work += max(pointwiseValues, min(n, cubatureRows)*pointwiseDraws)*(100+k) + 300*n
	}
	return work
}
