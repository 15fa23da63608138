package bayes

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/reportgen/reportgen/analyses/bayes/convergence"
	"github.com/reportgen/reportgen/analyses/dist"
	"gonum.org/v1/gonum/floats"
)

// tracePoints is the most draws in one of Chains.Traces.
const tracePoints = 250

// Posterior summarises the posterior of one number.
type Posterior struct {
	Estimate, SD float64   // the mean and SD; NaN if they do not exist
	Lower, Upper float64   // the central interval
	Median       float64   // exists even when the mean does not
	Quantiles    []float64 // at Options.Quantiles
	PPositive    float64
	Exact        bool
	MCSE         float64 // the Monte Carlo standard error of Estimate; 0 if Exact
	HeavyTails   bool    // a Quantity whose draws suggest that it has no SD, as a ratio may not
	Chains       *Chains // nil unless it was sampled by MCMC

	density func() Curve
}

// Chains describes the Markov chains behind a Posterior.
type Chains struct {
	convergence.Diagnostics
	Traces [][]float64 // every Step-th draw of each chain, from the first after the warm-up
	Step   int
}

// Defined reports whether the number exists. If not, every summary is NaN.
func (p Posterior) Defined() bool { return !math.IsNaN(p.Median) }

// Density returns a smooth curve over nearly all of the posterior. It is empty for a constant, for
// what is undefined, and for predictions from chains.
func (p Posterior) Density() Curve {
	if p.density == nil {
		return Curve{}
	}
	return p.density()
}

// dropMoments removes the moments that do not exist when only those below order do.
func (p *Posterior) dropMoments(order float64) {
	if order <= 2 {
		p.SD = math.NaN()
		if !p.Exact {
			p.MCSE = math.NaN()
		}
	}
	if order <= 1 {
		p.Estimate = math.NaN()
	}
}

// times returns the posterior of the number times a positive factor.
func (p Posterior) times(factor float64) Posterior {
	for _, v := range []*float64{&p.Estimate, &p.SD, &p.Lower, &p.Upper, &p.Median, &p.MCSE} {
		*v *= factor
	}
	p.Quantiles = scaled(p.Quantiles, factor)
	p.Chains = p.Chains.mapped(func(v float64) float64 { return v * factor })
	if density := p.density; density != nil {
		p.density = func() Curve {
			c := density()
			return Curve{scaled(c.X, factor), scaled(c.Y, 1/factor)}
		}
	}
	return p
}

func scaled(values []float64, factor float64) []float64 {
	return floats.ScaleTo(make([]float64, len(values)), factor, values)
}

// mapped returns the chains of an increasing function of the number, which has the same ranks.
func (c *Chains) mapped(f func(float64) float64) *Chains {
	if c == nil {
		return nil
	}
	mapped := &Chains{Diagnostics: c.Diagnostics, Step: c.Step}
	for _, trace := range c.Traces {
		trace = slices.Clone(trace)
		for i, v := range trace {
			trace[i] = f(v)
		}
		mapped.Traces = append(mapped.Traces, trace)
	}
	return mapped
}

// summariser makes Posteriors that share their probabilities and the layout of their draws.
type summariser struct {
	probabilities []float64 // of Lower, Upper and Median, and then Options.Quantiles
	nu            float64
	tPoints       func() []float64 // Student's t on nu at the probabilities
	chains        int
	layout        *convergence.Layout // nil for draws that are taken as independent
}

func (m *Model) newSummariser(level float64, chains *sample) *summariser {
	level = cmp.Or(level, m.Options.Level)
	s := &summariser{nu: m.Nu, probabilities: append([]float64{(1 - level) / 2, (1 + level) / 2, 0.5}, m.Options.Quantiles...)}
	s.tPoints = sync.OnceValue(func() []float64 {
		return s.points(func(p float64) float64 { return dist.TQuantile(p, s.nu) })
	})
	if chains != nil {
		s.chains, s.layout = chains.chains, convergence.NewLayout(chains.chains, len(chains.sigma)/chains.chains)
	}
	return s
}

func (s *summariser) points(quantile func(p float64) float64) []float64 {
	points := make([]float64, len(s.probabilities))
	for i, p := range s.probabilities {
		points[i] = quantile(p)
	}
	return points
}

// withPoints starts a Posterior from its quantiles at a summariser's probabilities.
func withPoints(points []float64) Posterior {
	return Posterior{Lower: points[0], Upper: points[1], Median: points[2], Quantiles: points[3:]}
}

func (s *summariser) undefined() Posterior {
	nan := math.NaN()
	p := withPoints(slices.Repeat([]float64{nan}, len(s.probabilities)))
	p.Estimate, p.SD, p.PPositive, p.MCSE = nan, nan, nan, nan
	return p
}

// sampled summarises all the draws of a number, and diagnoses them if they come from chains.
func (s *summariser) sampled(draws []float64, within support) Posterior {
	if s.layout == nil {
		return s.smoothed(draws, within)
	}
	diagnostics, points := s.layout.Diagnose(draws, s.withLandmarks()...)
	p, length := s.fromPoints(draws, points, within), len(draws)/s.chains
	p.Chains = &Chains{Diagnostics: diagnostics, Step: (length + tracePoints - 1) / tracePoints}
	for chain := range slices.Chunk(draws, length) {
		p.Chains.Traces = append(p.Chains.Traces, everyNth(chain, p.Chains.Step))
	}
	return p
}

// smoothed is sampled without Chains.
func (s *summariser) smoothed(draws []float64, within support) Posterior {
	return s.fromPoints(draws, dist.Quantiles(draws, s.withLandmarks()...), within)
}

func (s *summariser) withLandmarks() []float64 { return slices.Concat(s.probabilities, landmarks[:]) }

// fromPoints is smoothed, given the quantiles at withLandmarks.
func (s *summariser) fromPoints(draws, points []float64, within support) Posterior {
	n := len(s.probabilities)
	p := fromDraws(draws, points[:n:n])
	if p.SD == 0 {
		return p
	}
	if s.layout != nil {
		p.MCSE = p.SD / math.Sqrt(s.layout.ESSMean(draws))
	}
	if within != noCurve {
		curve := newSmoother(points[n:], len(draws), within).density(draws)
		p.density = func() Curve { return curve }
	}
	return p
}

// fromDraws adds the moments of independent draws to their quantiles.
func fromDraws(draws, points []float64) Posterior {
	p := withPoints(points)
	sum, squares, positive := 0.0, 0.0, 0
	for _, v := range draws {
		// About the median, so that an offset costs no digits and a constant has an SD of exactly 0.
		d := v - p.Median
		sum, squares = sum+d, squares+d*d
		if v > 0 {
			positive++
		}
	}
	n := float64(len(draws))
	p.Estimate, p.SD = p.Median+sum/n, math.Sqrt((squares-sum*sum/n)/(n-1))
	p.PPositive, p.MCSE = float64(positive)/n, p.SD/math.Sqrt(n)
	return p
}

func everyNth(values []float64, step int) []float64 {
	kept := make([]float64, (len(values)+step-1)/step)
	for i := range kept {
		kept[i] = values[i*step]
	}
	return kept
}
