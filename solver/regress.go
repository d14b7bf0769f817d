package solver

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/option"
	"github.com/sparselex/sparselex/solver/internal/proximal"
	"github.com/sparselex/sparselex/solver/problem"
)

// ErrSeparable is for a logistic loss that has no minimum.
var ErrSeparable = problem.ErrSeparable

// RegressOptions configure Regress. Start from DefaultRegressOptions.
type RegressOptions struct {
	Loss    problem.Loss
	Penalty problem.Penalty
	// Together, if not nil, has the first of each run of rows that are one problem, and so can share their atoms.
	Together []int
	Start    *matrix.Dense64 // codes, or nil for empty ones
	// A problem ends once its duality gap is within the share Tolerance of its objective, or else after so many Passes.
	// A pass is an iteration on all atoms, and one on a working set counts as its share of them.
	Tolerance       float64
	Passes, Threads int
}

// DefaultRegressOptions returns the signed lasso, to the excess that Encode64 allows.
func DefaultRegressOptions() RegressOptions {
	penalty := problem.Penalty{Norm: problem.L1, Objective: Objective{Lambda: DefaultOptions().Lambda, Signed: true}}
	return RegressOptions{Loss: problem.Square, Penalty: penalty, Tolerance: 1e-8, Passes: proximal.Patience, Threads: parallel.DefaultThreads()}
}

// Regression holds a code for each row, or under the multi-class loss for each class of each row in turn.
type Regression struct {
	Codes *matrix.Dense64
	// These have a value for each problem. A gap bounds how far its objective is above the optimum.
	Objectives, Gaps, Passes []float64
	Unconverged              []int // problems
}

// Regress minimises a loss plus a penalty for each row of targets, in float64. A problem that misses its gap is no error.
func Regress(ctx context.Context, targets, atoms matrix.Floats, opts RegressOptions) (*Regression, error) {
	dense := new(double.Matrix).Set(atoms)
	count, _ := dense.Shape()
	if !opts.Penalty.Intercept || count == 0 || !(dense.Squared(count-1) > 0) {
		return regress(ctx, targets, dense, opts)
	}
	// Atoms with a large mean all point along the intercept, which slows descent. So they lose that part, and it takes it up.
	last, shifts := dense.Row(count-1), make([]float64, count-1)
	for j := range shifts {
		shifts[j] = double.Dot(dense.Row(j), last) / double.Squared(last)
		double.SubtractScaled(dense.Row(j), dense.Row(j), shifts[j], last)
	}
	shift := func(codes *matrix.Dense64, sign float64) {
		for i := range codes.Rows {
			for j, by := range shifts {
				codes.Row(i)[count-1] += sign * by * codes.Row(i)[j]
			}
		}
	}
	if opts.Start != nil && opts.Start.Cols == count {
		opts.Start = matrix.Clone(opts.Start).(*matrix.Dense64)
		shift(opts.Start, 1)
	}
	result, err := regress(ctx, targets, dense, opts)
	if err == nil {
		shift(result.Codes, -1)
	}
	return result, err
}

// RegressSparse is Regress over sparse atoms, none of which may list a place twice.
func RegressSparse(ctx context.Context, targets matrix.Floats, atoms Sparse[float64], opts RegressOptions) (*Regression, error) {
	_, dim := targets.Shape()
	ends, isOutside := atoms.Offsets, func(place int32) bool { return place < 0 || int(place) >= dim }
	if len(ends) == 0 || ends[0] < 0 || !slices.IsSorted(ends) || ends[len(ends)-1] > min(len(atoms.Indices), len(atoms.Values)) || slices.ContainsFunc(atoms.Indices, isOutside) {
		return nil, fmt.Errorf("the atoms are no CSR matrix of %d columns", dim)
	}
	return regress(ctx, targets, &proximal.Sparse{Offsets: ends, Indices: atoms.Indices, Values: atoms.Values, Dim: dim}, opts)
}

func regress(ctx context.Context, targets matrix.Floats, atoms proximal.Atoms, opts RegressOptions) (*Regression, error) {
	count, _ := atoms.Shape()
	if err := errors.Join(proximal.Check(&opts.Penalty, count), parallel.CheckThreads(opts.Threads), option.AtLeast("tolerance", opts.Tolerance, 0), option.AtLeast("passes", opts.Passes, 0)); err != nil {
		return nil, err
	}
	task := proximal.Task{
		Atoms: atoms, Targets: double.Widen(targets), Loss: opts.Loss, Penalty: opts.Penalty, Runs: opts.Together, Start: opts.Start,
		Tolerance: opts.Tolerance, Violation: math.Inf(1), Passes: opts.Passes, Threads: opts.Threads,
	}
	n, codes, err := task.Prepare()
	if err != nil {
		return nil, err
	}
	if dense, ok := atoms.(*double.Matrix); ok && codes >= double.TileRows {
		dense.Pack()
	}
	r := &Regression{Objectives: make([]float64, n), Gaps: make([]float64, n), Passes: make([]float64, n)}
	r.Codes = &matrix.Dense64{Rows: codes, Cols: count, Data: memory.Large[float64](codes * count)}
	converged := make([]bool, n)
	err = task.Solve(ctx, func(o *proximal.Outcome) {
		r.Objectives[o.Problem], r.Gaps[o.Problem], r.Passes[o.Problem], converged[o.Problem] = o.Objective, o.Gap, o.Passes, o.Converged
		for i, v := range o.Values {
			r.Codes.Row(o.FirstCode + i%o.Codes)[o.Atoms[i/o.Codes]] = v
		}
	})
	if err != nil {
		return nil, err
	}
	for i := range n {
		if !converged[i] {
			r.Unconverged = append(r.Unconverged, i)
		}
	}
	return r, nil
}
