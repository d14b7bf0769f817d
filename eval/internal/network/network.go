// Package network is the small classifier that the inference and parsing
// evaluations share: two ReLU layers and a softmax, trained with Adam.
package network

import (
	"math"
	"math/rand/v2"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
)

// inputLength is the length that inputs are scaled to on average, so that one
// learning rate suits any dimension and any scale of word vectors.
const inputLength = 16

// Shape describes a network.
type Shape struct {
	Inputs, Hidden, Classes int
	Sparse                  bool // most inputs are zero, so skipping them pays
}

// Network is a trained classifier. Many goroutines may use it, each through a Pass of its own.
type Network struct {
	Shape
	scale float32
	// A layer has a row for each input, and a last row of biases.
	layers [3]kernels.Block
}

func newNetwork(shape Shape, scale float32, rng *rand.Rand) *Network {
	n := &Network{Shape: shape, scale: scale, layers: shape.zeroLayers()}
	for l, fanIn := range []int{inputLength * inputLength, shape.Hidden, shape.Hidden} {
		weights := weightsOf(n.layers[l])
		for i := range weights.Rows * weights.Cols {
			weights.Data[i] = float32(rng.NormFloat64() / math.Sqrt(float64(fanIn)))
		}
	}
	return n
}

func (s Shape) zeroLayers() [3]kernels.Block {
	return [3]kernels.Block{block(s.Inputs+1, s.Hidden), block(s.Hidden+1, s.Hidden), block(s.Hidden+1, s.Classes)}
}

func block(rows, cols int) kernels.Block { return matrix.NewDense(rows, cols).Block() }

func weightsOf(layer kernels.Block) kernels.Block { return layer.RowRange(0, layer.Rows-1) }

func biasesOf(layer kernels.Block) []float32 { return layer.Row(layer.Rows - 1) }

// Pass holds the activations of a batch.
type Pass struct {
	*Network
	values [4]kernels.Block // the inputs, and the outputs of each layer
}

// NewPass returns a Pass for at most the given number of examples at once.
func (n *Network) NewPass(batch int) *Pass {
	return &Pass{n, [4]kernels.Block{block(batch, n.Inputs), block(batch, n.Hidden), block(batch, n.Hidden), block(batch, n.Classes)}}
}

// Scores returns each class's score, valid until the next call. fill adds the features to a zeroed slice.
func (p *Pass) Scores(fill func(dst []float32)) []float32 {
	clear(p.values[0].Row(0))
	fill(p.values[0].Row(0))
	p.forward(1, nil)
	return p.values[3].Row(0)
}

// forward runs the first rows of the inputs. With a dropper, half of the hidden units are dropped.
func (p *Pass) forward(rows int, dropper *rand.PCG) {
	for l, layer := range p.layers {
		in, out := p.values[l].RowRange(0, rows), p.values[l+1].RowRange(0, rows)
		for i := range rows {
			if copy(out.Row(i), biasesOf(layer)); l == 0 && !p.Sparse {
				norm.Scale(in.Row(i), in.Row(i), float64(p.scale))
			}
		}
		if l == 0 && p.Sparse {
			eachNonZero(in, func(i, j int, value float32) { kernels.Axpy(p.scale*value, layer.Row(j), out.Row(i)) })
		} else {
			kernels.MulAdd(out, in, weightsOf(layer))
		}
		if l < 2 {
			rectify(out.Data[:rows*out.Cols], dropper)
		}
	}
}

func rectify(values []float32, dropper *rand.PCG) {
	var coins uint64
	for i, value := range values {
		if values[i] = max(value, 0); dropper != nil {
			if i%64 == 0 {
				coins = dropper.Uint64()
			}
			values[i] *= float32(2 * (coins >> (i % 64) & 1))
		}
	}
}

func eachNonZero(b kernels.Block, visit func(i, j int, value float32)) {
	for i := range b.Rows {
		for j, value := range b.Row(i) {
			if value != 0 {
				visit(i, j, value)
			}
		}
	}
}

// Best returns the first class with the highest score.
func Best(scores []float32) (best int) {
	for class, score := range scores {
		if score > scores[best] {
			best = class
		}
	}
	return best
}
