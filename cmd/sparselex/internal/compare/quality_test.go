package compare

import "testing"

func TestSpareTimeStartsWhenTheObjectiveIsNearItsEnd(t *testing.T) {
	trace := [][2]float64{{1, 150}, {2, 99}, {3, 109}, {4, 101}, {6, 100.5}, {9, 100}, {10, 100}}
	for window, want := range map[int]float64{1: 8, 2: 4} { // a window sees through the lucky second batch
		if got := spare(excess(trace, window), 0.01); got != want {
			t.Errorf("a window of %d spares %g s, want %g", window, got, want)
		}
	}
}
