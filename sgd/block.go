package sgd

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/sgd/internal/tiled"
)

const (
	sharedNegatives = 32
	maxPositives    = 32 // of one input in one tile
	// A tile's steps are summed from stale values, so a heavy one diverges. Its
	// load is the rate times the pairs, positive and negative, that one input
	// word stands for. Tiles that follow each other on the same inputs must be lighter.
	loneLoad, repeatedLoad = 4.2, 1.8
)

// block trains a batch as a tile of contexts × inputs: one product for the
// scores, and one for the steps of each side. The inputs share the negatives,
// each weighted so that the expected step is that of the pairwise update.
type block struct {
	rng      *rand.PCG
	negative int
	counter  rowCounter
	pairwise *pairwise // for crowded tiles

	inputs, panel, steps kernels.Block // the inputs as rows and as columns, and their steps
	rows                 []int32       // the positive contexts, and then the negatives
	tile                 []float32
	positive, negatives  tiled.Band
	tent                 tiled.Tent // of a tapered batch, at the next tile
}

var everyLane = []int32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}

func newBlock(opts Options, rng *rand.PCG) *block {
	u := &block{rng: rng, negative: opts.Negative, inputs: kernels.NewBlock(lanes, opts.Dim), steps: kernels.NewBlock(lanes, opts.Dim)}
	u.pairwise = newPairwise(opts, rng)
	u.panel = kernels.NewBlock(u.inputs.Stride, lanes)
	u.tile = kernels.NewBlock(lanes+2*maxPositives+sharedNegatives, lanes).Data
	for lane := range lanes {
		u.negatives[tiled.Last][lane], u.negatives[tiled.Skip][lane] = math.MaxFloat32, -1
	}
	return u
}

func (u *block) step(b *batch, rate float32, measure *loss) {
	if b.diagonal != nil {
		u.stepTapered(b, rate, measure)
		return
	}
	from, to, most := slices.Min(b.first[:b.size]), slices.Max(b.last[:b.size])+1, 0
	for i := range b.size {
		most = max(most, b.positives(i, from, to))
	}
	tiles, repeats := 1, u.counter.inputRepeats(b)
	if load := rate * float32((1+u.negative)*repeats.words); most > maxPositives || most > 1 && float32(most)*load > loneLoad {
		most = int(min(max(repeatedLoad/load, 1), maxPositives))
		tiles = (to - from + most - 1) / most
	}
	shared := min(sharedNegatives, 2*most*u.negative)
	for t := range tiles {
		start, end := from+(to-from)*t/tiles, from+(to-from)*(t+1)/tiles
		if u.crowded(b, start, end, repeats, rate) {
			u.pairwise.stepRange(b, start, end, rate, measure)
		} else {
			u.stepTile(b, start, end, shared, rate, measure)
		}
	}
}

// stepTile trains the inputs on their positives among contexts[from:to].
func (u *block) stepTile(b *batch, from, to, shared int, rate float32, measure *loss) {
	contexts := &b.to.contexts
	u.rows = append(u.rows[:0], b.contexts[from:to]...)
	for range shared {
		u.rows = append(u.rows, b.to.negatives.Draw(u.rng.Uint64()))
	}
	tiled.Prefetch(contexts, u.rows)
	for i := range b.size {
		b.from.mean(u.inputs.Row(i), b.input(i))
		u.positive[tiled.Weight][i], u.positive[tiled.Skip][i] = rate, float32(b.skip[i]-from)
		u.positive[tiled.First][i], u.positive[tiled.Last][i] = float32(b.first[i]-from), float32(b.last[i]-from)
		u.negatives[tiled.Weight][i] = -rate * float32(b.positives(i, from, to)*u.negative) / float32(shared)
	}
	padded := u.inputs
	padded.Cols = padded.Stride
	kernels.Transpose(u.panel, padded)

	tile, split := u.tile[:len(u.rows)*lanes], (to-from)*lanes
	tiled.ScoreRows(tile, u.panel.Data, contexts, u.rows)
	if measure != nil {
		u.measure(b, from, to, measure)
	}
	tiled.Sigmoid(tile[:split], &u.positive, -1)
	if b.diagonal != nil {
		u.taper(b, tile[:split], rate*float32(u.negative)/float32(shared))
	}
	tiled.Sigmoid(tile[split:], &u.negatives, 1)

	if !b.from.fixed {
		u.stepInputs(b, tile)
	}
	if !b.to.fixed {
		tiled.Scatter(contexts, u.rows, tile, &u.inputs, everyLane[:b.size])
	}
}

func (u *block) stepInputs(b *batch, tile []float32) {
	if len(b.parts) == b.size { // each input is one row
		tiled.ScatterTransposed(&b.from.inputs, b.parts, tile, &b.to.contexts, u.rows)
		return
	}
	clear(u.steps.Data)
	tiled.ScatterTransposed(&u.steps, everyLane[:b.size], tile, &b.to.contexts, u.rows)
	data, stride := b.from.inputs.Data, b.from.inputs.Stride // Row costs a tenth of CBOW's time here
	for i := range b.size {
		step := u.steps.Row(i)
		for _, row := range b.input(i) {
			kernels.Axpy(1, step, data[int(row)*stride:][:len(step)])
		}
	}
}

func (u *block) measure(b *batch, from, to int, measure *loss) {
	for i := range b.size {
		pairs := 0.0
		for r := range u.rows {
			if score := u.tile[r*lanes+i]; r >= to-from {
				measure.add(-score, pairs*float64(u.negative)/float64(len(u.rows)-(to-from)))
			} else if weight := b.weight(i, from+r); weight > 0 {
				measure.add(score, weight)
				pairs += weight
			}
		}
		measure.pairs += pairs
	}
}
