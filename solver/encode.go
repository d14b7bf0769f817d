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

// Result holds the codes of a set of rows, and says how close to optimal they are.
//
// A row's violation is the largest amount by which any atom misses the optimality conditions, divided by the
// lengths of the row and the atom. Its excess is how far its objective is above the optimum, less 10⁻¹² of the
// row's square, as a share of the optimum. A row has converged if its violation is at most Tolerance,
// and its excess is shown to be at most 10⁻⁴, or 10⁻⁸ for Encode64.
type Result struct {
	Codes       *matrix.CSR
	Objective   float64   // the mean over rows; under a bound, of the term that is minimised
	Violations  []float32 // of each row
	Violation   float64   // the largest of them
	Unconverged []int     // rows
	Missing     []int     // rows that hold NaN or Inf; the code of each is one NaN, and no mean counts them
	Refined     int       // how many rows were finished in float64
	Excess      float64   // a bound on that of every row
	Values64    []float64 // from Encode64 alone: the codes' values, of which Codes.Values is the rounding

	Errors       []float64 // ‖x − Dᵀα‖² of each row
	SquaredError float64   // their mean
	Unmet        int       // how many rows no code brings within a bound on the error; they have the nearest
}

// Converged reports whether every row has a code, and has converged.
func (r *Result) Converged() bool { return len(r.Unconverged)+len(r.Missing) == 0 }

// Encode returns the code of every row. A row that does not converge is no
// error: it keeps the best code found, and is listed in the result. Nor is a row that is not finite.
// To code more than once over the same atoms, or in float64, Prepare them.
func Encode(ctx context.Context, rows, dictionary *matrix.Dense, opts Options) (*Result, error) {
	if err := errors.Join(opts.Check(), engine.CheckShapes(dictionary, rows.Cols)); err != nil {
		return nil, err
	}
	return Borrow(dictionary, opts.Threads).Encode(ctx, rows, opts)
}
