package sgd

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/internal/text/corpus"
	"github.com/sparselex/sparselex/kernels"
)

func TestDiagonalWeightsMatchTheirDefinition(t *testing.T) {
	for _, c := range []struct {
		inputs, contexts int
		sharpness, mass  float64
	}{{1, 1, 8, 1}, {7, 12, 8, 12}, {40, 3, 8, 3}, {35, 80, 16, 20}, {17, MaxSentence, maxDiagonal, 20}} {
		var d diagonal
		d.start(8, c.inputs, c.contexts)
		for i := range c.inputs {
			if i%lanes == 0 {
				d.next(min(lanes, c.inputs-i), c.contexts)
			}
			want, sum := make([]float64, c.contexts), 0.0
			for j := range want {
				want[j] = math.Exp(-c.sharpness * math.Abs((float64(i)+0.5)/float64(c.inputs)-(float64(j)+0.5)/float64(c.contexts)))
				sum += want[j]
			}
			for j, weight := range want {
				testkit.WantNear(t, fmt.Sprint(c, i, j), d.weight(i%lanes, j)*sum/weight, c.mass, float64(2*c.contexts+4)*0x1p-23*c.mass)
			}
		}
	}
}

// With contexts of zero, σ is ½ for every pair, so a context moves by half its weight less half its negatives'.
func TestWeightedUpdatesHaveTheExpectedStep(t *testing.T) {
	const inputs, contexts, negative, rounds = 5, 70, 2, 3000
	for _, c := range []struct {
		update Update
		rate   float32
		passes float32
	}{{Block, 0.01, 1}, {Block, 0.1, 4}, {Pairwise, 0.01, 1}} {
		counts := make([]int64, contexts+1)
		counts[contexts] = 1 // the only negative
		l := &language{fixed: true, inputs: kernels.NewBlock(inputs, inputs)}
		other := &language{contexts: kernels.NewBlock(contexts+1, inputs)}
		places := make([]int32, contexts)
		for j := range places {
			places[j] = int32(j)
		}
		const length = 1e-3 // short enough that scores stay near 0
		b := batch{negatives: negatives{sampler: corpus.NewSampler(counts)}}
		b.reset(l, other, places)
		b.diagonal = &diagonal{}
		for i := range inputs {
			l.inputs.Row(i)[i], b.parts = length, append(b.parts, int32(i))
			b.add(int32(i), 0, contexts-1, -1)
		}
		b.diagonal.start(8, inputs, contexts)
		b.diagonal.next(inputs, contexts)
		u := newUpdater(Options{Update: c.update, Dim: inputs, Negative: negative}, rand.NewPCG(1, 1), nil)
		if u, ok := u.(*block); ok {
			testkit.WantNear(t, "passes", u.passes(b.diagonal, inputRepeats{1, 1}, c.rate), float64(c.passes), 0)
		}
		for range rounds {
			u.step(&b, c.rate, nil)
		}
		u.finish()
		unit, noise := 0.5*length*float64(c.rate)*rounds, map[Update]float64{Block: 0.002, Pairwise: 0.04}[c.update]
		for i := range inputs {
			for j := range contexts {
				testkit.WantNear(t, fmt.Sprint(c, i, j), float64(other.contexts.Row(j)[i])/unit, b.diagonal.weight(i, j), noise)
			}
			testkit.WantNear(t, fmt.Sprint(c, ": the negative"), float64(other.contexts.Row(contexts)[i])/unit, -negative*usualSentence, 0.4)
		}
	}
}

// inOrder writes random sentences of 300 words. One seed gives translations, word by word, with every step-th word kept.
func inOrder(sentences, length, step int) string {
	var text strings.Builder
	rng := testkit.Rand(5)
	for range sentences {
		for i := range length {
			if word := rng.IntN(300); i%step == 0 {
				fmt.Fprintf(&text, "w%d ", word)
			}
		}
		text.WriteString("\n")
	}
	return text.String()
}

func TestDiagonalIsStableAtTwiceTheRate(t *testing.T) {
	for _, c := range []struct{ length, step int }{{20, 1}, {120, 1}, {120, 6}, {MaxSentence, 1}} {
		sentences := 12_000 / c.length
		opts := testOptions()
		opts.Diagonal, opts.Rate, opts.Epochs = 8, 2*opts.Rate, 1
		pair := [2]Text{text(t, "a", inOrder(sentences, c.length, 1)), text(t, "b", inOrder(sentences, c.length, c.step))}
		opts.MinCount = 1
		result := testkit.Must(Train(t.Context(), Corpus{Pairs: [][2]Text{pair}}, opts))
		if chance := 6 * math.Ln2; !(result.Loss < chance) || slices.Max(result.Languages["a"].Vectors.Data) > 5 {
			t.Errorf("%v: the loss is %g, and the largest value %g", c, result.Loss, slices.Max(result.Languages["a"].Vectors.Data))
		}
	}
}

func TestOrdinarySentencesTakeOneTiledPass(t *testing.T) {
	opts := DefaultOptions()
	u := newBlock(opts, rand.NewPCG(1, 1), nil)
	for _, words := range []int{1, 5, 20, 60, MaxSentence} {
		var d diagonal
		d.start(8, words, words*3/2)
		testkit.WantNear(t, fmt.Sprint("passes over ", words), u.passes(&d, inputRepeats{1, 1}, float32(opts.Rate)), 1, 0)
	}
}
