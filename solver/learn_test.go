package solver_test

import (
	"math"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/fitting/measure"
	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
)

func smallLearning(atoms int) solver.LearnOptions {
	opts := solver.DefaultLearnOptions()
	opts.Atoms, opts.Batches, opts.BatchSize = atoms, 40, 200
	return opts
}

func learnValid(t *testing.T, rows *matrix.Dense, opts solver.LearnOptions) *solver.Learned {
	t.Helper()
	learned := testkit.Must(solver.Learn(t.Context(), rows, opts))
	for j := range opts.Atoms {
		if length := norm.Length(learned.Dictionary.Row(j)); !(length > 0 && length <= 1+1e-6) {
			t.Fatalf("atom %d has length %g", j, length)
		}
	}
	return learned
}

func TestLearnFindsPlantedAtoms(t *testing.T) {
	rng := testkit.Rand(1)
	planted, rows := testkit.UnitRows(rng, 20, 30), matrix.NewDense(1000, 30)
	for i := range rows.Rows {
		for range 2 {
			kernels.Axpy(0.3+rng.Float32(), planted.Row(rng.IntN(20)), rows.Row(i))
		}
	}
	dictionary := learnValid(t, rows, smallLearning(30)).Dictionary
	for j := range planted.Rows {
		var best float32
		for i := range dictionary.Rows {
			best = max(best, kernels.Dot(planted.Row(j), dictionary.Row(i)))
		}
		testkit.WantNear(t, "a planted atom's best cosine", best, 1, 0.02)
	}
}

func TestLearnDependsOnTheSeedAndNotOnThreads(t *testing.T) {
	rows, opts := testkit.UnitRows(testkit.Rand(2), 1500, 12), smallLearning(110)
	opts.Batches, opts.BatchSize = 5, 1100
	learn := func(seed uint64, threads int) []float32 {
		opts.Seed, opts.Threads = seed, threads
		return learnValid(t, rows, opts).Dictionary.Data
	}
	if !slices.Equal(learn(1, 1), learn(1, 4)) || slices.Equal(learn(1, 1), learn(2, 1)) {
		t.Error("the dictionary must change with the seed, and only with it")
	}
}

func TestLearnFromFewOrRepeatedRows(t *testing.T) {
	three := testkit.UnitRows(testkit.Rand(3), 3, 8)
	for _, rows := range []*matrix.Dense{three, three.Select(slices.Repeat([]int{0, 1, 2}, 30)), matrix.NewDense(5, 8)} {
		opts := smallLearning(10)
		_, objective := encodeOptimally(t, rows, learnValid(t, rows, opts).Dictionary, opts.Options)
		testkit.WantNear(t, "the objective", objective, 0.095*norm.Length(rows.Row(0)), 1e-4) // each row is an atom
	}
}

func TestLearnReseedsDeadAtoms(t *testing.T) {
	opts := smallLearning(2)
	opts.Initial = matrix.FromRows(row{1, 0, 0}, row{0, 0, -1})
	rows := matrix.FromRows(row{1, 0, 0}, row{0, 1, 0})
	learned := learnValid(t, rows, opts)
	if learned.Reseeded == 0 || learned.Dictionary.Row(1)[1] < 0.99 {
		t.Errorf("after %d reseedings, the atoms are %v", learned.Reseeded, learned.Dictionary.Data)
	}
}

func TestLearnMatchesSPAMSOnRealRows(t *testing.T) {
	rows, _ := testkit.LassoSet(t, "fasttext100")
	opts := solver.DefaultLearnOptions()
	if _, objective := encodeOptimally(t, rows, learnValid(t, rows, opts).Dictionary, opts.Options); objective > 0.1765 {
		t.Errorf("the objective is %.5f, above the 0.1765 of SPAMS", objective)
	}
}

func TestAWarmStartKeepsWhatWasLearned(t *testing.T) {
	rng := testkit.Rand(4)
	planted := testkit.UnitRows(rng, 80, 24)
	draw := func(count int) *matrix.Dense {
		rows := testkit.UnitRows(rng, count, 24)
		for i := range count {
			norm.Scale(rows.Row(i), rows.Row(i), 0.3)
			for range 3 {
				kernels.Axpy(0.2+rng.Float32()/2, planted.Row(rng.IntN(80)), rows.Row(i))
			}
		}
		return rows
	}
	opts, heldOut := smallLearning(80), draw(2000)
	after := func(initial, rows *matrix.Dense, batches int) (*matrix.Dense, float64) {
		opts.Initial, opts.Batches = initial, batches
		dictionary := learnValid(t, rows, opts).Dictionary
		_, objective := encodeOptimally(t, heldOut, dictionary, opts.Options)
		return dictionary, objective
	}
	good, best := after(nil, draw(8000), 150)
	for _, batches := range []int{1, 3, 10} {
		if _, objective := after(good, draw(2000), batches); objective > 1.001*best {
			t.Errorf("%d more batches raise the objective from %.5f to %.5f", batches, best, objective)
		}
	}
	shards, first := after(nil, draw(600), 3)
	last := first
	for range 30 {
		shards, last = after(shards, draw(600), 3)
	}
	if last-best > (first-best)/4 {
		t.Errorf("shards bring the objective from %.5f only to %.5f, where one run reaches %.5f", first, last, best)
	}
}

func TestLearnIgnoresWhatAMaskHides(t *testing.T) {
	rng, opts := testkit.Rand(5), smallLearning(16)
	planted, rows, mask := testkit.UnitRows(rng, 8, 30), matrix.NewDense(600, 30), matrix.NewDense(600, 30)
	for i := range rows.Rows {
		kernels.Axpy(0.5+rng.Float32(), planted.Row(i%8), rows.Row(i))
	}
	whole := rows.Clone()
	for i := range mask.Data {
		if mask.Data[i] = 1; rng.IntN(3) == 0 {
			mask.Data[i], rows.Data[i] = 0, float32(math.NaN())
		}
	}
	opts.Form.Mask, opts.Batches = mask, 20
	result, _ := encodeOptimally(t, whole, learnValid(t, rows, opts).Dictionary, opts.Options)
	testkit.WantNear(t, "the squared error of whole rows", result.SquaredError, opts.Lambda*opts.Lambda, 0.003)
}

func TestLearnNeverSeesTheRowsThatItHoldsOut(t *testing.T) {
	rows, opts := testkit.UnitRows(testkit.Rand(6), 4096, 6), smallLearning(12)
	opts.Assess = solver.OnHeldOutRows
	learned := learnValid(t, rows, opts)
	held := measure.Spread(rows.Rows, learned.Assessment.Rows)
	_, objective := encodeOptimally(t, rows.Select(held), learned.Dictionary, opts.Options)
	testkit.WantNear(t, "the held-out objective", learned.Assessment.Objective, objective, 1e-6)
	for _, i := range held {
		slices.Reverse(rows.Row(i))
	}
	if !slices.Equal(learnValid(t, rows, opts).Dictionary.Data, learned.Dictionary.Data) {
		t.Error("the held-out rows changed the atoms")
	}
}

func TestLearningManyAtomsTakesLinearMemory(t *testing.T) {
	rows, opts := testkit.UnitRows(testkit.Rand(7), 200, 16), smallLearning(70_000)
	opts.Batches, opts.BatchSize, opts.Threads = 2, 24, 1
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	learnValid(t, rows, opts)
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 4000*uint64(opts.Atoms) {
		t.Errorf("learning allocated %d bytes", after.TotalAlloc-before.TotalAlloc)
	}
}

func TestGreedyLearningStaysWithinItsMemory(t *testing.T) {
	const many, gram = 4200, 4 * 4200 * 4200
	rows, opts := testkit.UnitRows(testkit.Rand(1), 1100, 16), solver.DefaultLearnOptions()
	opts.Batches, opts.Threads, opts.Form = 1, 1, solver.Form{Kind: solver.Greedy, NonZeros: 32, Bound: 0.9}
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(2*gram + 1e5))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	opts.Atoms = many
	testkit.Must(solver.Learn(t.Context(), rows, opts))
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > gram {
		t.Error("it took a Gram matrix that left no room for learning itself")
	}
	debug.SetMemoryLimit(100e6)
	opts.Atoms = 4000 // which must have one
	_, err := solver.Learn(t.Context(), rows, opts)
	testkit.WantError(t, err, "memory")
}
