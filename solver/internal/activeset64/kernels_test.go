package activeset64

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/testing/kerneltest"
	"github.com/sparselex/sparselex/internal/testing/testkit"
)

func wantLeaders(t *testing.T, l *leaders, values []float64) {
	t.Helper()
	for lane, key := range l.key {
		best := lane
		for atom := lane; atom < len(values); atom += Lanes {
			if values[atom] > values[best] || math.IsNaN(values[best]) {
				best = atom
			}
		}
		want := double.AtLeast(values[best], l.least)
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
			c, weights, falls, earlier := kerneltest.Doubles(t, rng, n), kerneltest.Doubles(t, rng, n), kerneltest.Doubles(t, rng, n), kerneltest.Doubles(t, rng, n)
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

func TestGains(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		const n = 3 * Lanes
		rng := testkit.Rand(7)
		c, weights, distances, change := kerneltest.Doubles(t, rng, n), kerneltest.Doubles(t, rng, n), kerneltest.Doubles(t, rng, n), kerneltest.Doubles(t, rng, n)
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

func TestRankBand(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		const n = 3 * Lanes
		for seed, magnitude := range []uint32{math.MaxUint32, math.MaxInt32} {
			rng := testkit.Rand(uint64(seed))
			random := func() []float32 { return kerneltest.Floats(t, rng, n) }
			estimates, correlations, distances, extraLoss := random(), random(), random(), random()
			r := ranker{step: 0.3, share: 0.5, length: 0.2, margin: 0.1, floor: 0.4, slope: 0.9, bar: 0.7, magnitude: magnitude}
			distances[7] = float32(math.NaN())
			var want [n]struct{ correlation, distance, most float64 }
			for j := range want {
				estimate, w := float64(estimates[j]), &want[j]
				w.correlation, w.distance = float64(correlations[j])-0.3*estimate, float64(distances[j])-0.5*estimate*estimate
				w.most = max([]float64{w.correlation, math.Abs(w.correlation)}[seed]+0.1+0.2*float64(extraLoss[j]), 0)
			}
			var marks [n / Lanes]uint32
			rankBand(marks[:], estimates, correlations, distances, extraLoss, &r)
			for j, w := range want {
				testkit.WantNear(t, "a correlation", correlations[j], w.correlation, 1e-6)
				testkit.WantNear(t, "the most slack", estimates[j], w.most, 1e-6)
				if j != 7 {
					testkit.WantNear(t, "a distance", distances[j], w.distance, 1e-6)
				}
				if marked := marks[j/Lanes]>>(j%Lanes)&1 == 1; marked != (w.most*w.most > 0.7*(0.4+0.9*w.distance)) {
					t.Errorf("atom %d, %+v, is marked: %v", j, w, marked)
				}
			}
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
		costs, weights := kerneltest.Doubles(t, rng, 2*Lanes), kerneltest.Doubles(t, rng, 2*Lanes)
		weights[0], weights[2*Lanes-1] = math.NaN(), math.NaN()
		want, extremes := floats.MulTo(make([]float64, len(costs)), costs, weights), [2]float64{math.MaxFloat64, 0}
		weigh(costs, weights, &extremes)
		if !floats.Same(costs, want) || extremes != [2]float64{floats.Min(want), floats.Max(want)} {
			t.Errorf("got %v between %v, want %v", costs, extremes, want)
		}
	})
}
