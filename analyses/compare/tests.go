package compare

import (
	"context"
	"math"

	"github.com/reportgen/reportgen/analyses/dist"
	"github.com/reportgen/reportgen/analyses/ols"
)

// Test is the F test of whether the larger of two nested least-squares models fits better.
type Test struct {
	Small, Large string // the models' ids
	DF, ErrorDF  int
	SS           float64 // the fall in RSS
	F, P         float64 // NaN if the error variance is 0, or the robust covariance is singular
	// ErrorFrom names the model whose error variance or covariance is used. For a classical test
	// it is the largest of the compared models that contains both.
	ErrorFrom string
	// Robust marks a Wald test with the larger model's robust covariance.
	Robust bool
}

// Reason is why two neighbours have no test.
type Reason string

// The reasons.
const (
	Bayesian   Reason = "bayesian"   // one or both are Bayesian
	NotNested  Reason = "not_nested" // neither is a special case of the other
	Equivalent Reason = "equivalent" // each is: they have the same fitted values
	// Reparametrised is for a larger model with robust errors that does not give the smaller by
	// setting coefficients to 0, such as factor(x) beside x.
	Reparametrised Reason = "reparametrised"
)

// Gap is a pair of neighbours without a test.
type Gap struct {
	First, Second string
	Reason        Reason
}

func (r *Result) testNeighbours(ctx context.Context) error {
	for i := 1; i < len(r.Entries); i++ {
		reason, err := r.test(ctx, &r.Entries[i-1], &r.Entries[i])
		if err != nil {
			return err
		}
		if reason != "" {
			r.Untested = append(r.Untested, Gap{r.Entries[i-1].ID, r.Entries[i].ID, reason})
		}
	}
	return nil
}

// test adds the test of two models, or returns why there is none.
func (r *Result) test(ctx context.Context, small, large *Entry) (Reason, error) {
	if small.Model.Bayes != nil || large.Model.Bayes != nil {
		return Bayesian, nil
	}
	if small.Model.OLS.Rank > large.Model.OLS.Rank {
		small, large = large, small
	}
	s, l := small.Model.OLS, large.Model.OLS
	if within, err := nested(ctx, s.Solution, l.Solution); err != nil || !within {
		return NotNested, err
	}
	t := Test{Small: small.ID, Large: large.ID, DF: l.Rank - s.Rank, SS: max(0, s.RSS-l.RSS), F: math.NaN(), P: math.NaN()}
	switch {
	case t.DF == 0:
		return Equivalent, nil
	case large.Model.Options.Robust():
		extra := missingColumns(l.Solution, s.Design)
		if len(extra) != t.DF {
			return Reparametrised, nil
		}
		wald := l.Wald(extra)
		t.F, t.P, t.ErrorDF, t.ErrorFrom, t.Robust = wald.F, wald.P, l.TestDF, large.ID, true
	default:
		widest, err := r.widest(ctx, large)
		if err != nil {
			return "", err
		}
		t.ErrorFrom = widest.ID
		t.classical(widest.Model.OLS.Solution)
	}
	r.Tests = append(r.Tests, t)
	return "", nil
}

func (t *Test) classical(errors *ols.Solution) {
	if t.ErrorDF = errors.DF; !errors.Perfect {
		t.F = t.SS / float64(t.DF) / (errors.RSS / float64(errors.DF))
		t.P = dist.FUpper(t.F, float64(t.DF), float64(errors.DF))
	}
}

// widest returns the least-squares model of highest rank that contains e's and has residuals.
func (r *Result) widest(ctx context.Context, e *Entry) (*Entry, error) {
	best := e
	for i := range r.Entries {
		if m := r.Entries[i].Model; m.Bayes == nil && !m.OLS.Perfect && m.OLS.Rank > best.Model.OLS.Rank {
			within, err := nested(ctx, e.Model.OLS.Solution, m.OLS.Solution)
			if err != nil {
				return nil, err
			}
			if within {
				best = &r.Entries[i]
			}
		}
	}
	return best, nil
}
