// Package lars solves the lasso by least-angle regression with the lasso
// modification (Efron et al. 2004), which follows the exact solution as the
// penalty falls. Path returns one row's whole path. To code many rows this way,
// call solver.Encode with solver.LARS.
package lars

import (
	"context"
	"errors"

	"github.com/sparselex/sparselex/internal/lasso"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
)

// Options choose the objective ½‖x − Dᵀα‖² + λ‖α‖₁ + ½λ₂‖α‖².
type Options struct {
	Lambda  float64 // the λ at which the path ends
	Lambda2 float64 // λ₂, which stays fixed along the path
	Signed  bool    // allow negative coefficients
}

// DefaultOptions returns the settings of the MAMUS paper.
func DefaultOptions() Options { return Options{Lambda: 0.1} }

// Result is a path. Between two knots, the solution is linear in λ.
type Result struct {
	Lambdas   []float64   // λ at each knot, falling
	Codes     *matrix.CSR // the code at each knot; the first is empty
	Violation float64     // the largest of any knot, measured in float64
	Converged bool        // the path reached Options.Lambda, with a violation of at most 1e-4
}

// Path returns the codes of x for every λ from where the first atom enters down
// to opts.Lambda. The dictionary has one atom a row.
func Path(ctx context.Context, x []float32, dictionary *matrix.Dense, opts Options) (*Result, error) {
	objective := lasso.Objective(opts)
	if err := errors.Join(objective.Check(), lasso.CheckShapes(dictionary, len(x))); err != nil {
		return nil, err
	}
	if matrix.FromRows(x).NonFiniteRow() >= 0 {
		return nil, errors.New("the row holds NaN or Inf")
	}
	problem := lasso.NewProblem(lasso.NewDictionary(dictionary, 1), objective)
	t := newTracker(lasso.NewRow(problem))
	t.Load(x) // every knot is measured below, so an unsafe scale cannot go unseen
	t.Start()

	var knots []lasso.Code
	result, residual := &Result{}, make([]float64, len(x))
	probe, correlations := kernels.NewBlock(1, len(t.X)), kernels.NewBlock(1, problem.Width())
	for t.phase != checking {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		t.Probe(probe.Row(0))
		problem.Correlate(correlations, probe)
		if t.Step(correlations.Row(0)) == lasso.Stalled {
			break
		}
		if n := len(knots); n > 0 && t.level >= result.Lambdas[n-1] {
			continue // a tie
		}
		entries := t.AppendEntries(nil)
		_, violation := problem.Measure(x, entries, t.level, residual)
		knots, result.Lambdas = append(knots, lasso.Code{Entries: entries}), append(result.Lambdas, t.level)
		result.Violation = max(result.Violation, violation)
	}
	result.Codes = lasso.Matrix(knots, dictionary.Rows, 1)
	result.Converged = t.phase == checking && result.Violation <= lasso.Tolerance
	return result, nil
}
