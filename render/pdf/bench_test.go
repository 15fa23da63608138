package pdf_test

import (
	"fmt"
	"testing"

	"github.com/reportgen/reportgen/render/doc"
	"github.com/reportgen/reportgen/render/font"
	"github.com/reportgen/reportgen/render/pdf"
)

func benchmark(b *testing.B, docs ...*doc.Document) {
	b.ReportAllocs()
	for b.Loop() {
		for _, d := range docs {
			if _, err := pdf.Write(d, font.Default()); err != nil {
				b.Fatal(err)
			}
		}
	}
}

func BenchmarkKeyAndHandout(b *testing.B) { benchmark(b, answerKey(), handout()) }

func BenchmarkReport(b *testing.B) { benchmark(b, showcase()) }

func Benchmark200Pages(b *testing.B) {
	d := answerKey()
	for range 99 {
		d.Blocks = append(d.Blocks, answerKey().Blocks...)
	}
	benchmark(b, d)
}

func BenchmarkLongTable(b *testing.B) {
	for _, rows := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) { benchmark(b, &doc.Document{Blocks: []doc.Block{numberedTable(rows, 6)}}) })
	}
}

// numberedTable has "row R" in its stub and R.C in column C.
func numberedTable(rows, columns int) doc.Table {
	header, lines := "Row", make([]string, rows)
	for c := range columns {
		header += fmt.Sprint("|Column ", c)
	}
	for r := range lines {
		lines[r] = fmt.Sprint("row ", r)
		for c := range columns {
			lines[r] += fmt.Sprintf("|%d.%02d", r, c)
		}
	}
	return table("Table 1", "Numbers", header, lines...)
}
