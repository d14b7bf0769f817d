// Package pivoting solves the lasso by principal pivots, and is the default solver's first rung: a Table of
// atoms and of their dot products in 16-bit fixed point, a Pass that estimates a
// residual's correlations from it, and a Tableau that solves the lasso on a few atoms. Past scan.MaxGramAtoms a
// Table has no dot products, and a ScreenedPass takes the place of the Pass.
//
// A Residual checks their work in float32.
//
// Rows and atoms have unit length. Each kernel has a plain twin, nameGo, beside
// the code that calls it; kernels/_asm writes the rest. Integer results are
// the same at every kernel level.
package pivoting

import (
	"unsafe"

	"github.com/sparselex/sparselex/internal/machine/memory"
)

// Lanes is the number of atoms that kernels take at a time.
const Lanes = 32

// gatherable is aligned, with room for a gather to read from just before the first value.
func gatherable(n int) []int16 { return memory.Aligned[int16](Lanes + n)[Lanes:] }

// asPairs views an even number of values as words of two, the first in the low half.
func asPairs(values []int16) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(&values[0])), len(values)/2)
}

// asFloats views words as floats, for a kernel that only moves them.
func asFloats(words []uint32) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(&words[0])), len(words))
}
