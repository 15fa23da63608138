package diagnostics

import (
	"math"

	"github.com/reportgen/reportgen/analyses/design"
)

// ScaleLocation returns √|StdResidual| for each row, to plot against Fitted.
func (r *Result) ScaleLocation() []float64 {
	roots := make([]float64, r.N)
	for i, std := range r.StdResidual {
		roots[i] = math.Sqrt(math.Abs(std))
	}
	return roots
}

// Predictor returns the model's only variable with its value in each row, if that variable is a
// number or a date. Otherwise it returns nil, and residuals are best plotted against Fitted.
func (r *Result) Predictor() (*design.Variable, []float64) {
	d := r.design
	if len(d.Variables) != 1 || d.Variables[0].Levels != nil {
		return nil, nil
	}
	values := make([]float64, r.N)
	for i := range values {
		values[i] = d.Variables[0].Column.Numbers[d.Row(i)]
	}
	return d.Variables[0], values
}

// CooksContour returns the two curves on which Cook's distance has the given value, for a plot of
// StdResidual against Leverage: ±√(distance·k(1 − h)/h). They span the rows' leverages below 1.
func (r *Result) CooksContour(distance float64) (upper, lower Curve) {
	const points = 48
	reach := 0.0
	for _, h := range r.Leverage {
		if h < 1 {
			reach = max(reach, h)
		}
	}
	if reach == 0 {
		return upper, lower
	}
	reach = min(1.1*reach, 1)
	for i := 1; i <= points; i++ {
		h := reach * float64(i*i) / (points * points)
		std := math.Sqrt(distance * float64(r.Rank) * max(0, 1-h) / h)
		upper.X, upper.Y, lower.Y = append(upper.X, h), append(upper.Y, std), append(lower.Y, -std)
	}
	lower.X = upper.X
	return upper, lower
}
