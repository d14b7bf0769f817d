// Package problem says what a code minimises. Package solver has the same names, and solves it.
package problem

import (
	"cmp"

	"github.com/sparselex/sparselex/option"
)

// Tolerance is the largest violation of a row that has converged.
const Tolerance = 1e-4

// Objective is ½‖x − Dᵀα‖² + λ‖α‖₁ + ½λ₂‖α‖², with α ≥ 0 unless it is signed.
type Objective struct {
	Lambda  float64 // λ
	Lambda2 float64 // λ₂, the elastic-net term
	Signed  bool    // allow negative coefficients
}

// Check rejects weights that define no problem.
func (o Objective) Check() error {
	return cmp.Or(option.AtLeast("lambda", o.Lambda, 0), option.AtLeast("lambda2", o.Lambda2, 0))
}
