package random

import (
	"encoding/hex"
	"testing"
)

// A change here would change data that students have already been given.
func TestKeysAreChainedSHA256(t *testing.T) {
	key := Seed(1).With("007", "sample")
	if got := hex.EncodeToString(key[:]); got != "3c619cd0183455141d4182cf8da64f50621912e6388ebbca053eb0b0e7df99d5" {
		t.Errorf("got %s", got)
	}
}

func TestStreamsDiffer(t *testing.T) {
	seen := map[uint64]bool{}
	for i, key := range []Key{{}, Seed(0), Seed(-1), Seed(0).With(""), Seed(0).With("a", "b"), Seed(0).With("b", "a"), Seed(0).With("ab")} {
		first := key.New().Uint64()
		if seen[first] || key.New().Uint64() != first {
			t.Errorf("stream %d repeats another, or does not repeat itself", i)
		}
		seen[first] = true
	}
}
