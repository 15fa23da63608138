package selection

import (
	"context"
	"math"

	"github.com/reportgen/reportgen/analyses/dist"
	"github.com/reportgen/reportgen/analyses/model"
	"github.com/reportgen/reportgen/analyses/ols"
	"github.com/reportgen/reportgen/internal/parallel"
)

// refitter is the scorer that fits each candidate.
type refitter struct {
	*plan
	ctx     context.Context
	result  *Result
	in      set
	current candidate
	tried   map[string]candidate // since the last move, one of which is the next model
}

// candidate is what a search needs of one fit.
type candidate struct {
	criterion float64
	rank, df  int
	rss       float64
	mcse      float64
	robust    []Step // the Wald test of each term
}

func newRefitter(ctx context.Context, p *plan, r *Result) *refitter {
	return &refitter{plan: p, ctx: ctx, result: r, tried: map[string]candidate{}}
}

func (r *refitter) enter(in set) (_ float64, err error) {
	c, known := r.tried[in.key()]
	if !known {
		c, err = r.score(in)
	}
	r.in, r.current = in, c
	r.result.CriterionMCSE = max(r.result.CriterionMCSE, c.mcse)
	clear(r.tried)
	return c.criterion, err
}

func (r *refitter) try(terms []int) ([]Step, error) {
	next := make([]candidate, len(terms))
	err := parallel.Try(len(terms), func(i int) (err error) {
		if r.current.robust == nil || !r.in[terms[i]] { // the current fit has the Wald test of a drop
			next[i], err = r.score(r.in.toggled(terms[i]))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	steps := make([]Step, len(terms))
	for i, t := range terms {
		switch in := r.in.toggled(t); {
		case next[i].robust != nil:
			steps[i] = next[i].robust[len(in[:t].indices())]
		case r.current.robust != nil:
			steps[i] = r.current.robust[len(in[:t].indices())]
		case r.in[t]:
			steps[i], r.tried[in.key()] = r.step(next[i], r.current, next[i]), next[i]
		default:
			steps[i], r.tried[in.key()] = r.step(r.current, next[i], next[i]), next[i]
		}
		r.result.CriterionMCSE = max(r.result.CriterionMCSE, next[i].mcse)
	}
	return steps, nil
}

// step describes the move between two nested models that ends at one of them.
func (r *refitter) step(small, large, end candidate) Step {
	step := undefinedStep()
	step.DF, step.Criterion = large.rank-small.rank, end.criterion
	if r.fit.Bayes == nil && step.DF > 0 {
		step.F = max(0, small.rss-large.rss) / float64(step.DF) / (large.rss / float64(large.df))
	}
	if r.options.By == P {
		step.P = dist.FUpper(step.F, float64(step.DF), float64(large.df))
	}
	return step
}

// waldTests tests each of m's terms.
func waldTests(m *ols.Model) []Step {
	steps := make([]Step, len(m.Design.Terms))
	for t, term := range m.Design.Terms {
		test := m.Wald(term.Indices())
		steps[t] = Step{DF: test.DF, F: test.F, P: test.P, Criterion: math.NaN()}
	}
	return steps
}

func (r *refitter) score(in set) (candidate, error) {
	c := candidate{criterion: math.NaN(), rss: r.result.From.OLS.TSS}
	if err := r.ctx.Err(); err != nil || r.empty(in) {
		return c, err
	}
	d, err := r.design.Subset(in.indices())
	if err != nil {
		return c, err
	}
	switch by := r.options.By; {
	case by == WAIC || by == LOO:
		criteria, err := model.Score(r.ctx, d, r.fit)
		if c.rank, c.criterion = len(d.Columns), criteria.LOOIC; by == WAIC {
			c.criterion = r.fit.WAIC(criteria)
		}
		c.mcse = criteria.CriteriaMCSE
		return c, err
	case by == P && r.fit.Robust():
		m, err := ols.Fit(r.ctx, d, r.fit.OLS)
		if err == nil {
			c.robust = waldTests(m)
		}
		return c, err
	}
	s, err := ols.Solve(r.ctx, d, r.fit.OLS.Cache)
	if err != nil {
		return c, err
	}
	c.rank, c.df, c.rss = s.Rank, s.DF, s.RSS
	switch r.options.By {
	case AIC:
		c.criterion = s.AIC
	case BIC:
		c.criterion = s.BIC
	}
	return c, nil
}
