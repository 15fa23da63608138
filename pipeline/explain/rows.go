// Package explain tells what results mean: the prose, equations, tables and figures of each
// analysis. Its words come from the catalogues, and its numbers from the analyses.
package explain

import (
	"github.com/reportgen/reportgen/analyses/design"
	"github.com/reportgen/reportgen/pipeline/compose"
	"github.com/reportgen/reportgen/pipeline/dataset"
	"github.com/reportgen/reportgen/render/doc"
)

// Where says which rows a condition kept; nothing if there was none.
func Where(w *compose.Writer, f dataset.Filtered) doc.Text {
	if f.Condition == "" {
		return nil
	}
	return w.Say("where", "condition", compose.Code(f.Condition), "n", f.Kept, "from", f.From)
}

// Undecided warns of the rows that a condition lost to missing cells.
func Undecided(w *compose.Writer, f dataset.Filtered) {
	if f.Undecided > 0 {
		w.Warn(w.Say("where.undecided", "condition", compose.Code(f.Condition), "n", f.Undecided))
	}
}

// Dropped warns of the rows that a model could not use.
func Dropped(w *compose.Writer, d *design.Design) {
	lost := d.Dropped.Rows - d.Dropped.Restricted
	if lost == 0 {
		return
	}
	causes := missingIn(w, d.Dropped.Missing)
	if d.Dropped.ZeroWeight > 0 {
		causes = append(causes, w.Say("dropped.zero_weight", "n", d.Dropped.ZeroWeight))
	}
	w.Warn(w.Say("dropped", "n", lost, "from", d.N+d.Dropped.Rows, "causes", w.Some(causes)))
}

// sentinel warns of a variable whose lowest value is a usual code for a missing one.
func sentinel(w *compose.Writer, name string, lowest float64) {
	if lowest == -999 || lowest == -9999 || lowest == -99999 || lowest == -999.9 {
		w.Warn(w.Say("sentinel", "name", w.Name(name), "value", doc.Exact(lowest)))
	}
}

func missingIn(w *compose.Writer, causes []design.Cause) (items []doc.Text) {
	for _, cause := range causes {
		items = append(items, w.Say("dropped.missing", "column", w.Name(cause.Column), "n", cause.Rows))
	}
	return items
}
