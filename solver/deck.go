package solver

import "math/rand/v2"

// deck deals row numbers, each once before any comes again. drawn is its whole state.
type deck struct {
	drawn int
	seed  uint64
	round int // that order is shuffled for, from 1
	order []int32
}

func newDeck(rows int, seed uint64) *deck { return &deck{seed: seed, order: make([]int32, rows)} }

func (d *deck) draw() int {
	if round := 1 + d.drawn/len(d.order); round != d.round {
		d.round = round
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
