package explain

import (
	"math"
	"slices"

	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/pipeline/compose"
	"github.com/reportgen/reportgen/render/figure"
)

// scale is the axis of a predictor: its logarithm if that is all that the model uses of it.
type scale struct {
	figure.Axis
	base float64 // of the logarithm, or 0
}

func scaleOf(w *compose.Writer, d *design.Design, v *design.Variable) scale {
	s := scale{Axis: axisOf(w, v)}
	for _, term := range d.Terms {
		for _, f := range term.Factors {
			switch {
			case !slices.Contains(f.Variables, v):
			case f.Kind == design.Log:
				s = scale{figure.Axis{Label: f.Name}, f.Base}
			default:
				return scale{Axis: axisOf(w, v)}
			}
		}
	}
	return s
}

func (s scale) of(values []float64) []float64 {
	if s.base == 0 {
		return values
	}
	logs := make([]float64, len(values))
	for i, v := range values {
		logs[i] = math.Log(v) / math.Log(s.base)
	}
	return logs
}
