package solver_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/sparselex/sparselex/internal/kerneltest"
	"github.com/sparselex/sparselex/internal/norm"
	"github.com/sparselex/sparselex/internal/testkit"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
)

var problems = flag.Int("problems", 240, "how many random problems each solver gets at each kernel level")

// agreement is the violation at which solvers stop. Among nearly parallel atoms, a row's objective can be off by as much.
const agreement = 1e-5

// kinds spoil a well-conditioned problem, each in its own way.
var kinds = []struct {
	name  string
	spoil func(rng *rand.Rand, x []float32, atoms *matrix.Dense, opts *solver.Options)
}{
	{"well conditioned", func(*rand.Rand, []float32, *matrix.Dense, *solver.Options) {}},
	{"near duplicates", func(rng *rand.Rand, _ []float32, atoms *matrix.Dense, _ *solver.Options) {
		for j := 1; j < atoms.Rows; j++ {
			if rng.IntN(2) == 0 {
				norm.Scale(atoms.Row(j), atoms.Row(j), float64(rng.IntN(2))*power(rng, -7, -1))
				kernels.Axpy(1, atoms.Row(rng.IntN(j)), atoms.Row(j))
			}
		}
	}},
	{"badly scaled", func(rng *rand.Rand, x []float32, atoms *matrix.Dense, opts *solver.Options) {
		for j := range atoms.Rows {
			norm.Scale(atoms.Row(j), atoms.Row(j), power(rng, -5, 5))
		}
		scale := power(rng, -12, 12)
		norm.Scale(x, x, scale)
		opts.Lambda *= scale
	}},
	{"tiny lambda", func(rng *rand.Rand, _ []float32, _ *matrix.Dense, opts *solver.Options) {
		opts.Lambda = float64(rng.IntN(2)) * power(rng, -8, -3)
	}},
	{"ties", func(rng *rand.Rand, x []float32, atoms *matrix.Dense, _ *solver.Options) {
		for _, values := range [][]float32{x, atoms.Data} {
			for i := range values {
				values[i] = float32(rng.IntN(3) - 1)
			}
		}
	}},
	{"low rank", func(rng *rand.Rand, _ []float32, atoms *matrix.Dense, _ *solver.Options) {
		for j := 3; j < atoms.Rows; j++ {
			clear(atoms.Row(j))
			for base := range 3 {
				kernels.Axpy(float32(rng.NormFloat64()), atoms.Row(base), atoms.Row(j))
			}
		}
	}},
}

func power(rng *rand.Rand, low, high float64) float64 {
	return math.Pow(10, low+(high-low)*rng.Float64())
}

// No wrong answer is called converged, and on well-conditioned problems all solvers and levels agree.
func TestRandomProblems(t *testing.T) {
	n, optima := *problems, map[int]float64{}
	if testing.Short() {
		n /= 8
	}
	kerneltest.EachLevel(t, func(t *testing.T) {
		eachMethod(t, func(t *testing.T, opts solver.Options) {
			unconverged := 0
			for seed := range n {
				rng, kind := testkit.Rand(uint64(seed)), kinds[seed%len(kinds)]
				dim := 1 + rng.IntN(40)
				x, atoms := testkit.UnitRows(rng, 1, dim), testkit.UnitRows(rng, 1+rng.IntN(120), dim)
				opts.Lambda, opts.Signed, opts.Lambda2 = power(rng, -2, 0), rng.IntN(3) == 0, float64(rng.IntN(4)/3)*power(rng, -3, 1)
				kind.spoil(rng, x.Data, atoms, &opts)
				result := testkit.Must(solver.Encode(t.Context(), x, atoms, opts))
				objective, violations := measure(x, atoms, result.Codes, opts)
				if !result.Converged() {
					unconverged++
				} else if !(violations[0] <= solver.Tolerance) {
					t.Errorf("problem %d (%s) is called converged at a violation of %g", seed, kind.name, violations[0])
				}
				if seed%len(kinds) == 0 {
					if other, solved := optima[seed]; !result.Converged() || solved && math.Abs(objective-other) > agreement {
						t.Errorf("problem %d (%s): objective %.9f at violation %g, where another solver had %.9f", seed, kind.name, objective, violations[0], other)
					}
					optima[seed] = objective
				}
			}
			if t.Logf("%d of %d did not converge", unconverged, n); unconverged > n/1000 {
				t.Fail()
			}
		})
	})
}
