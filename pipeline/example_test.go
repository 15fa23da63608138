package pipeline_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/reportgen/reportgen/pipeline"
)

func ExampleBuild() {
	out, err := os.MkdirTemp("", "reports")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(out) }()

	summary, err := pipeline.Build(context.Background(), []string{"testdata/specs"}, pipeline.Options{Out: out})
	if err != nil {
		log.Fatal(err)
	}
	for _, result := range summary.Specs {
		fmt.Println(filepath.Base(result.Spec), "variants:", len(result.Variants))
	}
	fmt.Println(summary.Status() == pipeline.OK)
	// Output:
	// growth.yaml variants: 0
	// quiz.yaml variants: 3
	// true
}

func ExampleBuild_cancel() {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	_, err := pipeline.Build(ctx, []string{"testdata/specs"}, pipeline.Options{Out: "unwritten"})
	_, statErr := os.Stat("unwritten")
	fmt.Println(err, errors.Is(statErr, os.ErrNotExist))
	// Output: context canceled true
}

func ExampleRender() {
	const spec = `
data: {file: growth.csv}
stages:
  - fit: height ~ day
`
	files, _, err := pipeline.Render(context.Background(), "testdata/plants.yaml", []byte(spec), pipeline.Options{Formats: []string{"pdf"}})
	if err != nil {
		log.Fatal(err)
	}
	var results struct {
		Stages map[string]struct {
			Coef map[string]struct{ Estimate float64 }
		}
	}
	if err := json.Unmarshal(files[1].Data, &results); err != nil {
		log.Fatal(err)
	}
	fmt.Println(files[0].Path, files[1].Path)
	fmt.Printf("%.3f\n", results.Stages["fit"].Coef["day"].Estimate)
	// Output:
	// plants/plants.pdf plants/results.json
	// 0.914
}

func ExampleCheck() {
	options := pipeline.Options{Out: "unwritten", Formats: []string{"pdf"}}
	summary, err := pipeline.Check(context.Background(), []string{"testdata/specs/growth.yaml"}, options)
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range summary.Specs[0].Differences {
		fmt.Println(d.Kind, filepath.Base(d.Path))
	}
	// Output:
	// missing .reportgen
	// missing growth.pdf
	// missing results.json
}

func ExampleValidate() {
	options := pipeline.Options{Set: []string{"data.where=week > 1"}}
	summary, err := pipeline.Validate(context.Background(), []string{"testdata/specs/growth.yaml"}, options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(summary.Status() == pipeline.Failed) // there is no column called week
	// Output: true
}
