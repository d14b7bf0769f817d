package scan

import (
	"math"
	"slices"
	"testing"

	"github.com/sparselex/sparselex/internal/testing/kerneltest"
	"github.com/sparselex/sparselex/internal/testing/testkit"
)

func checkLeaders(t *testing.T, got *Leaders, n int, value func(j int) float64) {
	t.Helper()
	for lane := range Lanes {
		want, where := math.Inf(-1), lane
		for j := lane; j < n; j += Lanes {
			if value(j) > want {
				want, where = value(j), j
			}
		}
		if v := float64(got.Value[lane]); int(got.Position(lane)) != where || v != want && !(math.Abs(v-want) <= 1e-6*math.Abs(want)) {
			t.Fatalf("n=%d, lane %d: got %g at %d, want %g at %d", n, lane, v, got.Position(lane), want, where)
		}
	}
}

func TestLeaders(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		rng := testkit.Rand(1)
		for n := Lanes; n < 40*Lanes; n += 3 * Lanes {
			x, y := kerneltest.Floats(t, rng, n), kerneltest.Floats(t, rng, n)
			x[rng.IntN(n)], y[rng.IntN(n)] = float32(math.NaN()), float32(math.Inf(1))
			var got Leaders
			got.Excess(x, y)
			checkLeaders(t, &got, n, func(j int) float64 { return float64(x[j]) - float64(y[j]) })
		}
	})
}

func TestExceeding(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		rng := testkit.Rand(7)
		for _, n := range []int{Lanes, 2 * Lanes, 3 * Lanes, 65 * Lanes, 130 * Lanes} {
			x, limit := kerneltest.Floats(t, rng, n), kerneltest.Floats(t, rng, n)
			x[0], x[1], limit[1], limit[2] = float32(math.NaN()), 1, 1.5, float32(math.Inf(1))
			want := []int32{-1}
			for j := range x {
				if float64(x[j])-float64(limit[j]) > -0.5 {
					want = append(want, int32(j))
				}
			}
			if got := AppendExceeding([]int32{-1}, x, limit, -0.5); !slices.Equal(got, want) {
				t.Errorf("n=%d: got %v, want %v", n, got, want)
			}
		}
		if got := (&Leaders{Value: [Lanes]float32{0: 1, 5: -1, 31: 1e-9}}).Positive(); got != 1|1<<31 {
			t.Errorf("got the lanes %b", got)
		}
	})
}
