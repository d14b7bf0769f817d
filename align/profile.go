package align

import (
	"context"
	"math"
	"slices"

	"github.com/sparselex/sparselex/internal/parallel"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/vectors"
)

// profileBins is the most numbers that describe a word. Sorted similarities are smooth, so means over bins lose little.
const profileBins = 256

// pairByProfiles guesses translations with no lexicon: a word and its translation
// have like distributions of similarity to their own languages. The sides have equally many rows.
func pairByProfiles(ctx context.Context, from, to *matrix.Dense, threads int) ([]vectors.Pair, error) {
	a, err := profiles(ctx, from, threads)
	if err != nil {
		return nil, err
	}
	b, err := profiles(ctx, to, threads)
	if err != nil {
		return nil, err
	}
	m, err := matched(ctx, a, b, threads)
	if err != nil {
		return nil, err
	}
	return m.pairs(), nil
}

// profiles returns the sorted rows of the square root of rows·rowsᵀ, in bins, centred and at unit length.
func profiles(ctx context.Context, rows *matrix.Dense, threads int) (*matrix.Dense, error) {
	gram, err := newGram(rows.Gonum())
	if err != nil {
		return nil, err
	}
	half, err := Apply(ctx, rows, matrix.FromGonum(gram.power(-0.25)), threads)
	if err != nil {
		return nil, err
	}
	var packed kernels.Packed
	packed.Set(half.Block())
	edges := binEdges(rows.Rows)
	binned, scores := matrix.NewDense(rows.Rows, len(edges)-1), matrix.NewDense(threads*blockRows, rows.Rows)
	err = parallel.Ranges(ctx, threads, rows.Rows, blockRows, func(worker, from, to int) {
		block := scores.RowRange(worker*blockRows, worker*blockRows+to-from)
		packed.Mul(block.Block(), half.RowRange(from, to).Block())
		for i := range block.Rows {
			slices.Sort(block.Row(i))
			sumBins(binned.Row(from+i), block.Row(i), edges)
		}
	})
	if err != nil {
		return nil, err
	}
	_, err = Preprocess(binned, Unit, Center, Unit)
	return binned, err
}

// binEdges cuts n sorted values into bins that are narrowest at the ends, where the values change fastest.
func binEdges(n int) (edges []int) {
	for b := range profileBins + 1 {
		edges = append(edges, int(math.Round(float64(n)*(1-math.Cos(math.Pi*float64(b)/profileBins))/2)))
	}
	return slices.Compact(edges)
}

// sumBins scales each bin's sum so that dot products stay as they were.
func sumBins(bins, sorted []float32, edges []int) {
	for b := range bins {
		for _, value := range sorted[edges[b]:edges[b+1]] {
			bins[b] += value
		}
		bins[b] /= float32(math.Sqrt(float64(edges[b+1] - edges[b])))
	}
}
