package spec_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/reportgen/reportgen/internal/tree"
	"github.com/reportgen/reportgen/pipeline/spec"
)

func parse(t *testing.T, text string, o spec.Overrides) *spec.Spec {
	t.Helper()
	s, err := spec.Parse(filepath.Join("course", "a.yaml"), []byte(text), o)
	if err == nil {
		err = errors.Join(s.Faults...)
	}
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return s
}

func params(s *spec.Spec) string {
	return strings.TrimSpace(string(tree.JSON(tree.Keyed(spec.Values(s.Params.Keys), func(i int) any { return s.Params.Values[i].Value }))))
}

func fit(s *spec.Spec, i int) *spec.Fit { return s.Stages[i].Options.(*spec.Fit) }

func TestScalarsAreReadAsWritten(t *testing.T) {
	s := parse(t, `
title: 1.10
date: 2024-01-15
author: no
seed: 010
digits: "４"
lang: JA
params: {code: 007, n: 1e3, half: 0.5, quoted: "12", day: 2024-01-15, on: true, country: NO, long: 1234567890123456789, minus: −2}
data: {file: d.csv, missing: [null, ~, -99.0], rows: 1_000}
stages: [{describe: null}, {describe: {divisor: n - 1}}]`, spec.Overrides{})
	got := []any{s.Title.Value, s.Date.Value, s.Author.Value, s.Seed.Value, s.Digits.Value, s.Lang.Value, s.Data.Rows.Value, strings.Join(spec.Values(s.Data.Missing), " ")}
	if want := []any{"1.10", "2024-01-15", "no", 10, 4, "ja", 1000, "null ~ -99.0"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	want := `{"code": "007", "n": 1000, "half": 0.5, "quoted": "12", "day": "2024-01-15", "on": true, "country": "NO", "long": "1234567890123456789", "minus": -2}`
	if got := params(s); got != want {
		t.Errorf("params are %s", got)
	}
}

const aliased = opened + `- fit: &base {id: a, formula: y ~ x, level: 0.9}
- fit: {level: 0.8, <<: *base, id: b}
- fit: *base
- describe
- text: Hello
`

func TestAliasesAndMerges(t *testing.T) {
	s := parse(t, aliased, spec.Overrides{})
	if b := fit(s, 1); b.ID.Value != "b" || b.Level.Value != 0.8 || b.Formula.Value != "y ~ x" || fit(s, 2).Level.Value != 0.9 {
		t.Errorf("got %+v", b)
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const text = "title: 大腸がん\n" + opened + "- text: |\n    one\n    two\n"
	utf16 := func(order unicode.Endianness) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	for _, saved := range []string{
		"\ufeff" + text, utf16(unicode.LittleEndian), utf16(unicode.BigEndian), "---\n" + text + "...\n", text + "---\n",
		strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"),
	} {
		s := parse(t, saved, spec.Overrides{})
		if s.Title.Value != "大腸がん" || s.Stages[0].Options.(*spec.Prose).Body.Value != "one\ntwo\n" || !spec.HasStages([]byte(saved)) {
			t.Errorf("%q was misread", saved)
		}
	}
}

func TestHasStages(t *testing.T) {
	for text, want := range map[string]bool{
		"": false, "jobs:\n  stages: [a]": false, "- stages": false, "{stages: []}": true, "a: [\nstages:\n": true, "stages：\n": true,
	} {
		if spec.HasStages([]byte(text)) != want {
			t.Errorf("%q: want %t", text, want)
		}
	}
}

func TestSet(t *testing.T) {
	s := parse(t, aliased, spec.Overrides{Set: []string{
		"params.month=8", "params.code=007", "params.note=a: b #c", `params.quoted="8"`, "params.on=true", "title=a=b",
		"stages.1.level=0.5", "stages.b.where=x > 1", "stages.describe.columns=[x, y]", "stages.text.title=Hi",
	}})
	if got := params(s); got != `{"month": 8, "code": "007", "note": "a: b #c", "quoted": "8", "on": true}` {
		t.Errorf("params are %s", got)
	}
	got := []any{s.Title.Value, fit(s, 0).Level.Value, fit(s, 2).Level.Value, fit(s, 1).Where.Value, len(s.Stages[3].Options.(*spec.Describe).Columns), s.Stages[4].Options.(*spec.Prose).Body.Value}
	if want := []any{"a=b", 0.5, 0.9, "x > 1", 2, "Hello"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for item, want := range map[string]string{
		"title": "expected PATH=VALUE", "titel=T": `did you mean "title"?`, "seed=1.5": "whole number", "params.a=[1": "not valid YAML",
		"stages.9.level=0.5": "no stage has", "stages.a.level=0.5": "no stage has", "data.file.x=1": "has no keys", "params.a=[&x [*x]]": "levels deep",
		"params.mnth=8": `did you mean "month"?`,
	} {
		s, err := spec.Parse("a.yaml", []byte(aliased+"params: {month: 1}"), spec.Overrides{Set: []string{item}})
		if err == nil {
			err = errors.Join(s.Faults...)
		}
		if err == nil || !strings.HasPrefix(err.Error(), "--set "+item+": ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want %q, got %v", item, want, err)
		}
	}
}

func TestPathsAndDataOverride(t *testing.T) {
	const text = "data: {file: 'data\\d.csv', source: Mine}\neach: {file: r.csv}\nstages: [{predict: {file: p.csv}}]"
	in := func(name string) string { return filepath.Join("course", filepath.FromSlash(name)) }
	if got := parse(t, text, spec.Overrides{}).Inputs(); !slices.Equal(got, []string{in("a.yaml"), in("data/d.csv"), in("r.csv"), in("p.csv")}) {
		t.Errorf("inputs are %q", got)
	}
	for _, text := range []string{text, stages, "data:\n" + stages, "data: {rows: 5}\n" + stages} {
		s := parse(t, text, spec.Overrides{DataFile: "010.csv"})
		if s.Inputs()[1] != "010.csv" || s.Data.Source.Given() || s.Data.Rows.Given() {
			t.Errorf("%q: inputs are %q, with the source %q", text, s.Inputs(), s.Data.Source.Value)
		}
	}
}

func TestLoadNamesTheCause(t *testing.T) {
	dir := t.TempDir()
	large := filepath.Join(dir, "large.yaml")
	if err := os.WriteFile(large, bytes.Repeat([]byte("#"), 8<<20+1), 0o600); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{large: "limit of 8 MB", dir: "cannot read", filepath.Join(dir, "none.yaml"): "cannot read"} {
		if _, err := spec.Load(path, spec.Overrides{}); err == nil || !strings.Contains(err.Error(), want) || strings.Count(err.Error(), dir) != 1 {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
