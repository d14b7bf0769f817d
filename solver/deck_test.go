package solver

import (
	"slices"
	"testing"
)

func TestEachRoundDealsEveryRowOnceInANewOrder(t *testing.T) {
	for rows := 40; rows < 140; rows++ {
		d, rounds := deck{rows: rows, held: []int{0, 7, 8, rows - 1}, seed: 1}, [2][]int{}
		for i := range 2 * d.size() {
			rounds[i/d.size()] = append(rounds[i/d.size()], d.peek(i))
		}
		all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(rounds[1], d.held))))
		if len(all) != rows || all[rows-1] != rows-1 || slices.Equal(rounds[0], rounds[1]) {
			t.Fatalf("%d rows are dealt as %v", rows, rounds)
		}
	}
}
