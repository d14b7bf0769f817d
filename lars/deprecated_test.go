package lars

import (
	"testing"

	"github.com/sparselex/sparselex/internal/exact"
	"github.com/sparselex/sparselex/internal/lasso"
	"github.com/sparselex/sparselex/internal/testkit"
	"github.com/sparselex/sparselex/matrix"
)

func TestNewTrackerStillCodesARow(t *testing.T) {
	atoms := lasso.NewDictionary(matrix.FromRows([]float32{1, 0}, []float32{0, 1}), 1)
	goal := lasso.Goal{Objective: lasso.Objective{Lambda: 0.25}, Solver: &lasso.Solver{NewTracker: NewTracker}, Threads: 1}
	var code lasso.Code
	testkit.Check(t, atoms.Encode(t.Context(), matrix.FromRows([]float32{1, 0.125}), goal, nil, func(codes []lasso.Code) { code = codes[0] }))
	if code.Rung != exact.Float32 || len(code.Entries) != 1 || code.Entries[0] != (lasso.Entry{Atom: 0, Value: 0.75}) {
		t.Errorf("got %+v, want 0.75 of atom 0 from the tracker", code)
	}
}
