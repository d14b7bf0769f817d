package eval

import (
	"math/rand/v2"
	"slices"
)

// Interval is a 95% percentile bootstrap interval: its lower and upper end.
type Interval [2]float64

// bootstrap resamples n items, and returns the interval of a statistic of the samples.
func bootstrap(seed uint64, n, rounds int, statistic func(sample []int) float64) Interval {
	rng, sample, values := rand.New(rand.NewPCG(seed, 1)), make([]int, n), make([]float64, rounds)
	for round := range values {
		for i := range sample {
			sample[i] = rng.IntN(n)
		}
		values[round] = statistic(sample)
	}
	slices.Sort(values)
	return Interval{values[rounds/40], values[rounds-1-rounds/40]}
}

// percentage returns 100·Σ hits/Σ totals, with its interval over items. With nil totals, each is 1.
func percentage(seed uint64, hits, totals []float64) (float64, Interval) {
	statistic := func(sample []int) float64 {
		hit, total := 0.0, 0.0
		for _, i := range sample {
			if hit += hits[i]; totals == nil {
				total++
			} else {
				total += totals[i]
			}
		}
		return 100 * hit / max(total, 1)
	}
	return statistic(counting(len(hits))), bootstrap(seed, len(hits), 1000, statistic)
}

func counting(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
