package selection

import (
	"context"
	"math"

	"github.com/reportgen/reportgen/analyses/dist"
	"github.com/reportgen/reportgen/analyses/model"
	"github.com/reportgen/reportgen/analyses/ols"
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
	robust    *ols.Model // for Wald tests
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
	clear(r.tried)
	return c.criterion, err
}

func (r *refitter) try(term int) (Step, error) {
	step, next := undefinedStep(), r.in.toggled(term)
	if r.in[term] && r.current.robust != nil {
		return wald(r.current.robust, r.in, term), nil
	}
	c, err := r.score(next)
	if err != nil {
		return step, err
	}
	if c.robust != nil {
		return wald(c.robust, next, term), nil
	}
	r.tried[next.key()] = c
	small, large := r.current, c
	if r.in[term] {
		small, large = large, small
	}
	step.DF, step.Criterion = large.rank-small.rank, c.criterion
	if r.fit.Bayes == nil && step.DF > 0 {
		step.F = max(0, small.rss-large.rss) / float64(step.DF) / (large.rss / float64(large.df))
	}
	if r.options.By == P {
		step.P = dist.FUpper(step.F, float64(step.DF), float64(large.df))
	}
	return step, nil
}

// wald tests a term in m, the model of the terms in.
func wald(m *ols.Model, in set, term int) Step {
	test := m.Wald(m.Design.Terms[len(in[:term].indices())].Indices())
	return Step{DF: test.DF, F: test.F, P: test.P, Criterion: math.NaN()}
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
		r.result.CriterionMCSE = max(r.result.CriterionMCSE, criteria.CriteriaMCSE)
		return c, err
	case by == P && r.fit.Robust():
		c.robust, err = ols.Fit(r.ctx, d, r.fit.OLS)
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
