package ols

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/analyses/dist"
	"github.com/reportgen/reportgen/analyses/gram"
	"github.com/reportgen/reportgen/internal/dd"
)

// SE is a way to estimate the coefficients' covariance.
type SE string

// The kinds of standard error, spelt as in a spec.
const (
	Classical SE = "classical"
	HC0       SE = "hc0"
	HC1       SE = "hc1"
	HC2       SE = "hc2"
	HC3       SE = "hc3"
	Cluster   SE = "cluster" // by the design's Cluster column
	HAC       SE = "hac"     // Newey–West
)

// MaxLags bounds Options.Lags.
const MaxLags = 100_000

// Options are the choices in a fit. The zero value gives classical errors and 95% intervals.
type Options struct {
	Level float64
	SE    SE
	Lags  int // for HAC
	Cache *gram.Cache
}

// Check reports why the options cannot be used with d, without fitting.
func (o Options) Check(d *design.Design) error {
	if !(o.Level >= 0 && o.Level < 1) {
		return fmt.Errorf("the level %v is not between 0 and 1", o.Level)
	}
	switch o.SE {
	case "", Classical:
		return nil
	case HC0, HC1, HC2, HC3, Cluster, HAC:
	default:
		return fmt.Errorf("unknown kind of standard error %q", o.SE)
	}
	switch mostLags := min(d.N-1, MaxLags); {
	case !d.HasRows():
		return errors.New("robust standard errors need the rows, and the data are only moments")
	case o.SE == HAC && (o.Lags < 0 || o.Lags > mostLags):
		return fmt.Errorf("with %d rows the lags must be from 0 to %d, not %d", d.N, mostLags, o.Lags)
	case o.SE == Cluster && d.Cluster == nil:
		return errors.New("clustered standard errors need a column that names the clusters")
	case o.SE == Cluster && !hasTwoClusters(d):
		return fmt.Errorf("clustered standard errors need two clusters or more, and %q has one value in the rows used", d.Cluster.Name)
	}
	return nil
}

// Estimate is a value with its standard error and central interval.
type Estimate struct{ Value, SE, Lower, Upper float64 }

func newEstimate(value, se, critical float64) Estimate {
	return Estimate{value, se, value - critical*se, value + critical*se}
}

// Coefficient is one row of the coefficient table.
type Coefficient struct {
	Name string
	Estimate
	T, P float64
	Std  Estimate // times sd(x)/sd(y); NaN for the intercept
}

// Model is a least-squares fit with its inference. In a perfect fit the standard errors are 0, or
// NaN when DF is 0, and all tests are NaN.
type Model struct {
	*Solution
	Options  Options // with the defaults filled in
	Coef     []Coefficient
	Sigma    float64
	R2       float64 // uncentred without an intercept
	AdjR2    float64
	Multiple float64 // the multiple correlation, √R2
	Overall  Test    // of all coefficients but the intercept
	ANOVA    []ANOVARow
	TestDF   int     // of t and of F's denominator: DF, or Clusters − 1
	Critical float64 // the t quantile behind the intervals
	Clusters int

	// LeverageOne lists the file rows whose leverage of 1 leaves HC2 and HC3 errors undefined.
	LeverageOne []int
	// SingularCovariance is set when the robust covariance left some error or test undefined.
	SingularCovariance bool

	// The robust covariance is σ²·U·meat·Uᵀ, and sandwich is U·meat. Both are nil for classical errors.
	meat     [][]float64
	sandwich [][]dd.Float
}

// Fit solves d and makes the inference.
func Fit(ctx context.Context, d *design.Design, o Options) (*Model, error) {
	if err := o.Check(d); err != nil {
		return nil, err
	}
	s, err := Solve(ctx, d, o.Cache)
	if err != nil {
		return nil, err
	}
	if err := s.refine(ctx); err != nil {
		return nil, err
	}
	o.Level, o.SE = cmp.Or(o.Level, 0.95), cmp.Or(o.SE, Classical)
	m := &Model{Solution: s, Options: o, TestDF: s.DF, Sigma: math.Sqrt(s.RSS / float64(s.DF)), R2: s.ESS / s.TSS}
	var slopes []int
	for _, t := range d.Terms {
		slopes = append(slopes, t.Indices()...)
	}
	totalDF := d.N - (len(d.Columns) - len(slopes))
	m.Multiple, m.AdjR2 = math.Sqrt(m.R2), 1-s.RSS/s.TSS*float64(totalDF)/float64(s.DF)
	if err := m.estimateMeat(ctx); err != nil {
		return nil, err
	}
	m.Critical = dist.TCritical(o.Level, float64(m.TestDF))
	m.setTable()
	m.Overall = m.test(s.ESS, totalDF-s.DF, nil, slopes)
	if err := m.setANOVA(ctx); err != nil {
		return nil, err
	}
	m.SingularCovariance = m.meat != nil && len(m.LeverageOne) == 0 && m.hasUndefined()
	return m, nil
}

func (m *Model) setTable() {
	for j, c := range m.Design.Columns {
		se, scale := math.NaN(), m.Stats[j].SD/m.Response.SD
		if a := m.estimable([]int{j}); len(a) == 1 {
			classical := m.classical(a[0], a[0]).Hi
			se = m.Sigma * math.Sqrt(classical)
			if m.meat != nil {
				se = m.robustSE(m.robust(a[0], a[0]).Hi, classical)
			}
		}
		if c.Term < 0 || m.Response.SD == 0 {
			scale = math.NaN()
		}
		t := m.Beta[j] / se
		if m.Perfect {
			t = math.NaN()
		}
		m.Coef = append(m.Coef, Coefficient{
			Name: c.Name, Estimate: newEstimate(m.Beta[j], se, m.Critical),
			T: t, P: dist.TTwoSided(t, float64(m.TestDF)),
			Std: newEstimate(m.Beta[j]*scale, se*scale, m.Critical),
		})
	}
}

func (m *Model) hasUndefined() bool {
	found := m.Overall.DF > 0 && math.IsNaN(m.Overall.F)
	for _, row := range m.ANOVA {
		found = found || row.DF > 0 && math.IsNaN(row.F)
	}
	for _, j := range m.Estimable {
		found = found || math.IsNaN(m.Coef[j].SE)
	}
	return found
}
