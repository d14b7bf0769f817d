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
	"fmt"
	"sync/atomic"

	"github.com/sparselex/sparselex/internal/lasso"
	"github.com/sparselex/sparselex/internal/parallel"
	"github.com/sparselex/sparselex/lars"
	"github.com/sparselex/sparselex/matrix"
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

var solvers = map[Method]lasso.Solver{
	ActiveSet:         {NewTracker: newActiveSet, TableFirst: true},
	CoordinateDescent: {NewTracker: newDescent},
	LARS:              {NewTracker: lars.NewTracker},
	FISTA:             {NewTracker: newFISTA},
}

// Tolerance is the largest violation of a row that has converged.
const Tolerance = lasso.Tolerance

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
func (o Options) Check() error {
	if solvers[o.Method].NewTracker == nil {
		return fmt.Errorf("there is no solver %q; use active, cd, lars or fista", o.Method)
	}
	return errors.Join(o.Objective().Check(), parallel.CheckThreads(o.Threads))
}

// Objective is what a code minimises.
type Objective struct {
	Lambda  float64 // λ
	Lambda2 float64 // λ₂, the elastic-net term
	Signed  bool    // allow negative coefficients
}

// Check reports what is wrong with the objective, if anything.
func (o Objective) Check() error { return lasso.Objective(o).Check() }

// Objective returns what the options minimise.
func (o Options) Objective() Objective { return Objective{o.Lambda, o.Lambda2, o.Signed} }

// With returns the options with another objective.
func (o Options) With(objective Objective) Options {
	o.Lambda, o.Lambda2, o.Signed = objective.Lambda, objective.Lambda2, objective.Signed
	return o
}

// Result holds the codes of a set of rows, and says how close to optimal they are.
//
// A row's violation is the largest amount by which any atom misses the
// optimality conditions, divided by the lengths of the row and the atom.
type Result struct {
	Codes       *matrix.CSR
	Objective   float64   // the mean over rows
	Violations  []float32 // of each row
	Violation   float64   // the largest of them
	Unconverged []int     // the rows whose violation is above Tolerance
	Refined     int       // how many rows float32 could not finish, and float64 took over
}

// Converged reports whether every row has converged.
func (r *Result) Converged() bool { return len(r.Unconverged) == 0 }

// Encode returns the code of every row. A row that does not converge is no
// error: it keeps the best code found, and is listed in the result.
// To code more than once over the same atoms, Prepare them.
func Encode(ctx context.Context, rows, dictionary *matrix.Dense, opts Options) (*Result, error) {
	if err := errors.Join(opts.Check(), lasso.CheckShapes(dictionary, rows.Cols)); err != nil {
		return nil, err
	}
	prepared := Dictionary{prepared: lasso.NewDictionary(dictionary, opts.Threads)}
	return prepared.Encode(ctx, rows, opts)
}

// add takes the codes of the next rows, of so many in all.
func (r *Result) add(codes []lasso.Code, rows, threads int) {
	lasso.AppendCodes(r.Codes, codes, rows, threads)
	for _, code := range codes {
		if !(code.Violation <= Tolerance) {
			r.Unconverged = append(r.Unconverged, len(r.Violations))
		}
		if code.Rung == lasso.Float64 {
			r.Refined++
		}
		r.Objective += code.Objective / float64(rows)
		r.Violations, r.Violation = append(r.Violations, code.Violation), max(r.Violation, float64(code.Violation))
	}
}

// checkFinite names the first row that holds NaN or Inf.
func checkFinite(rows *matrix.Dense, threads int) error {
	const valuesPerTask = 1 << 20
	if threads > 1 && len(rows.Data) > valuesPerTask {
		var found atomic.Bool
		_ = parallel.Ranges(context.Background(), threads, rows.Rows, 1+valuesPerTask/rows.Cols, func(_, from, to int) {
			if rows.RowRange(from, to).NonFiniteRow() >= 0 {
				found.Store(true)
			}
		})
		if !found.Load() {
			return nil
		}
	}
	return checkRows(rows)
}

func checkRows(rows *matrix.Dense) error {
	if row := rows.NonFiniteRow(); row >= 0 {
		return fmt.Errorf("row %d (counting from 0) holds NaN or Inf; remove or repair it", row)
	}
	return nil
}
