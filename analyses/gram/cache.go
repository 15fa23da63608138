package gram

import (
	"slices"
	"sync"

	"github.com/reportgen/reportgen/analyses/frame"
)

// Cache lets the stages of one report share cross-products of the same columns. Results are the
// same to the bit with or without it, since an entry of a Matrix depends on its two columns alone.
// The zero value is ready, and a nil *Cache keeps nothing.
type Cache struct {
	mutex   sync.Mutex
	entries []cached
}

type cached struct {
	columns []*frame.Column
	matrix  *Matrix
}

func (c *Cache) find(columns []*frame.Column) *Matrix {
	if c == nil || columns == nil {
		return nil
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, entry := range c.entries {
		places := []int{0}
		for _, column := range columns {
			places = append(places, 1+slices.Index(entry.columns, column))
		}
		if !slices.Contains(places[1:], 0) {
			return entry.matrix.Select(places)
		}
	}
	return nil
}

func (c *Cache) keep(columns []*frame.Column, g *Matrix) {
	if c == nil || columns == nil {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.entries = append(c.entries, cached{columns, g})
}
