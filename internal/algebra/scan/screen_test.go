package scan

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/sparselex/sparselex/internal/machine/cpu"
	"github.com/sparselex/sparselex/internal/testing/kerneltest"
	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/kernels"
)

// hardRows mixes plain rows with those that strain a bound: one sign, one outlier, wild scales, ties in rounding, zeros.
func hardRows(rng *rand.Rand, n, dim int, scale float64) kernels.Block {
	b := kernels.NewBlock(n, dim)
	for i := range n {
		kind := rng.IntN(7)
		for d := range dim {
			value := []float64{rng.NormFloat64(), 1, -1, math.Pow(10, -12*rng.Float64()), float64(rng.IntN(63)) + 0.499, 0, 1e-3}[kind]
			b.Row(i)[d] = float32(scale * value)
		}
		if kind == 4 || kind == 6 {
			b.Row(i)[rng.IntN(dim)] = float32(63 * scale)
		}
	}
	b.Cols = b.Stride
	return b
}

func TestScreenIsWithinItsBound(t *testing.T) {
	has := cpu.ByteDot
	defer func() { cpu.ByteDot = has }()
	kerneltest.EachLevel(t, func(t *testing.T) {
		var s Screen
		var p Probes
		for seed := range 120 {
			rng := testkit.Rand(uint64(seed))
			cpu.ByteDot = has && seed%2 == 0
			dim, n, k := 1+rng.IntN(300), 1+rng.IntN(14), Lanes*(1+rng.IntN(7))
			atoms, rows := hardRows(rng, k, dim, math.Pow(10, float64(rng.IntN(5)-2))), hardRows(rng, n, dim, math.Pow(10, float64(rng.IntN(40)-26)))
			if seed%3 == 0 { // parallel vectors give the largest sums
				copy(atoms.Row(0), hardRows(testkit.Rand(1), 1, dim, 1).Row(0))
				copy(rows.Row(0), atoms.Row(0))
			}
			out := kernels.NewBlock(n, k)
			s.Set(atoms, dim)
			s.Mul(out, rows, &p)
			for i := range n {
				for j := range k {
					var exact, squares float64
					for d, v := range rows.Row(i) {
						exact, squares = exact+float64(v)*float64(atoms.Row(j)[d]), squares+float64(v)*float64(v)
					}
					bound := float64(p.Bounds[i])
					if off := math.Abs(float64(out.Row(i)[j]) - exact); !(off <= bound) || bound > (0.25*math.Sqrt(squares)+1e-18)*float64(s.length) {
						t.Fatalf("seed %d, row %d, atom %d: off by %g from %g, with a bound of %g", seed, i, j, off, exact, bound)
					}
				}
			}
			if allocations := testing.AllocsPerRun(1, func() { s.Mul(out, rows, &p) }); allocations > 0 {
				t.Fatal("Mul allocates")
			}
		}
	})
}
