package frame

import (
	"errors"
	"math"
	"slices"
	"testing"
)

func cells(c *Column) (all []string) {
	for i := range c.Len() {
		all = append(all, c.Cell(i))
	}
	return all
}

func TestLevelOrder(t *testing.T) {
	for _, c := range [][2][]string{
		{{"b", "", "B", "あ", "b"}, {"B", "b", "あ"}},
		{{"10", "9", "-1", "09"}, {"-1", "09", "9", "10"}},
		{{"10", "9", "x"}, {"10", "9", "x"}},
	} {
		if column := NewText("g", c[0]); !slices.Equal(column.Levels, c[1]) || !slices.Equal(cells(column), c[0]) {
			t.Errorf("%q has the levels %q and reads back as %q", c[0], column.Levels, cells(column))
		}
	}
}

func TestAsText(t *testing.T) {
	numbers := NewNumbers("x", []float64{10, math.NaN(), math.Copysign(0, -1), 0, 1e-7, 2.5}).AsText()
	if !slices.Equal(numbers.Levels, []string{"0", "1e-07", "2.5", "10"}) || numbers.Missing != 1 {
		t.Errorf("got %+v", numbers)
	}
	dates := &Column{Type: Date, Numbers: []float64{-1, 0.5, 0.5 + 1e-9}}
	if got := dates.AsText().Levels; !slices.Equal(got, []string{"1969-12-31", "1970-01-01 12:00:00"}) {
		t.Errorf("got %q", got)
	}
}

func TestTakeKeepsRowNumbers(t *testing.T) {
	f := &Frame{Rows: 4, Columns: []*Column{NewNumbers("x", []float64{1, math.NaN(), 3, 4}), NewText("g", []string{"a", "b", "", "c"})}}
	if got := CompleteRows(f.Columns); !slices.Equal(got, []int32{0, 3}) {
		t.Errorf("the complete rows are %v", got)
	}
	last := f.Take([]int32{1, 3}).Take([]int32{1})
	if last.RowNumber(0) != 4 || last.Columns[1].Cell(0) != "c" || CompleteRows(last.Columns) != nil || f.Columns[0].Missing != 1 {
		t.Errorf("got %+v", last)
	}
}

func TestUse(t *testing.T) {
	fault := errors.New("unreadable")
	f := &Frame{Columns: []*Column{{Name: "Temp"}, {Name: "bad", Fault: fault}}}
	c, err := f.Use("temp", 0)
	_, faulty := f.Use("bad", 0)
	_, unknown := f.Use("tmp", 0)
	if c != f.Columns[0] || err != nil || !errors.Is(faulty, fault) || unknown == nil {
		t.Errorf("got %v, %v, %v and %v", c, err, faulty, unknown)
	}
}
