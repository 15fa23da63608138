package selection

// Limits on a search.
const (
	// MaxSubsetTerms is the most terms, beside the kept ones, whose subsets are all searched.
	MaxSubsetTerms = 30
	// MaxSubsetColumns is the most coefficients in a model whose subsets are all searched.
	MaxSubsetColumns = 500
	// MaxWork bounds a search, in steps of about a nanosecond. They are counted from the sizes
	// alone, so the same search passes or is refused on every machine.
	MaxWork = 1e11
)

const stepwiseHint = "use search: backward or both, or name terms under keep"

// checkWork refuses a search that may take too long.
func (p *plan) checkWork() error {
	d, free, search := p.design, p.free(), p.options.Search
	switch {
	case search == All && free > MaxSubsetTerms:
		return refuse("search", stepwiseHint, "search: all takes at most %d terms to decide on, and the model has %d", MaxSubsetTerms, free)
	case search == All && len(d.Columns) > MaxSubsetColumns:
		return refuse("search", "use search: backward or both", "search: all takes at most %d coefficients, and the model has %d", MaxSubsetColumns, len(d.Columns))
	case !p.refits:
		return nil
	}
	affordable := int(MaxWork / p.fitWork())
	fits := free * (free + 1) / 2
	switch {
	case search == All:
		fits = 0
		for range p.subsets() {
			if fits++; fits > affordable {
				return refuse("search", stepwiseHint, "search: all would fit more than %d models, the limit for a model of this size", affordable)
			}
		}
	case p.options.By == P && p.fit.Robust() && search == Backward:
		fits = free // one fit tests every term
	case search == Both:
		fits *= 2
	}
	if fits > affordable {
		return refuse("by", "use by: interval, name terms under keep, or use fewer terms or rows",
			"this search may fit %d models, and the limit for a model of this size is %d", fits, affordable)
	}
	return nil
}

// fitWork estimates the work of scoring one candidate, as if it had all the terms.
func (p *plan) fitWork() float64 {
	d := p.design
	k := float64(len(d.Columns))
	work := 30_000 + 2*k*k*k
	if d.HasRows() {
		work += float64(d.N) * (100 + k*k/2)
	}
	if p.fit.Bayes != nil {
		work += p.fit.Bayes.SamplingWork(d)
	}
	return work
}
