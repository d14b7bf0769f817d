// Package proximal minimises a loss of linear predictions plus a penalty, in float64.
//
// A loss gives its gradient and its conjugate, and a penalty its proximal step and its dual norm. The solver knows no more
// of them. In each round, one product correlates the residuals of all problems in flight with all atoms. That gives each
// its duality gap and its next working set, on which package splitting then iterates.
package proximal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver/problem"
)

// Patience is a number of passes that only very ill-conditioned problems need.
const Patience = 100_000

// Task is many problems over one dictionary, whose penalty has passed Check.
type Task struct {
	Atoms   Atoms
	Targets *matrix.Dense64
	Loss    problem.Loss
	Penalty problem.Penalty
	// Runs has the first row of targets of each problem, in order from 0. If it is nil, each row is a problem.
	Runs []int
	// Start may be nil. It has a row for each code.
	Start *matrix.Dense64
	// Excluded, if not nil, has for each problem an atom that it may not use. Its penalty must leave a zero as it is.
	Excluded []int32
	// A problem ends once its gap is within the share Tolerance of its objective and its violation within Violation,
	// or else after the work of so many Passes over all atoms.
	Tolerance, Violation float64
	Passes, Threads      int

	loss    loss
	classes int
	blocks  []block
}

// Outcome is how a problem ended. Its slices are valid only in the call that gets it.
type Outcome struct {
	Problem, FirstCode, Codes int
	Atoms                     []int32   // in no order; the others' coefficients are zero
	Values                    []float64 // atom by atom, each for all codes

	Objective, Loss float64
	Gap             float64 // bounds how far Objective is above the optimum
	Empty           float64 // the loss of empty codes
	Violation       float64 // the most that a proximal step would move a coefficient, with the targets and atoms at unit length
	Passes          float64
	Converged       bool
}

// Prepare checks the task, and returns its numbers of problems and of codes.
func (t *Task) Prepare() (problems, codes int, err error) {
	count, dim := t.Atoms.Shape()
	if t.Targets.Cols != dim || count == 0 || dim == 0 {
		return 0, 0, fmt.Errorf("the signals have %d values, and the %d atoms %d; they must have the same number, and at least one", t.Targets.Cols, count, dim)
	}
	if t.loss, t.classes, err = newLoss(t.Loss, t.Targets); err != nil {
		return 0, 0, err
	}
	if t.Runs, err = problem.Runs(t.Runs, t.Targets.Rows); err != nil {
		return 0, 0, err
	}
	problems, codes, t.blocks = len(t.Runs)-1, t.Targets.Rows*t.classes, blocksOf(&t.Penalty, count)
	for b := range t.blocks {
		if !t.blocks[b].measure(t.Atoms) {
			return 0, 0, errors.New("the atoms hold " + t.Targets.NonFinite())
		}
	}
	if t.Penalty.Norm == problem.Fused && (t.classes > 1 || problems < t.Targets.Rows) {
		return 0, 0, errors.New("the fused penalty takes one code at a time, and so neither classes nor signals that share atoms")
	}
	if t.Start != nil && (t.Start.Rows != codes || t.Start.Cols != count || t.Start.NonFiniteRow() >= 0) {
		return 0, 0, fmt.Errorf("the start has %d codes of %d coefficients; it must have %d of %d, all finite", t.Start.Rows, t.Start.Cols, codes, count)
	}
	return problems, codes, nil
}

// Solve follows Prepare, and calls take once for each problem, from any goroutine. No result depends on another problem.
func (t *Task) Solve(ctx context.Context, take func(*Outcome)) error {
	const codesInFlight = 2 * double.TileRows
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	problems, flights := len(t.Runs)-1, make([]flight, t.Threads)
	size := max(1, min(problems/t.Threads, codesInFlight*problems/max(1, t.Targets.Rows*t.classes)))
	_ = parallel.Ranges(ctx, t.Threads, problems, size, func(worker, from, to int) {
		if err := flights[worker].solve(ctx, t, from, to, take); err != nil {
			fail(err)
		}
	})
	return context.Cause(ctx)
}

// flight is the problems that one goroutine works on side by side.
type flight struct {
	fits, open              []*fit
	residuals, correlations double.Block
}

func (f *flight) solve(ctx context.Context, t *Task, from, to int, take func(*Outcome)) error {
	count, dim := t.Atoms.Shape()
	f.residuals.Reset((t.Runs[to]-t.Runs[from])*t.classes, dim)
	f.correlations.Reset((t.Runs[to]-t.Runs[from])*t.classes, memory.RoundUp(count, double.Lanes))
	for len(f.fits) < to-from {
		f.fits = append(f.fits, newFit(t))
	}
	f.open = append(f.open[:0], f.fits[:to-from]...)
	for i, fit := range f.open {
		fit.begin(from + i)
	}
	for len(f.open) > 0 {
		row := 0
		for _, fit := range f.open {
			fit.Loss, row = fit.residual(f.residuals.From(row, 0), fit.Values), row+fit.Codes
		}
		t.Atoms.Mul(f.correlations, f.residuals, row)
		row = 0
		for i, fit := range f.open {
			correlations := f.correlations.From(row, 0)
			for code := 0; t.Excluded != nil && code < fit.Codes; code++ {
				correlations.Row(code)[t.Excluded[fit.Problem]] = 0
			}
			if err := cmp.Or(ctx.Err(), fit.certify(f.residuals.From(row, 0), correlations)); err != nil {
				return err
			}
			if row += fit.Codes; fit.Converged || fit.Passes >= float64(t.Passes) {
				take(&fit.Outcome)
				f.open[i] = nil
			} else {
				fit.descend(ctx, correlations, fit.reselect())
			}
		}
		f.open = slices.DeleteFunc(f.open, func(f *fit) bool { return f == nil })
	}
	return nil
}
