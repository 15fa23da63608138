package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/reportgen/reportgen/internal/random"
)

// tokyo simulates a year of daily weather. One hidden "gloom" drives cloud, rain, sunshine and
// humidity. A dull day is cooler in summer but hardly so in winter, which is why temperature
// follows sunshine and rain more closely from July to September than over the year.
func tokyo() string {
	r := random.Seed(6).With("tokyo").New()
	lines := []string{"年,月,日,曜日,気温,降水量,日射量,降雪量,風速,最多風向,気圧,湿度,雲量,天気概況(昼),天気概況(夜)"}
	var spell, anomaly float64 // these persist from day to day
	for day := time.Date(2018, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() == 2018; day = day.AddDate(0, 0, 1) {
		date := float64(day.YearDay())
		season := func(peak float64) float64 { return math.Cos(2 * math.Pi * (date - peak) / 365) }
		around := func(peak, days float64) float64 { return math.Exp(-(date - peak) * (date - peak) / (days * days)) }
		summer := (1 + season(207)) / 2

		spell = 0.3*spell + 0.95*r.NormFloat64()
		anomaly = 0.6*anomaly + 1.45*r.NormFloat64()
		gloom := spell - 0.5 + 0.6*summer + 0.4*around(170, 18) - 0.3*around(210, 20) + 0.8*around(262, 20)
		overcast := 1 / (1 + math.Exp(-2*(gloom-0.2)))

		sunshine := (21.5 + 8.8*season(166)) * (1 - 0.85*overcast) * (1 + 0.05*r.NormFloat64())
		temperature := 16.6 + 11.3*season(207) + (0.5+7*summer*summer)*(0.45-overcast) + anomaly
		rain := math.Round(2*max(0, gloom-0.3)*(5+20*r.Float64())*(0.9+0.1*summer)) / 2
		snow := 0.0
		if temperature < 4 {
			snow = math.Round(rain)
		}
		cloud := min(max(7.6+3.4*gloom+1.2*r.NormFloat64(), 0), 10)
		humidity := min(48+21*summer+28*overcast+6*r.NormFloat64(), 100)
		wind := (2.8 + 0.45*season(160)) * math.Exp(0.28*r.NormFloat64())
		pressure := 1011 - 4.5*season(180) - 1.8*(wind-3) - 0.08*rain + 4.8*r.NormFloat64()

		lines = append(lines, fmt.Sprintf("%d,%d,%d,%c,%.1f,%g,%.2f,%g,%.1f,%s,%.1f,%.0f,%.1f,%s,%s",
			day.Year(), day.Month(), day.Day(), []rune("日月火水木金土")[day.Weekday()], temperature, rain, sunshine, snow,
			wind, direction(r, summer), pressure, humidity, cloud, sky(r, cloud, rain, snow), sky(r, cloud+2*r.NormFloat64(), rain, snow)))
	}
	return strings.Join(lines, "\n") + "\n"
}

// direction is mostly southerly in summer and north-westerly in winter.
func direction(r *rand.Rand, summer float64) string {
	points := strings.Fields("北 北北東 北東 東北東 東 東南東 南東 南南東 南 南南西 南西 西南西 西 西北西 北西 北北西")
	centre, spread := 15.3, 1.6
	if r.Float64() < 0.1+0.65*summer {
		centre, spread = 7.6, 0.9
	}
	return points[int(math.Round(centre+spread*r.NormFloat64()))%len(points)]
}

func sky(r *rand.Rand, cloud, rain, snow float64) string {
	var words []string
	switch {
	case snow > 0:
		words = []string{"雪", "曇後雪"}
	case rain >= 10:
		words = []string{"雨", "雨時々曇", "曇後雨"}
	case rain > 0:
		words = []string{"曇一時雨", "曇時々雨", "曇"}
	case cloud >= 8.5:
		words = []string{"曇", "薄曇", "曇一時晴"}
	case cloud >= 5.5:
		words = []string{"晴", "晴時々曇", "曇後晴", "薄曇時々晴"}
	case cloud >= 1.5:
		words = []string{"晴", "晴", "晴一時曇"}
	default:
		words = []string{"快晴"}
	}
	return words[r.IntN(len(words))]
}
