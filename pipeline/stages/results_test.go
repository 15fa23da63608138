package stages_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/reportgen/reportgen/pipeline/internal/spectest"
)

func TestAllColumnsLeavesOutBookkeeping(t *testing.T) {
	const stages = "\nstages: [describe, {fit: y ~ .}]"
	const named = "\n-- e.csv --\n,k,x,y\n1,3,1,2\n2,5,2,5\n3,4,3,4\n4,9,4,9\n"
	for archive, want := range map[string]string{
		"data: {file: d.csv, label: name}\neach: {column: g}" + stages: "[x z] [x y z] []",
		"data: {file: e.csv}" + stages + named:                         "[k x] [k x y] []",
		"data: {file: e.csv, label: k}" + stages + named:               "[x] [x y] []",
	} {
		for _, built := range spectest.BuildAll(t, archive+spectest.Table) {
			keys := func(path string) []string {
				return slices.Sorted(maps.Keys(spectest.Value(t, built, "stages|describe|"+path).(map[string]any)))
			}
			if got := fmt.Sprint(spectest.Value(t, built, "stages|fit|terms"), keys("mean"), keys("levels")); got != want {
				t.Errorf("%s: got %s, want %s", archive, got, want)
			}
		}
	}
}

func TestBayesianNumbersSurviveUnrelatedEdits(t *testing.T) {
	for _, sampler := range []string{"draws: 500", "mcmc: {chains: 2, iterations: 300, warmup: 50}"} {
		fit := func(id, more string) string {
			return "- fit: {id: " + id + ", formula: y ~ x + z, method: bayes, " + sampler + more + "}\n- predict: {at: {x: 1, z: 2}}\n"
		}
		const other = "- fit: {id: other, formula: y ~ z, method: bayes, draws: 500}\n"
		base := spectest.Build(t, opened+fit("m", "")+other+spectest.Table)
		edited := spectest.Build(t, "lang: ja\ndata: {file: d.csv, derive: {u: 'normal(0, 1)'}}\nstages:\n- describe\n"+other+
			fit("renamed", ", title: T, quantities: {q: coef.x / sigma}")+spectest.Table)
		reseeded := spectest.Build(t, "seed: 2\n"+opened+fit("m", "")+spectest.Table)
		for _, path := range []string{"m|coef", "m|std", "m|r2", "m|sigma", "m|waic", "m|looic", "predict", "other"} {
			if !reflect.DeepEqual(spectest.Value(t, base, "stages|"+path), spectest.Value(t, edited, "stages|"+strings.Replace(path, "m|", "renamed|", 1))) {
				t.Errorf("with %s, %s moved", sampler, path)
			}
		}
		if reflect.DeepEqual(spectest.Value(t, base, "stages|m|r2"), spectest.Value(t, reseeded, "stages|m|r2")) {
			t.Errorf("with %s, the seed has no effect", sampler)
		}
	}
}

func TestPointsFromAFileEqualTypedOnes(t *testing.T) {
	built := spectest.Build(t, `data: {file: d.csv, columns: {dose: {from: x}}}
stages:
- fit: y ~ dose + g
- predict: {id: typed, at: [{dose: 1.5, g: b}, {G: a, dose: 20}]}
- predict: {id: read, file: p.csv}
-- p.csv --
g;x;note
b;1,5;first
a;20;second`+spectest.Table)
	if typed, read := spectest.Value(t, built, "stages|typed"), spectest.Value(t, built, "stages|read"); !reflect.DeepEqual(typed, read) {
		t.Errorf("typed %v\nread %v", typed, read)
	}
}

func TestFailedCheckShowsItsValues(t *testing.T) {
	built := spectest.Build(t, fitted+"- check: [m.n == 8, m.n > 2 * mean(x)]"+spectest.Table)
	if got := fmt.Sprint(built.FailedChecks); len(built.FailedChecks) != 1 || !strings.Contains(got, "spec.yaml:4:21") || !strings.Contains(got, "m.n = 8") {
		t.Errorf("got %s", got)
	}
}

// Only fitting can show these faults, and they still point into the spec.
func TestLateFaultsAreLocated(t *testing.T) {
	const selected = opened + "- fit: y ~ x + g\n- select: {by: p, alpha: 0.001}\n"
	for archive, want := range map[string]string{
		selected + "- text: '{{ select.coef[\"g[b]\"].p }}'":    "spec.yaml:5:",
		selected + "- predict: {at: {g: a}}":                    "spec.yaml:5:17",
		fitted + "- question: {ask: A, value: log(-m.n)}":       "spec.yaml:4:29",
		fitted + "- question: {ask: A, value: 0.1 + 0.2 - 0.3}": "spec.yaml:4:29",
		fitted + "- question: {ask: A, value: m.n / 0}":         "spec.yaml:4:33",
		bayes + "quantities: {q: '\"text\"'}}":                  "spec.yaml:3:",
	} {
		plan, err := spectest.Prepare(t, archive+spectest.Table)
		if err == nil {
			_, err = plan.Build(t.Context(), 0, nil)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want %s, got %v", archive, want, err)
		}
	}
}
