package sgd

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/sparselex/sparselex/internal/testing/kerneltest"
	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/internal/text/corpus"
	"github.com/sparselex/sparselex/kernels"
)

const testWords, testDim, testNegative = 12, 19, 3

// exactLoss is a batch's loss in float64, with the negatives that an update draws from the seed 1.
func exactLoss(update Update, b *batch, inputs, contexts []float64) (sum float64) {
	rng := rand.NewPCG(1, 1)
	var shared []int32
	for update == Block && len(shared) < sharedNegatives {
		shared = append(shared, b.negatives.draw(rng.Uint64()))
	}
	term := func(i int, context int32, sign float64) float64 {
		score := 0.0
		for _, part := range b.input(i) {
			for j := range testDim {
				score += inputs[int(part)*testDim+j] * contexts[int(context)*testDim+j] / float64(len(b.input(i)))
			}
		}
		return math.Log1p(math.Exp(-sign * score))
	}
	for i := range b.size {
		for at := b.first[i]; at <= b.last[i]; at++ {
			if at == b.skip[i] {
				continue
			}
			sum += term(i, b.contexts[at], 1)
			for _, negative := range shared {
				sum += term(i, negative, -1) * testNegative / sharedNegatives
			}
			for n := 0; n < testNegative && update == Pairwise; n++ {
				sum += term(i, b.negatives.draw(rng.Uint64()), -1)
			}
		}
	}
	return sum
}

func randomParameters(rng *rand.Rand) (block kernels.Block, exact []float64) {
	block = kernels.NewBlock(testWords, testDim)
	for at := range testWords * testDim {
		value := float32(0.4 * rng.NormFloat64())
		block.Row(at / testDim)[at%testDim], exact = value, append(exact, float64(value))
	}
	return block, exact
}

func TestStepsFollowFiniteDifferences(t *testing.T) {
	const rate, h = 1e-4, 1e-5
	kerneltest.EachLevel(t, func(t *testing.T) {
		for _, update := range []Update{Block, Pairwise} {
			for parts := 1; parts <= 3; parts += 2 {
				rng, l := testkit.Rand(2), &language{}
				var inputs, contexts []float64
				l.inputs, inputs = randomParameters(rng)
				l.contexts, contexts = randomParameters(rng)
				b := batch{negatives: negatives{sampler: corpus.NewSampler([]int64{9, 8, 7, 6, 5, 4, 3, 2, 1, 1, 1, 1})}}
				b.reset(l, l, []int32{3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 11, 8})
				for i := range 11 {
					for range parts {
						b.parts = append(b.parts, rng.Int32N(testWords))
					}
					b.add(b.contexts[i], max(i-4, 0), min(i+3, 11), i)
				}
				var measured loss
				u := newUpdater(Options{Update: update, Dim: testDim, Negative: testNegative}, rand.NewPCG(1, 1), nil)
				u.step(&b, rate, &measured)
				u.finish()
				testkit.WantNear(t, "the loss", measured.sum, exactLoss(update, &b, inputs, contexts), 0.2)

				check := func(after kernels.Block, exact []float64, share int) {
					for at, before := range exact {
						exact[at] = before + h
						slope := exactLoss(update, &b, inputs, contexts)
						exact[at] = before - h
						slope = (slope - exactLoss(update, &b, inputs, contexts)) / (2 * h)
						exact[at] = before
						moved := float64(after.Row(at / testDim)[at%testDim]) - before
						testkit.WantNear(t, string(update)+": a step", moved/rate/float64(share), -slope, 0.02+0.005*math.Abs(slope))
					}
				}
				check(l.inputs, inputs, parts) // each part takes the whole step of the mean
				check(l.contexts, contexts, 1)
			}
		}
	})
}
