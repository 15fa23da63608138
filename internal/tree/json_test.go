package tree

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"
)

func TestLayout(t *testing.T) {
	got := string(JSON(New("z", Slice([]any{1, math.NaN(), math.Inf(-1), math.Copysign(0, -1), 1e-7, nil, true}), "a", Slice([]*Object{New("肉", "<b>"), New()}), "e", List{})))
	want := `{
  "z": [1, null, null, 0, 1e-07, null, true],
  "a": [
    {"肉": "<b>"},
    {}
  ],
  "e": []
}
`
	if got != want {
		t.Errorf("got %s", got)
	}
}

func TestValuesReadBack(t *testing.T) {
	values := []any{"a\"b\\c\n\x00", "\u2028😀"}
	for rng := rand.New(rand.NewPCG(1, 2)); len(values) < 2000; {
		values = append(values, math.Ldexp(rng.NormFloat64(), rng.IntN(200)-100))
	}
	for _, want := range values {
		var got any
		if err := json.Unmarshal(JSON(want), &got); err != nil || got != want {
			t.Errorf("%v reads back as %v (%v)", want, got, err)
		}
	}
}
