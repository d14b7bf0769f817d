package align

import (
	"context"
	"math"
	"slices"

	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
)

// profileBins is the most numbers that describe a word. Sorted similarities are smooth, so means over bins lose little.
const profileBins = 128

// profiles returns the sorted rows of the square root of rows·rowsᵀ, in bins, centred and at unit length. They
// guess translations with no lexicon: a word and its translation have like distributions of similarity to their own languages.
func profiles(ctx context.Context, rows *matrix.Dense, principal spectrum, threads int) (*matrix.Dense, error) {
	const blockRows = 48 // that share a product
	half := product(rows, principal.scaled(-0.25).Transposed())
	var packed kernels.Packed
	packed.Set(half.Block())
	edges := binEdges(rows.Rows)
	binned, scores := matrix.NewDense(rows.Rows, len(edges)-1), matrix.NewDense(threads*blockRows, rows.Rows)
	sorted := matrix.NewDense(threads, rows.Rows)
	err := parallel.Ranges(ctx, threads, rows.Rows, blockRows, func(worker, from, to int) {
		block := scores.RowRange(worker*blockRows, worker*blockRows+to-from)
		packed.Mul(block.Block(), half.RowRange(from, to).Block())
		for i := range block.Rows {
			sortRoughly(sorted.Row(worker), block.Row(i))
			sumBins(binned.Row(from+i), sorted.Row(worker), edges)
		}
	})
	if err != nil {
		return nil, err
	}
	_, err = Preprocess(binned, Unit, Center, Unit)
	return binned, err
}

// sortRoughly sorts by counting, so values that differ by under a 2,000th of their range may be out of order.
func sortRoughly(sorted, values []float32) {
	const buckets = 2048
	low, high := values[0], values[0]
	for _, value := range values {
		if value < low {
			low = value
		} else if value > high {
			high = value
		}
	}
	scale := (buckets - 1) / max(high-low, 1e-30)
	bucket := func(value float32) uint { return uint(int((value-low)*scale)) % buckets }
	var places [buckets]int32
	for _, value := range values {
		places[bucket(value)]++
	}
	var next int32
	for b, count := range &places {
		places[b], next = next, next+count
	}
	for _, value := range values {
		place := &places[bucket(value)]
		sorted[*place] = value
		*place++
	}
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
