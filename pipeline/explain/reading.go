package explain

import (
	"math"
	"slices"

	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/analyses/frame"
	"github.com/reportgen/reportgen/pipeline/compose"
	"github.com/reportgen/reportgen/render/doc"
)

// interpret says what the coefficients and the fit mean.
func interpret(w *compose.Writer, m Model, all []reading) {
	var lead []doc.Text
	if len(all) > 1 {
		lead = append(lead, w.Say("effect.lead"), w.Once("effect.lesson"))
	}
	if len(all) > maxReadings {
		all, lead = strongestFirst(all)[:maxReadings], append(lead, w.Say("effect.strongest_only", "n", maxReadings))
	}
	if len(all) > 0 {
		switch response := m.Design.Response; response.Kind {
		case design.Plain:
		case design.Log:
			lead = append(lead, w.Say("effect.log_response", "y", w.Name(response.Variables[0].Name)))
		default:
			lead = append(lead, w.Say("effect.other_response", "y", w.Name(response.Name)))
		}
	}
	items := make([]doc.Text, len(all))
	for i, r := range all {
		items[i], _ = r.say(nil)
	}
	if len(items) > 1 {
		w.Paragraph(lead...)
		w.Bullets(items)
		lead, items = nil, nil
	}
	w.Paragraph(slices.Concat(lead, items, []doc.Text{interceptReading(w, m)})...)
	slopes := straightSlopes(m)
	w.Paragraph(reversals(w, m, slopes), strength(w, m, slopes))
	w.Paragraph(append(fitReading(w, m), choose(m.Bayes == nil, w.Say("ols.fit.table", "table", w.NextTable()), nil))...)
}

func strongestFirst(all []reading) []reading {
	ranked := slices.Clone(all)
	slices.SortStableFunc(ranked, func(a, b reading) int { return byMagnitude(a.strength, b.strength) })
	return ranked
}

// straightSlopes lists the columns that can be read on their own, strongest first.
func straightSlopes(m Model) (columns []int) {
	for _, t := range tangles(m.Design) {
		if j := t.terms[0].Start; t.slope() && !math.IsNaN(m.std(j).Value) && !m.entangled(t) {
			columns = append(columns, j)
		}
	}
	slices.SortStableFunc(columns, func(a, b int) int { return byMagnitude(m.std(a).Value, m.std(b).Value) })
	return columns
}

func interceptReading(w *compose.Writer, m Model) doc.Text {
	d := m.Design
	if !d.Intercept {
		return w.Say("intercept.none")
	}
	y := responseScale(d)
	value := m.level(w, rounder(w, m.coef(0))(m.coef(0).Value), y.unit)
	if len(d.Terms) == 0 {
		return w.Say("intercept.only", "y", w.Name(y.name), "value", value)
	}
	for _, term := range d.Terms {
		for _, f := range term.Factors {
			switch {
			case f.Kind == design.Category && lacksReference(d.Columns[term.Start]):
				return w.Say("intercept.coding")
			case f.Kind == design.Category:
			case f.Variables[0].Type == frame.Date:
				return w.Say("intercept.date")
			case f.Kind != design.Plain && (f.Kind != design.Power || f.Exponent < 0):
				return w.Say("intercept.anchor")
			}
		}
	}
	var numbers, outside []*design.Variable
	var conditions []doc.Text
	for _, v := range d.Variables {
		if v.Levels != nil {
			conditions = append(conditions, w.Say("intercept.level", "x", w.Name(v.Name), "level", w.Name(v.Levels[0])))
			continue
		}
		numbers = append(numbers, v)
		if s := v.Summary(); s.Min > 0 || s.Max < 0 {
			outside = append(outside, v)
		}
	}
	if len(numbers) > 3 {
		conditions = slices.Insert(conditions, 0, w.Say("intercept.all_zero"))
	} else if len(numbers) > 0 {
		conditions = slices.Insert(conditions, 0, w.Say("intercept.zero", "n", len(numbers), "names", variableNames(w, numbers)))
	}
	sentence := w.Say("intercept", "y", w.Name(y.name), "value", value, "conditions", w.Some(conditions))
	switch {
	case len(outside) > 0:
		return w.Sentences(sentence, w.Say("intercept.outside", "names", variableNames(w, outside)))
	case !d.HasRows():
		return w.Sentences(sentence, w.Say("intercept.unknown"))
	case len(numbers) > 0:
		return w.Sentences(sentence, w.Say(choose(len(numbers) == 1, "intercept.inside", "intercept.each_inside")))
	}
	return sentence
}

// lacksReference reports whether a column belongs to a product of categories that is not 0 at
// their first levels.
func lacksReference(c design.Column) bool {
	return !slices.ContainsFunc(c.Parts, func(part design.Part) bool { return part.Kind != design.Category || part.Reference != "" })
}

// level prints a value of the response on the model's scale.
func (m Model) level(w *compose.Writer, n doc.Number, unit string) doc.Text {
	if r := m.Design.Response; r.Kind == design.Plain && r.Variables[0].Type == frame.Date && n.Defined() {
		return doc.Plain(frame.FormatDate(math.Round(n.Value())))
	}
	return w.Amount(n, unit)
}

// responseScale is the response as the model sees it: transformed, and then without its unit.
func responseScale(d *design.Design) outcome {
	if d.Response.Kind == design.Plain {
		return outcomeOf(d.Response)
	}
	return outcome{name: d.Response.Name}
}

func reversals(w *compose.Writer, m Model, slopes []int) doc.Text {
	var items []doc.Text
	for _, j := range slopes {
		if r := m.OLS.Stats[j].Cor; r*m.coef(j).Value < 0 && r*m.OLS.Beta[j] < 0 && math.Abs(r) >= notableReversal && math.Abs(m.std(j).Value) >= notableCoefficient {
			items = append(items, w.Say("reversal.item", "x", w.Name(m.Design.Columns[j].Name), "r", doc.TeX("r = "+w.Ratio(r).TeX())))
		}
	}
	if items == nil || len(m.Design.Terms) < 2 || !m.Design.Intercept {
		return nil
	}
	return w.Say("reversal", "n", len(items), "list", w.Some(items), "y", w.Name(m.Design.Response.Name))
}

func strength(w *compose.Writer, m Model, slopes []int) doc.Text {
	if len(slopes) < 2 {
		return nil
	}
	a, b := m.std(slopes[0]), m.std(slopes[1])
	if !excludesZero(a) {
		return nil // a ranking of noise
	}
	sentence := w.Say(choose(len(slopes) == len(m.Design.Terms), "strength", "strength.straight"), "a", w.Name(m.Design.Columns[slopes[0]].Name), "b", w.Name(m.Design.Columns[slopes[1]].Name),
		"first", w.Ratio(a.Value), "second", w.Ratio(b.Value))
	sentence = w.Sentences(w.Once("strength.lesson"), sentence)
	nearest := min(math.Abs(a.Lower), math.Abs(a.Upper))
	if nearest < max(math.Abs(b.Lower), math.Abs(b.Upper)) {
		return w.Sentences(sentence, w.Say("strength.overlap"))
	}
	return sentence
}

func shareExplained(w *compose.Writer, m Model) doc.Text {
	if math.IsNaN(m.r2()) || len(m.Design.Terms) == 0 {
		return nil
	}
	key := choose(m.Design.Intercept, "fit.r2", "fit.r2.uncentred")
	if m.Bayes != nil && (!m.Bayes.ClosedForm || !m.Design.Intercept || math.Abs(m.r2()-m.OLS.R2) > 0.05) {
		key = "fit.r2.bayes" // not a share of the data's own variation
	}
	return w.Say(key, "share", compose.Share(m.r2()), "value", w.Ratio(m.r2()), "y", w.Name(m.Design.Response.Name))
}

func fitReading(w *compose.Writer, m Model) []doc.Text {
	sentences := []doc.Text{shareExplained(w, m)}
	if m.OLS.Perfect && m.Bayes == nil {
		return sentences
	}
	if m.Design.Weights == nil && m.studentT() == 0 && !math.IsNaN(m.sigma()) {
		sentences = append(sentences, w.Say("fit.sigma", "sigma", w.Difference(w.Number(m.sigma()), responseScale(m.Design).unit)))
	}
	if test := m.OLS.Overall; m.Bayes == nil && !math.IsNaN(test.P) {
		sentences = append(sentences, w.Say(choose(test.P < 1-m.Level(), "fit.f.clear", "fit.f.unclear"),
			"test", fTest(w, test.F, test.DF, m.OLS.TestDF), "p", compose.PIs(test.P), "alpha", compose.Percent(1-m.Level())))
	}
	if len(m.Design.Terms) > 1 {
		sentences = append(sentences, w.Once(choose(m.Bayes == nil, "fit.r2.rises", "fit.r2.rises.bayes"), "adjusted", w.Ratio(m.OLS.AdjR2)))
	}
	return sentences
}

func fTest(w *compose.Writer, f float64, df1, df2 int) doc.Text {
	return doc.TeX("F(" + doc.Exact(float64(df1)).TeX() + ", " + doc.Exact(float64(df2)).TeX() + ") = " + w.Statistic(f).TeX())
}

// Finding sums the model up by its strongest clear association, its R², and what undermines them.
func Finding(w *compose.Writer, m Model) {
	if !m.OLS.ConstantResponse {
		sumUp(w, m, readings(w, m))
	}
}

func sumUp(w *compose.Writer, m Model, all []reading) {
	if m.Superseded {
		return
	}
	var sentences []doc.Text
	if m.Where.Condition != "" {
		sentences = append(sentences, w.Say("finding.where", "condition", compose.Code(m.Where.Condition)))
	}
	sentences = append(sentences, headline(w, m, all), shareExplained(w, m))
	if m.Bayes != nil {
		sentences = append(sentences, choose(conflicts(m) != nil, w.Say("finding.conflict"), nil), choose(m.Bayes.PoorMixing, w.Say("finding.poor_mixing"), nil))
	}
	w.Find(sentences...)
}

func headline(w *compose.Writer, m Model, all []reading) doc.Text {
	ranked := strongestFirst(all)
	if len(ranked) == 0 {
		return interceptReading(w, m)
	}
	// Collinear or undefined intervals may all hold 0 while the predictors clearly matter together.
	anyClear := m.OLS.Perfect || !(m.OLS.Overall.P >= 1-m.Level())
	for _, r := range ranked {
		if anyClear = anyClear || r.clear; !r.clear && len(ranked) > 1 {
			continue
		}
		if _, short := r.say(choose(len(ranked) > 1, w.Say("effect.held"), nil)); short != nil {
			return short
		}
	}
	return w.Say(choose(anyClear, "finding.model", "finding.none"), "y", w.Name(outcomeOf(m.Design.Response).name), "names", variableNames(w, m.Design.Variables))
}
