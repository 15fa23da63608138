// Package bayes finds the posterior of a linear model: exactly under flat priors and normal errors,
// and by Markov chains otherwise or on request. It starts from the least-squares solution and works
// in its whitened coordinates, so that collinearity and offsets do not slow the chains.
package bayes

import (
	"cmp"
	"context"
	"math"

	"github.com/reportgen/reportgen/analyses/bayes/convergence"
	"github.com/reportgen/reportgen/analyses/ols"
	"github.com/reportgen/reportgen/internal/parallel"
	"gonum.org/v1/gonum/floats"
)

// Sampler says where a model's draws come from.
type Sampler int

// The samplers.
const (
	Independent  Sampler = iota // no chains: the posterior is exact
	Gibbs                       // normal errors and flat priors
	Slice                       // normal errors and other priors
	ScaleMixture                // Student-t errors
	Metropolis                  // Student-t errors and many rows
)

// Model is a posterior with its summaries. It is immutable and safe for concurrent use.
type Model struct {
	Solution *ols.Solution // the least-squares solution that it starts from
	Options  Options       // with Level and Quantiles filled in; they refit any Subset
	// Nu is the degrees of freedom of a closed form. In any model, σ has moments below this order.
	Nu         float64
	ClosedForm bool // flat or Jeffreys priors and normal errors, even if chains were asked for
	Sampler    Sampler
	MCMC       MCMC // the sizes that ran; zero for the Independent sampler
	Draws      int  // behind the summaries that are not exact

	Coef         []Coefficient
	Sigma        Posterior   // the errors' scale
	R2, Multiple Posterior   // var(ŷ) / (var(ŷ) + error variance), and its root; undefined if StudentT ≤ 2
	Quantities   []Posterior // in the order of Options.Quantities
	Criteria

	// Shift is the posterior mean less the least-squares solution, in the coordinates of
	// ols.Block.Q; nil if they agree. A fitted value moves by q·Shift.
	Shift []float64

	Shortened        bool    // the default chains were cut short, since an iteration is costly
	WorstRHat        float64 // over the parameters above; 0 without chains
	LeastESS         float64 // likewise, bulk or tail
	PoorMixing       bool    // one of those two is past the bounds in package convergence
	UndefinedMoments bool    // some mean or SD above does not exist, and is NaN

	priors []Normal
	basis  *basis
	chains *sample     // nil for the Independent sampler
	lone   [][]float64 // directions that a single row with Student-t errors determines
}

// Coefficient is one row of the coefficient table.
type Coefficient struct {
	Name  string
	Prior Normal
	Posterior
	Std Posterior // times sd(x)/sd(y); undefined for the intercept
}

// Fit finds the posterior. A refusal is an *Error; an error from a Quantity is passed on as it is.
func Fit(ctx context.Context, s *ols.Solution, o Options) (*Model, error) {
	m, err := newModel(s, o)
	if err != nil {
		return nil, err
	}
	if o.MCMC != nil || !m.ClosedForm {
		if err := m.runChains(ctx, defaultLength); err != nil {
			return nil, err
		}
	} else {
		m.basis, m.Draws = flatBasis(s), cmp.Or(o.Draws, defaultDraws)
	}
	if err := m.summarise(ctx); err != nil {
		return nil, err
	}
	if m.Criteria, err = m.criteria(ctx); err != nil {
		return nil, err
	}
	return m, nil
}

// Score returns only the criteria, for a candidate in a search. Without a closed form they come from
// chains that are by default a fifth as long as Fit's.
func Score(ctx context.Context, s *ols.Solution, o Options) (Criteria, error) {
	o.Quantities = nil
	m, err := newModel(s, o)
	if err == nil && !m.ClosedForm {
		err = m.runChains(ctx, defaultLength/5)
	}
	if err != nil {
		return Criteria{}, err
	}
	return m.criteria(ctx)
}

func newModel(s *ols.Solution, o Options) (*Model, error) {
	d := s.Design
	if err := o.Check(d); err != nil {
		return nil, err
	}
	m := &Model{Solution: s, Options: o.filled(), Nu: o.tailOrder(d), ClosedForm: o.closedForm(d)}
	m.priors, _ = o.Prior.byColumn(d)
	switch {
	case m.ClosedForm && len(s.Aliased) > 0:
		return nil, dependent(s, s.Aliased[0])
	case s.Perfect && (s.DF > 0 || o.Prior.Sigma.Family == Jeffreys):
		return nil, improper("check that no predictor is computed from the response",
			"the model fits every row exactly, so all the probability is at sigma = 0")
	}
	return m, nil
}

// summarise fills in the posteriors of the parameters and what they say about the chains.
func (m *Model) summarise(ctx context.Context) error {
	sum := m.newSummariser(m.Options.Level, m.chains)
	quantities, err := m.drawQuantities(ctx)
	if err != nil {
		return err
	}
	m.Coef, m.Quantities = make([]Coefficient, len(m.priors)), make([]Posterior, len(quantities))
	jobs := []func(){func() { m.summariseR2(sum) }, func() { m.summariseSigma(sum) }}
	for i, draws := range quantities {
		jobs = append(jobs, func() { m.Quantities[i] = m.summariseQuantity(sum, draws) })
	}
	for j := range m.Coef {
		jobs = append(jobs, func() { m.summariseCoefficient(sum, j) })
	}
	parallel.For(len(jobs), func(i int) {
		if ctx.Err() == nil {
			jobs[i]()
		}
	})

	all := append([]Posterior{m.Sigma, m.R2}, m.Quantities...)
	for _, c := range m.Coef {
		all = append(all, c.Posterior)
	}
	for _, p := range all {
		m.UndefinedMoments = m.UndefinedMoments || p.Defined() && math.IsNaN(p.SD)
		if p.Chains != nil {
			m.notice(p.Chains.Diagnostics)
		}
	}
	return ctx.Err()
}

// notice keeps the worst of the diagnostics that are defined.
func (m *Model) notice(d convergence.Diagnostics) {
	m.PoorMixing = m.PoorMixing || d.Poor()
	if d.RHat > m.WorstRHat {
		m.WorstRHat = d.RHat
	}
	for _, ess := range []float64{d.ESSBulk, d.ESSTail} {
		if ess > 0 && (ess < m.LeastESS || m.LeastESS == 0) {
			m.LeastESS = ess
		}
	}
}

func (m *Model) summariseCoefficient(sum *summariser, j int) {
	s, loading := m.Solution, m.basis.loadings[j]
	c := Coefficient{Name: s.Design.Columns[j].Name, Prior: m.priors[j], Std: sum.undefined()}
	if m.chains == nil {
		c.Posterior = sum.student(s.Beta[j], m.residualScale()*floats.Norm(loading, 2))
	} else {
		c.Posterior = sum.sampled(m.chains.linear(m.basis.origin[j], loading), unbounded)
		if c.Prior.Flat() {
			c.dropMoments(m.linearOrder(loading))
		}
	}
	if factor := m.standardiser(j); !math.IsNaN(factor) {
		c.Std = c.times(factor)
	}
	m.Coef[j] = c
}

func (m *Model) summariseSigma(sum *summariser) {
	if m.chains == nil {
		m.Sigma = sum.inverseChi(m.Solution.RSS)
	} else {
		m.Sigma = sum.sampled(m.chains.sigma, support{0, math.Inf(1)})
	}
	m.Sigma.dropMoments(m.Nu)
}

// standardiser returns sd(x)/sd(y) for coefficient j, or NaN if either is constant.
func (m *Model) standardiser(j int) float64 {
	s := m.Solution
	if s.Design.Columns[j].Term < 0 || !(s.Stats[j].SD > 0 && s.Response.SD > 0) {
		return math.NaN()
	}
	return s.Stats[j].SD / s.Response.SD
}
