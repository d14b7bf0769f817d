package double

import (
	"math"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/matrix"
)

// LengthOf returns that of a row, as norm.Length does.
func LengthOf(m matrix.Floats, i int) float64 {
	if narrow, ok := m.(*matrix.Dense); ok {
		lines, tail := split(narrow.Row(i))
		return math.Sqrt(widenedSquares(lines) + norm.Dot(tail, tail))
	}
	row := m.(*matrix.Dense64).Row(i)
	if squares := DotAny(row, row); !(squares < 1e-200) {
		return math.Sqrt(squares)
	}
	return norm.Length(row)
}

// DotAny is Dot for vectors of any length.
func DotAny(x, y []float64) float64 {
	lines, tail := split(x)
	return Dot(lines, y) + norm.Dot(tail, y[len(lines):])
}

func split[T norm.Float](x []T) (lines, tail []T) { return x[:len(x)&^(Line-1)], x[len(x)&^(Line-1):] }

// WidenRow sets the start of dst to a row times a factor.
func WidenRow(dst []float64, m matrix.Floats, i int, factor float64) {
	if narrow, ok := m.(*matrix.Dense); ok {
		lines, tail := split(narrow.Row(i))
		widen(dst[:len(lines)], lines, factor)
		norm.Scale(dst[len(lines):], tail, factor)
		return
	}
	lines, tail := split(m.(*matrix.Dense64).Row(i))
	scale(dst[:len(lines)], lines, factor)
	norm.Scale(dst[len(lines):], tail, factor)
}

// NarrowVector is NarrowRow for a vector.
func NarrowVector(dst []float32, x []float64, factor float64) {
	lines, tail := split(x)
	narrow(dst[:len(lines)], lines, factor)
	norm.Scale(dst[len(lines):], tail, factor)
}

// NarrowRow sets the start of dst to a row times a factor.
func NarrowRow(dst []float32, m matrix.Floats, i int, factor float64) {
	if narrow, ok := m.(*matrix.Dense); ok {
		lines, tail := split(narrow.Row(i))
		scale32(dst[:len(lines)], lines, factor)
		norm.Scale(dst[len(lines):], tail, factor)
		return
	}
	NarrowVector(dst, m.(*matrix.Dense64).Row(i), factor)
}

// Reciprocal returns 1/length, or 0 for 0.
func Reciprocal(length float64) float64 {
	if length == 0 {
		return 0
	}
	return 1 / length
}

func widenGo(dst []float64, x []float32, factor float64) { norm.Scale(dst, x, factor) }

func narrowGo(dst []float32, x []float64, factor float64) { norm.Scale(dst, x, factor) }

func scale32Go(dst, x []float32, factor float64) { norm.Scale(dst, x, factor) }

func scaleGo(dst, x []float64, factor float64) { norm.Scale(dst, x, factor) }

func widenedSquaresGo(x []float32) float64 { return norm.Dot(x, x) }
