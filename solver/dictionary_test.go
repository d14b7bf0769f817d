package solver_test

import (
	"math"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/solver"
)

func TestOneDictionaryServesEveryObjectiveAtOnce(t *testing.T) {
	rng := testkit.Rand(1)
	rows, atoms := testkit.UnitRows(rng, 40, 30), testkit.UnitRows(rng, 200, 30)
	given := atoms.Clone()
	dictionary := testkit.Must(solver.Prepare(given))
	clear(given.Data)
	var group sync.WaitGroup
	for i, objective := range []solver.Objective{{Lambda: 0.1}, {Lambda: 0.3}, {Lambda: 0.1, Signed: true}, {Lambda: 0.1, Lambda2: 1}} {
		for _, method := range methods[:3] {
			group.Go(func() {
				opts := solver.Options{Method: method, Threads: 1 + i}.With(objective)
				for _, count := range []int{1, 2, 40, 3} { // the table fills a row at a time, and then all at once
					want := testkit.Must(solver.Encode(t.Context(), rows.RowRange(0, count), atoms, opts))
					if got, err := dictionary.Encode(t.Context(), rows.RowRange(0, count), opts); err != nil || !reflect.DeepEqual(got, want) {
						t.Errorf("%+v, %s, %d rows: the prepared dictionary gives another result; error: %v", objective, method, count, err)
					}
				}
			})
		}
	}
	group.Wait()

	_, err := dictionary.Encode(t.Context(), testkit.UnitRows(rng, 1, 31), solver.DefaultOptions())
	testkit.WantError(t, err, "30 dimensions", "have 31")
	_, err = dictionary.Encode(t.Context(), rows, solver.DefaultOptions().With(solver.Objective{Lambda2: -1}))
	testkit.WantError(t, err, "Lambda2")
}

func TestAMissingRowLeavesNoMarkOnTheNextCall(t *testing.T) {
	rng := testkit.Rand(2)
	for _, atoms := range []int{3, 50} {
		rows, dictionary := testkit.UnitRows(rng, 4, 5), testkit.Must(solver.Prepare(testkit.UnitRows(rng, atoms, 5)))
		spoiled := rows.Clone()
		spoiled.Row(2)[0] = float32(math.NaN())
		first := testkit.Must(dictionary.Encode(t.Context(), spoiled, solver.DefaultOptions()))
		second := testkit.Must(dictionary.Encode(t.Context(), rows, solver.DefaultOptions()))
		if !slices.Equal(first.Missing, []int{2}) || second.Missing != nil {
			t.Errorf("%d atoms: rows %v are missing, and then rows %v", atoms, first.Missing, second.Missing)
		}
	}
}
