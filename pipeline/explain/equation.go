package explain

import (
	"fmt"
	"math"
	"strings"

	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/pipeline/compose"
	"github.com/reportgen/reportgen/render/doc"
	"github.com/reportgen/reportgen/render/tex"
)

// maxEquationColumns is the most coefficients that an equation spells out.
const maxEquationColumns = 16

// factorTeX spells a factor, with index after each variable's name.
func factorTeX(part design.Part, index string) string {
	variable := tex.Text(part.Variables[0].Name)
	switch part.Kind {
	case design.Plain:
		return variable + index
	case design.Log:
		base := map[float64]string{2: "_2", 10: "_{10}"}[part.Base]
		return `\log` + base + "(" + variable + index + ")"
	case design.Power:
		return variable + index + "^{" + doc.Exact(part.Exponent).TeX() + "}"
	case design.Category:
		return "[" + variable + index + " = " + tex.Text(part.Level) + "]"
	case design.Poly:
		if len(part.Variables) == 1 && part.Expr.Args[0].String() == part.Variables[0].Name {
			return fmt.Sprintf("P_{%d}(%s%s)", part.Degree, variable, index)
		}
		return fmt.Sprintf("P_{%d}(%s%s)", part.Degree, tex.Text(part.Expr.Args[0].String()), index)
	}
	return tex.Text(part.Name) + index
}

func columnTeX(c design.Column, index string) string {
	parts := make([]string, len(c.Parts))
	for i, part := range c.Parts {
		parts[i] = factorTeX(part, index)
	}
	return strings.Join(parts, ` \cdot `)
}

// modelEquation writes y = β₀ + β₁x + ... + ε, and the errors' distribution.
func modelEquation(w *compose.Writer, m Model) {
	d := m.Design
	first := choose(d.Intercept, 0, 1)
	var sum []string
	for j, c := range d.Columns {
		sum = append(sum, strings.TrimSuffix(fmt.Sprintf(`\beta_{%d}\,%s`, j+first, columnTeX(c, "_i")), `\,`))
	}
	if d.Intercept && len(sum) == 2 {
		sum = []string{`\alpha`, `\beta\,` + columnTeX(d.Columns[1], "_i")}
	}
	if len(sum) > maxEquationColumns {
		sum = append(sum[:1-first], fmt.Sprintf(`\sum_{j=1}^{%d} \beta_j x_{ij}`, len(d.Columns)-1+first))
	}
	variance := choose(d.Weights == nil, `\sigma^2`, `\sigma^2 / w_i`)
	errors := `\varepsilon_i \sim N(0, ` + variance + `)`
	if df := m.studentT(); df > 0 {
		errors = `\varepsilon_i \sim t_{` + doc.Exact(df).TeX() + `}(0, ` + variance + `)`
	} else if m.Options.Robust() {
		errors = `E[\varepsilon_i] = 0`
	}
	w.Equation(factorTeX(design.Part{Factor: d.Response}, "_i") + " = " + strings.Join(append(sum, `\varepsilon_i`), " + ") + `, \quad ` + errors)
}

// notation explains the symbols of modelEquation that are not in every textbook.
func notation(w *compose.Writer, d *design.Design) (sentences []doc.Text) {
	spelt := len(d.Columns) <= maxEquationColumns
	if !spelt {
		sentences = append(sentences, w.Say("notation.sum"))
	}
	if spelt && hasKind(d, design.Category) {
		sentences = append(sentences, w.Say("notation.indicator"))
	}
	if spelt && hasKind(d, design.Poly) {
		sentences = append(sentences, w.Say("notation.poly"))
	}
	return sentences
}

// fittedEquation returns the model with its estimates, or "" if it is too long to be of use.
func fittedEquation(w *compose.Writer, m Model) string {
	d := m.Design
	if len(d.Columns) > maxEquationColumns {
		return ""
	}
	var right string
	for j, c := range d.Columns {
		b := m.coef(j)
		if math.IsNaN(b.Value) {
			continue
		}
		// An equation is used for computing, so rounding must not move a term by much of σ.
		number, column := rounder(w, b)(b.Value), m.OLS.Stats[j]
		if finer := doc.Beside(b.Value, m.sigma()/math.Hypot(column.Mean, column.SD), 2); m.sigma() > 0 && len(finer.TeX()) > len(number.TeX()) {
			number = finer
		}
		value := number.TeX()
		if unsigned, negative := strings.CutPrefix(value, "-"); right != "" {
			value = choose(negative, " - ", " + ") + unsigned
		}
		if right += value; len(c.Parts) > 0 {
			right += choose(strings.Contains(value, `\times`), ` \times `, `\,`) + columnTeX(c, "")
		}
	}
	if right == "" {
		return ""
	}
	return `\widehat{` + factorTeX(design.Part{Factor: d.Response}, "") + "} = " + right
}

func hasKind(d *design.Design, kind design.Kind) bool {
	for _, term := range d.Terms {
		for _, f := range term.Factors {
			if f.Kind == kind {
				return true
			}
		}
	}
	return false
}
