package bayes

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// gibbsKernel alternates φ | σ, which is σz, and σ | φ, which is √((RSS + |φ|²)/χ²).
// Chains start from a σ up to e² times too large or too small.
func (m *Model) gibbsKernel() kernel {
	rank := m.basis.rank
	chi := newChiSquare(m.Nu + float64(rank))
	return kernel{Gibbs, m.leastWork(), func(_ int, rng *rand.Rand) func() (*state, error) {
		at := &state{phi: make([]float64, rank), sigma: m.residualScale() * math.Exp(4*rng.Float64()-2)}
		return func() (*state, error) {
			squares := m.Solution.RSS
			for j := range at.phi {
				at.phi[j] = at.sigma * rng.NormFloat64()
				squares += at.phi[j] * at.phi[j]
			}
			at.sigma = math.Sqrt(squares / chi.draw(rng))
			return at, nil
		}
	}}
}

// largeProduct is where a running product, which spares a logarithm for each factor, must stop.
const largeProduct = 1e50

// logMarginal is the log posterior density of log σ under normal errors, with φ integrated out:
// each target is then normal about 0 with variance 1 + root²σ².
func (m *Model) logMarginal(logSigma float64) float64 {
	sigma := math.Exp(logSigma)
	sum, product := m.Solution.RSS/(sigma*sigma), 1.0
	for j, root := range m.basis.root {
		variance := 1 + (root*sigma)*(root*sigma)
		sum += m.basis.target[j] * m.basis.target[j] / variance
		if product *= variance; product > largeProduct {
			sum, product = sum+math.Log(product), 1
		}
	}
	return m.Options.Prior.Sigma.logDensity(sigma, logSigma) - float64(m.Solution.DF)*logSigma - (sum+math.Log(product))/2
}

// mode is a peak of the posterior.
type mode struct {
	phi              []float64
	logSigma, height float64
}

func byHeight(a, b mode) int { return cmp.Compare(b.height, a.height) }

// normalModes finds every peak of logMarginal, the highest first. A prior at odds with the data can
// make two: one with a small σ that follows the data, and one with a large σ that follows the prior.
func (m *Model) normalModes() []mode {
	const reach, step = 250, 0.25
	var modes []mode
	before, here := math.Inf(1), math.Inf(1)
	for x := -float64(reach); x < reach; x += step {
		after := m.logMarginal(x + step)
		if here > before && here >= after {
			peak := mode{phi: make([]float64, m.basis.rank), logSigma: maximise(m.logMarginal, x-step, x+step)}
			peak.height = m.logMarginal(peak.logSigma)
			for j := range peak.phi {
				peak.phi[j], _ = m.basis.given(j, math.Exp(peak.logSigma))
			}
			modes = append(modes, peak)
		}
		before, here = here, after
	}
	slices.SortStableFunc(modes, byHeight)
	return modes
}

// highest returns the modes that hold more than a negligible share of the posterior, the highest
// first, and the range of log σ that they span.
func highest(modes []mode) (kept []mode, span float64) {
	slices.SortStableFunc(modes, byHeight)
	low, high := modes[0].logSigma, modes[0].logSigma
	for i, peak := range modes {
		if i == 0 || peak.height > modes[0].height-15 {
			kept, low, high = append(kept, peak), min(low, peak.logSigma), max(high, peak.logSigma)
		}
	}
	return kept, high - low
}

// sliceKernel draws log σ from its marginal by slice sampling, and then φ | σ exactly. The window
// spans the modes, so that chains pass between them.
func (m *Model) sliceKernel(modes []mode) kernel {
	modes, span := highest(modes)
	width, n := 2*span+8/math.Sqrt(float64(max(m.Solution.DF, 1))), float64(m.Solution.N)
	return kernel{Slice, m.leastWork(), func(chain int, rng *rand.Rand) func() (*state, error) {
		at := &state{phi: make([]float64, m.basis.rank)}
		logSigma := modes[chain%len(modes)].logSigma + 3*rng.NormFloat64()/math.Sqrt(n)
		height := m.logMarginal(logSigma)
		return func() (*state, error) {
			logSigma, height = slice(rng, m.logMarginal, logSigma, height, width)
			at.sigma = math.Exp(logSigma)
			squares := m.Solution.RSS
			for j := range at.phi {
				mean, sd := m.basis.given(j, at.sigma)
				at.phi[j] = mean + sd*rng.NormFloat64()
				squares += at.phi[j] * at.phi[j]
			}
			at.logLik = n*(logNormalPeak-logSigma) - squares/(2*at.sigma*at.sigma)
			return at, nil
		}
	}}
}
