// Package solver codes rows over a dictionary, and learns dictionaries.
//
// The code α of a row x minimises
//
//	½‖x − Dᵀα‖² + λ‖α‖₁ + ½λ₂‖α‖²  subject to α ≥ 0,
//
// where the dictionary D has one atom a row. Nothing is divided by the number
// of rows or dimensions. Results do not depend on the number of threads.
package solver

import (
	"context"
	"errors"

	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver/internal/activeset32"
	"github.com/sparselex/sparselex/solver/internal/coordinate"
	"github.com/sparselex/sparselex/solver/internal/engine"
	"github.com/sparselex/sparselex/solver/internal/fista"
	"github.com/sparselex/sparselex/solver/problem"
)

// Method names a solver. All are exact, and differ only in speed.
type Method string

// The solvers.
const (
	ActiveSet         Method = "active"
	CoordinateDescent Method = "cd"
	LARS              Method = "lars"
	FISTA             Method = "fista"
)

var methods = map[Method]*engine.Solver{
	ActiveSet:         {NewTracker: activeset32.NewTracker, Shortcuts: true},
	CoordinateDescent: {NewTracker: coordinate.NewTracker},
	LARS:              {},
	FISTA:             {NewTracker: fista.NewTracker},
}

// Tolerance is the largest violation of a row that has converged.
const Tolerance = problem.Tolerance

// Options configure Encode. Start from DefaultOptions.
type Options struct {
	Lambda  float64 // λ
	Lambda2 float64 // λ₂, the elastic-net term
	Signed  bool    // allow negative coefficients
	Method  Method
	Threads int
	// Progress, if not nil, is called from one goroutine at a time: with rows
	// for Encode, and with batches for Learn.
	Progress func(done, total int)
}

// DefaultOptions returns the settings of the MAMUS paper, the fastest solver and all CPUs.
func DefaultOptions() Options {
	return Options{Lambda: 0.1, Method: ActiveSet, Threads: parallel.DefaultThreads()}
}

// Check reports what is wrong with the options, if anything.
func (o Options) Check() error { return o.CheckForm(Form{}) }

// Objective returns what the options minimise.
func (o Options) Objective() Objective {
	return Objective{Lambda: o.Lambda, Lambda2: o.Lambda2, Signed: o.Signed}
}

// With returns the options with another objective.
func (o Options) With(objective Objective) Options {
	o.Lambda, o.Lambda2, o.Signed = objective.Lambda, objective.Lambda2, objective.Signed
	return o
}

// Encode returns the code of every row. A row that does not converge is no
// error: it keeps the best code found, and is listed in the result. Nor is a row that is not finite.
// To code more than once over the same atoms, or in float64, Prepare them.
func Encode(ctx context.Context, rows, dictionary *matrix.Dense, opts Options) (*Result, error) {
	if err := errors.Join(opts.Check(), engine.CheckShapes(dictionary, rows.Cols)); err != nil {
		return nil, err
	}
	return Borrow(dictionary, opts.Threads).Encode(ctx, rows, opts)
}
