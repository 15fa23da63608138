package ols

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/reportgen/reportgen/analyses/design"
)

// Steps returns, for each pair of neighbouring points, the second less the first: in the fitted
// value and in q. There may be at most BlockRows points.
func (s *Solution) Steps(p *design.Points) (fitted []float64, q [][]float64) {
	b := s.NewPointReader(p).Read(0)
	for i := 0; i+1 < b.Len; i += 2 {
		step := make([]float64, s.Rank)
		for j, column := range b.Q() {
			step[j] = column[i+1] - column[i]
		}
		fitted, q = append(fitted, b.Fitted[i+1]-b.Fitted[i]), append(q, step)
	}
	return fitted, q
}

// Differences estimates how the mean response differs within each pair of points; see Steps.
func (m *Model) Differences(p *design.Points) []Estimate {
	fitted, steps := m.Steps(p)
	all := make([]Estimate, len(steps))
	for i, q := range steps {
		classical, robust := floats.Dot(q, q), 0.0
		se := m.Sigma * math.Sqrt(classical)
		for a, row := range m.meat {
			robust += q[a] * (row[a]*q[a] + 2*floats.Dot(row[:a], q[:a]))
		}
		if m.meat != nil {
			se = m.robustSE(robust, classical)
		}
		all[i] = newEstimate(fitted[i], se, m.Critical)
	}
	return all
}
