package frame

// Moments stands in for a Frame when only a summary of the rows is known.
type Moments struct {
	N     int
	Names []string
	Units []string
	Mean  []float64
	// Scatter[i][j] = Σ (xᵢ − x̄ᵢ)(xⱼ − x̄ⱼ), symmetric and positive definite.
	Scatter [][]float64
}
