// Package activeset64 is Lawson and Hanson's active set in float64, with the search for the λ that meets a bound.
// Packages homotopy and greedy move the same set by rules of their own, and have it certified here.
//
// Atoms have unit length here, and so has a Solver's row. Each kernel has a plain
// twin, nameGo, beside the code that calls it; kernels/_asm writes the rest.
package activeset64

import "github.com/sparselex/sparselex/internal/algebra/double"

// Lanes is the number of atoms that kernels take at a time.
const Lanes = double.Lanes
