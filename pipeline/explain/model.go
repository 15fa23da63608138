package explain

import (
	"context"
	"math"

	"github.com/reportgen/reportgen/analyses/bayes"
	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/analyses/model"
	"github.com/reportgen/reportgen/analyses/ols"
	"github.com/reportgen/reportgen/pipeline/compose"
	"github.com/reportgen/reportgen/pipeline/dataset"
	"github.com/reportgen/reportgen/render/doc"
)

// Model is a fitted model as a report tells it. Its methods hide which method fitted it.
type Model struct {
	*model.Model
	// Context cancels the predictions that prose and figures ask for.
	Context context.Context
	ID      string
	Where   dataset.Filtered
	// Label is the column that names rows, if any.
	Label string
	// Superseded is set when a later selection starts from this model and speaks for it.
	Superseded bool
	// Quantities holds the expression of each of the posterior's quantities, by name.
	Quantities map[string]string
}

// Level returns the level of the model's intervals.
func (m Model) Level() float64 { return m.OLS.Options.Level }

func (m Model) studentT() float64 {
	if m.Bayes == nil {
		return 0
	}
	return m.Bayes.Options.StudentT
}

// summary reduces a posterior to a point and an interval. The median stands in for a mean that
// does not exist.
func summary(p bayes.Posterior) ols.Estimate {
	return ols.Estimate{Value: choose(math.IsNaN(p.Estimate), p.Median, p.Estimate), SE: p.SD, Lower: p.Lower, Upper: p.Upper}
}

func (m Model) coef(j int) ols.Estimate {
	if m.Bayes != nil {
		return summary(m.Bayes.Coef[j].Posterior)
	}
	return m.OLS.Coef[j].Estimate
}

func (m Model) std(j int) ols.Estimate {
	if m.Bayes != nil {
		return summary(m.Bayes.Coef[j].Std)
	}
	return m.OLS.Coef[j].Std
}

func (m Model) r2() float64 {
	if m.Bayes != nil {
		return m.Bayes.R2.Estimate
	}
	return m.OLS.R2
}

func (m Model) sigma() float64 {
	if m.Bayes != nil {
		return m.Bayes.Sigma.Estimate
	}
	return m.OLS.Sigma
}

// rounder returns the rounding that suits an estimate, its error and its bounds.
func rounder(w *compose.Writer, e ols.Estimate) func(float64) doc.Number {
	scale := choose(math.IsNaN(e.SE), (e.Upper-e.Lower)/4, e.SE)
	if !(scale > 0) {
		return w.Given
	}
	return func(v float64) doc.Number { return w.Beside(v, scale) }
}

func (m Model) intervalName(w *compose.Writer) doc.Text {
	return m.intervalAt(w, m.Level())
}

func (m Model) intervalAt(w *compose.Writer, level float64) doc.Text {
	return w.Say(choose(m.Bayes == nil, "interval.confidence", "interval.credible"), "level", compose.Percent(level))
}

// predict evaluates the model at points, precisely enough to plot or to read out.
func (m Model) predict(points []design.Point) ([]ols.Prediction, error) {
	encoded, err := m.Design.EncodePoints(points)
	if err != nil {
		return nil, err
	}
	if m.Bayes == nil {
		return m.OLS.Predict(m.Context, encoded, m.Level())
	}
	band, err := m.Bayes.Band(m.Context, encoded, m.Level())
	return summaries(band), err
}

func summaries(posteriors []bayes.Prediction) []ols.Prediction {
	all := make([]ols.Prediction, len(posteriors))
	for i, p := range posteriors {
		all[i] = ols.Prediction{Mean: summary(p.Mean), New: summary(p.New), Extrapolated: p.Extrapolated}
	}
	return all
}

// means returns the mean response at points.
func (m Model) means(points []design.Point) ([]float64, error) {
	encoded, err := m.Design.EncodePoints(points)
	if err != nil {
		return nil, err
	}
	var fitted []float64
	reader := m.OLS.NewPointReader(encoded)
	for index := range ols.Blocks(encoded.N) {
		block := reader.Read(index)
		fitted = append(fitted, block.Fitted[:block.Len]...)
		if m.Bayes == nil {
			continue
		}
		for j, shift := range m.Bayes.Shift {
			for i, q := range block.Q()[j][:block.Len] {
				fitted[block.Start+i] += shift * q
			}
		}
	}
	return fitted, nil
}

// differences returns how the mean response differs from each even point to the odd one after it,
// or nil if a transform is undefined there.
func (m Model) differences(points []design.Point) (all []ols.Estimate) {
	encoded, err := m.Design.EncodePoints(points)
	switch {
	case err != nil:
		return nil
	case m.Bayes == nil:
		return m.OLS.Differences(encoded)
	}
	for _, p := range m.Bayes.Differences(encoded) {
		all = append(all, summary(p))
	}
	return all
}

// onRows returns the cells of a column of the design's frame on the design's rows.
func onRows[T any](d *design.Design, cells []T) []T {
	if d.N == len(cells) {
		return cells
	}
	kept := make([]T, d.N)
	for i := range kept {
		kept[i] = cells[d.Row(i)]
	}
	return kept
}

func (m Model) values(v *design.Variable) []float64 { return onRows(m.Design, v.Column.Numbers) }

// response returns the response on the model's scale, by row.
func (m Model) response() ([]float64, error) {
	if m.Design.Response.Kind == design.Plain {
		return m.values(m.Design.Response.Variables[0]), nil
	}
	y := make([]float64, m.Design.N)
	return y, m.OLS.Scan(m.Context, func(b *ols.Block) { copy(y[b.Start:], b.Y[:b.Len]) })
}

func (m Model) responseLabel(w *compose.Writer) string {
	y := responseScale(m.Design)
	return w.Labelled(y.name, y.unit)
}

// reference names the model for another section.
func (m Model) reference(w *compose.Writer) doc.Text {
	return w.Say("model.reference", "section", w.SectionOf(m.ID))
}
