package diagnostics

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/reportgen/reportgen/analyses/dist"
)

// MaxShapiroRows is the largest sample for which the Shapiro–Wilk approximations hold.
const MaxShapiroRows = 5000

// shapiroWilk tests 3 to MaxShapiroRows sorted values, not all equal, for normality, by Royston's
// approximations to the weights and to the distribution of W (algorithm AS R94).
func shapiroWilk(sorted []float64) Test {
	n := len(sorted)
	if n < 3 || n > MaxShapiroRows {
		return noTest()
	}
	r := stat.Correlation(shapiroWeights(n), sorted, nil)
	w := min(r*r, 1)
	return Test{Statistic: w, P: shapiroP(w, float64(n))}
}

// shapiroWeights returns the normal scores scaled to unit length, with the outer one or two
// pairs corrected by polynomials in 1/√n.
func shapiroWeights(n int) []float64 {
	a := dist.NormalScores(n)
	if n == 3 {
		return a
	}
	floats.Scale(1/floats.Norm(a, 2), a)
	u := 1 / math.Sqrt(float64(n))
	corrections := []float64{polynomial(u, 0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056)}
	if n > 5 {
		corrections = append(corrections, polynomial(u, 0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633))
	}
	left := 1.0 // of the squared length, for the inner weights
	for i, correction := range corrections {
		a[i] -= correction
		a[n-1-i] = -a[i]
		left -= 2 * a[i] * a[i]
	}
	inner := a[len(corrections) : n-len(corrections)]
	floats.Scale(math.Sqrt(left)/floats.Norm(inner, 2), inner)
	return a
}

// shapiroP is exact for three values; otherwise a transform of W is close to normal.
func shapiroP(w, n float64) float64 {
	if n == 3 {
		return max(0, 6/math.Pi*math.Asin(math.Sqrt(w))-2)
	}
	y := math.Log1p(-w)
	mean := polynomial(math.Log(n), -1.5861, -0.31082, -0.083751, 0.0038915)
	logSD := polynomial(math.Log(n), -0.4803, -0.082676, 0.0030302)
	if n <= 11 {
		y = -math.Log(polynomial(n, -2.273, 0.459) - y)
		mean = polynomial(n, 0.544, -0.39978, 0.025054, -0.0006714)
		logSD = polynomial(n, 1.3822, -0.77857, 0.062767, -0.0020322)
	}
	return dist.NormalCDF((mean - y) / math.Exp(logSD))
}

// polynomial returns c[0] + c[1]·x + c[2]·x² + ...
func polynomial(x float64, c ...float64) float64 {
	sum := 0.0
	for i := len(c) - 1; i >= 0; i-- {
		sum = sum*x + c[i]
	}
	return sum
}
