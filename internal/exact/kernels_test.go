package exact

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/sparselex/sparselex/internal/kerneltest"
	"github.com/sparselex/sparselex/internal/testkit"
)

// guarded returns normal random values that touch an inaccessible page.
func guarded(t *testing.T, rng *rand.Rand, n int) []float64 {
	values := unsafe.Slice((*float64)(unsafe.Pointer(unsafe.SliceData(kerneltest.Floats(t, rng, 2*n)))), n)
	for i := range values {
		values[i] = rng.NormFloat64()
	}
	return values
}

// wantSum compares a result with a sum of products in 200 bits. The tolerance holds for float64 in any order.
func wantSum(t *testing.T, got float64, terms int, term func(i int) (a, b float64)) {
	t.Helper()
	sum, mass := new(big.Float).SetPrec(200), 0.0
	for i := range terms {
		a, b := term(i)
		sum.Add(sum, new(big.Float).SetPrec(200).Mul(big.NewFloat(a), big.NewFloat(b)))
		mass += math.Abs(a * b)
	}
	want, _ := sum.Float64()
	if !(math.Abs(got-want) <= float64(terms)*0x1p-52*mass) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func TestRowKernels(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		rng := testkit.Rand(1)
		for lines := 1; lines <= 19; lines++ {
			n, rows := lines*line, make([]int32, lines%11)
			b := block{guarded(t, rng, 7*n), n}
			for i := range rows {
				rows[i] = rng.Int32N(7)
			}
			x, weights, sums, dots := guarded(t, rng, n), guarded(t, rng, len(rows)), guarded(t, rng, n), guarded(t, rng, len(rows))
			b.subtract(sums, x, weights, rows)
			for j, got := range sums {
				wantSum(t, got, len(rows)+1, func(i int) (float64, float64) {
					if i == len(rows) {
						return 1, x[j]
					}
					return -weights[i], b.row(int(rows[i]))[j]
				})
			}
			b.dots(dots, x, rows)
			for i, got := range dots {
				wantSum(t, got, n, func(j int) (float64, float64) { return x[j], b.row(int(rows[i]))[j] })
			}
		}
	})
}

func TestProductsHaveTheSameBitsAloneAndInTiles(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		rng := testkit.Rand(2)
		for _, dim := range []int{1, 2, 9, 30} {
			const count = 2 * tileRows
			band, rows := guarded(t, rng, Lanes*dim), guarded(t, rng, count*dim)
			tiled, alone := guarded(t, rng, count*Lanes), guarded(t, rng, count*Lanes)
			multiplyTiles(tiled, Lanes, rows, dim, count, band)
			multiplyRow(alone, Lanes, rows, dim, count, band)
			for at, got := range tiled {
				i, j := at/Lanes, at%Lanes
				wantSum(t, got, dim, func(d int) (float64, float64) { return rows[i*dim+d], band[j/line*line*dim+d*line+j%line] })
				if got != alone[at] {
					t.Fatalf("in a tile %v, alone %v", got, alone[at])
				}
			}
		}
	})
}

func wantLeaders(t *testing.T, l *leaders, values []float64) {
	t.Helper()
	for lane, key := range l.key {
		best := lane
		for atom := lane; atom < len(values); atom += Lanes {
			if values[atom] > values[best] || math.IsNaN(values[best]) {
				best = atom
			}
		}
		want := atLeast(values[best], l.least)
		testkit.WantNear(t, "a key", key, want, 1e-9)
		if got := int(math.Float64bits(key) &^ l.keep); want > l.least && values[got] != values[best] {
			t.Fatalf("lane %d names atom %d, want %d", lane, got, best)
		}
	}
}

func TestLeaders(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		rng := testkit.Rand(3)
		for trial := range 12 {
			n, signed, level := Lanes*(1+trial/2), trial%2 == 0, 3*rng.Float64()
			c, weights, falls, earlier := guarded(t, rng, n), guarded(t, rng, n), guarded(t, rng, n), guarded(t, rng, n)
			slacks, ends, levels := make([]float64, n), make([]float64, n), make([]float64, n)
			for j := range n {
				weights[j] = [...]float64{math.NaN(), 0.5, 1, 2}[rng.IntN(4)]
				slacks[j], ends[j] = c[j]-level*weights[j], c[j]+level*(falls[j]-earlier[j])
				levels[j] = min(max(ends[j], 0)/(weights[j]+falls[j]), level)
				if signed {
					slacks[j] = math.Abs(c[j]) - level*weights[j]
				}
				if signed && ends[j] < 0 {
					levels[j] = min(-ends[j]/(weights[j]-falls[j]), level)
				}
			}
			var l leaders
			l.prepare(n, signed)
			l.bySlack(c, weights, level)
			wantLeaders(t, &l, slacks)
			l.byCrossing(c, falls, earlier, weights, level, 0.01)
			wantLeaders(t, &l, levels)
			for j, want := range ends {
				testkit.WantNear(t, "an end", c[j], want, 1e-14)
			}
		}
	})
}

func TestLaneKernels(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		rng := testkit.Rand(4)
		for sides := 1; sides <= maxSides; sides++ {
			lanes := line * (1 + rng.IntN(FaceRows/line))
			size := (sides-1)*FaceRows + lanes
			scores, best, tests, gains := guarded(t, rng, lanes), guarded(t, rng, size), guarded(t, rng, size), guarded(t, rng, sides)
			oldScores, oldBest, squares := append([]float64{}, scores...), append([]float64{}, best...), guarded(t, rng, lanes)
			keepBetter(scores, best, tests, gains)
			sumSquares(squares, tests, sides)
			for lane, old := range oldScores {
				score := math.Inf(1)
				for side := range sides {
					score = min(score, tests[side*FaceRows+lane])
				}
				testkit.WantNear(t, "a score", scores[lane], max(score, old), 0)
				for side, gain := range gains {
					at := side*FaceRows + lane
					testkit.WantNear(t, "a kept value", best[at], map[bool]float64{true: gain * tests[at], false: oldBest[at]}[score > old], 0)
				}
				wantSum(t, squares[lane], sides, func(side int) (float64, float64) { return tests[side*FaceRows+lane], tests[side*FaceRows+lane] })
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
		atoms := block{guarded(t, rng, 150*dim), dim}
		for atom := range int32(150) {
			entries := make([]float64, len(used))
			atoms.dots(entries, atoms.row(int(atom)), used)
			if !f.Append(entries, squared(atoms.row(int(atom))), 1e-9) {
				t.Fatal("an independent atom was refused")
			}
			used = append(used, atom)
			if i := rng.IntN(2 * len(used)); i < len(used) {
				f.Remove(i)
				used = append(used[:i], used[i+1:]...)
			}
		}
		want, sum, got := guarded(t, rng, len(used)), make([]float64, dim), make([]float64, len(used))
		atoms.subtract(sum, sum, want, used)
		atoms.dots(got, sum, used)
		if f.Append(append([]float64{}, got...), squared(sum), 1e-9) {
			t.Error("a sum of the atoms was taken")
		}
		f.Solve(got)
		for i := range want {
			testkit.WantNear(t, "a coefficient", -got[i], want[i], 1e-11)
		}
	})
}
