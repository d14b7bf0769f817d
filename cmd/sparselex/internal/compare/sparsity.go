package compare

import (
	"context"
	"math"
	"time"

	"github.com/sparselex/sparselex/model"
)

// slack is how far two methods' non-zeros may differ, as a share, for their times to be compared.
const slack = 0.1

// Sparsity is a method's λ, and the non-zeros that a word should have, or 0 for any number.
type Sparsity struct{ Lambda, NonZeros float64 }

// Compare sets the ratios to another method's times, if their codes are about as sparse.
func (r *Result) Compare(other Result) {
	if r.Matched = math.Abs(r.NonZeros-other.NonZeros) <= slack*other.NonZeros; r.Matched {
		r.Ratio, r.RatioWithin = r.Seconds/other.Seconds, r.SecondsWithin/other.SecondsWithin
	}
}

// Match is Run with the λ that gives the method its NonZeros, or with the last that it tried.
// It searches in short pilots on two languages, and corrects λ if a whole run then misses.
func (s Setup) Match(ctx context.Context, method Method) (result Result, err error) {
	const mostPilots, mostRuns = 10, 3
	start, search, nonZeros := time.Now(), secant{slope: -1}, method.NonZeros
	for range mostPilots {
		found, err := s.pilot(ctx, method)
		if err != nil {
			return result, err
		}
		near := math.Abs(found-nonZeros) < slack*nonZeros
		if method.Lambda = search.next(method.Lambda, found/nonZeros); near {
			break
		}
	}
	search.lambda = 0 // pilots and runs are not on one curve
	for range mostRuns {
		searched := time.Since(start).Seconds()
		if result, err = s.Run(ctx, method); err != nil {
			return result, err
		}
		result.SearchSeconds = searched
		// Half the slack keeps any two methods within it. Far off, the count is out of reach.
		if miss := math.Abs(result.NonZeros/nonZeros - 1); miss <= slack/2 || miss > 3*slack {
			break
		}
		method.Lambda = search.next(method.Lambda, result.NonZeros/nonZeros)
	}
	return result, nil
}

// pilot estimates the non-zeros of a whole run. The first target stands for all.
func (s Setup) pilot(ctx context.Context, method Method) (nonZeros float64, err error) {
	err = build(ctx, method, s.Inputs[:2], true, func(m *model.Model, _ float64) error {
		source, target := m.Languages[s.Inputs[0].Language].Statistics, m.Languages[s.Inputs[1].Language].Statistics
		nonZeros = target.NonZeros + (source.NonZeros-target.NonZeros)/float64(len(s.Inputs))
		return nil
	})
	return nonZeros, err
}

// secant follows the logarithm of the non-zeros against that of λ.
type secant struct{ slope, lambda, miss float64 }

// next follows a λ that gave ratio times the count that is wanted.
func (s *secant) next(lambda, ratio float64) float64 {
	miss := math.Log(max(ratio, 1e-4))
	if measured := (miss - s.miss) / math.Log(lambda/s.lambda); s.lambda > 0 && measured < 0 {
		s.slope = max(measured, -2)
	}
	s.lambda, s.miss = lambda, miss
	return lambda * min(max(math.Exp(-miss/s.slope), 0.25), 4)
}
