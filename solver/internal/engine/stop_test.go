package engine_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/sparselex/sparselex/internal/testing/kerneltest"
	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver/internal/activeset32"
	"github.com/sparselex/sparselex/solver/internal/certificate"
	"github.com/sparselex/sparselex/solver/internal/engine"
	"github.com/sparselex/sparselex/solver/problem"
)

func goalOf(o problem.Objective, stop *problem.Stop) engine.Goal {
	return engine.Goal{Objective: o, Solver: &engine.Solver{NewTracker: activeset32.NewTracker, Shortcuts: true}, Threads: 1, Wide: true, Form: problem.Form{Stop: stop}}
}

func encode(t *testing.T, d *engine.Dictionary, rows *matrix.Dense, goal engine.Goal) (codes []certificate.Code) {
	testkit.Check(t, d.Encode(t.Context(), rows, goal, nil, func(block []certificate.Code) {
		for _, code := range block {
			code.Entries = slices.Clone(code.Entries)
			codes = append(codes, code)
		}
	}))
	return codes
}

func wantSameCode(t *testing.T, got, want certificate.Code) {
	t.Helper()
	if len(got.Entries) != len(want.Entries) || !got.Converged(certificate.Excess64) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
	for i, entry := range want.Entries {
		testkit.WantNear(t, "an atom", float64(got.Entries[i].Atom), float64(entry.Atom), 0)
		testkit.WantNear(t, "a value", got.Entries[i].Value, entry.Value, 1e-11)
	}
}

func TestAStopGivesTheKnotOfTheWholePath(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		rng := testkit.Rand(1)
		for _, c := range []struct {
			rows, atoms int
			objective   problem.Objective
			stop        problem.Stop
		}{
			{40, 70, problem.Objective{Signed: true}, problem.Stop{NonZeros: 7, Knots: 28}},
			{40, 70, problem.Objective{Lambda: 0.01}, problem.Stop{NonZeros: 70, Knots: 5}},
			{3, 70, problem.Objective{Lambda: 0.02, Lambda2: 0.5}, problem.Stop{NonZeros: 9, Knots: 36}},
			{40, 3, problem.Objective{Signed: true}, problem.Stop{NonZeros: 1, Knots: 4}},
			{2, 4100, problem.Objective{Lambda: 0.05}, problem.Stop{NonZeros: 6, Knots: 24}},
		} {
			rows, d := testkit.UnitRows(rng, c.rows, 20), engine.NewDictionary(testkit.UnitRows(rng, c.atoms, 20), 1)
			for i, code := range encode(t, d, rows, goalOf(c.objective, &c.stop)) {
				knots, _, err := d.Path(t.Context(), rows.RowRange(i, i+1), goalOf(c.objective, nil))
				testkit.Check(t, err)
				last := 0
				for last+1 < c.stop.Knots && len(knots[last].Entries) < c.stop.NonZeros {
					last++
				}
				wantSameCode(t, code, knots[last])
			}
		}
	})
}

func TestAStopEndsTheWork(t *testing.T) {
	rng := testkit.Rand(2)
	rows, d := testkit.UnitRows(rng, 50, 60), engine.NewDictionary(testkit.UnitRows(rng, 200, 60), 1)
	goal := goalOf(problem.Objective{Lambda: 0.01, Signed: true}, &problem.Stop{NonZeros: 8, Knots: 32})
	coder := d.Engine(goal, nil)
	testkit.Check(t, coder.Solve(t.Context(), rows, goal.Form, make([]certificate.Code, rows.Rows), nil))
	if effort := coder.Effort(); effort.Passes64 > 11*rows.Rows || effort.Passes > 3*rows.Rows || effort.Redone > 0 {
		t.Errorf("%d rows took %+v", rows.Rows, effort)
	}
}

func TestAStopThatNeverBindsChangesNothing(t *testing.T) {
	rng := testkit.Rand(3)
	rows, d := testkit.UnitRows(rng, 50, 60), engine.NewDictionary(testkit.UnitRows(rng, 200, 60), 1)
	objective := problem.Objective{Lambda: 0.2}
	if !reflect.DeepEqual(encode(t, d, rows, goalOf(objective, &problem.Stop{NonZeros: 30, Knots: 120})), encode(t, d, rows, goalOf(objective, nil))) {
		t.Error("the codes, or the rungs that finished them, differ")
	}
}
