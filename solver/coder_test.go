package solver_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/sparselex/sparselex/internal/testkit"
	"github.com/sparselex/sparselex/solver"
)

func TestASharedCoderEqualsEncodeAndDoesNotAllocate(t *testing.T) {
	rng := testkit.Rand(1)
	rows, atoms := testkit.UnitRows(rng, 200, 70), testkit.UnitRows(rng, 150, 70)
	want := testkit.Must(solver.Encode(t.Context(), rows, atoms, solver.DefaultOptions())).Codes
	coder := testkit.Must(solver.NewCoder(atoms, solver.DefaultOptions()))
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			var code solver.Code
			for i := range rows.Rows {
				err := coder.Encode(&code, rows.Row(i))
				if indices, values := want.Row(i); err != nil || !slices.Equal(code.Atoms, indices) || !slices.Equal(code.Values, values) {
					t.Errorf("row %d differs: %v", i, err)
				}
			}
		})
	}
	group.Wait()
	var code solver.Code
	testkit.WantError(t, coder.Encode(&code, rows.Row(0)[1:]), "69 dimensions")
	least := 1.0 // the race detector makes pools drop some of what they hold
	for range 50 {
		least = min(least, testing.AllocsPerRun(1, func() { _ = coder.Encode(&code, rows.Row(0)) }))
	}
	if least > 0 {
		t.Error("Encode allocates")
	}
}
