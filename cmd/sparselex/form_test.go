package main

import (
	"math"
	"slices"
	"testing"

	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/matrix"
)

func TestEachFormOfEncode(t *testing.T) {
	t.Chdir(t.TempDir())
	save64(t, "atoms.npy", 3, 1, 0, 0, 0, 1, 0, 0, 0, 1)
	save64(t, "rows.npy", 3, 3, -2, 1, -3, 2, -1)
	save64(t, "each.npy", 3, 1, 2, 0, 0, 0, 9)
	save64(t, "column.npy", 1, 1, 2, 0)
	save64(t, "groups.npy", 1, 7, 2, 7)
	const line = "encode rows.npy --dictionary atoms.npy -o codes.npz --json "
	for flags, want := range map[string][]float64{
		"--signed --max-l1 2":                        {1.5, -0.5, -1.5, 0.5},
		"--signed --max-error 9":                     {1, -1},
		"--signed --solver omp --nonzeros 2":         {3, -2, -3, 2},
		"--solver omp --nonzeros 1":                  {3, 2},
		"--signed --solver omp --max-error 5.5":      {3, -3},
		"--signed --lambda 2.5 --groups groups.npy":  {3 - 7.5/math.Sqrt(10), 1 - 2.5/math.Sqrt(10), 7.5/math.Sqrt(10) - 3, 2.5/math.Sqrt(10) - 1},
		"--lambda 1.5 --groups groups.npy":           {3 - 4.5/math.Sqrt(10), 1 - 1.5/math.Sqrt(10), 0.5},
		"--signed --lambda 2.5 --refit":              {3, -3},
		"--signed --lambda 1.5 --weights column.npy": {1.5, 1, -1.5, -1},
		"--signed --lambda 1.5 --weights each.npy":   {1.5, 1, -3, 2},
	} {
		succeed(t, line+flags)
		wantValues(t, "codes.npz", "<f4", 1e-6, want...)
	}
	testkit.WantNear(t, "the variance explained", succeed(t, line+"--signed --solver omp --nonzeros 1").number("variance_explained"), 9.0/14, 1e-6)
	testkit.WantText(t, succeed(t, line+"--max-error 1").stderr, "2 rows", "--max-error")

	fail(t, 2, line+"--lambda 0.1 --max-l1 1", "only one")
	fail(t, 2, line+"--solver omp", "--nonzeros")
	fail(t, 2, line+"--nonzeros 3 --lambda 1", "only one")
	fail(t, 2, line+"--solver cd --max-l1 1", "default solver")
	fail(t, 1, "learn rows.npy --weights column.npy -o column.npy", "also an input")
	fail(t, 2, line+"--groups groups.npy --max-l1 1", "--groups")
	fail(t, 1, line+"--groups each.npy", "each.npy", "overlap")
	fail(t, 1, line+"--weights rows.npy", "rows.npy", "negative")
	fail(t, 1, line+"--weights atoms.npy", "atoms.npy", "3×3")
}

func TestLearnTakesTheForms(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.Check(t, testkit.UnitRows(testkit.Rand(1), 300, 6).SaveNPY("rows.npy"))
	const line = "learn rows.npy --atoms 12 --batches 20 -o atoms.npy --json --signed "
	learned := succeed(t, line+"--solver omp --nonzeros 2 --positive-atoms")
	if learned.number("nonzeros") != 2 || learned.number("variance_explained") < 0.75 || slices.Min(testkit.Must(matrix.LoadNPY("atoms.npy")).Data) < 0 {
		t.Errorf("the atoms are negative, or the result is %s", learned.stdout)
	}
	fail(t, 1, line+"--solver omp --nonzeros 3 --positive-atoms --resume", "--nonzeros was 2")
	testkit.WantNear(t, "the variance explained", succeed(t, line+"--max-error 0.3").number("variance_explained"), 0.7, 0.01)
}
