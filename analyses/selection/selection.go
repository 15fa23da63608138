// Package selection chooses among a model's terms. Terms enter and leave whole, a term stays while
// one that contains it does, and every candidate is judged on the rows of the model it started from.
package selection

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/reportgen/reportgen/analyses/bayes"
	"github.com/reportgen/reportgen/analyses/model"
)

// Action is what a step does.
type Action string

// The actions.
const (
	Start Action = "start"
	Drop  Action = "drop"
	Add   Action = "add"
)

// Step is one move of a stepwise search.
type Step struct {
	Action Action
	Term   string // "" for Start
	DF     int    // estimable coefficients gained or lost
	Size   int    // terms in the model after the step
	// F tests the term in the larger of the two models. It is NaN for Bayesian models and if DF
	// is 0. P is its p-value, in a search by p only.
	F, P float64
	// Criterion is the model's after the step. It is NaN in a search by p, and where undefined.
	Criterion float64

	index int // of the term
}

// Subset is the best model with some number of terms.
type Subset struct {
	Terms     []string
	Criterion float64
}

// Result is the chosen model and the way to it. Of Decisions, Path and Best, one is set.
type Result struct {
	Options Options      // with the defaults filled in, and Keep spelt as the model's terms are
	From    *model.Model // the model that was searched
	Model   *model.Model // refitted on the same rows with From's options
	Dropped []string     // in From's order; never nil

	Decisions []Decision // by interval: one for each of From's terms
	Path      []Step     // stepwise: Start, then each move made
	Declined  []Step     // stepwise: the moves still open at the end
	Best      []Subset   // all subsets: by rising number of terms

	// SizesUnproven is set when there were too many subsets to be sure of the best of every size.
	// Best then holds the best that were seen. The chosen model is still the best of all.
	SizesUnproven bool
	// LastTerm is set when a model without an intercept ends with one term, which stays whatever its merit.
	LastTerm bool
	// Undefined counts the candidates whose criterion or test does not exist, and so were passed over.
	Undefined int
	// CriterionMCSE is roughly the largest Monte Carlo error in a criterion; 0 if they are exact.
	CriterionMCSE float64
	// LostQuantities names those of From's quantities that the chosen model cannot give, since
	// they use a coefficient that was dropped.
	LostQuantities []string
}

// Run selects among the terms of m. A refusal is an *Error; the refit's errors are model.Fit's.
func Run(ctx context.Context, m *model.Model, o Options) (*Result, error) {
	p, err := newPlan(m.Design, m.Options, o)
	if err != nil {
		return nil, err
	}
	if m.Bayes == nil && m.OLS.Perfect {
		return nil, refuse("from", "check that no predictor is computed from the response, and that there are more rows than coefficients",
			"the model fits every row exactly, so its terms have no tests and it has no AIC or BIC")
	}
	r := &Result{Options: p.options, From: m}
	chosen, err := p.choose(ctx, r)
	if err != nil {
		return nil, err
	}
	r.Dropped = p.names(chosen, false)
	r.LastTerm = !m.Design.Intercept && len(chosen.indices()) == 1
	if err := r.refit(ctx, chosen); err != nil {
		return nil, err
	}
	return r, nil
}

func (p *plan) choose(ctx context.Context, r *Result) (set, error) {
	if p.options.By == Interval {
		return p.byInterval(r), nil
	}
	var found winners
	var err error
	switch all := p.options.Search == All; {
	case all && p.refits:
		found, err = everySubset(p.scope, newRefitter(ctx, p, r), r)
	case all:
		found, err = bestSubsets(ctx, p.scope, newSpace(r.From.OLS.Solution, p), r)
	case p.refits:
		return p.stepwise(ctx, newRefitter(ctx, p, r), r)
	default:
		return p.stepwise(ctx, newUpdater(newSpace(r.From.OLS.Solution, p), p.options.By == P), r)
	}
	if err != nil {
		return nil, err
	}
	if best := found.conclude(p.scope, r); best != nil {
		return best, nil
	}
	return nil, p.errUndefined()
}

func (p *plan) errUndefined() error {
	return refuse("by", "use by: interval, more rows or fewer terms",
		"by: %s is undefined for these models: too few rows are left over, or some row alone determines a coefficient", p.options.By)
}

// lostQuantity is the failure of a quantity that the chosen model took over.
type lostQuantity struct {
	error
	name string
}

// refit fits the chosen terms with From's quantities, as far as they still exist, and the new ones.
func (r *Result) refit(ctx context.Context, chosen set) error {
	from, added := r.From, r.Options.Quantities
	if len(r.Dropped)+len(added) == 0 {
		r.Model = from
		return nil
	}
	d, err := from.Design.Subset(chosen.indices())
	if err != nil {
		return err
	}
	for {
		var plain, marked []bayes.Quantity
		if from.Bayes != nil {
			plain = slices.DeleteFunc(slices.Clone(from.Options.Bayes.Quantities), func(q bayes.Quantity) bool {
				return slices.Contains(r.LostQuantities, q.Name) ||
					slices.ContainsFunc(added, func(own bayes.Quantity) bool { return own.Name == q.Name })
			})
		}
		for _, q := range plain {
			marked = append(marked, markFailure(q))
		}
		r.Model, err = model.Fit(ctx, d, from.Options.WithQuantities(append(marked, added...)))
		lost, ok := errors.AsType[lostQuantity](err)
		if !ok {
			return err
		}
		r.LostQuantities = append(r.LostQuantities, lost.name)
	}
}

func markFailure(q bayes.Quantity) bayes.Quantity {
	return bayes.Quantity{Name: q.Name, Eval: func(d *bayes.Draws) ([]float64, error) {
		values, err := q.Eval(d)
		if err != nil {
			return nil, lostQuantity{err, q.Name}
		}
		return values, nil
	}}
}

func undefinedStep() Step { return Step{F: math.NaN(), P: math.NaN(), Criterion: math.NaN()} }
