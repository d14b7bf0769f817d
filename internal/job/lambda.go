package job

import (
	"context"
	"math"

	"github.com/sparselex/sparselex/internal/exact"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
)

// Spread returns at most n rows, evenly spaced.
func Spread(rows *matrix.Dense, n int) *matrix.Dense {
	which := make([]int, min(n, rows.Rows))
	for i := range which {
		which[i] = i * rows.Rows / len(which)
	}
	return rows.Select(which)
}

// MeanLength returns the mean length of the rows.
func MeanLength(rows matrix.Floats) (mean float64) {
	n, _ := rows.Shape()
	for i := range n {
		mean += exact.LengthOf(rows, i) / float64(n)
	}
	return mean
}

// FindLambda returns a λ that gives a sample of the rows just under so many
// non-zeros each, or a small one if none gives as many. opts.Lambda is the first guess.
func FindLambda(ctx context.Context, rows *matrix.Dense, dictionary *solver.Dictionary, opts solver.Options, nonZeros float64) (float64, error) {
	sample := Spread(rows, 2000)
	dense, sparse, least := 0.0, math.Inf(1), MeanLength(sample)/200
	opts.Progress, opts.Lambda = nil, max(opts.Lambda, least)
	for range 20 {
		result, err := dictionary.Encode(ctx, sample, opts)
		if err != nil {
			return 0, err
		}
		found := result.Codes.MeanNonZeros()
		if found > nonZeros {
			dense = opts.Lambda
		} else if sparse = opts.Lambda; found > 0.98*nonZeros || sparse <= least {
			break
		}
		// The count falls about as 1/λ. Where that guess leaves the bracket, bisect.
		if opts.Lambda *= math.Pow(min(max(found/(0.99*nonZeros), 0.4), 2.5), 0.6); opts.Lambda <= dense || opts.Lambda >= sparse {
			opts.Lambda = math.Sqrt(dense * sparse)
		}
	}
	if math.IsInf(sparse, 1) {
		return opts.Lambda, nil
	}
	return sparse, nil
}
