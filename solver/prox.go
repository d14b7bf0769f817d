package solver

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver/internal/engine"
	"github.com/sparselex/sparselex/solver/internal/proximal"
	"github.com/sparselex/sparselex/solver/problem"
)

// Prox sets each row of dst to the v that minimises ½‖u − v‖² plus a penalty, for that row u of rows. The two have one shape,
// and may be the same. If values is not nil, it gets the penalty of each v.
func Prox(ctx context.Context, dst, rows matrix.Floats, penalty problem.Penalty, values []float64, threads int) error {
	_, cols := rows.Shape()
	return changeRows(ctx, dst, rows, &penalty, threads, func() func(int, []float64) {
		stepper := proximal.NewStepper(penalty, cols)
		return func(i int, row []float64) {
			if value := stepper.Step(row, values != nil); values != nil {
				values[i] = value
			}
		}
	})
}

// Project is like Prox, for the nearest point where a penalty is at most bound. Its norm is L1 or Fused, and it has no intercept.
func Project(ctx context.Context, dst, rows matrix.Floats, penalty problem.Penalty, bound float64, threads int) error {
	if penalty.Norm != problem.L1 && penalty.Norm != problem.Fused || penalty.Intercept || !(bound > 0) || math.IsInf(bound, 0) {
		return fmt.Errorf("a projection needs the norm l1 or fused, no intercept, and a finite bound above 0, which is %v", bound)
	}
	return changeRows(ctx, dst, rows, &penalty, threads, func() func(int, []float64) {
		var projector proximal.Projector
		return func(_ int, row []float64) { projector.Project(row, &penalty, bound) }
	})
}

// changeRows alters rows in float64 on their way to dst, by a function that each goroutine makes for itself.
func changeRows(ctx context.Context, dst, rows matrix.Floats, penalty *problem.Penalty, threads int, newChange func() func(i int, row []float64)) error {
	n, cols := rows.Shape()
	if err := errors.Join(proximal.Check(penalty, cols), parallel.CheckThreads(threads), engine.CheckFinite(rows, threads)); err != nil {
		return err
	}
	changes, scratch := make([]func(int, []float64), threads), make([][]float64, threads)
	return parallel.Ranges(ctx, threads, n, 1+1<<14/(cols+1), func(worker, from, to int) {
		if changes[worker] == nil {
			changes[worker], scratch[worker] = newChange(), make([]float64, cols)
		}
		for i := from; i < to; i++ {
			row := scratch[worker]
			if wide, ok := dst.(*matrix.Dense64); ok {
				row = wide.Row(i)
			}
			double.WidenRow(row, rows, i, 1)
			changes[worker](i, row)
			if narrow, ok := dst.(*matrix.Dense); ok {
				norm.Scale(narrow.Row(i), row, 1)
			}
		}
	})
}
