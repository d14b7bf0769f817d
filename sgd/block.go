package sgd

import (
	"math/rand/v2"
	"slices"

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

// block cuts batches into tiles. It trains each only once the next is known, whose rows can then be on their way.
type block struct {
	rng      *rand.PCG
	negative int
	counter  rowCounter
	pairwise *pairwise // for crowded tiles
	products *products

	waiting, next *tile // an empty one has no inputs
}

func newBlock(opts Options, rng *rand.PCG, pause func(*tile)) *block {
	return &block{
		rng: rng, negative: opts.Negative, pairwise: newPairwise(opts, rng, pause), products: newProducts(opts.Dim, pause),
		waiting: newTile(), next: newTile(),
	}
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
			u.enqueue(b, start, end, shared, rate, measure)
		}
	}
}

// enqueue makes a tile of the inputs, their positives among contexts[from:to], and so many negatives.
func (u *block) enqueue(b *batch, from, to, shared int, rate float32, measure *loss) {
	t := u.next
	t.from, t.to, t.size, t.parts, t.ends = b.from, b.to, b.size, append(t.parts[:0], b.parts...), b.ends
	t.contexts, t.positives = append(t.contexts[:0], b.contexts[from:to]...), to-from
	for range shared {
		t.contexts = append(t.contexts, b.negatives.draw(u.rng.Uint64()))
	}
	t.rate, t.perNegative, t.measure = rate, float32(u.negative)/float32(shared), measure
	for i := range b.size {
		t.positive[tiled.Weight][i], t.positive[tiled.Skip][i] = rate, float32(b.skip[i]-from)
		t.positive[tiled.First][i], t.positive[tiled.Last][i] = float32(b.first[i]-from), float32(b.last[i]-from)
		t.negative[tiled.Weight][i] = -rate * t.perNegative * float32(b.positives(i, from, to))
	}
	if t.tapered = b.diagonal != nil; t.tapered {
		t.taper = b.diagonal.from(from)
	}
	t.locate(u.rng)
	u.advance(t.rows.Ahead(t.written))
}

func (u *block) finish() { u.advance(tiled.Ahead{}) }

func (u *block) advance(ahead tiled.Ahead) {
	if u.waiting.size > 0 {
		u.products.train(u.waiting, &ahead)
	}
	ahead.Finish()
	u.waiting.size = 0
	u.waiting, u.next = u.next, u.waiting
}
