package design

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/reportgen/reportgen/analyses/gram"
	"github.com/reportgen/reportgen/internal/dd"
	"github.com/reportgen/reportgen/internal/diag"
)

// polynomials are orthonormal on the data. With t = x − centre, p₋₁ = 0 and p₀ = 1/norm[0], they
// follow norm[j+1]·pⱼ₊₁ = (t − alpha[j])·pⱼ − norm[j]·pⱼ₋₁.
type polynomials struct {
	centre      float64
	alpha, norm []float64
}

// learnPoly finds the recurrence. As in R, it uses every row that has the argument, even one that
// is dropped for another cause, and no weights.
func (d *Design) learnPoly(f *Factor) error {
	degree := int(f.Expr.Value)
	x := evaluator{table: table{n: d.Frame.Rows, cells: d.table.cells}}
	p := &polynomials{}
	t := make([]float64, 0, x.n)
	var seen []float64
	for index := range gram.Blocks(x.n) {
		x.seek(index)
		for _, v := range x.evaluate(f, f.Expr).Hi {
			if v-v != 0 {
				continue
			}
			if len(seen) <= degree && !slices.Contains(seen, v) {
				seen = append(seen, v)
			}
			t = append(t, v-seen[0])
		}
	}
	if len(seen) <= degree {
		return diag.At(f.Expr.Offset, "%s needs %d distinct values, but there are %d", f.Name, degree+1, len(seen)).WithHint("lower the degree")
	}
	p.centre = seen[0]
	previous, current := make([]float64, len(t)), slices.Repeat([]float64{1}, len(t))
	for {
		norm := floats.Norm(current, 2)
		if p.norm = append(p.norm, norm); len(p.alpha) == degree {
			f.poly = p
			return nil
		}
		floats.Scale(1/norm, current)
		alpha := 0.0
		for i, v := range current {
			alpha += t[i] * v * v
		}
		p.alpha = append(p.alpha, alpha)
		for i, v := range current {
			previous[i] = (t[i]-alpha)*v - norm*previous[i]
		}
		previous, current = current, previous
	}
}

// polynomials evaluates a Poly factor's columns.
func (x *evaluator) polynomials(f *Factor) []gram.Vector {
	p, argument := f.poly, x.evaluate(f, f.Expr)
	all := []gram.Vector{
		x.vector(func(int) dd.Float { return dd.Float{} }),
		x.vector(func(int) dd.Float { return dd.Of(1 / p.norm[0]) }),
	}
	for j, alpha := range p.alpha {
		previous, current := all[j], all[j+1]
		all = append(all, x.vector(func(i int) dd.Float {
			t := argument.At(i).Plus(-p.centre).Plus(-alpha)
			return t.Mul(current.At(i)).Sub(previous.At(i).Times(p.norm[j])).Times(1 / p.norm[j+1])
		}))
	}
	return all[2:]
}
