package solver_test

import (
	"testing"

	"github.com/sparselex/sparselex/internal/testkit"
	"github.com/sparselex/sparselex/solver"
)

// bowl is Σ ½·(i+1)·(xᵢ − centre(i))² over x ≥ 0.
type bowl struct{}

func centre(i int) float32 { return float32(i%3 - 1) }

func (bowl) Smooth(gradient, x []float32) (value float64) {
	for i, v := range x {
		gradient[i] = float32(i+1) * (v - centre(i))
		value += float64(gradient[i]) * float64(v-centre(i)) / 2
	}
	return value
}

func (bowl) Prox(x []float32, _ float32) {
	for i := range x {
		x[i] = max(x[i], 0)
	}
}

func TestEveryModeFindsTheMinimum(t *testing.T) {
	steps := map[solver.Mode]int{}
	for _, mode := range []solver.Mode{solver.Plain, solver.Accelerated, solver.Adaptive} {
		x, opts := make([]float32, 200), solver.MinimizeOptions{Mode: mode, Iterations: 5000, Tolerance: 1e-6, Step: 10}
		result := testkit.Must(solver.Minimize(t.Context(), bowl{}, x, opts))
		for i, v := range x {
			testkit.WantNear(t, string(mode), float64(v), float64(max(centre(i), 0)), 2e-3)
		}
		clear(x)
		opts.Iterations = 3
		cut := testkit.Must(solver.Minimize(t.Context(), bowl{}, x, opts))
		if steps[mode] = len(result.Trace); result.Status != solver.Converged || cut.Status != solver.IterationLimit {
			t.Errorf("%s: the status is %q, and %q when cut short", mode, result.Status, cut.Status)
		}
	}
	if max(steps[solver.Accelerated], steps[solver.Adaptive]) >= steps[solver.Plain] {
		t.Errorf("the faster modes are not: %v", steps)
	}
}
