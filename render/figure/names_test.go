package figure_test

import (
	"fmt"
	"testing"

	"github.com/reportgen/reportgen/render/figure"
	"github.com/reportgen/reportgen/render/font"
	"github.com/reportgen/reportgen/render/scene"
)

func TestShortenedNamesStayDistinct(t *testing.T) {
	const n = 30
	plot := figure.Intervals{Series: []figure.Series{{Estimate: make([]float64, n), Lower: make([]float64, n), Upper: make([]float64, n)}}}
	for i := range n {
		plot.Rows = append(plot.Rows, fmt.Sprintf("Household consumption expenditure on category %d (seasonally adjusted, in constant prices)", i))
	}
	drawn, err := plot.Draw(font.Default())
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for _, item := range drawn.Items {
		if label, ok := item.(scene.Label); ok && len(label.Text) > 20 {
			seen[label.Text] = true
		}
	}
	if len(seen) != n {
		t.Errorf("%d distinct labels: %v", len(seen), seen)
	}
}
