package pipeline

import (
	"strconv"
	"strings"

	"github.com/reportgen/reportgen/internal/diag"
)

// Shard is the Index-th (from 1) of Count disjoint shares of a batch. The zero value is the whole.
// Shards must be given the same paths; their outputs together then equal one whole build.
type Shard struct{ Index, Count int }

// ParseShard reads "I/N".
func ParseShard(text string) (Shard, error) {
	i, n, _ := strings.Cut(text, "/")
	index, errI := strconv.Atoi(i)
	count, errN := strconv.Atoi(n)
	if s := (Shard{index, count}); errI == nil && errN == nil && s.valid() {
		return s, nil
	}
	return Shard{}, badShard(text)
}

func badShard(text string) error {
	return diag.Pos{}.Errorf("%q is not a shard", text).WithHint("write I/N with I from 1 to N, such as 2/4")
}

func (s Shard) valid() bool { return 1 <= s.Index && s.Index <= s.Count }

func (s Shard) String() string { return strconv.Itoa(s.Index) + "/" + strconv.Itoa(s.Count) }

// has deals the reports out like cards. Each spec starts one seat further on, so no shard needs to
// know how many variants another spec has. Whoever has a spec's variant 0 also has its class files.
func (s Shard) has(spec, variant int) bool {
	return s == Shard{} || (spec+variant)%s.Count == s.Index-1
}
