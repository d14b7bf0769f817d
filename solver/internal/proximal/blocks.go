package proximal

import (
	"cmp"
	"math"
	"slices"

	"github.com/sparselex/sparselex/solver/problem"
)

// block is atoms that a penalty takes together. Blocks enter and leave a working set whole.
type block struct {
	atoms       []int32
	isIntercept bool
	length      float64 // the atoms' root mean square, by which steps are scaled
}

// blocksOf splits atoms as a penalty does.
func blocksOf(p *problem.Penalty, count int) (blocks []block) {
	order := make([]int32, count)
	for j := range order {
		order[j] = int32(j)
	}
	if p.Intercept {
		blocks, order = []block{{atoms: order[count-1:], isIntercept: true}}, order[:count-1]
	}
	if !slices.IsSorted(p.Groups) {
		slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(p.Groups[a], p.Groups[b]) })
	}
	isWhole := norms[p.Norm].extent == allAtoms
	for len(order) > 0 {
		n := 1
		for n < len(order) && (isWhole || p.Groups != nil && p.Groups[order[n]] == p.Groups[order[0]]) {
			n++
		}
		blocks, order = append(blocks, block{atoms: order[:n]}), order[n:]
	}
	return blocks
}

// measure sets the block's length, and reports whether it is finite.
func (b *block) measure(atoms Atoms) bool {
	squares := 0.0
	for _, j := range b.atoms {
		squares += atoms.Squared(int(j))
	}
	if b.length = math.Sqrt(squares / float64(len(b.atoms))); b.length < 1e-140 {
		b.length = 1
	}
	return b.length <= 1e140
}

// terms is one goroutine's copy of a penalty, for each kind of block.
type terms struct {
	rest, intercept penalty
	ridge           float64
}

func newTerms(p *problem.Penalty) terms { return terms{newPenalty(p), &lasso{signed: true}, p.Lambda2} }

func (t *terms) of(b *block) (_ penalty, ridge float64) {
	if b.isIntercept {
		return t.intercept, 0
	}
	return t.rest, t.ridge
}
