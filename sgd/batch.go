package sgd

import (
	"math"
	"math/rand/v2"

	"github.com/sparselex/sparselex/sgd/internal/tiled"
)

const lanes = tiled.Lanes

// inputs are up to 16 means of rows. Input i is that of the rows parts[ends[i-1]:ends[i]] of from.inputs.
type inputs struct {
	from  *language
	size  int
	parts []int32
	ends  [lanes]int
}

func (in *inputs) input(i int) []int32 {
	if i == 0 {
		return in.parts[:in.ends[0]]
	}
	return in.parts[in.ends[i-1]:in.ends[i]]
}

// batch is up to 16 inputs, each with the positive contexts that it must
// predict. Every loss is cut into batches, and either update can take one.
type batch struct {
	inputs
	words     [lanes]int32 // that the inputs are centred on
	to        *language    // of the contexts
	negatives negatives    // among its words
	// The positives of input i are contexts[first[i]] to contexts[last[i]], except the place skip[i].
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

// positives counts those of input i among contexts[from:to].
func (b *batch) positives(i, from, to int) int {
	first, last := max(b.first[i], from), min(b.last[i], to-1)
	if first <= b.skip[i] && b.skip[i] <= last {
		return last - first
	}
	return max(last-first+1, 0)
}

// updater takes a step down a batch's loss: over its positive pairs, the weighted sum of
// −log σ(h·c) and of −log σ(−h·n) for Negative draws of n. As in word2vec and
// fastText, each part of a mean h takes the whole of h's step.
type updater interface {
	// step adds the loss before it to measure, unless that is nil.
	// It may leave some of the step to the next call, or to finish.
	step(b *batch, rate float32, measure *loss)
	finish()
}

// newUpdater takes a function, or nil, to call between the reads and the writes of each update.
func newUpdater(opts Options, rng *rand.PCG, pause func(*tile)) updater {
	if opts.Update == Pairwise {
		return newPairwise(opts, rng, pause)
	}
	return newBlock(opts, rng, pause)
}

type loss struct{ sum, pairs float64 }

func (l *loss) add(score float32, weight float64) {
	x := -float64(score)
	l.sum += weight * (max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))))
}

func (l *loss) mean() float64 { return l.sum / max(l.pairs, 1) }
