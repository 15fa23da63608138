package compare

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// tie is the relative difference below which two criteria count as equal, and the earlier model wins.
const tie = 1e-11

// Criterion is one model's value of an information criterion. Lower is better.
type Criterion struct {
	Value float64
	// Delta is Value less the best model's. It is NaN unless two models have the criterion.
	Delta float64
	// SE is the standard error of Delta, from the rows' terms: √n times the SD of their
	// differences. Only WAIC and LOOIC have one.
	SE   float64
	Best bool

	pointwise []float64
}

// rank fills in every entry's criteria.
func (r *Result) rank() {
	var aic, bic, waic, joint, loo []*Criterion
	for i := range r.Entries {
		e := &r.Entries[i]
		none := Criterion{Value: math.NaN(), Delta: math.NaN(), SE: math.NaN()}
		e.AIC, e.BIC, e.WAIC, e.JointWAIC, e.LOOIC = none, none, none, none, none
		if b := e.Model.Bayes; b != nil {
			e.WAIC.Value, e.JointWAIC.Value, e.LOOIC.Value = b.WAIC, b.JointWAIC, b.LOOIC
			e.WAIC.pointwise, e.LOOIC.pointwise = b.PointwiseWAIC, b.PointwiseLOO
		} else {
			e.AIC.Value, e.BIC.Value = e.Model.OLS.AIC, e.Model.OLS.BIC
		}
		aic, bic = append(aic, &e.AIC), append(bic, &e.BIC)
		waic, joint, loo = append(waic, &e.WAIC), append(joint, &e.JointWAIC), append(loo, &e.LOOIC)
	}
	for _, criteria := range [][]*Criterion{aic, bic, waic, joint, loo} {
		measureFromBest(criteria)
	}
}

func measureFromBest(criteria []*Criterion) {
	criteria = slices.DeleteFunc(criteria, func(c *Criterion) bool { return math.IsNaN(c.Value) })
	if len(criteria) < 2 {
		return
	}
	best := criteria[0]
	for _, c := range criteria {
		if c.Value < best.Value-tie*math.Abs(best.Value) {
			best = c
		}
	}
	best.Best = true
	differences := make([]float64, len(best.pointwise))
	for _, c := range criteria {
		if c.Delta = c.Value - best.Value; len(differences) > 1 {
			floats.SubTo(differences, c.pointwise, best.pointwise)
			c.SE = math.Sqrt(float64(len(differences))) * stat.StdDev(differences, nil)
		}
		if c.Delta <= tie*math.Abs(best.Value) {
			c.Delta = 0
		}
	}
}
