// Package norm measures and scales vectors in float64, so that no float32 value overflows it.
package norm

import "math"

// Length returns the Euclidean length of x.
func Length(x []float32) float64 {
	var even, odd float64
	for ; len(x) >= 2; x = x[2:] {
		a, b := float64(x[0]), float64(x[1])
		even, odd = even+a*a, odd+b*b
	}
	for _, v := range x {
		even += float64(v) * float64(v)
	}
	return math.Sqrt(even + odd)
}

// Unit scales x to length 1. It reports false, and leaves x alone, if x is zero.
func Unit(x []float32) bool {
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
func Scale(dst, x []float32, factor float64) {
	dst = dst[:len(x)]
	for i, v := range x {
		dst[i] = float32(float64(v) * factor)
	}
}
