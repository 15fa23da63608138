package ols

import (
	"context"
	"math"
	"slices"

	"github.com/reportgen/reportgen/analyses/dist"
	"github.com/reportgen/reportgen/internal/dd"
)

// singularTolerance is the share of a classical variance below which a robust one counts as 0.
const singularTolerance = 1e-14

// Test is an F test that some coefficients are all 0, on DF and Model.TestDF degrees of freedom.
type Test struct {
	DF   int
	F, P float64
}

// ANOVARow is the type II test of one term.
type ANOVARow struct {
	Term string
	SS   float64
	Test
}

// estimable returns the places in Estimable of those columns that are there.
func (s *Solution) estimable(columns []int) (indices []int) {
	for _, j := range columns {
		if a, found := slices.BinarySearch(s.Estimable, j); found {
			indices = append(indices, a)
		}
	}
	return indices
}

// classical and robust return the covariance of two estimable coefficients, over σ².
func (s *Solution) classical(a, b int) dd.Float {
	a, b = min(a, b), max(a, b)
	return dd.Dot(s.rows[b], s.rows[a][b-a:])
}

func (m *Model) robust(a, b int) dd.Float { return dd.Dot(m.rows[b], m.sandwich[a][b:]) }

// robustSE takes a robust and a classical variance, both over σ².
func (m *Model) robustSE(robust, classical float64) float64 {
	if robust < singularTolerance*classical {
		return math.NaN()
	}
	return m.Sigma * math.Sqrt(robust)
}

// quadraticForm returns by how much bᵀV⁻¹b grows when the columns are tested along with the given
// ones, and the pivots of V's Cholesky factor. It ignores aliased columns.
func (s *Solution) quadraticForm(covariance func(a, b int) dd.Float, given, columns []int) (growth float64, pivots []float64) {
	first := s.estimable(given)
	all := append(first, s.estimable(columns)...)
	var factor dd.Cholesky
	beta, column := make([]dd.Float, len(all)), make([]dd.Float, len(all))
	for i, a := range all {
		for k, b := range all[:i+1] {
			column[k] = covariance(a, b)
		}
		r, pivot := factor.Project(column)
		factor, pivots, beta[i] = factor.Extend(r, pivot), append(pivots, pivot.Hi), s.beta[a]
	}
	z := factor.Solve(beta)[len(first):]
	return dd.Dot(z, z).Hi, pivots
}

// ExtraSS returns bᵀC⁻¹b for the estimable ones among columns, and their number, where C is their
// part of (XᵀWX)⁻¹. It is the rise in RSS when they are set to 0.
func (s *Solution) ExtraSS(columns []int) (ss float64, df int) {
	ss, pivots := s.quadraticForm(s.classical, nil, columns)
	return ss, len(pivots)
}

// Wald tests that the estimable ones among columns are all 0, with the model's covariance.
func (m *Model) Wald(columns []int) Test {
	ss, df := m.ExtraSS(columns)
	return m.test(ss, df, nil, columns)
}

// test makes the F test of columns in the model without the given ones, from its classical sum of squares.
func (m *Model) test(ss float64, df int, given, columns []int) Test {
	if df == 0 || m.Perfect {
		return Test{df, math.NaN(), math.NaN()}
	}
	if m.meat != nil {
		_, classical := m.quadraticForm(m.classical, given, columns)
		var robust []float64
		ss, robust = m.quadraticForm(m.robust, given, columns)
		for i := range robust {
			if math.IsNaN(m.robustSE(robust[i], classical[i])) {
				ss = math.NaN()
			}
		}
	}
	f := ss / float64(df) / (m.Sigma * m.Sigma)
	return Test{df, f, dist.FUpper(f, float64(df), float64(m.TestDF))}
}

// setANOVA tests each term in the model without the terms that it lies within.
func (m *Model) setANOVA(ctx context.Context) error {
	for i, t := range m.Design.Terms {
		if err := ctx.Err(); err != nil {
			return err
		}
		var higher []int
		for k, other := range m.Design.Terms {
			if k != i && t.Within(other) {
				higher = append(higher, other.Indices()...)
			}
		}
		row, own := ANOVARow{Term: t.Name}, t.Indices()
		if both := slices.Concat(higher, own); m.freesAlias(both) {
			with, without := m.without(higher), m.without(both)
			row.SS, row.DF = max(0, without.pivot.Sub(with.pivot).Hi), len(with.r)-len(without.r)
		} else {
			row.SS, _ = m.quadraticForm(m.classical, higher, own)
			row.DF = len(m.estimable(own))
		}
		if row.DF == 0 {
			row.SS = 0
		}
		row.Test = m.test(row.SS, row.DF, higher, own)
		if m.meat != nil && row.DF != len(m.estimable(own)) {
			row.F, row.P = math.NaN(), math.NaN()
		}
		m.ANOVA = append(m.ANOVA, row)
	}
	return nil
}

// freesAlias reports whether an aliased column could stand in for one of the columns if they were dropped.
func (s *Solution) freesAlias(columns []int) bool {
	dropped := func(j int) bool { return slices.Contains(columns, j) }
	return slices.ContainsFunc(s.Aliased, func(a Alias) bool { return !dropped(a.Column) && slices.ContainsFunc(a.On, dropped) })
}

// without regresses the response on all but the given columns.
func (s *Solution) without(columns []int) regression {
	f := newFactor(s.Design, s.sums)
	for j := range s.Design.Columns {
		if slices.Contains(columns, j) {
			continue
		}
		if r := f.regress(s.Design.Place(j)); !r.isExact() {
			f.extend(r)
		}
	}
	return f.regress(s.response.place)
}
