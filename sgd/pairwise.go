package sgd

import (
	"math"
	"math/rand/v2"

	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/sgd/internal/tiled"
)

// pairwise is the update as published.
type pairwise struct {
	rng                *rand.PCG
	negative           int
	pause              func(*tile)
	input, change, sum []float32
	written            tiled.Flags
}

func newPairwise(opts Options, rng *rand.PCG, pause func(*tile)) *pairwise {
	scratch := kernels.NewBlock(3, opts.Dim)
	return &pairwise{rng, opts.Negative, pause, scratch.Row(0), scratch.Row(1), scratch.Row(2), nil}
}

func (p *pairwise) step(b *batch, rate float32, measure *loss) {
	p.stepRange(b, 0, len(b.contexts), rate, measure)
}

func (*pairwise) finish() {}

// stepRange trains the inputs on their positives among contexts[from:to].
func (p *pairwise) stepRange(b *batch, from, to int, rate float32, measure *loss) {
	for i := range b.size {
		if b.positives(i, from, to) == 0 {
			continue
		}
		b.from.mean(p.input, b.input(i))
		clear(p.sum)
		for at := max(b.first[i], from); at <= min(b.last[i], to-1); at++ {
			for range p.turns(b, i, at) {
				p.positive(b, at, rate, measure)
			}
		}
		if p.pause != nil {
			p.pause(nil)
		}
		parts := b.input(i)
		p.written = b.from.inputLoad.thin(p.written[:0], parts, p.rng)
		for at, row := range parts {
			if p.written[at] != 0 && !b.from.fixed {
				kernels.Axpy(1, p.sum, b.from.inputs.Row(int(row)))
			}
		}
	}
}

// turns is how often a pair is trained: its weight, rounded at random. No step is then larger than the published one.
func (p *pairwise) turns(b *batch, i, at int) int {
	switch {
	case at == b.skip[i]:
		return 0
	case b.diagonal == nil:
		return 1
	}
	return int(b.diagonal.weight(i, at) + float64(p.rng.Uint64()>>11)*0x1p-53)
}

// positive trains the input against the context at a place, and against negatives of its own.
func (p *pairwise) positive(b *batch, at int, rate float32, measure *loss) {
	clear(p.change)
	p.pair(b.to, b.contexts[at], 1, rate, measure)
	for range p.negative {
		p.pair(b.to, b.negatives.draw(p.rng.Uint64()), -1, rate, measure)
	}
	if !b.from.fixed {
		kernels.Axpy(1, p.change, p.input)
		kernels.Axpy(1, p.change, p.sum)
	}
	if measure != nil {
		measure.pairs++
	}
}

// pair trains the input against one context, positive or negative by its sign.
func (p *pairwise) pair(to *language, word int32, sign, rate float32, measure *loss) {
	context := to.contexts.Row(int(word))
	score := sign * kernels.Dot(p.input, context)
	if measure != nil {
		measure.add(score, 1)
	}
	step := sign * rate / float32(1+math.Exp(float64(min(score, 27))))
	kernels.Axpy(step, context, p.change)
	if !to.fixed {
		kernels.Axpy(step, p.input, context)
	}
}
