package bayes

import "github.com/reportgen/reportgen/analyses/design"

// Preview returns the options that a fit of d would have, and whether it would run chains.
func (o Options) Preview(d *design.Design) (filled Options, chains bool) {
	return o.filled(), o.MCMC != nil || !o.closedForm(d)
}
