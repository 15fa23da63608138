package main

import (
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/reportgen/reportgen/internal/random"
)

const colonRows = 47

// The moments to match. The covariances have divisor n.
var (
	colonMean = []float64{2870.80851, 306.765957, 243.191489, 109.021277, 8.54319149}
	colonCov  = []float64{
		250239.9, 74905.9552, 57017.9516, 23563.919, 1672.00316,
		74905.9552, 37513.9239, 22300.9172, 6497.38796, 746.415002,
		57017.9516, 22300.9172, 25375.6442, 2746.88954, 416.684495,
		23563.919, 6497.38796, 2746.88954, 5518.10593, 197.468017,
		1672.00316, 746.415002, 416.684495, 197.468017, 20.42926,
	}
	// What looks natural.
	colonFloor   = []float64{1700, 25, 15, 5, 0.5}
	colonCeiling = []float64{3800, 800, 750, 350, 19}
)

// colon draws tables with the right moments until one has only natural values.
func colon() string {
	r := random.Seed(1).With("colon").New()
	for {
		// Calories run from poor to rich countries; the diet varies more among the rich.
		z := mat.NewDense(colonRows, len(colonMean), nil)
		for i := range colonRows {
			wealth := r.Float64()
			spread := 0.3 + wealth
			z.SetRow(i, []float64{wealth, spread * r.NormFloat64(), spread * r.NormFloat64(), spread * r.NormFloat64(), r.NormFloat64()})
		}
		x, natural := withMoments(z), true
		for j, floor := range colonFloor {
			natural = natural && mat.Min(x.ColView(j)) >= floor && mat.Max(x.ColView(j)) <= colonCeiling[j]
		}
		if !natural {
			continue
		}
		lines := []string{"総熱量,肉類,乳製品,酒類,大腸がん"}
		for i := range colonRows {
			v := x.RawRowView(i)
			lines = append(lines, fmt.Sprintf("%.4f,%.4f,%.4f,%.4f,%.6f", v[0], v[1], v[2], v[3], v[4]))
		}
		return strings.Join(lines, "\n") + "\n"
	}
}

// withMoments returns mean + (z − z̄)·A⁻¹·B, where AᵀA is z's covariance and BᵀB is colonCov.
func withMoments(z *mat.Dense) *mat.Dense {
	var cov mat.SymDense
	stat.CovarianceMatrix(&cov, z, nil)
	var inverse mat.TriDense
	if err := inverse.InverseTri(root(&cov)); err != nil {
		panic(err)
	}
	var x mat.Dense
	x.Product(z, &inverse, root(mat.NewSymDense(len(colonMean), colonCov)))
	x.Scale(math.Sqrt(colonRows/(colonRows-1.0)), &x)
	for j, mean := range colonMean {
		shift := mean - mat.Sum(x.ColView(j))/colonRows
		for i := range colonRows {
			x.Set(i, j, x.At(i, j)+shift)
		}
	}
	return &x
}

func root(cov *mat.SymDense) mat.Triangular {
	var factor mat.Cholesky
	if !factor.Factorize(cov) {
		panic("a covariance matrix is not positive definite")
	}
	return factor.RawU()
}
