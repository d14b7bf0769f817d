package sgd

import (
	"math"
	"math/rand/v2"

	"github.com/sparselex/sparselex/sgd/internal/tiled"
)

const lanes = tiled.Lanes

// batch is up to 16 inputs, each with the positive contexts that it must
// predict. Every loss is cut into batches, and either update can take one.
type batch struct {
	from, to *language // of the inputs, and of the contexts
	size     int
	words    [lanes]int32 // that the inputs are centred on
	// Input i is the mean of the rows parts[ends[i-1]:ends[i]] of from.inputs.
	parts []int32
	ends  [lanes]int
	// Its positives are contexts[first[i]] to contexts[last[i]], except the place skip[i].
	contexts          []int32
	first, last, skip [lanes]int
	// If diagonal is not nil, every context is a positive of every input, with the weight that it gives.
	diagonal *diagonal
}

func (b *batch) reset(from, to *language, contexts []int32) {
	b.from, b.to, b.contexts, b.size, b.parts, b.diagonal = from, to, contexts, 0, b.parts[:0], nil
}

// add ends an input, whose parts have been appended.
func (b *batch) add(word int32, first, last, skip int) {
	b.words[b.size] = word
	b.ends[b.size], b.first[b.size], b.last[b.size], b.skip[b.size] = len(b.parts), first, last, skip
	b.size++
}

func (b *batch) input(i int) []int32 {
	if i == 0 {
		return b.parts[:b.ends[0]]
	}
	return b.parts[b.ends[i-1]:b.ends[i]]
}

// positives counts those of input i among contexts[from:to].
func (b *batch) positives(i, from, to int) int {
	first, last := max(b.first[i], from), min(b.last[i], to-1)
	if first <= b.skip[i] && b.skip[i] <= last {
		return last - first
	}
	return max(last-first+1, 0)
}

// weight is how much the pair of input i and the context at a place counts.
func (b *batch) weight(i, at int) float64 {
	switch {
	case b.positives(i, at, at+1) == 0:
		return 0
	case b.diagonal == nil:
		return 1
	}
	return b.diagonal.weight(i, at)
}

// updater takes a step down a batch's loss: over its positive pairs, the weighted sum of
// −log σ(h·c) and of −log σ(−h·n) for Negative draws of n. As in word2vec and
// fastText, each part of a mean h takes the whole of h's step.
type updater interface {
	// step adds the loss before it to measure, unless that is nil.
	step(b *batch, rate float32, measure *loss)
}

func newUpdater(opts Options, rng *rand.PCG) updater {
	if opts.Update == Pairwise {
		return newPairwise(opts, rng)
	}
	return newBlock(opts, rng)
}

type loss struct{ sum, pairs float64 }

func (l *loss) add(score float32, weight float64) {
	x := -float64(score)
	l.sum += weight * (max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))))
}

func (l *loss) mean() float64 { return l.sum / max(l.pairs, 1) }
