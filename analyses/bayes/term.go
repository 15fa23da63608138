package bayes

import (
	"math"

	"github.com/reportgen/reportgen/analyses/dist"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// regionDraws is about the most draws that a joint region is found from.
const regionDraws = 20_000

// Confidence returns the highest confidence at which selection by interval keeps the term with the
// given coefficients. For one coefficient, it is the probability of its likelier sign. For several,
// it is the c at which 0 lies on the edge of their joint 2c − 1 region, an ellipsoid. It is NaN if
// the draws are too few to place that region.
func (m *Model) Confidence(columns []int) float64 {
	if len(columns) == 1 {
		p := m.Coef[columns[0]].PPositive
		return max(p, 1-p)
	}
	if m.ClosedForm {
		ss, df := m.Solution.ExtraSS(columns)
		return 1 - dist.FUpper(ss/float64(df)/(m.Solution.RSS/m.Nu), float64(df), m.Nu)/2
	}
	draws := m.chains.thinned(regionDraws)
	count := len(draws.sigma)
	if count < 2*len(columns) {
		return math.NaN()
	}
	centred, mean := mat.NewDense(count, len(columns), nil), make([]float64, len(columns))
	for a, j := range columns {
		values := draws.linear(0, m.basis.loadings[j])
		offset := floats.Sum(values) / float64(count)
		floats.AddConst(-offset, values)
		centred.SetCol(a, values)
		mean[a] = m.basis.origin[j] + offset
	}
	factor := mat.DenseCopyOf(centred)
	triangularise(factor)
	distance := func(v []float64) float64 { // Mahalanobis's, squared and over count − 1
		solve(upper(factor, len(columns)), blas.Trans, v)
		return floats.Dot(v, v)
	}
	edge, inside := distance(mean), 0
	for _, v := range rowsOf(centred) {
		if distance(v) < edge {
			inside++
		}
	}
	return (1 + float64(inside)/float64(count)) / 2
}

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
