package pivoting

import (
	"math"
	"slices"
	"testing"

	"github.com/sparselex/sparselex/internal/testing/kerneltest"
	"github.com/sparselex/sparselex/internal/testing/testkit"
)

func TestWeigh(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		rng := testkit.Rand(1)
		weights, penalty, want := kerneltest.Floats(t, rng, 3*Lanes), kerneltest.Floats(t, rng, 3*Lanes), make([]float64, 3*Lanes)
		for j := range want {
			want[j] = float64(weights[j]) * float64(penalty[j])
		}
		weights[5], penalty[5], want[5] = 0, float32(math.Inf(1)), math.Inf(1)
		if least := Weigh(weights, penalty); least != float32(slices.Min(want)) {
			t.Errorf("the least is %g, want %g", least, slices.Min(want))
		}
		for j, got := range weights {
			if got != float32(want[j]) {
				t.Fatalf("weight %d is %g, want %g", j, got, want[j])
			}
		}
	})
}
