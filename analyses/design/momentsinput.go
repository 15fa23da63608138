package design

import (
	"fmt"
	"math"
	"slices"

	"github.com/reportgen/reportgen/analyses/frame"
	"github.com/reportgen/reportgen/internal/dd"
)

// MomentsInput is a summary of data as a paper prints it: Cov, or else SD and Cor.
type MomentsInput struct {
	N            int
	Names, Units []string // Units may be nil
	Mean         []float64
	Cov, Cor     [][]float64
	SD           []float64
	DivisorN     bool // the covariances or SDs were divided by n, not n − 1
}

// MomentsError is a fault in a MomentsInput.
type MomentsError struct {
	Field       string // "n", "mean", "cov", "sd" or "cor"
	Row, Column int    // from 0; -1 where it does not apply
	Message     string
	Hint        string
}

func (e *MomentsError) Error() string { return e.Message }

// momentsTolerance, in units of correlation, is the rounding that a computed matrix may carry.
const momentsTolerance = 1e-12

// NewMoments checks that the matrix is symmetric and positive definite. The error is a *MomentsError.
func NewMoments(in MomentsInput) (*frame.Moments, error) {
	field, matrix, scale := "cor", in.Cor, in.SD
	if in.Cov != nil {
		field, matrix, scale = "cov", in.Cov, slices.Repeat([]float64{1}, len(in.Names))
	}
	if err := in.checkVectors(scale); err != nil {
		return nil, err
	}
	if err := checkMatrix(field, matrix, in.Names); err != nil {
		return nil, err
	}
	divisor := float64(in.N - 1)
	if in.DivisorN {
		divisor++
	}
	m := &frame.Moments{N: in.N, Names: in.Names, Units: make([]string, len(in.Names)), Mean: in.Mean}
	copy(m.Units, in.Units)
	for i, row := range matrix {
		m.Scatter = append(m.Scatter, make([]float64, len(matrix)))
		for j, v := range row[:i+1] {
			m.Scatter[i][j] = v * scale[i] * scale[j] * divisor
			m.Scatter[j][i] = m.Scatter[i][j]
		}
	}
	return m, nil
}

func (in MomentsInput) checkVectors(sd []float64) error {
	const order = "give one for each variable, in the order of `mean`"
	size := len(in.Names)
	switch {
	case size == 0 || size > MaxColumns || len(in.Mean) != size:
		return &MomentsError{"mean", -1, -1, fmt.Sprintf("moments need the means of 1 to %d variables", MaxColumns), "write mean: {x: 1.5, y: 20}"}
	case in.N <= size:
		return &MomentsError{"n", -1, -1, fmt.Sprintf("n is %d, too few rows for %d variables", in.N, size), "n must exceed the number of variables"}
	case len(sd) != size:
		return &MomentsError{"sd", -1, -1, fmt.Sprintf("there are %d standard deviations for %d variables", len(sd), size), order}
	}
	for i, name := range in.Names {
		if !(math.Abs(in.Mean[i]) < largest) {
			return &MomentsError{"mean", i, -1, fmt.Sprintf("the mean of %q is %v", name, in.Mean[i]), fmt.Sprintf("it must be a number below %g", largest)}
		}
		if !(sd[i] > 0 && sd[i] < largest) {
			return &MomentsError{"sd", i, -1, fmt.Sprintf("the standard deviation of %q is %v", name, sd[i]), "it must be a positive number"}
		}
	}
	return nil
}

func checkMatrix(field string, matrix [][]float64, names []string) error {
	const square = "give the whole square matrix, in the order of `mean`"
	if len(matrix) != len(names) {
		return &MomentsError{field, -1, -1, fmt.Sprintf("%s has %d rows for %d variables", field, len(matrix), len(names)), square}
	}
	for i, row := range matrix {
		switch {
		case len(row) != len(names):
			return &MomentsError{field, i, -1, fmt.Sprintf("the row of %q has %d numbers for %d variables", names[i], len(row), len(names)), square}
		case field == "cor" && !(math.Abs(row[i]-1) <= momentsTolerance):
			return &MomentsError{field, i, i, fmt.Sprintf("the correlation of %q with itself is %v", names[i], row[i]), "the diagonal must be 1"}
		case !(row[i] > 0 && row[i] < largest*largest):
			return &MomentsError{field, i, i, fmt.Sprintf("the variance of %q is %v", names[i], row[i]), "it must be a positive number"}
		}
		for j, v := range row[:i] {
			bound := math.Sqrt(row[i]) * math.Sqrt(matrix[j][j])
			if !(math.Abs(v-matrix[j][i]) <= momentsTolerance*bound) {
				return &MomentsError{field, i, j, fmt.Sprintf("%s is not symmetric: it gives %q and %q both %v and %v", field, names[j], names[i], matrix[j][i], v), "make the two equal"}
			}
			if math.Abs(v) > bound {
				return &MomentsError{field, i, j, fmt.Sprintf("%s is not positive definite: %q and %q have a correlation of %.4g", field, names[j], names[i], v/bound), "look for a mistyped number"}
			}
		}
	}
	var factor dd.Cholesky
	for i, row := range matrix {
		column := make([]dd.Float, i+1)
		for j := range column {
			column[j] = dd.Of(row[j])
		}
		r, pivot := factor.Project(column)
		if !(pivot.Hi > momentsTolerance*row[i]) {
			return &MomentsError{field, i, -1, fmt.Sprintf("%s is not positive definite: the variables before %q leave it no variance of its own", field, names[i]),
				"look for a mistyped number, give more digits, or leave out a variable that the others determine"}
		}
		factor = factor.Extend(r, pivot)
	}
	return nil
}
