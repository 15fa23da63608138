package main

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func committed(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("../../../configs/data", name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// columns reads a committed table by column. Cells that are not numbers become NaN.
func columns(t *testing.T, name string) (header []string, byName map[string][]float64) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(committed(t, name))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	byName = map[string][]float64{}
	for _, record := range records[1:] {
		for j, cell := range record {
			v, err := strconv.ParseFloat(cell, 64)
			if err != nil {
				v = math.NaN()
			}
			byName[records[0][j]] = append(byName[records[0][j]], v)
		}
	}
	return records[0], byName
}

func TestCommittedFilesAreCurrent(t *testing.T) {
	for name, generate := range generators {
		if committed(t, name) != generate() {
			t.Errorf("%s is stale: run go run ./internal/cmd/exampledata configs/data", name)
		}
	}
}

func TestColonHasTheMoments(t *testing.T) {
	header, data := columns(t, "colon.csv")
	for i, a := range header {
		x := data[a]
		if len(x) != 47 || slices.Min(x) < 0 || math.Abs(stat.Mean(x, nil)/colonMean[i]-1) > 1e-6 {
			t.Errorf("%s: %d rows, least %v, mean %v", a, len(x), slices.Min(x), stat.Mean(x, nil))
		}
		for j, b := range header {
			got, want := stat.Covariance(x, data[b], nil)*46/47, colonCov[5*i+j]
			if math.Abs(got/want-1) > 1e-6 {
				t.Errorf("cov(%s, %s) = %v, want %v", a, b, got, want)
			}
		}
	}
}

func TestTokyoTeachesTheLessons(t *testing.T) {
	_, data := columns(t, "tokyo.csv")
	if len(data["気温"]) != 365 || slices.Min(data["降水量"]) < 0 || slices.Min(data["日射量"]) <= 0 {
		t.Fatal("want 365 days with no negative rain or sunshine")
	}
	july, october := slices.Index(data["月"], 7), slices.Index(data["月"], 10)
	for _, c := range []struct {
		predictor string
		from, to  int
		low, high float64
	}{
		{"日射量", 0, 365, 0.35, 0.55},
		{"日射量", july, october, 0.65, 0.8},
		{"降水量", 0, 365, -0.08, 0.08}, // not significant at 10%
		{"降水量", july, october, -0.6, -0.45},
	} {
		if r := stat.Correlation(data["気温"][c.from:c.to], data[c.predictor][c.from:c.to], nil); r < c.low || r > c.high {
			t.Errorf("%+v: the correlation is %v", c, r)
		}
	}
}

func TestAirQualityIsWhole(t *testing.T) {
	_, data := columns(t, "airquality.csv")
	ozone := slices.DeleteFunc(data["Ozone"], math.IsNaN)
	if len(data["Wind"]) != 153 || len(ozone) != 116 || math.Abs(stat.Mean(ozone, nil)-42.12931) > 1e-5 {
		t.Errorf("%d days, %d with ozone, mean %v", len(data["Wind"]), len(ozone), stat.Mean(ozone, nil))
	}
}
