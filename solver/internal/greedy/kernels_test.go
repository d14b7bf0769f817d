package greedy

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/sparselex/sparselex/internal/testing/kerneltest"
	"github.com/sparselex/sparselex/internal/testing/testkit"
)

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

func TestPursuitStep(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		rng := testkit.Rand(10)
		for trial := range 11 {
			n, rows := Lanes*(1+trial), []int32{0, 1, 2}[:trial%4]
			draw := func(n int) []float32 { return kerneltest.Floats(t, rng, n) }
			p := sketcher{correlations: draw(n), distances: draw(n), coordinates: draw(3 * n), entries: draw(n), out: draw(n), along: draw(len(rows))}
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
