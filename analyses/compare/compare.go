// Package compare sets models of one response side by side, on the rows that they share.
package compare

import (
	"context"
	"fmt"
	"slices"

	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/analyses/frame"
	"github.com/reportgen/reportgen/analyses/model"
	"github.com/reportgen/reportgen/internal/names"
)

// Entry is one of the compared models.
type Entry struct {
	ID    string
	Model *model.Model // on the shared rows
	// RowsLeftOut counts the model's own rows that another lacks. If any, Model is a refit, without quantities.
	RowsLeftOut int

	// AIC and BIC apply to least squares and the rest to Bayesian models. The others are NaN.
	AIC, BIC, WAIC, JointWAIC, LOOIC Criterion
}

// Result is a comparison.
type Result struct {
	N        int     // the shared rows
	Entries  []Entry // in the order given
	Refitted bool    // some model lost rows
	// Mixed is set when the methods differ. Criteria then rank the models of each method apart,
	// since AIC and WAIC are not on one footing.
	Mixed    bool
	Tests    []Test // one for each pair of neighbours that are nested
	Untested []Gap  // the other pairs of neighbours
}

// Error is why a comparison is refused.
type Error struct {
	Index   int // of the model at fault; -1 for the list as a whole
	Message string
	Hint    string
}

func (e *Error) Error() string { return e.Message }

func refuse(index int, hint, format string, args ...any) *Error {
	return &Error{Index: index, Hint: hint, Message: fmt.Sprintf(format, args...)}
}

// Check reports why models of these designs, which come from one data set, cannot be compared. It
// fits nothing. The ids name the models in the same order. The error is an *Error.
func Check(ids []string, designs []*design.Design) error {
	_, err := sharedRows(ids, designs)
	return err
}

// Run compares models that come from one data set. A refusal is an *Error.
func Run(ctx context.Context, ids []string, models []*model.Model) (*Result, error) {
	designs := make([]*design.Design, len(models))
	for i, m := range models {
		designs[i] = m.Design
	}
	rows, err := sharedRows(ids, designs)
	if err != nil {
		return nil, err
	}
	r := &Result{}
	for i, m := range models {
		e := Entry{ID: ids[i], Model: m}
		if m.Design.HasRows() && m.Design.N > len(rows) {
			if e.Model, err = refit(ctx, m, rows); ctx.Err() != nil {
				return nil, ctx.Err()
			} else if err != nil {
				return nil, refuse(i, "fit the models on the same rows, or compare fewer of them",
					"model %q cannot be fitted on the %d rows that the models share: %v", e.ID, len(rows), err)
			}
			e.RowsLeftOut, r.Refitted = m.Design.N-len(rows), true
		}
		r.N, r.Entries = e.Model.Design.N, append(r.Entries, e)
		r.Mixed = r.Mixed || (m.Bayes == nil) != (models[0].Bayes == nil)
	}
	r.rank()
	if err := r.testNeighbours(ctx); err != nil {
		return nil, err
	}
	return r, nil
}

func refit(ctx context.Context, m *model.Model, rows []int) (*model.Model, error) {
	d, err := m.Design.Restrict(rows)
	if err != nil {
		return nil, err
	}
	return model.Fit(ctx, d, m.Options.WithQuantities(nil))
}

// sharedRows checks that the designs are alike and returns the file rows that all of them use, or
// nil for moments.
func sharedRows(ids []string, designs []*design.Design) ([]int, error) {
	if len(designs) < 2 {
		return nil, refuse(-1, "fit another model first, and list both under models", "a comparison needs at least two models")
	}
	first := designs[0]
	for i, d := range designs {
		switch {
		case slices.Index(ids, ids[i]) < i:
			return nil, refuse(i, "", "model %q is listed twice", ids[i])
		case !sameResponse(first.Response, d.Response):
			return nil, refuse(i, "criteria and tests compare only models of the same response on the same scale",
				"model %q explains %s, but model %q explains %s", ids[i], d.Response.Name, ids[0], first.Response.Name)
		case weighting(first.Weights) != weighting(d.Weights):
			return nil, refuse(i, "give the models the same weights",
				"model %q has %s, but model %q has %s", ids[i], weighting(d.Weights), ids[0], weighting(first.Weights))
		}
	}
	if !first.HasRows() {
		return nil, nil
	}
	rows := design.SharedRows(designs...)
	if len(rows) == 0 {
		return nil, refuse(-1, "models are compared on the same rows; to compare groups, fit one model with an interaction",
			"the models %s have no row in common", names.List(ids))
	}
	return rows, nil
}

func sameResponse(a, b *design.Factor) bool {
	return names.Fold(a.Name) == names.Fold(b.Name) && slices.EqualFunc(a.Variables, b.Variables, func(a, b *design.Variable) bool {
		return a.Name == b.Name || a.Column != nil && a.Column.Name == b.Column.Name
	})
}

func weighting(weights *frame.Column) string {
	if weights == nil {
		return "no weights"
	}
	return fmt.Sprintf("the weights %q", weights.Name)
}
