package explain

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/reportgen/reportgen/analyses/describe"
	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/analyses/frame"
	"github.com/reportgen/reportgen/pipeline/compose"
	"github.com/reportgen/reportgen/pipeline/dataset"
	"github.com/reportgen/reportgen/render/doc"
	"github.com/reportgen/reportgen/render/figure"
)

// What a page can usefully show. results.json has everything.
const (
	maxMatrixTable   = 30
	maxScatterMatrix = 6
	maxHeaderWidth   = 70 // characters of all names; past it a matrix's columns are numbered
	maxListedLevels  = 60
	weakCorrelation  = 0.2
)

// Described is a description and what it was made from.
type Described struct {
	*describe.Result
	Columns  []*frame.Column // nil for moments
	DivisorN bool
	Where    dataset.Filtered
	// Leads is set when the report has no model, so that its findings come from here.
	Leads bool
}

// Description writes the summaries, the covariances and correlations, and their figure.
func Description(w *compose.Writer, d Described) {
	divisor := doc.TeX("n - 1")
	if d.DivisorN {
		divisor = doc.TeX("n")
	}
	if len(d.Numeric) > 0 {
		intro := "describe.intro"
		if d.Columns == nil {
			intro = "describe.moments"
		} else {
			w.Convention("convention.quantiles")
		}
		w.Paragraph(Where(w, d.Where), w.Say(intro, "table", w.NextTable(), "k", len(d.Numeric), "n", d.Rows), w.Say("describe.divisor", "divisor", divisor))
		summaryTable(w, d)
	} else {
		w.Paragraph(Where(w, d.Where))
	}
	Undecided(w, d.Where)
	describeWarnings(w, d)
	if len(d.Categories) > 0 {
		w.Paragraph(w.Say("describe.levels", "table", w.NextTable()))
		levelTable(w, d.Categories)
	}
	switch {
	case len(d.Numeric) == 1:
		distribution(w, d)
	case len(d.Numeric) > 1 && d.Complete > 1:
		associations(w, d, divisor)
	}
}

func summaryTable(w *compose.Writer, d Described) {
	headers := []any{w.Say("head.variable"), doc.TeX("n"), w.Say("head.mean"), w.Say("head.sd")}
	if d.Columns != nil {
		headers = append(headers, w.Say("head.min"), w.Say("head.q1"), w.Say("head.median"), w.Say("head.q3"), w.Say("head.max"))
	}
	t := doc.Table{Caption: w.Say("describe.summary"), Columns: compose.Columns(1, headers...), Stubs: 1}
	for _, c := range d.Numeric {
		at := func(v float64) any {
			if c.Type == frame.Date && !math.IsNaN(v) {
				return frame.FormatDate(math.Floor(v))
			}
			if c.SD > 0 {
				return w.Beside(v, c.SD)
			}
			return w.Given(v)
		}
		row := []any{w.Labelled(c.Name, c.Unit), c.N, at(c.Mean), w.Number(c.SD), at(c.Min), at(c.Q1), at(c.Median), at(c.Q3), at(c.Max)}
		t.Rows = append(t.Rows, compose.Row(row[:len(headers)]...))
	}
	w.Table(t)
}

func describeWarnings(w *compose.Writer, d Described) {
	var missing []design.Cause
	var constant []string
	for i, c := range d.Numeric {
		sentinel(w, c.Name, c.Min)
		if c.Missing > 0 {
			missing = append(missing, design.Cause{Column: c.Name, Rows: c.Missing})
		}
		if len(d.Numeric) > 1 && d.Complete > 1 && math.IsNaN(d.Cor[i][i]) {
			constant = append(constant, c.Name)
		}
	}
	if missing != nil {
		sentences := []doc.Text{w.Say("describe.missing", "causes", w.Some(missingIn(w, missing)))}
		if len(d.Numeric) > 1 {
			sentences = append(sentences, w.Say("describe.complete", "n", d.Complete))
		}
		w.Warn(sentences...)
	}
	if constant != nil {
		w.Warn(w.Say("describe.constant", "n", len(constant), "names", w.Names(constant)))
	}
}

func levelTable(w *compose.Writer, categories []describe.Category) {
	t := doc.Table{Caption: w.Say("describe.counts"), Stubs: 2,
		Columns: compose.Columns(2, w.Say("head.variable"), w.Say("head.level"), w.Say("head.rows"), w.Say("head.share"))}
	for _, c := range categories {
		if len(t.Rows) > 0 {
			t.Breaks = append(t.Breaks, len(t.Rows))
		}
		name, rest := c.Name, c.N
		add := func(level any, count int) {
			t.Rows = append(t.Rows, compose.Row(name, level, count, compose.Share(float64(count)/float64(c.N+c.Missing))))
			name, rest = "", rest-count
		}
		for i, level := range c.Levels[:min(len(c.Levels), maxListedLevels)] {
			add(level, c.Counts[i])
		}
		if rest > 0 {
			add(w.Say("describe.other_levels", "n", len(c.Levels)-maxListedLevels), rest)
		}
		if c.Missing > 0 {
			add(w.Say("describe.missing_level"), c.Missing)
		}
	}
	w.Table(t)
}

func numericColumns(d Described) (values [][]float64) {
	for _, c := range d.Columns {
		if c.Type != frame.Text {
			values = append(values, c.Numbers)
		}
	}
	return values
}

func distribution(w *compose.Writer, d Described) {
	c := d.Numeric[0]
	if d.Leads && c.Type == frame.Number && c.N > 1 {
		w.Find(w.Say("describe.one", "name", w.Name(c.Name), "mean", w.Amount(w.Beside(c.Mean, c.SD), c.Unit), "sd", w.Amount(w.Number(c.SD), c.Unit)))
	}
	if d.Columns == nil || c.N == 0 {
		return
	}
	w.Paragraph(w.Say("describe.histogram", "figure", w.NextFigure()))
	w.Figure("histogram", w.Say("describe.histogram.caption", "name", w.Name(c.Name)), figure.XY{
		X: figure.Axis{Label: w.Labelled(c.Name, c.Unit), Dates: c.Type == frame.Date},
		Y: figure.Axis{Label: w.Word("head.rows"), Integers: true}, Histogram: numericColumns(d)[0],
	})
}

func associations(w *compose.Writer, d Described, divisor doc.Text) {
	names, labels := make([]string, len(d.Numeric)), make([]string, len(d.Numeric))
	dates := make([]bool, len(d.Numeric))
	for i, c := range d.Numeric {
		names[i], labels[i], dates[i] = c.Name, w.Labelled(c.Name, c.Unit), c.Type == frame.Date
	}
	strongest := strongestPairs(w, names, d.Cor)
	if d.Leads && len(strongest) > 0 {
		w.Find(strongest[0])
	}
	if len(names) <= maxMatrixTable {
		w.Paragraph(w.Say("describe.cov", "table", w.NextTable()))
		matrixTable(w, w.Say("describe.cov.caption", "divisor", divisor), names, d.Cov, func(v float64, i, j int) doc.Number {
			if math.Abs(v) < 1e-12*math.Sqrt(d.Cov[i][i])*math.Sqrt(d.Cov[j][j]) {
				v = 0 // rounding noise
			}
			return doc.Significant(v, w.Digits+1)
		})
		w.Paragraph(append([]doc.Text{w.Say("describe.cor", "table", w.NextTable())}, strongest...)...)
		matrixTable(w, w.Say("describe.cor.caption"), names, d.Cor, func(v float64, _, _ int) doc.Number { return w.Ratio(v) })
	} else {
		w.Paragraph(append([]doc.Text{w.Say("describe.too_many", "k", len(names))}, strongest...)...)
	}
	if d.Columns != nil && len(names) <= maxScatterMatrix {
		w.Paragraph(w.Say("describe.scatter", "figure", w.NextFigure()))
		w.Figure("scatter", w.Say("describe.scatter.caption"), figure.ScatterMatrix{Names: labels, Columns: numericColumns(d), Dates: dates})
		return
	}
	w.Paragraph(w.Say("describe.heat", "figure", w.NextFigure()))
	w.Figure("correlations", w.Say("describe.heat.caption"), figure.HeatMap{Names: names, Values: d.Cor},
		choose(len(names) > figure.MaxHeatCells, w.Say("describe.heat.blocks"), nil))
}

func matrixTable(w *compose.Writer, caption doc.Text, names []string, m [][]float64, round func(v float64, i, j int) doc.Number) {
	headers := []any{""}
	t := doc.Table{Caption: caption, Stubs: 1}
	numbered := uniseg.StringWidth(strings.Join(names, "")) > max(maxHeaderWidth, 8*len(names))
	for i, name := range names {
		header := name
		if numbered {
			header = "(" + strconv.Itoa(i+1) + ")"
			name = header + " " + name
		}
		row := []any{name}
		for j, v := range m[i] {
			row = append(row, round(v, i, j))
		}
		headers, t.Rows = append(headers, header), append(t.Rows, compose.Row(row...))
	}
	t.Columns = compose.Columns(1, headers...)
	w.Table(t)
}

func strongestPairs(w *compose.Writer, names []string, cor [][]float64) (sentences []doc.Text) {
	var top [][2]int
	for i := range names {
		for j := range i {
			if !math.IsNaN(cor[i][j]) {
				top = append(top, [2]int{j, i})
				slices.SortStableFunc(top, func(a, b [2]int) int { return byMagnitude(cor[a[0]][a[1]], cor[b[0]][b[1]]) })
				top = top[:min(len(top), 2)]
			}
		}
	}
	for rank, pair := range top {
		r := cor[pair[0]][pair[1]]
		key := []string{"describe.strongest", "describe.next"}[rank]
		switch weak := math.Abs(r) < weakCorrelation; {
		case weak && rank > 0:
			continue
		case weak:
			key = "describe.weak"
		case len(names) == 2:
			key = "describe.pair"
		}
		sentences = append(sentences, w.Say(key, "a", w.Name(names[pair[0]]), "b", w.Name(names[pair[1]]),
			"r", doc.TeX("r = "+w.Ratio(r).TeX()), "direction", w.Say(bySign(r, "describe.positive", "describe.negative"))))
	}
	return sentences
}

// byMagnitude orders the larger |value| first. Values that differ only in their last bits tie,
// so that the order is the same on every processor.
func byMagnitude(a, b float64) int {
	a, b = math.Abs(a), math.Abs(b)
	if math.Abs(a-b) <= 1e-10*max(a, b) {
		return 0
	}
	return cmp.Compare(b, a)
}

func bySign(v float64, positive, negative string) string {
	return choose(v < 0, negative, positive)
}

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
