package diagnostics

import (
	"math"

	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/reportgen/reportgen/analyses/ols"
)

// VIF is a term's variance inflation factor, generalised to several columns as by Fox and Monette.
type VIF struct {
	Term  string
	DF    int // the term's columns
	Value float64
	// Scaled is Value^(1/DF), which the usual thresholds of 5 and 10 fit whatever DF is.
	Scaled float64
	// Dependent is set when the term is part of an exact dependence. Its values are then NaN.
	Dependent bool
}

// inflation returns det(S)·det(C) for each term, where S is the term's block of the
// cross-products, centred if there is an intercept, and C is its block of their inverse.
func inflation(s *ols.Solution) []VIF {
	d := s.Design
	dependent := make([]bool, len(d.Columns))
	for _, alias := range s.Aliased {
		dependent[alias.Column] = true
		for _, column := range alias.On {
			dependent[column] = true
		}
	}
	u, r := s.U(), s.R()
	if d.Intercept {
		r = r[1:]
	}
	all := make([]VIF, len(d.Terms))
	for t, term := range d.Terms {
		v := VIF{Term: term.Name, DF: term.End - term.Start, Value: math.NaN()}
		for _, column := range term.Indices() {
			v.Dependent = v.Dependent || dependent[column]
		}
		if !v.Dependent {
			columns, inverse := mat.NewDense(v.DF, len(r), nil), mat.NewDense(v.DF, s.Rank, nil)
			for j, column := range term.Indices() {
				inverse.SetRow(j, u[column])
				for i, row := range r {
					columns.Set(j, i, row[column])
				}
			}
			v.Value = max(1, math.Exp(logGramDet(columns)+logGramDet(inverse)))
		}
		v.Scaled = math.Pow(v.Value, 1/float64(v.DF))
		all[t] = v
	}
	return all
}

// logGramDet returns log det(AAᵀ) from A = LQ. It overwrites A.
func logGramDet(a *mat.Dense) float64 {
	rows, _ := a.Dims()
	lapack64.Gelqf(a.RawMatrix(), make([]float64, rows), make([]float64, rows), rows)
	sum := 0.0
	for i := range rows {
		sum += 2 * math.Log(math.Abs(a.At(i, i)))
	}
	return sum
}
