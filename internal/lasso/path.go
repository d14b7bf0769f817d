package lasso

import (
	"context"
	"errors"
	"slices"

	"github.com/sparselex/sparselex/internal/exact"
	"github.com/sparselex/sparselex/matrix"
)

// Path returns the knots of the first row's path, as far as the goal's Stop, and the λ of each.
func (d *Dictionary) Path(ctx context.Context, rows matrix.Floats, goal Goal) (knots []Code, lambdas []float64, err error) {
	_, dim := rows.Shape()
	if err := errors.Join(goal.Objective.Check(), d.check(dim), CheckFinite(rows.Part(0, 1), 1)); err != nil {
		return nil, nil, err
	}
	stop := exact.Whole
	if goal.Stop != nil {
		stop = *goal.Stop
	}
	var problem exact.Problem
	problem.Set(d.wideAtoms(), goal.Objective, exact.Form{}, !goal.Wide)
	batch := problem.NewBatch(1)
	batch.Load(rows, 0, 1)
	last := problem.NewSolver().Follow(ctx, batch, 0, stop, func(lambda float64, knot Code) {
		knot.Entries = slices.Clone(knot.Entries)
		knots, lambdas = append(knots, knot), append(lambdas, lambda)
	}, nil)
	if len(knots) > 0 {
		knots[len(knots)-1].Excess = last.Excess
	}
	return knots, lambdas, ctx.Err()
}
