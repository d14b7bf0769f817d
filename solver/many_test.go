package solver_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/machine/cpu"
	"github.com/sparselex/sparselex/internal/testing/kerneltest"
	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/solver/problem"
)

// Past 4,096 atoms, passes are in 8 bits. Plain Go takes them in floats, and so is the reference.

// manyAtoms strain the bounds of 8 bits: some have a spike, a copy, no length, or all lean one way.
func manyAtoms(rng *rand.Rand) *matrix.Dense64 {
	atoms, kind := widened(testkit.UnitRows(rng, 4097+rng.IntN(600), 12+rng.IntN(130))), rng.IntN(5)
	for j := range atoms.Rows {
		atom := atoms.Row(j)
		switch {
		case kind == 0 && j%3 == 0:
			atom[rng.IntN(3)] += 2
		case kind == 1 && j%2 == 0:
			copy(atom, atoms.Row(rng.IntN(10)))
		case kind == 2:
			floats.Scale(float64(min(rng.IntN(20), 1))*power(rng, -0.5, 0.5), atom)
		case kind == 3:
			floats.AddConst(0.1, atom)
		}
	}
	return atoms
}

func manyAtomsForm(rng *rand.Rand, seed int, rows, atoms *matrix.Dense64) solver.Form {
	length, weights := norm.Length(rows.Row(0)), randomWeights(rng, 1+rng.IntN(2)*(rows.Rows-1), atoms.Rows)
	weights.Data[rng.IntN(atoms.Rows)], weights.Data[rng.IntN(atoms.Rows)] = float64(rng.IntN(2)), math.Inf(1)
	return [...]solver.Form{
		{}, {Weights: weights}, {Kind: solver.MaxError, Bound: length * length * power(rng, -2, 0)}, {Kind: solver.MaxL1, Bound: length * power(rng, -1, 0.2)},
		{Kind: solver.Greedy, NonZeros: 1 + rng.IntN(30)}, {Kind: solver.GreedyByCorrelation, NonZeros: 1 + rng.IntN(30)}, {Stop: problem.StopAt(1 + rng.IntN(12))},
	}[seed%7]
}

func TestManyAtomsGiveTheCodesOfExactPasses(t *testing.T) {
	for seed := range max(problemCount()/17, 7) {
		rng := testkit.Rand(uint64(seed))
		atoms := manyAtoms(rng)
		rows := mixtures(rng, atoms, 3, 1+rng.IntN(12), float64(rng.IntN(4))*0.03)
		form := manyAtomsForm(rng, seed, rows, atoms)
		o := solver.Objective{Lambda: power(rng, -1.7, -0.5), Signed: seed%2 == 1}
		if !form.IsGreedy() && seed%5 == 0 {
			o.Lambda2 = power(rng, -8, -1)
		}
		var want *solver.Result
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			kerneltest.EachLevel(t, func(t *testing.T) {
				got := encodeForm(t, rows, atoms, o, form)
				if want == nil {
					want = got
					return
				}
				testkit.WantNear(t, "the objective", got.Objective, want.Objective, 2e-8*want.Objective+1e-12)
				testkit.WantNear(t, "the error", got.SquaredError, want.SquaredError, 1e-6*want.SquaredError+1e-12)
				narrow := testkit.Must(testkit.Must(solver.Prepare(narrowed(atoms))).With(form).Encode(t.Context(), narrowed(rows), solver.DefaultOptions().With(o)))
				if !narrow.Converged() {
					t.Errorf("in float32, rows %v did not converge", narrow.Unconverged)
				}
				if form.Kind == problem.Penalised && form.Stop == nil {
					testkit.WantNear(t, "the objective in float32", narrow.Objective, want.Objective, 1e-5*want.Objective)
				}
				if alone := encodeForm(t, rows.Part(0, 1), atoms, o, form.Part(0, 1)).Values64; !slices.Equal(alone, got.Values64[:len(alone)]) {
					t.Error("a row's bits depend on the rows beside it")
				}
			})
		})
	}
}

func TestStepsHaveTheSameBitsInALongJob(t *testing.T) {
	for seed := range max(problemCount()/30, 4) {
		rng := testkit.Rand(uint64(seed))
		atoms := manyAtoms(rng)
		rows := mixtures(rng, atoms, 3, 1+rng.IntN(12), float64(rng.IntN(4))*0.03)
		form := solver.Form{Kind: [...]solver.Kind{solver.Greedy, solver.Greedy, solver.GreedyByCorrelation}[seed%3], NonZeros: 1 + rng.IntN(30)}
		if seed%4 >= 2 && seed%8 != 2 {
			form = solver.Form{Stop: problem.StopAt(form.NonZeros)}
		}
		d, opts := testkit.Must(solver.Prepare(atoms)).With(form), solver.DefaultOptions().With(solver.Objective{Lambda: 0.01, Signed: seed%2 == 1})
		short := testkit.Must(d.Encode64(t.Context(), rows, opts))
		d.ExpectManySteps()
		if long := testkit.Must(d.Encode64(t.Context(), rows, opts)); !reflect.DeepEqual(long, short) {
			t.Errorf("seed %d: the codes are %v, and in a short job %v", seed, long.Codes, short.Codes)
		}
		if passes := d.Work(rows, opts).Passes64; passes > 0 && form.IsGreedy() && cpu.Active != cpu.Go {
			t.Errorf("seed %d: a row takes %g passes over the atoms", seed, passes)
		}
	}
}

func TestManyAtomsTakeFewPasses(t *testing.T) {
	rng := testkit.Rand(1)
	rows, atoms := testkit.UnitRows(rng, 20, 128), testkit.UnitRows(rng, 5000, 128)
	for name, c := range map[string]struct {
		form             solver.Form
		passes, passes64 float64
	}{
		"the lasso": {solver.Form{}, 3.3, 0},
		"weights":   {solver.Form{Weights: scaled(rng, testkit.Unit(matrix.FromRows(slices.Repeat([]float32{1}, atoms.Rows))), 1.85, 1.85)}, 3.3, 0},
		"an error":  {solver.Form{Kind: solver.MaxError, Bound: 0.6}, 4.5, 0},
		"a norm":    {solver.Form{Kind: solver.MaxL1, Bound: 1}, 4.5, 0},
		"greedy":    {solver.Form{Kind: solver.Greedy, NonZeros: 16}, 0, 16.5},
		"a stop":    {solver.Form{Stop: problem.StopAt(8)}, 1.5, 16},
	} {
		t.Run(name, func(t *testing.T) {
			kerneltest.EachLevel(t, func(t *testing.T) {
				if cpu.Active == cpu.Go {
					t.Skip("plain Go has no passes in 8 bits")
				}
				w := testkit.Must(solver.Prepare(atoms)).With(c.form).Work(rows, solver.DefaultOptions().With(solver.Objective{Lambda: 0.15}))
				if t.Logf("%+v", w); w.Passes > c.passes || w.Passes64 > c.passes64 || w.Rungs[1] > 0 {
					t.Error("the work is past its limits")
				}
			})
		})
	}
}
