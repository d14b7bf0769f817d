package double

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/testing/kerneltest"
	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/matrix"
)

func TestRowKernels(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		rng := testkit.Rand(1)
		for lines := 1; lines <= 19; lines++ {
			n, rows := lines*Line, make([]int32, lines%11)
			b := Block{kerneltest.Doubles(t, rng, 7*n), n}
			for i := range rows {
				rows[i] = rng.Int32N(7)
			}
			x, weights, sums, dots := kerneltest.Doubles(t, rng, n), kerneltest.Doubles(t, rng, len(rows)), kerneltest.Doubles(t, rng, n), kerneltest.Doubles(t, rng, len(rows))
			b.Subtract(sums, x, weights, rows)
			for j, got := range sums {
				kerneltest.WantSum(t, got, len(rows)+1, func(i int) (float64, float64) {
					if i == len(rows) {
						return 1, x[j]
					}
					return -weights[i], b.Row(int(rows[i]))[j]
				})
			}
			b.Dots(dots, x, rows)
			for i, got := range dots {
				kerneltest.WantSum(t, got, n, func(j int) (float64, float64) { return x[j], b.Row(int(rows[i]))[j] })
			}
		}
	})
}

func TestProductsHaveTheSameBitsAloneAndInTiles(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		rng := testkit.Rand(2)
		for _, dim := range []int{1, 2, 9, 30} {
			const count = 2 * TileRows
			band, rows := kerneltest.Doubles(t, rng, Lanes*dim), kerneltest.Doubles(t, rng, count*dim)
			tiled, alone := kerneltest.Doubles(t, rng, count*Lanes), kerneltest.Doubles(t, rng, count*Lanes)
			multiplyTiles(tiled, Lanes, rows, dim, count, band)
			multiplyRow(alone, Lanes, rows, dim, count, band)
			for at, got := range tiled {
				i, j := at/Lanes, at%Lanes
				kerneltest.WantSum(t, got, dim, func(d int) (float64, float64) { return rows[i*dim+d], band[j/Line*Line*dim+d*Line+j%Line] })
				if got != alone[at] {
					t.Fatalf("in a tile %v, alone %v", got, alone[at])
				}
			}
		}
	})
}

func TestFactorSolvesAsAtomsComeAndGo(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		const dim = 96
		rng := testkit.Rand(5)
		var (
			f    Factor
			used []int32
		)
		atoms := Block{kerneltest.Doubles(t, rng, 150*dim), dim}
		for atom := range int32(150) {
			entries := make([]float64, len(used))
			atoms.Dots(entries, atoms.Row(int(atom)), used)
			if !f.Append(entries, Squared(atoms.Row(int(atom))), 1e-9) {
				t.Fatal("an independent atom was refused")
			}
			used = append(used, atom)
			if i := rng.IntN(2 * len(used)); i < len(used) {
				f.Remove(i)
				used = append(used[:i], used[i+1:]...)
			}
		}
		want, sum, got := kerneltest.Doubles(t, rng, len(used)), make([]float64, dim), make([]float64, len(used))
		atoms.Subtract(sum, sum, want, used)
		atoms.Dots(got, sum, used)
		if f.Append(append([]float64{}, got...), Squared(sum), 1e-9) {
			t.Error("a sum of the atoms was taken")
		}
		f.Solve(got)
		for i := range want {
			testkit.WantNear(t, "a coefficient", -got[i], want[i], 1e-11)
		}
	})
}

func TestRowsAreMeasuredAndScaled(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		rng := testkit.Rand(6)
		for n := 1; n < 40; n++ {
			narrow, wide, got := kerneltest.Floats(t, rng, n), kerneltest.Doubles(t, rng, n), kerneltest.Doubles(t, rng, n)
			norm.Scale(wide, narrow, 1)
			for _, row := range []matrix.Floats{&matrix.Dense{Rows: 1, Cols: n, Data: narrow}, &matrix.Dense64{Rows: 1, Cols: n, Data: wide}} {
				testkit.WantNear(t, "the length", LengthOf(row, 0), floats.Norm(wide, 2), 1e-14)
				WidenRow(got, row, 0, 0.3)
				for i, v := range wide {
					testkit.WantNear(t, "a value", got[i], 0.3*v, 0)
				}
				narrowed := kerneltest.Floats(t, rng, n)
				NarrowRow(narrowed, row, 0, 0.3)
				for i, v := range wide {
					testkit.WantNear(t, "a narrowed value", narrowed[i], float64(float32(0.3*v)), 0)
				}
			}
		}
		testkit.WantNear(t, "a tiny length", LengthOf(&matrix.Dense64{Rows: 1, Cols: 2, Data: []float64{3e-200, 4e-200}}, 0), 5e-200, 1e-214)
	})
}
