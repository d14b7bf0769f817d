package solver

import (
	"math"
	"time"
)

// schedule says how far each batch moves the atoms.
type schedule struct {
	batches    int
	furthest   float64 // stretch
	least      float64 // likewise
	seconds    float64
	start      time.Time
	isPlain    bool // it is one stretch of a longer run, or must lower the objective at every batch
	forgetsAll bool
	Memory     struct {
		LeastKept   float64
		StartedWith float64 // the batches that a warm start stands for
	}
}

func newSchedule(opts LearnOptions, rows, dim int) schedule {
	const atomsPerBatch, mostPasses = 15, 10
	s, size := schedule{batches: opts.Batches, seconds: opts.Seconds, start: time.Now(), forgetsAll: opts.FullBatches}, min(opts.BatchSize, rows)
	s.isPlain = opts.FullBatches || opts.Sums != nil && opts.Sums.A != nil
	if opts.MoreBatches {
		s.batches = max(s.batches, min(opts.Atoms/atomsPerBatch, mostPasses*rows/size))
	}
	// A stretch adds noise, so it grows with the rows that are coded for each of the dictionary's values.
	// The rule was fitted to word vectors, which have about one and do best near 3, and to activations with 1/25.
	plenty := float64(s.batches) * float64(size) / float64(opts.Atoms*dim)
	s.furthest = min(max(2.85*math.Pow(plenty, 1.0/6), 1), 3)
	if opts.Form.IsGreedy() { // nothing shrinks such codes, so atoms would follow the noise of a few batches
		const rowsPerAtom = 10
		s.furthest, s.least = min(3*math.Sqrt(plenty), 3), 1
		s.Memory.LeastKept = 1 - float64(size)/(rowsPerAtom*float64(opts.Atoms))
	}
	return s
}

// keep is how much of the inertia is left for batch t. Early codes come from a poor
// dictionary, so memory starts short, and lengthens to average out the sampling noise.
func (s *schedule) keep(t int) float64 {
	if s.forgetsAll {
		return 0
	}
	return max(math.Pow(1-1/float64(t), 8), min(1-1/(float64(t)+s.Memory.StartedWith), s.Memory.LeastKept))
}

// stretch is how far batch t takes the atoms, where 1 is to what suits its codes best. Codes will follow the
// atoms, so it pays to go further. In the second half of a run the stretch falls to nothing, and the noise with it.
func (s *schedule) stretch(t int) float64 {
	if s.isPlain {
		return 1
	}
	left := float64(s.batches - t + 1)
	share := left / float64(s.batches)
	if s.seconds > 0 {
		share = min(share, max(1-time.Since(s.start).Seconds()/s.seconds, 1/float64(t)))
	}
	return max(min(s.furthest*min(2*share, 1), left), s.least)
}
