package describe

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/reportgen/reportgen/analyses/frame"
)

func describe(t *testing.T, o Options, columns ...*frame.Column) *Result {
	t.Helper()
	r, err := Columns(t.Context(), columns, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func summary(n Numeric) string {
	return fmt.Sprintf("%d %.14g", n.N, []float64{n.Mean, n.SD, n.Min, n.Q1, n.Median, n.Q3, n.Max})
}

func TestPresentValuesAndCompleteRows(t *testing.T) {
	nan := math.NaN()
	x := frame.NewNumbers("x", []float64{1, 2, 3, 10})
	y := frame.NewNumbers("y", []float64{2, 6, 4, nan})
	constant := frame.NewNumbers("k", []float64{0.1, 0.1, 0.1, 0.1})
	g := &frame.Column{Name: "g", Type: frame.Text, Codes: []int32{2, -1, 0, 2}, Levels: []string{"a", "b", "c"}, Missing: 1}

	r := describe(t, Options{}, x, g, y, constant)
	equal(t, summary(r.Numeric[0]), "4 [4 4.0824829046386 1 1.75 2.5 4.75 10]")
	equal(t, summary(r.Numeric[1]), "3 [4 2 2 3 4 5 6]")
	equal(t, summary(r.Numeric[2]), "4 [0.1 0 0.1 0.1 0.1 0.1 0.1]")
	equal(t, fmt.Sprint(r.Complete, r.Cov, r.Cor), "3 [[1 1 0] [1 4 0] [0 0 0]] [[1 0.5 NaN] [0.5 1 NaN] [NaN NaN NaN]]")
	equal(t, fmt.Sprint(r.Categories), "[{g 3 1 [a c] [1 2]}]")
	equal(t, fmt.Sprint(describe(t, Options{DivisorN: true}, x).Cov), "[[12.5]]")

	r = describe(t, Options{}, frame.NewNumbers("none", []float64{nan, nan}), frame.NewNumbers("one", []float64{nan, 7}))
	equal(t, summary(r.Numeric[0]), "0 [NaN NaN NaN NaN NaN NaN NaN]")
	equal(t, summary(r.Numeric[1]), "1 [7 NaN 7 7 7 7 7]")
	equal(t, fmt.Sprint(r.Complete, r.Cov), "0 [[NaN NaN] [NaN NaN]]")

	x.Fault = errors.New("a bad cell")
	if _, err := Columns(t.Context(), []*frame.Column{x}, Options{}); !errors.Is(err, x.Fault) {
		t.Errorf("got %v, want the column's fault", err)
	}
}

func TestLongColumnsWithAHugeOffset(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	const n = 100_001
	x, y, far := make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range x {
		x[i] = float64(i/1000 + random.IntN(50))
		y[i], far[i] = x[i]+30*random.NormFloat64(), x[i]+1e15
	}
	r := describe(t, Options{}, frame.NewNumbers("far", far), frame.NewNumbers("y", y))
	equal(t, fmt.Sprintf("%.10g", []float64{r.Numeric[0].SD, r.Numeric[1].Mean, r.Cov[0][1], r.Cor[1][0]}),
		fmt.Sprintf("%.10g", []float64{stat.StdDev(x, nil), stat.Mean(y, nil), stat.Covariance(x, y, nil), stat.Correlation(x, y, nil)}))
}

func TestMoments(t *testing.T) {
	m := &frame.Moments{N: 5, Names: []string{"a", "b"}, Units: []string{"", "kg"}, Mean: []float64{1, 2}, Scatter: [][]float64{{5, 5}, {5, 20}}}
	r := Moments(m, []int{1, 0}, Options{DivisorN: true})
	equal(t, summary(r.Numeric[0]), "5 [2 2 NaN NaN NaN NaN NaN]")
	equal(t, fmt.Sprint(r.Cov, r.Cor), "[[4 1] [1 1]] [[1 0.5] [0.5 1]]")
}
