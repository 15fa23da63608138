package model_test

import (
	"testing"

	"github.com/reportgen/reportgen/analyses/bayes"
	"github.com/reportgen/reportgen/analyses/model"
	"github.com/reportgen/reportgen/analyses/model/modeltest"
)

func TestDrawsDependOnTheModelNotOnHowItWasReached(t *testing.T) {
	data := modeltest.Random(1, 30, 1, 0).Frame()
	subset, err := modeltest.Design(t, data, "y ~ x1 + x2", false).Subset([]int{0})
	modeltest.Must(t, err)
	direct := modeltest.Fit(t, modeltest.Design(t, data, "y~x1", false), modeltest.Bayes())
	reached := modeltest.Fit(t, subset, modeltest.Bayes())
	modeltest.Near(t, "R²", 1e-12, []float64{reached.Bayes.R2.Estimate}, direct.Bayes.R2.Estimate)
}

func TestScoreAgreesWithFit(t *testing.T) {
	d, o := modeltest.Design(t, modeltest.Random(2, 30, 1, 0).Frame(), "y ~ .", false), modeltest.Bayes()
	m := modeltest.Fit(t, d, o)
	c, err := model.Score(t.Context(), d, o)
	modeltest.Must(t, err)
	pointwise := o.WAIC(c)
	o.JointWAIC = true
	modeltest.Near(t, "criteria", 0, []float64{pointwise, o.WAIC(c), c.LOOIC}, m.Bayes.WAIC, m.Bayes.JointWAIC, m.Bayes.LOOIC)
}

func TestCheckCoversBothMethods(t *testing.T) {
	d := modeltest.Design(t, modeltest.Random(3, 3, 1).Frame(), "y ~ x1", false)
	modeltest.Must(t, model.Options{}.Check(d))
	if modeltest.Bayes().Check(d) == nil {
		t.Error("an improper posterior passed the check")
	}
}

func TestWithQuantitiesLeavesTheOriginal(t *testing.T) {
	o := modeltest.Bayes()
	if changed := o.WithQuantities([]bayes.Quantity{{Name: "q"}}); len(changed.Bayes.Quantities) != 1 || o.Bayes.Quantities != nil {
		t.Errorf("got %+v from %+v", changed.Bayes, o.Bayes)
	}
}
