package bayes

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/internal/random"
)

// Options are the choices in a fit. The zero value gives the exact posterior under flat priors.
type Options struct {
	Level      float64   // of central intervals; default 0.95
	Quantiles  []float64 // probabilities; default 0.025, 0.05, 0.5, 0.95 and 0.975
	Draws      int       // independent draws from an exact posterior; default 100,000
	MCMC       *MCMC     // asks for chains; they also run when the priors or errors need them
	Prior      Prior
	StudentT   float64 // the errors' degrees of freedom; 0 means normal errors
	Quantities []Quantity
	Key        random.Key
}

// MCMC holds the sizes of a run. A size of 0 takes its default: 4 chains of 26,000 iterations, of
// which 1,000 are warm-up. Where iterations are costly, the default chains are shorter.
type MCMC struct {
	Chains     int
	Iterations int // of each chain, with the warm-up
	Warmup     int
}

// NoWarmup is the MCMC.Warmup that discards nothing.
const NoWarmup = -1

// Error is why a fit is refused.
type Error struct {
	Key     string // the spec key at fault: formula, level, quantiles, draws, mcmc, prior, errors, quantities or at
	Message string
	Hint    string
}

func (e *Error) Error() string { return e.Message }

func refuse(key, hint, format string, args ...any) *Error {
	return &Error{Key: key, Hint: hint, Message: fmt.Sprintf(format, args...)}
}

func improper(hint, format string, args ...any) *Error {
	return refuse("formula", hint, "the posterior is improper: "+format, args...)
}

// Check reports why the options cannot be used with d, without fitting. The error is an *Error.
func (o Options) Check(d *design.Design) error {
	outside := func(p float64) bool { return !(p > 0 && p < 1) }
	_, flat := o.Prior.byColumn(d)
	switch {
	case o.Level != 0 && outside(o.Level):
		return refuse("level", "", "the level must be between 0 and 1")
	case slices.ContainsFunc(o.Quantiles, outside):
		return refuse("quantiles", "", "a quantile's probability must be between 0 and 1")
	case o.Draws != 0 && (o.Draws < MinDraws || o.Draws > MaxDraws):
		return refuse("draws", "", "draws must be from %d to %d", MinDraws, MaxDraws)
	case o.Draws != 0 && (o.MCMC != nil || !o.closedForm(d)):
		return refuse("draws", "set the number of iterations under mcmc instead",
			"draws applies to an exact posterior, and this model is sampled by MCMC")
	case o.StudentT != 0 && !(o.StudentT >= 1):
		return refuse("errors", "", "Student-t errors need at least 1 degree of freedom")
	case o.StudentT != 0 && !d.HasRows():
		return refuse("errors", "use normal errors, or give the data as a file",
			"Student-t errors need the rows, and the data are only moments")
	case !d.Intercept && !o.Prior.Intercept.Flat():
		return refuse("prior", "remove that prior", "there is a prior on the intercept, but the formula has no intercept")
	case o.tailOrder(d) <= 0:
		return improper("add rows, remove terms, or give the coefficients or sigma a proper prior",
			"%d rows are too few for %d coefficients with flat priors; it needs at least %d", d.N, flat, d.N+1-int(o.tailOrder(d)))
	}
	if o.MCMC == nil {
		return nil
	}
	_, err := o.MCMC.filled(0, len(d.Columns)+len(o.Quantities), defaultLength)
	return err
}

// Preview returns the options that a fit of d would have, and whether it would run chains.
func (o Options) Preview(d *design.Design) (filled Options, chains bool) {
	return o.filled(), o.MCMC != nil || !o.closedForm(d)
}

// closedForm reports whether the coefficients and σ have a known posterior.
func (o Options) closedForm(d *design.Design) bool {
	_, flat := o.Prior.byColumn(d)
	return flat == len(d.Columns) && !o.Prior.Sigma.proper() && o.StudentT == 0
}

// tailOrder returns the ν for which σ's posterior density falls as σ^−(ν+1). Moments of σ, and of
// coefficients with flat priors, exist below that order.
func (o Options) tailOrder(d *design.Design) float64 {
	_, flat := o.Prior.byColumn(d)
	return float64(d.N-flat-1) + o.Prior.Sigma.decay()
}

func (o Options) filled() Options {
	o.Level = cmp.Or(o.Level, 0.95)
	if o.Quantiles == nil {
		o.Quantiles = []float64{0.025, 0.05, 0.5, 0.95, 0.975}
	}
	return o
}
