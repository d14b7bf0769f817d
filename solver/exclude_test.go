package solver_test

import (
	"math"
	"slices"
	"testing"

	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/solver/problem"
)

func TestAnExcludedAtomIsAsIfItWereNotThere(t *testing.T) {
	checkExclusions(t, testkit.UnitRows(testkit.Rand(1), 30, 8), false)
	checkExclusions(t, testkit.UnitRows(testkit.Rand(3), 40, 8), true)
}

func checkExclusions(t *testing.T, rows *matrix.Dense, signed bool) {
	n, opts := rows.Rows, solver.DefaultOptions()
	opts.Threads, opts.Signed = 3, signed
	all, groups, weights := make([]int, n), make([]int32, n), testkit.UnitRows(testkit.Rand(2), 1, n)
	for i := range all {
		all[i], groups[i], weights.Data[i] = i, int32(i/3), 1+weights.Data[i]
	}
	for name, form := range map[string]solver.Form{
		"lasso": {}, "refit": {Refit: true}, "weights": {Weights: weights}, "groups": {Groups: &solver.Groups{Of: groups}},
		"error": {Kind: solver.MaxError, Bound: 0.5}, "l1": {Kind: solver.MaxL1, Bound: 0.7},
		"simplex": {Kind: solver.Simplex}, "greedy": {Kind: solver.Greedy, NonZeros: 3},
		"by correlation": {Kind: solver.GreedyByCorrelation, NonZeros: 3}, "a stop": {Stop: problem.StopAt(2)},
	} {
		if signed && form.Kind == solver.Simplex {
			continue
		}
		excluding := form
		excluding.Excluded = problem.ExcludeSelf(n)
		result, got := testkit.Must(solver.Borrow(rows, 1).With(excluding).Encode(t.Context(), rows, opts)), make([]float32, n)
		for i := range n {
			others, own, want := slices.Delete(slices.Clone(all), i, i+1), form, make([]float32, n-1)
			if form.Weights != nil {
				own.Weights = weights.Transposed().Select(others).Transposed()
			}
			if form.Groups != nil {
				own.Groups = &solver.Groups{Of: slices.Concat(groups[:i], groups[i+1:])}
			}
			testkit.Must(solver.Borrow(rows.Select(others), 1).With(own).Encode(t.Context(), rows.RowRange(i, i+1), opts)).Codes.Expand(want, 0)
			result.Codes.Expand(got, i)
			if want = slices.Insert(want, i, 0); got[i] != 0 || !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-3 }) {
				t.Fatalf("%s: row %d has the code %v, not %v", name, i, got, want)
			}
		}
	}
}

// Over atoms of such unequal lengths, codes that sum to one are found at the origin.
func TestNoWayOfCodingTakesAnExcludedAtom(t *testing.T) {
	rng := testkit.Rand(4)
	for name, c := range map[string]struct {
		atoms *matrix.Dense
		form  solver.Form
	}{
		"unequal lengths": {scaled(rng, testkit.UnitRows(rng, 40, 8), -4, 4), solver.Form{Kind: solver.Simplex}},
		"many atoms":      {testkit.UnitRows(rng, 4100, 16), solver.Form{}},
		"many, greedy":    {testkit.UnitRows(rng, 4100, 16), solver.Form{Kind: solver.Greedy, NonZeros: 3}},
	} {
		c.form.Excluded = problem.ExcludeSelf(20)
		result := testkit.Must(solver.Borrow(c.atoms, 1).With(c.form).Encode64(t.Context(), c.atoms.RowRange(0, 20), solver.DefaultOptions()))
		for i := range 20 {
			if used, _ := result.Codes.Row(i); !result.Converged() || len(used) == 0 || slices.Contains(used, int32(i)) {
				t.Errorf("%s: row %d has the atoms %v, and rows %v did not converge", name, i, used, result.Unconverged)
			}
		}
	}
}
