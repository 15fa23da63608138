package spec_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"github.com/reportgen/reportgen/pipeline/spec"
)

func examples(t testing.TB) (texts []string) {
	paths, _ := filepath.Glob("../../configs/*.yaml")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(text))
	}
	if texts == nil {
		t.Fatal("there are no examples")
	}
	return texts
}

func TestSchemaAgreesWithTheDecoder(t *testing.T) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(spec.Schema()))
	compiler := jsonschema.NewCompiler()
	if err == nil {
		err = compiler.AddResource("spec.json", document)
	}
	if err != nil {
		t.Fatal(err)
	}
	schema := compiler.MustCompile("spec.json")
	cases := map[string]bool{
		aliased: true,
		opened + "- fit: {formula: y ~ x, se: {hac: 2}}\n- compare:\n- check: a\n- predict: {at: {x: 1}}": true,
		opened + "- fit: {formula: y ~ x, mcmc: null, quantiles: 50}":                                     true,

		data: false, stages: false, data + "stages: []": false,
		data + stages + "titel: T": false, data + stages + "lang: fr": false, data + stages + "seed: 2.7": false,
		opened + "- fit": false, opened + "- fitt: {}": false, opened + "- fit: {id: m}": false, opened + "- select": false,
		opened + "- fit:": false, opened + "- {describe: {}, diagnose: {}}": false,
		opened + "- fit: {formula: y ~ x, level: 1}": false,
		opened + "- fit: {formula: y ~ x, se: hc9}":  false,
	}
	for _, text := range examples(t) {
		cases[text] = true
	}
	for text, valid := range cases {
		var value any
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		if err := schema.Validate(value); (err == nil) != valid {
			t.Errorf("%q: the schema says %v", text, err)
		}
		if s, err := spec.Parse("a.yaml", []byte(text), spec.Overrides{}); err != nil || (s.Faults == nil) != valid {
			t.Errorf("%q: the decoder does not find it valid = %t", text, valid)
		}
	}
}
