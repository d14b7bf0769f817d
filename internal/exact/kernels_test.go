package exact

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
	"unsafe"

	"gonum.org/v1/gonum/floats"

	"github.com/sparselex/sparselex/internal/kerneltest"
	"github.com/sparselex/sparselex/internal/norm"
	"github.com/sparselex/sparselex/internal/testkit"
	"github.com/sparselex/sparselex/matrix"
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

func TestRowsAreMeasuredAndWidened(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		rng := testkit.Rand(6)
		for n := 1; n < 40; n++ {
			narrow, wide, got := kerneltest.Floats(t, rng, n), guarded(t, rng, n), guarded(t, rng, n)
			norm.Scale(wide, narrow, 1)
			for _, row := range []matrix.Floats{&matrix.Dense{Rows: 1, Cols: n, Data: narrow}, &matrix.Dense64{Rows: 1, Cols: n, Data: wide}} {
				testkit.WantNear(t, "the length", LengthOf(row, 0), floats.Norm(wide, 2), 1e-14)
				WidenRow(got, row, 0, 0.3)
				for i, v := range wide {
					testkit.WantNear(t, "a value", got[i], 0.3*v, 0)
				}
			}
		}
		testkit.WantNear(t, "a tiny length", LengthOf(&matrix.Dense64{Rows: 1, Cols: 2, Data: []float64{3e-200, 4e-200}}, 0), 5e-200, 1e-214)
	})
}

func TestGains(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		const n = 3 * Lanes
		rng := testkit.Rand(7)
		c, weights, distances, change := guarded(t, rng, n), guarded(t, rng, n), guarded(t, rng, n), guarded(t, rng, n)
		gains := make([]float64, n)
		for j := range gains {
			distances[j], weights[j] = 1+rng.Float64(), [...]float64{math.NaN(), 0.5, 1, 2}[rng.IntN(4)]
			gains[j] = math.Pow(max(math.Abs(c[j])-0.3*weights[j]-0.01, 0), 2) / (distances[j] + 0.5*change[j]*change[j])
		}
		var l leaders
		l.prepare(n, true)
		addSquares(distances, change, 0.5)
		l.byGain(c, weights, distances, 0.3, 0.01)
		wantLeaders(t, &l, gains)
		if atom, _ := l.best(); int(atom) != floats.MaxIdx(gains) {
			t.Errorf("the best is atom %d, not %d", floats.MaxIdx(gains), atom)
		}
	})
}

func TestScoutSegment(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		rng := testkit.Rand(8)
		for trial := range 22 {
			n, atoms := Lanes*(1+trial/2), []int32{2, 0, 3}[:trial%4]
			draw := func(n int) []float32 { return kerneltest.Floats(t, rng, n) }
			c := scout{ends: draw(n), falls: draw(n), weights: draw(n), direction: draw(len(atoms)), gram: draw(4 * n), level: 0.5, least: 0.01}
			c.prepare(trial%2 == 0)
			falls, ends, levels := make([]float64, n), make([]float64, n), make([]float64, n)
			for j := range n {
				for i, atom := range atoms {
					falls[j] -= float64(c.direction[i]) * float64(c.gram[int(atom)*n+j])
				}
				c.weights[j] = [...]float32{float32(math.NaN()), 20, 30}[rng.IntN(3)]
				ends[j] = float64(c.ends[j]) + 0.5*(falls[j]-float64(c.falls[j]))
				levels[j] = ends[j] / (float64(c.weights[j]) + falls[j])
				if trial%2 == 0 && ends[j] < 0 {
					levels[j] = -ends[j] / (float64(c.weights[j]) - falls[j])
				}
			}
			scoutSegment(&c, atoms)
			for j := range n {
				testkit.WantNear(t, "a fall", c.falls[j], falls[j], 3e-6)
				testkit.WantNear(t, "an end", c.ends[j], ends[j], 3e-6)
			}
			if want := floats.MaxIdx(levels); int(c.best) != want {
				t.Fatalf("atom %d crosses first, not %d", want, c.best)
			}
		}
	})
}

func TestJudge(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		rng, costs := testkit.Rand(9), []cost{{0.1, 0, 2}, {0.3, 0.5, -3}}
		code, correlations, v := guarded(t, rng, 2*FaceRows), guarded(t, rng, 2*FaceRows), &verdicts{}
		before := append([]float64{}, code...)
		for lane := range FaceRows {
			v.squares[lane], v.twice[lane] = 4, 1
		}
		judge(v, FaceRows, code, correlations, costs)
		for lane := range FaceRows {
			a, b := max(before[lane], 0), max(before[FaceRows+lane], 0)
			first, second := correlations[lane]-0.1, correlations[FaceRows+lane]-0.3-0.5*b
			worst := max(0, first, second, -first*math.Ceil(min(a, 1)), -second*math.Ceil(min(b, 1)))
			testkit.WantNear(t, "twice the objective", v.twice[lane], 1+0.2*a+0.6*b+0.5*b*b, 1e-14)
			testkit.WantNear(t, "the violation", v.violation[lane], worst/2, 1e-14)
			testkit.WantNear(t, "the mass", v.mass[lane], (a+1.5*b)/2, 1e-14)
			testkit.WantNear(t, "a value", code[FaceRows+lane], -3*b, 0)
		}
	})
}

func TestPursuitStep(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		rng := testkit.Rand(10)
		for trial := range 11 {
			n, rows := Lanes*(1+trial), []int32{0, 1, 2}[:trial%4]
			draw := func(n int) []float32 { return kerneltest.Floats(t, rng, n) }
			p := pursuer{correlations: draw(n), distances: draw(n), coordinates: draw(3 * n), entries: draw(n), out: draw(n), along: draw(len(rows))}
			p.divisors, p.perDistance, p.step, p.floor = p.distances, 0.3, 0.7, 0.1
			for i := range p.number {
				p.number[i] = int32(i)
			}
			p.distances[rng.IntN(n)] = float32(math.NaN())
			out, correlations, keys := make([]float64, n), make([]float64, n), make([]float64, n)
			for j := range n {
				out[j] = 0.3 * float64(p.entries[j])
				for i := range rows {
					out[j] -= 0.3 * float64(p.along[i]) * float64(p.coordinates[i*n+j])
				}
				correlations[j] = float64(p.correlations[j]) - 0.7*out[j]
				keys[j] = correlations[j] * correlations[j] / (math.Abs(float64(p.distances[j])-out[j]*out[j]) + 0.1)
			}
			pursuitStep(&p, rows)
			for j := range n {
				testkit.WantNear(t, "a coordinate", p.out[j], out[j], 2e-6)
				testkit.WantNear(t, "a correlation", p.correlations[j], correlations[j], 2e-6)
			}
			if want := floats.MaxIdx(keys); int(p.best) != want {
				t.Fatalf("atom %d is best, not %d", want, p.best)
			}
		}
	})
}

func TestWeighPassesOverAtomsThatCannotBeUsed(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		rng := testkit.Rand(11)
		costs, weights := guarded(t, rng, 2*Lanes), guarded(t, rng, 2*Lanes)
		weights[0], weights[2*Lanes-1] = math.NaN(), math.NaN()
		want, extremes := floats.MulTo(make([]float64, len(costs)), costs, weights), [2]float64{math.MaxFloat64, 0}
		weigh(costs, weights, &extremes)
		if !floats.Same(costs, want) || extremes != [2]float64{floats.Min(want), floats.Max(want)} {
			t.Errorf("got %v between %v, want %v", costs, extremes, want)
		}
	})
}
