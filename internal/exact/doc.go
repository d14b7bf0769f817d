// Package exact is the lasso in float64: an active-set Solver that also follows the path of falling
// penalties, Faces for dictionaries of a few atoms, and the bound that certifies a code of any solver.
//
// Atoms have unit length here, and so has a Solver's row. Each kernel has a plain
// twin, nameGo, beside the code that calls it; kernels/_asm/portable writes the rest.
package exact
