package tree

import (
	"strconv"
	"strings"
	"testing"
)

func TestLongListsKeepTheirOrder(t *testing.T) {
	for _, n := range []int{runItems, runItems + 1, 2 * runItems, 9*runItems + 7} {
		items := make([]string, n)
		for i := range items {
			items[i] = strconv.Itoa(i)
		}
		if got := JSON(List{n, func(i int) any { return i }}); string(got) != "["+strings.Join(items, ", ")+"]\n" {
			t.Errorf("a list of %d is misspelt", n)
		}
	}
}
