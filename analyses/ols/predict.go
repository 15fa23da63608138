package ols

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/analyses/dist"
)

// Prediction is what a model says at one new point.
type Prediction struct {
	Mean, New    Estimate // the mean response, and a new observation of the point's weight
	NotEstimable bool     // the point breaks a dependence among the columns; all values are NaN
	Extrapolated bool     // see design.Points.Outside
}

// Predict evaluates the model at points that its design encoded, on the response's transformed scale.
func (m *Model) Predict(ctx context.Context, p *design.Points, level float64) ([]Prediction, error) {
	critical := dist.TCritical(level, float64(m.TestDF))
	all := make([]Prediction, p.N)
	err := scan(ctx, p.N, func() *Reader { return m.NewPointReader(p) }, func(b *Block) {
		for i, se := range m.meanErrors(b) {
			value := b.Fitted[i]
			if math.IsNaN(value) {
				se = value
			}
			all[b.Start+i] = Prediction{
				Mean: newEstimate(value, se, critical), New: newEstimate(value, math.Hypot(se, m.Sigma/math.Sqrt(p.Weight(b.Start+i))), critical),
				NotEstimable: math.IsNaN(value), Extrapolated: len(p.Outside(b.Start+i)) > 0,
			}
		}
	})
	return all, err
}

// meanErrors returns the standard error of each fitted value: σ|q|, or σ√(qᵀ·meat·q).
func (m *Model) meanErrors(b *Block) []float64 {
	variance := b.Leverage()
	robust, product := b.buffers.Next(b.Len), b.buffers.Next(b.Len)
	clear(robust)
	q := b.Q()
	for a, row := range m.meat {
		floats.ScaleTo(product, row[a], q[a])
		for c, v := range row[:a] {
			floats.AddScaled(product, 2*v, q[c])
		}
		floats.Mul(product, q[a])
		floats.Add(robust, product)
	}
	for i, classical := range variance {
		if m.meat == nil {
			robust[i] = m.Sigma * math.Sqrt(classical)
		} else {
			robust[i] = m.robustSE(robust[i], classical)
		}
	}
	return robust
}
