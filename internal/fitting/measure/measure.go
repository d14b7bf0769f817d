// Package measure sums up rows, and how well codes describe them.
package measure

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
)

// MeanLength returns the mean length of the rows that are finite.
func MeanLength(rows matrix.Floats) float64 {
	n, _ := rows.Shape()
	sum, count := 0.0, 0
	for i := range n {
		if length := double.LengthOf(rows, i); length <= math.MaxFloat64 {
			sum, count = sum+length, count+1
		}
	}
	return sum / float64(max(count, 1))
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

// VarianceExplained returns the share of the rows' variance about their mean that codes with these squared errors account for.
// It leaves out the long rows, which would carry the figure, and lists them.
func VarianceExplained(rows matrix.Floats, squaredErrors []float64, threads int) (float64, Long) {
	const tasks = 256 // fixed, so that no sum depends on the threads
	n, dim := rows.Shape()
	usual, first := UsualLength(rows), 0
	if n == 0 {
		return 1, Long{}
	}
	for IsLong(double.LengthOf(rows, first), usual) {
		first++
	}
	origin, size := make([]float64, dim), (n+tasks-1)/tasks
	double.WidenRow(origin, rows, first, 1) // differences from it do not cancel
	parts := make([]moments, (n+size-1)/size)
	_ = parallel.Ranges(context.Background(), threads, n, size, func(_, from, to int) {
		part, row := moments{sum: make([]float64, dim)}, make([]float64, dim)
		for i := from; i < to; i++ {
			if IsLong(double.LengthOf(rows, i), usual) {
				part.long = append(part.long, i)
				continue
			}
			double.WidenRow(row, rows, i, 1)
			floats.Sub(row, origin)
			floats.Add(part.sum, row)
			part.squares, part.errors = part.squares+floats.Dot(row, row), part.errors+squaredErrors[i]
		}
		parts[from/size] = part
	})
	all := parts[0]
	for _, part := range parts[1:] {
		floats.Add(all.sum, part.sum)
		all.squares, all.errors, all.long = all.squares+part.squares, all.errors+part.errors, append(all.long, part.long...)
	}
	count := float64(n - len(all.long))
	variance := all.squares - floats.Dot(all.sum, all.sum)/count
	if !(variance > 0) { // the rows are all alike, so their own square stands in
		variance = count * floats.Dot(origin, origin)
	}
	if variance == 0 {
		return 1, Long{}
	}
	return 1 - all.errors/variance, newLong(rows, all.long, usual)
}

// moments are sums over some rows: of their differences from an origin, of the squares of those, and of their squared errors.
type moments struct {
	sum             []float64
	squares, errors float64
	long            []int // the rows that are left out
}
