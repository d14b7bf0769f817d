package activeset64

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/testing/kerneltest"
	"github.com/sparselex/sparselex/internal/testing/testkit"
)

func wantLeaders(t *testing.T, l *Leaders, values []float64) {
	t.Helper()
	for lane, key := range l.key {
		best := lane
		for atom := lane; atom < len(values); atom += Lanes {
			if values[atom] > values[best] || math.IsNaN(values[best]) {
				best = atom
			}
		}
		want := double.AtLeast(values[best], l.Least)
		testkit.WantNear(t, "a key", key, want, 1e-9)
		if got := int(math.Float64bits(key) &^ l.keep); want > l.Least && values[got] != values[best] {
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
			var l Leaders
			l.prepare(n, signed)
			l.BySlack(c, weights, level)
			wantLeaders(t, &l, slacks)
			l.ByCrossing(c, falls, earlier, weights, level, 0.01)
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
		var l Leaders
		l.prepare(n, true)
		addSquares(distances, change, 0.5)
		l.ByGain(c, weights, distances, 0.3, 0.01)
		wantLeaders(t, &l, gains)
		if atom, _ := l.Best(); int(atom) != floats.MaxIdx(gains) {
			t.Errorf("the best is atom %d, not %d", floats.MaxIdx(gains), atom)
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
