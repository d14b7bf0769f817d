package homotopy

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/sparselex/sparselex/internal/testing/kerneltest"
	"github.com/sparselex/sparselex/internal/testing/testkit"
)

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
