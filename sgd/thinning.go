package sgd

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sparselex/sparselex/sgd/internal/tiled"
)

// These limits are measured. They are variables only so that a test can lift them.
var (
	// maxLoadInFlight is the most that the other workers may do to a row between one's read of it and its write:
	// the first rate times their pairs, positive and negative. The rate falls, but the vectors grow, and so does a step's effect.
	maxLoadInFlight float32 = 0.5
	// leastUpdates of each worker give a thinned row all the steps that it needs. They take about a tenth of a second.
	leastUpdates float32 = 20_000
)

// load holds, for the rows of a matrix, the load in flight over maxLoadInFlight. Its last entry, 0, stands for all further rows.
//
// The commonest words are in nearly every update. Each worker takes a whole step on them from the same
// stale values, and with many workers the sum overshoots. So such a row takes only a random share of its steps.
// Its cache lines are also those that the cores would fight over.
type load []float32

// thin appends, for each of rows, whether it takes its step.
func (l load) thin(written tiled.Flags, rows []int32, rng *rand.PCG) tiled.Flags {
	if len(l) == 0 {
		for range rows {
			written = append(written, 1)
		}
		return written
	}
	const golden = 0x9e3779b9 // each draw is uniform, and together they spread evenly
	draw := uint32(rng.Uint64())
	for _, row := range rows {
		draw += golden
		excess := l[min(int(row), len(l)-1)]*0x1p-32*float32(draw) - 1
		written = append(written, int32(math.Float32bits(excess)>>31))
	}
	return written
}

// plan returns how many of so many workers the run has updates for, and sets the loads for them.
// It goes by the first steps, which are a fair sample of all.
func (t *trainer) plan(workers int) (int, error) {
	const mostSteps = 32
	if workers == 1 {
		return 1, nil
	}
	steps := min(4*workers, mostSteps)
	w := newWorker(&t.opts, t.cache, nil)
	c := &census{opts: &t.opts, rng: &w.rng}
	w.updater, w.rate = c, float32(t.opts.Rate)
	w.rng.Seed(t.opts.Seed, 0)
	for step := range steps {
		for _, task := range t.schedule.appendTasks(nil, step) {
			if err := w.run(task); err != nil {
				return 0, err
			}
		}
	}
	most := c.updates / float32(steps) * float32(t.total()) / leastUpdates
	if most < float32(workers) {
		workers = max(int(most), 2)
	}
	// A run with updates to spare thins as if it had more workers, as the cores then fight over fewer cache lines.
	const spareFactor, mostSpare = 4, 192
	rivals := float32(workers - 1)
	rivals = max(rivals, min(spareFactor*rivals, mostSpare, most/2))
	for _, l := range t.languages {
		for _, sums := range []*load{&l.inputLoad, &l.contextLoad} {
			sums.scale(w.rate * rivals / max(c.updates, 1) / maxLoadInFlight)
		}
	}
	return workers, nil
}

func (l *load) add(row int32, pairs float32) {
	if missing := int(row) + 1 - len(*l); missing > 0 {
		*l = append(*l, make([]float32, missing)...)
	}
	(*l)[row] += pairs
}

// scale also drops the last rows, if they take all their steps.
func (l *load) scale(by float32) {
	end := 0
	for row := range *l {
		if (*l)[row] *= by; (*l)[row] > 1 {
			end = row + 1
		}
	}
	if *l = slices.Clone((*l)[:end]); end > 0 {
		*l = append(*l, 0)
	}
}

// census is an updater that only adds up the pairs of each row, and counts the updates that they would take.
type census struct {
	opts    *Options
	rng     *rand.PCG
	updates float32
}

func (*census) finish() {}

func (c *census) step(b *batch, rate float32, _ *loss) {
	negatives, weight := float32(c.opts.Negative), float32(1)
	if b.diagonal != nil {
		weight = b.diagonal.inputMass / float32(len(b.contexts))
	}
	var all, most float32
	for i := range b.size {
		pairs := weight * float32(b.positives(i, 0, len(b.contexts)))
		all, most = all+pairs, max(most, pairs)
		for _, row := range b.input(i) {
			b.from.inputLoad.add(row, pairs*(1+negatives))
		}
	}
	if c.opts.Update == Pairwise { // which writes a context as soon as it has read it
		c.updates += float32(b.size)
		return
	}
	if heaviest := rate * most * (1 + negatives); heaviest > loneLoad {
		c.updates += heaviest / repeatedLoad
	} else {
		c.updates++
	}
	for i := range b.size {
		for at := b.first[i]; at <= b.last[i]; at++ {
			if at != b.skip[i] {
				b.to.contextLoad.add(b.contexts[at], weight)
			}
		}
	}
	for range sharedNegatives {
		b.to.contextLoad.add(b.negatives.draw(c.rng.Uint64()), all*negatives/sharedNegatives)
	}
}
