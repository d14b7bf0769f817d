// Package measure sums up rows, and how well codes describe them.
package measure

import (
	"github.com/sparselex/sparselex/internal/exact"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
)

// MeanLength returns the mean length of the rows.
func MeanLength(rows matrix.Floats) (mean float64) {
	n, _ := rows.Shape()
	for i := range n {
		mean += exact.LengthOf(rows, i) / float64(n)
	}
	return mean
}

// SquaredError returns ‖rows − codes·dictionary‖².
func SquaredError(rows *matrix.Dense, codes *matrix.CSR, dictionary *matrix.Dense) (sum float64) {
	residual, atoms := make([]float32, rows.Cols), dictionary.Block()
	for i := range rows.Rows {
		indices, values := codes.Row(i)
		clear(residual)
		kernels.AddRows(residual, values, &atoms, indices)
		kernels.Axpy(-1, rows.Row(i), residual)
		sum += float64(kernels.Dot(residual, residual))
	}
	return sum
}
