package moves

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/sparselex/sparselex/internal/kerneltest"
	"github.com/sparselex/sparselex/internal/scan"
	"github.com/sparselex/sparselex/internal/testkit"
	"github.com/sparselex/sparselex/kernels"
)

func randomGram(seed uint64, n int) *mat.Dense {
	atoms := testkit.UnitRows(testkit.Rand(seed), n, 4*n).Gonum()
	var gram mat.Dense
	gram.Mul(atoms, atoms.T())
	return &gram
}

func TestSweep(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		rng := testkit.Rand(2)
		for _, n := range []int{1, 7, 32, 33, 70} {
			exact, gram := randomGram(3, n), kernels.Block{Data: kerneltest.Floats(t, rng, n*scan.Pad(n)), Rows: n, Cols: n, Stride: scan.Pad(n)}
			coef, score, step := kerneltest.Floats(t, rng, n), kerneltest.Floats(t, rng, scan.Pad(n)), kerneltest.Floats(t, rng, n)
			wantCoef, wantScore, largest := make([]float64, n), make([]float64, n), 0.0
			for j := range n {
				coef[j], step[j] = max(coef[j], 0), 0.9
				wantCoef[j], wantScore[j] = float64(coef[j]), float64(score[j])
			}
			for j := range n {
				change := max(0.9*wantScore[j], -wantCoef[j])
				wantCoef[j], largest = wantCoef[j]+change, max(largest, math.Abs(change))
				for i := range n {
					gram.Row(j)[i] = float32(exact.At(j, i))
					wantScore[i] -= change * exact.At(j, i)
				}
			}
			testkit.WantNear(t, "the largest change", Sweep(coef, score, step, &gram), largest, 1e-5)
			for j := range n {
				testkit.WantNear(t, "a coefficient", coef[j], wantCoef[j], 1e-5)
				testkit.WantNear(t, "a score", score[j], wantScore[j], 1e-5)
			}
		}
	})
}

// Atoms enter and leave at random, and each step is compared with a solve in float64.
func TestActiveSet(t *testing.T) {
	const atoms = 70
	gram := randomGram(4, atoms+Lanes)
	kerneltest.EachLevel(t, func(t *testing.T) {
		var set ActiveSet
		set.Reset()
		rng, active := testkit.Rand(5), []int{}
		for atom := range atoms {
			lane, n := rng.IntN(Lanes), len(active)
			inLane := func(l int) int {
				if l == lane {
					return atom
				}
				return atoms + l
			}
			for i, other := range append(active, atom) {
				for l := range Lanes {
					set.Cross(i)[l], set.Score[l] = float32(gram.At(other, inLane(l))), rng.Float32()
				}
			}
			u := solve(t, gram, active, atom)
			fastest, coef, score := 0.0, append([]float32{}, set.Coef[:n]...), set.Score
			for i := range n {
				fastest = max(fastest, u[i]/float64(coef[i]))
			}
			testkit.WantNear(t, "the blocking rate", set.Direction(lane), fastest, 1e-4)
			best := set.Advance(0.01)
			for l := range Lanes {
				slope := gram.At(atom, inLane(l))
				for i, other := range active {
					slope -= u[i] * gram.At(other, inLane(l))
				}
				testkit.WantNear(t, "a slope", set.Slope[l], slope, 1e-5)
				testkit.WantNear(t, "a score", set.Score[l], float64(score[l])-0.01*slope, 1e-6)
				if set.Score[l] > set.Score[best] {
					t.Fatalf("lane %d beats the best lane, %d", l, best)
				}
			}
			for i := range n {
				testkit.WantNear(t, "a coefficient", set.Coef[i], float64(coef[i])-0.01*u[i], 1e-5)
			}
			set.Enter(lane, 1)
			if active = append(active, atom); atom%4 == 3 {
				i := rng.IntN(len(active))
				set.Drop(i)
				active[i], active = active[n], active[:n]
			}
		}
	})
}

func solve(t *testing.T, gram *mat.Dense, active []int, atom int) []float64 {
	if len(active) == 0 {
		return nil
	}
	a, b := mat.NewDense(len(active), len(active), nil), mat.NewVecDense(len(active), nil)
	for i, first := range active {
		b.SetVec(i, gram.At(first, atom))
		for j, second := range active {
			a.Set(i, j, gram.At(first, second))
		}
	}
	var u mat.VecDense
	testkit.Check(t, u.SolveVec(a, b))
	return u.RawVector().Data
}

func TestShrinkAndCompress(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		rng := testkit.Rand(6)
		for _, n := range []int{Lanes, 3 * Lanes, 70 * Lanes} {
			x, penalty := kerneltest.Floats(t, rng, n), kerneltest.Floats(t, rng, n)
			before := slices.Clone(x)
			Shrink(x, penalty, 0.3)
			indices, values := Compress(nil, nil, x)
			expanded := make([]float32, n)
			for p, j := range indices {
				expanded[j] = values[p]
			}
			for j, got := range expanded {
				testkit.WantNear(t, "a value", got, max(float64(before[j])-0.3*float64(penalty[j]), 0), 1e-6)
			}
			if slices.Contains(values, 0) || !slices.IsSorted(indices) {
				t.Errorf("got the places %v and the values %v", indices, values)
			}
		}
	})
}
