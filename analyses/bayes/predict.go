package bayes

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/analyses/dist"
	"github.com/reportgen/reportgen/analyses/ols"
	"github.com/reportgen/reportgen/internal/parallel"
	"gonum.org/v1/gonum/floats"
)

// FullPredictions is the most points that Predict summarises from all the draws of the chains.
// More take the closed form if there is one, and thinned chains if not.
const FullPredictions = 100

const (
	predictionValues = 20_000_000 // points × thinned draws
	predictionDraws  = 2000       // at least
	bandDraws        = 4000
)

// Prediction is what a model says at one new point.
type Prediction struct {
	Mean, New    Posterior // the mean response, and a new observation of the point's weight
	Extrapolated bool      // see design.Points.Outside
}

// Predict evaluates the model at points that its design encoded. A level of 0 is the model's own.
func (m *Model) Predict(ctx context.Context, p *design.Points, level float64) ([]Prediction, error) {
	if m.chains != nil && p.N <= FullPredictions {
		return m.predictSampled(ctx, p, level, 0)
	}
	return m.predictQuickly(ctx, p, level, max(predictionDraws, predictionValues/max(p.N, 1)))
}

// Band is a cheaper Predict, precise enough to plot. All points share their draws, so the bands are smooth.
func (m *Model) Band(ctx context.Context, p *design.Points, level float64) ([]Prediction, error) {
	return m.predictQuickly(ctx, p, level, bandDraws)
}

func (m *Model) predictQuickly(ctx context.Context, p *design.Points, level float64, draws int) ([]Prediction, error) {
	if !m.ClosedForm {
		return m.predictSampled(ctx, p, level, draws)
	}
	sum, scale := m.newSummariser(level, nil), m.residualScale()
	predictions := make([]Prediction, p.N)
	newReader := func() *ols.Reader { return m.Solution.NewPointReader(p) }
	parallel.With(ols.Blocks(p.N), newReader, func(r *ols.Reader, index int) {
		if ctx.Err() != nil {
			return
		}
		b := r.Read(index)
		for i, h := range b.Leverage()[:b.Len] {
			predictions[b.Start+i] = Prediction{
				sum.student(b.Fitted[i], scale*math.Sqrt(h)), sum.student(b.Fitted[i], scale*math.Sqrt(1/p.Weight(b.Start+i)+h)),
				len(p.Outside(b.Start+i)) > 0,
			}
		}
	})
	return predictions, ctx.Err()
}

// predictSampled uses about count draws or, if count is 0, the whole chains with their diagnostics.
func (m *Model) predictSampled(ctx context.Context, p *design.Points, level float64, count int) ([]Prediction, error) {
	draws, sum := m.chains, m.newSummariser(level, m.chains)
	summarise := func(values []float64) Posterior { return sum.sampled(values, noCurve) }
	if count > 0 {
		draws = draws.thinned(count)
		effective := min(float64(len(draws.sigma)), m.LeastESS)
		summarise = func(values []float64) Posterior {
			p := fromDraws(values, dist.Quantiles(values, sum.probabilities...))
			p.MCSE = p.SD / math.Sqrt(effective)
			return p
		}
	}
	if work := float64(p.N) * float64(len(draws.sigma)) * float64(30+len(m.priors)/3); work > MaxWork {
		return nil, refuse("at", "predict at fewer points", "%d predictions from these chains are %.1f times the limit of work", p.N, work/MaxWork)
	}
	noise, next := slices.Clone(draws.sigma), m.errorDraws(m.Options.Key.With("predict").New())
	for i := range noise {
		noise[i] *= next()
	}

	anyFlat := slices.ContainsFunc(m.priors, Normal.Flat)
	predictions, reader := make([]Prediction, p.N), m.Solution.NewPointReader(p)
	for index := 0; index < ols.Blocks(p.N) && ctx.Err() == nil; index++ {
		b := reader.Read(index)
		origins, loadings := m.locate(b)
		parallel.For(b.Len, func(i int) {
			values := draws.linear(origins[i], loadings[i])
			at := Prediction{Mean: summarise(values), Extrapolated: len(p.Outside(b.Start+i)) > 0}
			floats.AddScaled(values, 1/math.Sqrt(p.Weight(b.Start+i)), noise)
			at.New = summarise(values)
			at.New.Estimate, at.New.MCSE = at.Mean.Estimate, at.Mean.MCSE // the errors' mean is known to be 0
			at.New.dropMoments(min(m.Nu, cmp.Or(m.Options.StudentT, m.Nu)))
			if anyFlat {
				at.Mean.dropMoments(m.linearOrder(loadings[i]))
			}
			predictions[b.Start+i] = at
		})
	}
	return predictions, ctx.Err()
}

// locate writes the mean response at each point of a block as origin + loading·φ.
func (m *Model) locate(b *ols.Block) (origins []float64, loadings [][]float64) {
	q := m.basis.toPhi(b.Q(), b.Len)
	for i, origin := range b.Fitted[:b.Len] {
		loading := column(q, i)
		if math.IsNaN(origin) { // the point breaks a dependence among the columns, which only the priors resolve
			x := make([]float64, len(m.priors))
			for j := range x {
				x[j] = b.Column(j)[i]
			}
			origin, loading = floats.Dot(x, m.basis.origin), combine(len(x), m.basis.loadings, x)
		}
		origins, loadings = append(origins, origin), append(loadings, loading)
	}
	return origins, loadings
}
