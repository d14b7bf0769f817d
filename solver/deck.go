package solver

import (
	"math/bits"
	"math/rand/v2"
	"sort"
)

// deck deals the rows that are not held out, each once before any comes again. drawn and held are its whole state.
type deck struct {
	drawn int
	held  []int // rising
	rows  int
	seed  uint64
}

func (d *deck) size() int { return d.rows - len(d.held) }

// peek returns the row that comes after so many more. Each round is a permutation that is worked out, so none is stored.
func (d *deck) peek(ahead int) int {
	size, place := uint64(d.size()), uint64(d.drawn+ahead)
	width, card := bits.Len64(size), place%size
	for first := true; first || card >= size; first = false {
		var keys rand.PCG
		keys.Seed(d.seed, place/size)
		for range 4 { // each step can be undone
			card = (card*(keys.Uint64()|1) + keys.Uint64()) & (1<<width - 1)
			card ^= card >> (width/2 + 1)
		}
	}
	return int(card) + sort.Search(len(d.held), func(i int) bool { return d.held[i]-i > int(card) })
}
