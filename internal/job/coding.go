package job

import (
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/solver"
)

// Coding is the record, for a model, of how its codes were made.
func Coding(opts solver.Options, nonZeros float64) *model.Coding {
	return &model.Coding{Lambda: opts.Lambda, Lambda2: opts.Lambda2, Signed: opts.Signed, Solver: string(opts.Method), NonZeros: nonZeros}
}

// Objective returns what a model's codes minimise.
func Objective(coding *model.Coding) solver.Objective {
	return solver.Objective{Lambda: coding.Lambda, Lambda2: coding.Lambda2, Signed: coding.Signed}
}
