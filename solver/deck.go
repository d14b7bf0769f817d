package solver

import (
	"math/rand/v2"
	"sort"
)

// deck deals the rows that are not held out, each once before any comes again. drawn and held are its whole state.
type deck struct {
	drawn int
	held  []int // rising
	rows  int
	seed  uint64
	round int // that order is shuffled for, from 1
	order []int32
}

func (d *deck) size() int { return d.rows - len(d.held) }

// draw returns a card, for row to look up.
func (d *deck) draw() int {
	if round := 1 + d.drawn/d.size(); round != d.round || len(d.order) != d.size() {
		d.round, d.order = round, append(d.order[:0], make([]int32, d.size())...)
		rng := rand.New(rand.NewPCG(d.seed, uint64(round)))
		for i := range d.order {
			j := rng.IntN(i + 1)
			d.order[i] = d.order[j]
			d.order[j] = int32(i)
		}
	}
	d.drawn++
	return int(d.order[(d.drawn-1)%len(d.order)])
}

func (d *deck) row(card int) int {
	return card + sort.Search(len(d.held), func(i int) bool { return d.held[i]-i > card })
}
