package align

import (
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/vectors"
)

// PairedRows copies the rows of each pair, side by side.
func PairedRows(pairs []vectors.Pair, from, to *matrix.Dense) (a, b *matrix.Dense) {
	left, right := make([]int, len(pairs)), make([]int, len(pairs))
	for i, pair := range pairs {
		left[i], right[i] = pair.From, pair.To
	}
	return from.Select(left), to.Select(right)
}

// head returns the first n rows at most, sharing their storage.
func head(rows *matrix.Dense, n int) *matrix.Dense { return rows.RowRange(0, min(n, rows.Rows)) }

// directions returns unit copies of the first n rows that are not zero, and where they stood.
func directions(rows *matrix.Dense, n int) (units *matrix.Dense, which []int) {
	for i := 0; i < rows.Rows && len(which) < n; i++ {
		if !norm.IsZero(rows.Row(i)) {
			which = append(which, i)
		}
	}
	return unit(rows.Select(which)), which
}
