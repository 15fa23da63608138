package frame

import "slices"

// CompleteRows returns the rows in which every column has a value, or nil if that is all of them.
func CompleteRows(columns []*Column) []int32 {
	var lacking []bool
	for _, c := range columns {
		if c.Missing == 0 {
			continue
		}
		lacking = slices.Grow(lacking, c.Len()-len(lacking))[:c.Len()]
		for i := range lacking {
			if c.IsMissing(i) {
				lacking[i] = true
			}
		}
	}
	if lacking == nil {
		return nil
	}
	rows := make([]int32, 0, len(lacking))
	for i, lacks := range lacking {
		if !lacks {
			rows = append(rows, int32(i))
		}
	}
	return rows
}
