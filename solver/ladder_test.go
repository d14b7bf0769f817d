package solver_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/testing/kerneltest"
	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
)

// A higher rung finishes any row that a lower one fails on, so only these bounds can see a rung that is broken or slow.

// nearSubspace returns unit rows that are within noise of the span of the same few directions.
func nearSubspace(rng *rand.Rand, rows, dim, rank int, noise float64) *matrix.Dense {
	m, basis := testkit.UnitRows(rng, rows, dim), testkit.UnitRows(testkit.Rand(99), rank, dim)
	for i := range rows {
		norm.Scale(m.Row(i), m.Row(i), noise)
		for j := range rank {
			kernels.Axpy(float32(rng.NormFloat64()), basis.Row(j), m.Row(i))
		}
	}
	return testkit.Unit(m)
}

func scaled(rng *rand.Rand, m *matrix.Dense, lowPower, highPower float64) *matrix.Dense {
	for i := range m.Rows {
		norm.Scale(m.Row(i), m.Row(i), power(rng, lowPower, highPower))
	}
	return m
}

type workLimits struct{ pastTable, pastFloat32, passes, pivotsPerNonZero float64 }

func checkWork(t *testing.T, rows, atoms *matrix.Dense, objective solver.Objective, most workLimits) solver.Work {
	t.Helper()
	opts := solver.DefaultOptions().With(objective)
	encodeOptimally(t, rows, atoms, opts)
	w := testkit.Must(solver.Prepare(atoms)).Work(rows, opts)
	t.Logf("%+v", w)
	if 1-w.Rungs[0] > most.pastTable || w.Rungs[2] > most.pastFloat32 || w.Passes > most.passes ||
		w.Pivots > most.pivotsPerNonZero*w.NonZeros || most.pastTable == 0 && w.Measurements > 2.2 {
		t.Errorf("the work is past the limits %+v", most)
	}
	// Over so many atoms, the worst case of float32's rounding is too wide a bound.
	if most.pastTable == 0 && w.Measurements64 > math.Floor(w.NonZeros/200) {
		t.Errorf("a row takes %g measurements in float64", w.Measurements64)
	}
	return w
}

func TestOrdinaryRowsStayOnTheTable(t *testing.T) {
	rng := testkit.Rand(1)
	random := func(rows, dim int) *matrix.Dense { return testkit.UnitRows(rng, rows, dim) }
	for name, c := range map[string]struct {
		rows, atoms *matrix.Dense
		objective   solver.Objective
		most        workLimits
	}{
		"non-negative": {random(60, 50), random(400, 50), solver.Objective{Lambda: 0.1}, workLimits{0, 0, 4.7, 1.35}},
		"signed":       {random(60, 50), random(400, 50), solver.Objective{Lambda: 0.1, Signed: true}, workLimits{0, 0, 4.8, 1.4}},
		"elastic net":  {random(30, 33), random(700, 33), solver.Objective{Lambda: 0.1, Lambda2: 2}, workLimits{0, 0, 5.8, 1.1}},
		"dense codes":  {random(6, 300), random(500, 300), solver.Objective{Lambda: 0.02, Signed: true}, workLimits{0, 0, 10, 1.3}},
		"any lengths":  {scaled(rng, random(60, 50), 8.7, 9.3), scaled(rng, random(400, 50), -4.3, -3.7), solver.Objective{Lambda: 2e4, Lambda2: 1e-9}, workLimits{0, 0, 4, 1.3}},
		"few atoms":    {random(60, 50), random(20, 50), solver.Objective{Lambda: 0.02, Signed: true}, workLimits{0, 0, 3.9, 1.2}},
	} {
		t.Run(name, func(t *testing.T) {
			kerneltest.EachLevel(t, func(t *testing.T) { checkWork(t, c.rows, c.atoms, c.objective, c.most) })
		})
	}
}

func TestRealRowsStayOnTheTable(t *testing.T) {
	for _, name := range []string{"fasttext100", "word2vec300"} {
		rows, atoms := testkit.LassoSet(t, name)
		kerneltest.EachLevel(t, func(t *testing.T) {
			checkWork(t, rows.RowRange(1000, 1300), atoms, solver.Objective{Lambda: 0.1}, workLimits{0, 0, 3.9, 1.4})
		})
	}
}

func TestFloat32TakesWhatTheTableCannot(t *testing.T) {
	rng := testkit.Rand(2)
	for name, c := range map[string]struct {
		rows, atoms *matrix.Dense
		objective   solver.Objective
		most        workLimits
	}{
		"as many atoms in use as dimensions": {testkit.UnitRows(rng, 100, 6), testkit.UnitRows(rng, 200, 6), solver.Objective{Lambda: 0.02, Signed: true}, workLimits{1, 0.03, 3, 1.6}},
		"the same, past a table":             {testkit.UnitRows(rng, 30, 20), testkit.UnitRows(rng, 4100, 20), solver.Objective{Lambda: 0.02}, workLimits{1, 0.04, 3, 2.5}},
	} {
		t.Run(name, func(t *testing.T) {
			kerneltest.EachLevel(t, func(t *testing.T) {
				if w := checkWork(t, c.rows, c.atoms, c.objective, c.most); w.Rungs[1] < 0.3 {
					t.Error("few rows have reached float32")
				}
			})
		})
	}
}

func TestOtherSolversSeldomNeedFloat64(t *testing.T) {
	rng := testkit.Rand(3)
	rows, atoms := testkit.UnitRows(rng, 20, 30), testkit.Must(solver.Prepare(testkit.UnitRows(rng, 100, 30)))
	kerneltest.EachLevel(t, func(t *testing.T) {
		eachMethod(t, func(t *testing.T, opts solver.Options) {
			if w := atoms.Work(rows, opts); w.Rungs[2] > 0 {
				t.Errorf("float64 finished %g of the rows", w.Rungs[2])
			}
		})
	})
}

func widened(m *matrix.Dense) *matrix.Dense64 {
	wide := newDense64(m.Rows, m.Cols)
	norm.Scale(wide.Data, m.Data, 1)
	return wide
}

func TestFloat64DoesLittleWork(t *testing.T) {
	const inFloat64, onAFace = 2, 3
	rng := testkit.Rand(4)
	random := func(rows, dim int) *matrix.Dense64 { return widened(testkit.UnitRows(rng, rows, dim)) }
	spectra, gaussian := twins(testkit.Rand(2), 120, 100, 4, addBumps, addBumps), random(200, 50)
	for name, c := range map[string]struct {
		rows, atoms *matrix.Dense64
		objective   solver.Objective
		rung        int
		passes      float64 // at most, in float64
	}{
		"after the table":      {random(60, 50), random(400, 50), solver.Objective{Lambda: 0.1}, inFloat64, 0},
		"after it, signed":     {random(60, 50), random(400, 50), solver.Objective{Lambda: 0.1, Lambda2: 1, Signed: true}, inFloat64, 0},
		"after float32":        {random(20, 20), random(4100, 20), solver.Objective{Lambda: 0.1, Signed: true}, inFloat64, 0},
		"spectra":              {mixtures(rng, spectra, 40, 4, 0.01), spectra, solver.Objective{Lambda: 1e-4}, inFloat64, 30},
		"signed spectra":       {mixtures(rng, spectra, 40, 4, 0), spectra, solver.Objective{Lambda: 1e-4, Signed: true}, inFloat64, 30},
		"recovery":             {mixtures(rng, gaussian, 40, 5, 0), gaussian, solver.Objective{Lambda: 1e-6, Signed: true}, inFloat64, 9},
		"stains":               {random(500, 3), random(2, 3), solver.Objective{}, onAFace, 0},
		"more atoms than axes": {random(500, 3), random(4, 3), solver.Objective{Lambda: 0.01, Signed: true}, onAFace, 0},
		"six with a ridge":     {random(500, 9), random(6, 9), solver.Objective{Lambda: 0.1, Lambda2: 0.1}, onAFace, 0},
	} {
		t.Run(name, func(t *testing.T) {
			kerneltest.EachLevel(t, func(t *testing.T) {
				w := testkit.Must(solver.Prepare(c.atoms)).Work(c.rows, solver.DefaultOptions().With(c.objective))
				t.Logf("%+v", w)
				if w.Rungs[c.rung] < 1 || w.Passes64 > c.passes || w.Measurements64 > 2.5 {
					t.Error("the work is past its limits")
				}
			})
		})
	}
}
