package dd

// Cholesky is the factor R of a symmetric matrix RᵀR, by columns, without the zeros below the
// diagonal. It grows a column at a time, so the caller decides what to do about a small pivot.
type Cholesky [][]Float

// Solve returns the r with Rᵀr = g. It reads len(c) entries of g.
func (c Cholesky) Solve(g []Float) []Float {
	r := make([]Float, len(c), len(c)+1)
	for i, column := range c {
		r[i] = g[i].Sub(Dot(column[:i], r)).Div(column[i])
	}
	return r
}

// Project takes the matrix's next column, down to its diagonal. It returns that column of R above
// the diagonal, and the pivot: the square of the diagonal entry.
func (c Cholesky) Project(column []Float) (r []Float, pivot Float) {
	r = c.Solve(column)
	return r, column[len(c)].Sub(Dot(r, r))
}

// Extend returns the factor with the column that Project gave.
func (c Cholesky) Extend(r []Float, pivot Float) Cholesky { return append(c, append(r, pivot.Sqrt())) }
