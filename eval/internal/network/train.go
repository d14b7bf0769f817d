package network

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/kernels"
)

const (
	maxBatch     = 256
	learningRate = 2e-3
	patience     = 3 // epochs without a better held-out loss
)

// Examples are labelled inputs. Fill adds an example's features to a zeroed slice.
type Examples struct {
	Labels []int
	Fill   func(dst []float32, example int)
}

// split holds out a tenth of the examples, in runs: neighbours often share a sentence.
func (e Examples) split() (train, heldOut []int) {
	for i := range e.Labels {
		if i*50/len(e.Labels)%10 == 9 {
			heldOut = append(heldOut, i)
		} else {
			train = append(train, i)
		}
	}
	if heldOut == nil {
		return train, train
	}
	return train, heldOut
}

func (e Examples) inputScale(inputs int) float32 {
	row, total, count := make([]float32, inputs), 0.0, 0.0
	for i := 0; i < len(e.Labels); i += 1 + len(e.Labels)/1000 {
		clear(row)
		e.Fill(row, i)
		total, count = total+float64(norm.Length(row)), count+1
	}
	if total == 0 {
		return 1
	}
	return float32(inputLength * count / total)
}

// Train returns the network of the epoch with the least loss on held-out examples. There must be an example.
func Train(ctx context.Context, shape Shape, examples Examples, epochs int, seed uint64, progress func(epoch int)) (*Network, error) {
	source := rand.NewPCG(seed, 2)
	rng := rand.New(source)
	t := newTrainer(newNetwork(shape, examples.inputScale(shape.Inputs), rng), examples)
	best, bestLoss, bestEpoch := &Network{shape, t.scale, shape.zeroLayers()}, math.Inf(1), 0
	train, heldOut := examples.split()
	batchSize := min(maxBatch, max(16, len(train)/32))
	for epoch := 0; epoch < epochs && epoch-bestEpoch <= patience; epoch++ {
		rng.Shuffle(len(train), func(i, j int) { train[i], train[j] = train[j], train[i] })
		for batch := range slices.Chunk(train, batchSize) {
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			t.loss(batch, source)
			t.backward(len(batch))
			t.update()
		}
		loss := 0.0
		for batch := range slices.Chunk(heldOut, batchSize) {
			loss += t.loss(batch, nil)
		}
		if loss < bestLoss {
			bestLoss, bestEpoch = loss, epoch
			for l := range best.layers {
				copy(best.layers[l].Data, t.layers[l].Data)
			}
		}
		progress(epoch + 1)
	}
	return best, nil
}

type trainer struct {
	*Pass
	examples                    Examples
	gradients, means, variances [3]kernels.Block
	errors                      [3]kernels.Block // the loss's derivative by each layer's outputs
	packed                      kernels.Packed
	used                        []bool // sparse inputs with a gradient
	steps                       float64
}

func newTrainer(n *Network, examples Examples) *trainer {
	return &trainer{
		Pass: n.NewPass(maxBatch), examples: examples, used: make([]bool, n.Inputs),
		gradients: n.zeroLayers(), means: n.zeroLayers(), variances: n.zeroLayers(),
		errors: [3]kernels.Block{block(maxBatch, n.Hidden), block(maxBatch, n.Hidden), block(maxBatch, n.Classes)},
	}
}

// loss returns a batch's summed cross-entropy, and leaves its derivative in the last layer's errors.
func (t *trainer) loss(batch []int, dropper *rand.PCG) (loss float64) {
	clear(t.values[0].Data[:len(batch)*t.Inputs])
	for i, example := range batch {
		t.examples.Fill(t.values[0].Row(i), example)
	}
	t.forward(len(batch), dropper)
	for i, example := range batch {
		scores, errors, total := t.values[3].Row(i), t.errors[2].Row(i), 0.0
		top, label := scores[Best(scores)], t.examples.Labels[example]
		for class, score := range scores {
			errors[class] = float32(math.Exp(float64(max(score-top, -30))))
			total += float64(errors[class])
		}
		norm.Scale(errors, errors, 1/total)
		errors[label]--
		loss += math.Log(total) - float64(scores[label]-top)
	}
	return loss
}

// backward adds the gradient of the last batch, which must have run with dropout.
func (t *trainer) backward(rows int) {
	for l := 2; l >= 0; l-- {
		in, errors, gradient := t.values[l].RowRange(0, rows), t.errors[l].RowRange(0, rows), t.gradients[l]
		for i := range rows {
			kernels.Axpy(1, errors.Row(i), biasesOf(gradient))
		}
		if l == 0 && t.Sparse {
			eachNonZero(in, func(i, j int, value float32) {
				t.used[j] = true
				kernels.Axpy(t.scale*value, errors.Row(i), gradient.Row(j))
			})
		} else {
			kernels.MulAddTransposed(weightsOf(gradient), in, errors)
		}
		if l > 0 {
			below := t.errors[l-1].RowRange(0, rows)
			t.packed.Set(weightsOf(t.layers[l]))
			t.packed.Mul(below, errors)
			for i, value := range in.Data[:rows*in.Cols] {
				if below.Data[i] *= 2; value == 0 {
					below.Data[i] = 0
				}
			}
		}
	}
}

// update takes a step of Adam, and clears the gradient. Sparse inputs that the batch lacked are left alone.
func (t *trainer) update() {
	const meanDecay, varianceDecay = 0.9, 0.999
	const floor = 1e-20 // keeps idle weights' moments out of the slow subnormal range
	t.steps++
	rate := float32(learningRate * math.Sqrt(1-math.Pow(varianceDecay, t.steps)) / (1 - math.Pow(meanDecay, t.steps)))
	for l, layer := range t.layers {
		for j := range layer.Rows {
			if l == 0 && t.Sparse && j < t.Inputs && !t.used[j] {
				continue
			}
			weights, gradient, mean, variance := layer.Row(j), t.gradients[l].Row(j), t.means[l].Row(j), t.variances[l].Row(j)
			for c, g := range gradient {
				mean[c] = meanDecay*mean[c] + (1-meanDecay)*g + floor
				variance[c] = varianceDecay*variance[c] + (1-varianceDecay)*g*g + floor
				weights[c] -= rate * mean[c] / (float32(math.Sqrt(float64(variance[c]))) + 1e-7)
			}
			clear(gradient)
		}
	}
	clear(t.used)
}
