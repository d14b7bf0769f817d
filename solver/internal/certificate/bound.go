// Package certificate holds a finished code, and the bound on its excess that vouches for it, whichever algorithm found it.
package certificate

import (
	"math"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/solver/problem"
)

// What a row must meet to have converged.
const (
	// Tolerance is the largest violation.
	Tolerance = problem.Tolerance
	// Excess32 and Excess64 are the largest excess of a code in float32 and in float64.
	Excess32, Excess64 = 1e-4, 1e-8
	// Negligible is the share of a row's square that does not count as excess, as an optimum may be zero.
	Negligible = 1e-12
)

// Entry is one non-zero coefficient, of an atom of the caller's dictionary.
type Entry struct {
	Atom  int32
	Value float64
}

// Code is a finished row.
type Code struct {
	Entries   []Entry // by rising atom
	Objective float64 // under a bound, the term that is minimised
	Error     float64 // ‖x − Dᵀα‖²
	Violation float32
	Excess    float32 // bounds how far Objective is above the optimum, as a share of that
	Rung      Rung    // that finished it
	Unmet     bool    // no code is within the bound on the error, and this is the nearest
	Missing   bool    // the row is not finite, and its one entry is NaN
}

// Converged reports whether the code is certified, to the excess that its type allows.
func (c *Code) Converged(excess float32) bool { return c.Violation <= Tolerance && c.Excess <= excess }

// Rung is a way to code a row. A row goes on to a higher precision only if a lower one cannot finish it.
type Rung uint8

// The rungs. The last three are in float64.
const (
	Table Rung = iota
	Float32
	Float64
	Face
	Path
)

// Evidence is what a solver has measured of a code, with the row and the atoms at unit length.
type Evidence struct {
	Squares   float64 // of the residual, and λ₂ times those of the code
	Penalty   float64 // λ times the sum of the code's sizes
	Mass      float64 // the sum of the coefficients' sizes
	Violation float64 // with room for its own rounding
	Blur      float64 // how far the measured residual may be from the true one
}

// Objective returns that of the code.
func (e *Evidence) Objective() float64 { return e.Squares/2 + e.Penalty }

// Gap bounds how far the objective is above its optimum, by the better of two dual points. One is the residual,
// shrunk until no atom is violated, which needs the least penalty of any atom. The other is the residual
// itself, which needs the objective's least curvature in any direction, over the number of atoms.
func (e *Evidence) Gap(leastPenalty, curvature float64) float64 {
	shrink := e.Violation / (e.Violation + leastPenalty + math.SmallestNonzeroFloat64)
	gap := shrink*(shrink*e.Squares+e.Penalty) + (1-shrink)*e.Violation*e.Mass
	if square := e.Violation * e.Violation; square < 2*curvature*gap {
		gap = square / (2 * curvature)
	}
	return gap + e.Blur*e.Blur
}

// Excess turns the gap of a row of unit length into a share of its optimum. NaN gives the worst share.
func Excess(gap, objective float64) float32 {
	if gap <= Negligible {
		return 0
	}
	if excess := (gap - Negligible) / double.AtLeast(objective-gap, Negligible); excess < 1/Negligible {
		return float32(excess)
	}
	return 1 / Negligible
}

// Effort counts a goroutine's work, so that tests and benchmarks can see a rung that has gone slow.
type Effort struct {
	Passes, Pivots, Lanes, Measurements int // on the table
	Passes64, Measurements64, Redone    int
}
