// Package norm measures and scales vectors in float64, so that no float32 value overflows it.
package norm

import (
	"context"
	"math"
	"slices"

	"github.com/sparselex/sparselex/internal/machine/parallel"
)

// Float is the type of a vector's values.
type Float interface{ float32 | float64 }

// Length returns the Euclidean length of x. It is 0 below 10⁻³⁰⁰, so that it can be divided by, and +Inf if its square is.
func Length[T Float](x []T) float64 {
	const tiny, lift = 1e-250, 0x1p600
	if squares := Dot(x, x); !(squares < tiny) {
		return math.Sqrt(squares)
	}
	squares := 0.0
	for _, v := range x {
		lifted := float64(v) * lift
		squares += lifted * lifted
	}
	if length := math.Sqrt(squares) / lift; length >= 1e-300 {
		return length
	}
	return 0
}

// Dot returns the dot product of two vectors of one length.
func Dot[T Float](x, y []T) float64 {
	var even, odd float64
	for ; len(x) >= 4 && len(y) >= 4; x, y = x[4:], y[4:] {
		even += float64(x[0])*float64(y[0]) + float64(x[2])*float64(y[2])
		odd += float64(x[1])*float64(y[1]) + float64(x[3])*float64(y[3])
	}
	for i, v := range x {
		even += float64(v) * float64(y[i])
	}
	return even + odd
}

// Unit scales x to length 1. It reports false, and leaves x alone, if x is zero.
func Unit[T Float](x []T) bool {
	length := Length(x)
	if length > 0 {
		Scale(x, x, 1/length)
	}
	return length > 0
}

// Project moves x into the unit ball.
func Project(x []float32) {
	if length := Length(x); length > 1 {
		Scale(x, x, 1/length)
	}
}

// Scale sets the start of dst to factor·x. The two may be the same slice.
func Scale[D, T Float](dst []D, x []T, factor float64) {
	dst = dst[:len(x)]
	for i, v := range x {
		dst[i] = D(float64(v) * factor)
	}
}

// UnitRows is Unit for each row of a matrix.
func UnitRows[T Float](values []T, cols int) {
	for ; len(values) > 0; values = values[cols:] {
		Unit(values[:cols])
	}
}

// Center subtracts the mean row from a matrix, and returns it. The absent rows, which are zero, stay so and do not count.
func Center[T Float](values []T, cols, threads int, absent ...int) []T {
	size, rows := rowsPerTask*max(cols, 1), len(values)/max(cols, 1)-len(absent)
	parts, mean := make([][]float64, (len(values)+size-1)/size), make([]T, cols)
	_ = parallel.Ranges(context.Background(), threads, len(values), size, func(_, from, to int) {
		sums := make([]float64, cols)
		for row := range slices.Chunk(values[from:to], cols) {
			for j, v := range row {
				sums[j] += float64(v)
			}
		}
		parts[from/size] = sums
	})
	for j := range mean {
		sum := 0.0
		for _, part := range parts {
			sum += part[j]
		}
		mean[j] = T(sum / float64(max(rows, 1)))
	}
	Subtract(values, mean, threads, absent...)
	return mean
}

// rowsPerTask is fixed, so that no sum depends on the threads.
const rowsPerTask = 2048

// Subtract takes mean from each row of a matrix, and leaves the absent rows zero.
func Subtract[T Float](values, mean []T, threads int, absent ...int) {
	_ = parallel.Ranges(context.Background(), threads, len(values), rowsPerTask*max(len(mean), 1), func(_, from, to int) {
		for row := range slices.Chunk(values[from:to], len(mean)) {
			for j, v := range mean {
				row[j] -= v
			}
		}
	})
	for _, i := range absent {
		clear(values[i*len(mean):][:len(mean)])
	}
}

// IsZero reports whether every value is 0.
func IsZero[T Float](x []T) bool {
	return !slices.ContainsFunc(x, func(value T) bool { return value != 0 })
}
