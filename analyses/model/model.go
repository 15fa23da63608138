// Package model holds the fitted model that stages hand to one another, whichever method made it.
package model

import (
	"context"

	"github.com/reportgen/reportgen/analyses/bayes"
	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/analyses/ols"
)

// Options say how to fit a design. The same options serve its subsets of terms and of rows.
type Options struct {
	OLS ols.Options
	// Bayes is nil for least squares. Its Key need not name the model: Fit derives a key from it
	// and the coefficients' names, so that a model has the same draws however it was arrived at.
	Bayes *bayes.Options
	// JointWAIC makes the joint form the WAIC that is reported and selected by.
	JointWAIC bool
}

// Model is a fitted model. It is immutable and safe for concurrent use.
type Model struct {
	Design  *design.Design
	Options Options
	OLS     *ols.Model   // always set, since the posterior starts from it
	Bayes   *bayes.Model // nil for least squares
}

// Check reports why the options cannot be used with d, without fitting.
func (o Options) Check(d *design.Design) error {
	if err := o.OLS.Check(d); err != nil || o.Bayes == nil {
		return err
	}
	return o.Bayes.Check(d)
}

// Fit fits d. Its errors are those of ols.Fit and bayes.Fit.
func Fit(ctx context.Context, d *design.Design, o Options) (*Model, error) {
	m := &Model{Design: d, Options: o}
	var err error
	if m.OLS, err = ols.Fit(ctx, d, o.OLS); err != nil {
		return nil, err
	}
	if o.Bayes != nil {
		if m.Bayes, err = bayes.Fit(ctx, m.OLS.Solution, o.keyed(d)); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// Score returns the criteria of a Bayesian model on d, for much less work than Fit.
func Score(ctx context.Context, d *design.Design, o Options) (bayes.Criteria, error) {
	s, err := ols.Solve(ctx, d, o.OLS.Cache)
	if err != nil {
		return bayes.Criteria{}, err
	}
	return bayes.Score(ctx, s, o.keyed(d))
}

// WithQuantities returns the options with these quantities in place of their own. Least squares
// has none, and comes back unchanged.
func (o Options) WithQuantities(quantities []bayes.Quantity) Options {
	if o.Bayes != nil {
		changed := *o.Bayes
		changed.Quantities, o.Bayes = quantities, &changed
	}
	return o
}

// Robust reports whether the standard errors are other than the classical ones.
func (o Options) Robust() bool { return o.OLS.SE != "" && o.OLS.SE != ols.Classical }

// WAIC returns the form of WAIC that the options name.
func (o Options) WAIC(c bayes.Criteria) float64 {
	if o.JointWAIC {
		return c.JointWAIC
	}
	return c.WAIC
}

func (o Options) keyed(d *design.Design) bayes.Options {
	keyed := *o.Bayes
	keyed.Key = keyed.Key.With(d.Response.Name).With(d.ColumnNames()...)
	return keyed
}
