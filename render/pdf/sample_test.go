package pdf_test

import (
	"fmt"
	"image/color"
	"math"
	"strings"

	"github.com/reportgen/reportgen/render/doc"
	"github.com/reportgen/reportgen/render/scene"
	"github.com/reportgen/reportgen/render/tex"
)

// rich reads text with $mathematics$ in it.
func rich(s string) doc.Text {
	var text doc.Text
	for i, part := range strings.Split(s, "$") {
		text = append(text, doc.Span{Text: part, Style: doc.Math * doc.Style(i%2)})
	}
	return text
}

func para(s string) doc.Block { return doc.Paragraph{Text: rich(s)} }

func heading(level int, number, s string) doc.Block {
	return doc.Heading{Level: level, Number: number, Text: rich(s)}
}

// table reads a header and rows with | between cells. The first column is a stub, the rest numbers.
func table(label, caption, header string, rows ...string) doc.Table {
	t := doc.Table{Label: label, Caption: rich(caption), Stubs: 1}
	for name := range strings.SplitSeq(header, "|") {
		t.Columns = append(t.Columns, doc.Column{Header: rich(name), Align: doc.Decimal})
	}
	t.Columns[0].Align = doc.Left
	for _, row := range rows {
		var cells []doc.Text
		for cell := range strings.SplitSeq(row, "|") {
			cells = append(cells, rich(cell))
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}

func scatter(label, caption, xLabel, yLabel string, height float64) doc.Figure {
	dark, blue := color.NRGBA{40, 40, 40, 255}, color.NRGBA{0, 114, 178, 160}
	s := &scene.Scene{Width: 400, Height: height}
	dots := scene.Dots{Radius: 2, Fill: blue}
	band := make([]scene.Point, 120)
	for i := range 60 {
		x, y := 45+5.8*float64(i), (height-50)*(1-float64(i)/75)
		dots.Centres = append(dots.Centres, scene.Point{X: x, Y: y + 14*math.Sin(float64(i*i))})
		band[i], band[119-i] = scene.Point{X: x, Y: y - 9}, scene.Point{X: x, Y: y + 9}
	}
	s.Items = append(s.Items,
		scene.Path{Lines: [][]scene.Point{band}, Closed: true, Fill: color.NRGBA{0, 114, 178, 40}},
		scene.Path{Lines: [][]scene.Point{band[:60]}, Stroke: blue, LineWidth: 1, Dashes: []float64{3, 2}},
		scene.Path{Lines: [][]scene.Point{{{X: 40, Y: 4}, {X: 40, Y: height - 30}, {X: 396, Y: height - 30}}}, Stroke: dark, LineWidth: 0.6},
		dots,
		scene.Label{Text: xLabel, At: scene.Point{X: 180, Y: height - 4}, Size: 9, Color: dark},
		scene.Label{Text: yLabel, At: scene.Point{X: 12, Y: height / 2}, Size: 9, Angle: 90, Color: dark})
	for i := range 6 {
		s.Items = append(s.Items, scene.Label{Text: fmt.Sprint(10 * i), At: scene.Point{X: 42 + 66*float64(i), Y: height - 19}, Size: 8, Color: dark})
	}
	return doc.Figure{Name: "scatter", Label: label, Caption: rich(caption), Scene: s}
}

// answerKey is like one student's key in a class's batch.
func answerKey() *doc.Document {
	coefficients := table("表 1", "回帰係数と 95% 信頼区間", "項|推定値|標準誤差|$t$|$p$|下限|上限",
		"切片|−1,234.5|210.3|−5.87|< 0.001|−1,655.1|−813.9", "平均気温 (℃)|0.853|0.0412|20.70|1.8×10⁻²⁰|0.771|0.935", "床面積 (㎡)|12|—||0.42|−3.5|27.5")
	coefficients.Footnote = rich("残差の自由度は 29、$R^2 = 0.937$ である。")
	return &doc.Document{Title: "回帰分析の演習：解答", Subtitle: "学籍番号 0012", Author: "統計学 II", Date: "2025年4月", Lang: "ja", Continued: "（続き）", Blocks: []doc.Block{
		doc.Note{Kind: doc.Findings, Title: "要点", Blocks: []doc.Block{doc.List{Items: [][]doc.Block{
			{para("平均気温が1℃高い日は、最高気温が平均して0.853℃高い（95%信頼区間は0.771–0.935）。")},
			{para("このモデルは最高気温の変動の93.7%を説明する。残差が特に大きいのは8月12日と8月23日の2日で、どちらも予測より低かった。")}}}}},
		heading(1, "1", "データの概要"),
		para("ファイルから31行を読み込み、欠測のある行はなかった。表 1 に最小二乗法による推定値を示す。「標準誤差」は、同じ条件で標本を取り直したときに推定値がどの程度ばらつくかを表す。係数 $\\beta$ の $p$ 値が有意水準 $\\alpha = 0.05$ より小さければ、傾きが 0 であるという帰無仮説を棄却する。σ ≤ 2.5、β ≥ 0 のように書くこともある。"),
		coefficients,
		scatter("図 1", "最高気温と平均気温。帯は平均の 95% 信頼区間である。", "平均気温 (℃)", "最高気温 (℃)", 220),
		heading(1, "2", "計算の手順"), heading(2, "2.1", "傾き $\\hat\\beta$ と切片"),
		para("まず平均と、平均のまわりの平方和および積和を求める。"),
		doc.Equation{TeX: `\bar{x} = \frac{1}{n}\sum_{i=1}^{n} x_i = \frac{852.5}{31} = 27.5, \qquad S_{xy} = \sum_{i=1}^n (x_i - \bar x)(y_i - \bar y) = 140.21`},
		para("傾きは積和を平方和で割ったものであり、回帰直線は必ず平均の点を通る。"),
		doc.Equation{TeX: `\begin{aligned}\hat\beta &= \frac{S_{xy}}{S_{xx}} = \frac{140.21}{164.37} = 0.853 \\ \hat\alpha &= \bar y - \hat\beta\bar x = 31.6 - 0.853 \times 27.5 = 8.14\end{aligned}`},
		doc.Equation{TeX: `\widehat{\text{最高気温}} = 8.14 + 0.853\,\text{平均気温}`},
		para("残差分散の不偏推定量から標準誤差を計算し、自由度 $n-2$ の $t$ 分布の分位点を使って区間を作る。"),
		doc.Equation{TeX: `\operatorname{se}(\hat\beta) = \sqrt{\frac{\hat\sigma^2}{S_{xx}}} = \sqrt{\frac{0.279}{164.37}} = 0.0412, \quad |t| = 20.70 > t_{0.025}(29) = 2.045`},
		doc.Note{Kind: doc.Warning, Title: "注意", Blocks: []doc.Block{para("予測に使った値は観測された範囲の外にある。直線の関係がそこまで続く保証はない。")}},
		scatter("図 2", "残差と予測値", "予測値", "残差", 200),
		heading(1, "3", "問 1（10点）"), para("平均気温が30℃の日の最高気温を予測し、小数第1位まで答えよ。"),
		doc.Note{Kind: doc.Answer, Title: "解答", Blocks: []doc.Block{para("$8.14 + 0.853 \\times 30 = 33.7$ より、約33.7℃である。")}},
		doc.Note{Kind: doc.Colophon, Title: "この報告について", Blocks: []doc.Block{para("使用した行は31、除いた行は0。分散の除数は $n-1$。乱数の種は1234。データのハッシュ値は 9f2c4be01a77d3e5。")}},
	}}
}

func handout() *doc.Document {
	key := answerKey()
	key.Blocks = key.Blocks[len(key.Blocks)-4 : len(key.Blocks)-2]
	return key
}

const prose = "The table gives each coefficient with its confidence interval. A difference of one degree in temperature " +
	"goes with 1.65 ppb more ozone, with wind and sunlight held fixed; the fit explains 60.6% of the variation (“adjusted”, 59.5%). "

// showcase has every kind of block, and much of the TeX.
func showcase() *doc.Document {
	long := `\widehat{\text{ozone}} = -64.3`
	for i := range 14 {
		long += fmt.Sprintf(` + 0.%d\,%s`, 137*(i+1), tex.Text(fmt.Sprint("predictor_", i)))
	}
	d := &doc.Document{Title: "Ozone in New York, summer 1973", Subtitle: "A regression on weather", Author: "Air quality group", Date: "May 2025",
		Lang: "en", Continued: "(continued)", Blocks: []doc.Block{
			doc.Note{Kind: doc.Findings, Title: "Findings", Blocks: []doc.Block{para(prose)}},
			heading(1, "1", "Text"),
			doc.Paragraph{Text: doc.Text{{Text: "Some "}, {Text: "bold", Style: doc.Bold}, {Text: ", "}, {Text: "italic", Style: doc.Italic}, {Text: ", "},
				{Text: "struck", Style: doc.Strike}, {Text: ", "}, {Text: "fit(y ~ x)", Style: doc.Mono}, {Text: " and "}, {Text: "linked", URL: "https://example.org/é"},
				{Text: " words: − × x² ≤ ≥ σ β ℃ ㎡ – — 1.8×10⁻²⁰ β\u0302 x\u0304 y\u0302 → ✓ ① 日本語. " + prose}}},
			doc.List{Ordered: true, Start: 9, Items: [][]doc.Block{{para(prose)}, {para("Nested:"), doc.List{Items: [][]doc.Block{{para("one")}, {para("two")}}}}}},
			doc.Code{Text: "stages:\n  - fit: {formula: y ~ x}\n\n\tlast"},
			doc.Note{Kind: doc.Quote, Blocks: []doc.Block{para(prose)}}, doc.Rule{},
			heading(2, "1.1", "Mathematics"),
			para(prose + `Inline, $\hat y_i = \beta_0 + \sum_{j=1}^p \beta_j x_{ij}$, $\frac{a+b}{2}$, $\sqrt{n}$, $f'(x)$, $f''$, $\hat R \le 1.01$, $\bar{x}^2$, $\hat\sigma^2$, $R^2_{\text{adj}}$ and $\varepsilon_i \sim \mathcal{N}(0, \sigma^2)$ sit in the line. ` + prose),
			doc.Equation{TeX: `\hat{\bm\beta} = (\mathbf{X}^\top \mathbf{X})^{-1}\mathbf{X}^\top \mathbf y, \quad \mathbb{E}[y \mid x] \propto \int_0^\infty e^{-x^2/2}\,dx \approx \prod_{k} \tilde{\theta}_k`},
			doc.Equation{TeX: `\begin{pmatrix} 31 & 852.5 \\ 852.5 & 23{,}608.1 \end{pmatrix}\begin{bmatrix}\hat\alpha\\ \hat\beta\end{bmatrix} = \left\{ \frac{\partial \ell}{\partial \theta} \middle| \left(\frac{1}{1+\frac{1}{x}}\right)^2 \right\}, \quad |x| = \begin{cases} x & \text{if } x \ge 0 \\ -x & \text{otherwise}\end{cases}`},
			doc.Equation{TeX: `\argmin_{\beta} \log\left| \sqrt[3]{\overline{xy} - \bar{xy}} \right| \overset{\text{iid}}{\sim} \binom{n}{k} \pm \sqrt{1 + \frac1n + \frac{(x_0-\bar x)^2}{\sum_i (x_i - \bar x)^2}}, \dots, \vec v, \Bigl(\widetilde{AB}\Bigr)`},
			doc.Equation{TeX: long},
			doc.Equation{TeX: `S = ` + strings.Repeat(`(12.34 - 5.678)^2 + `, 6) + `1 = ` + strings.Repeat(`44.38 + `, 6) + `1 = 267.3` + tex.Text(" <b>$5_%{x}|\\^~`*")},
			heading(1, "2", "Tables and figures"), para(prose),
			scatter("Figure 1", "Ozone against temperature. "+prose, "Temperature (°F)", "Ozone ≥ 10⁻² (ppb)", 300), para(prose + prose),
		}}
	header, rows := "Variable", make([]string, 45)
	for i := range rows {
		rows[i] = fmt.Sprint("Mean household income in district ", i+1)
		for j := range 11 {
			rows[i] += "|" + doc.Significant(math.Sin(float64(i*j+1))*math.Pow(10, float64(j%5-1)), 3).String()
		}
	}
	for j := range 11 {
		header += fmt.Sprint("|Mean household income in district ", j+1)
	}
	wide := table("Table 1", "Covariances", header, rows...)
	wide.Breaks, wide.Footnote = []int{4}, rich(prose)
	words := table("Table 2", "Checks", "Check|Statistic|Verdict", "Durbin–Watson|1.94|"+prose, "Shapiro–Wilk|0.917|Not normal.")
	words.Columns[2].Align = doc.Left
	d.Blocks = append(d.Blocks, wide, para(prose), words)
	return d
}
