package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver/internal/activeset64"
	"github.com/sparselex/sparselex/solver/internal/certificate"
	"github.com/sparselex/sparselex/solver/internal/homotopy"
	"github.com/sparselex/sparselex/solver/problem"
)

// Path returns the knots of the first row's path, as far as the goal's Stop, and the λ of each.
func (d *Dictionary) Path(ctx context.Context, rows matrix.Floats, goal Goal) (knots []certificate.Code, lambdas []float64, err error) {
	_, dim := rows.Shape()
	if err := errors.Join(goal.Objective.Check(), d.check(dim), CheckFinite(rows.Part(0, 1), 1)); err != nil {
		return nil, nil, err
	}
	var precise activeset64.Problem
	precise.Set(d.wideAtoms(), goal.Objective, problem.Form{}, !goal.Wide)
	path := homotopy.Follower{Solver: precise.NewSolver(new(certificate.Effort))}
	path.Load(rows, 0, 1)
	path.Weigh(&precise.Form, 0)
	last := path.Follow(ctx, goal.stop(), func(lambda float64, knot certificate.Code) {
		knot.Entries = slices.Clone(knot.Entries)
		knots, lambdas = append(knots, knot), append(lambdas, lambda)
	})
	if len(knots) > 0 {
		knots[len(knots)-1].Excess = last.Excess
	}
	return knots, lambdas, ctx.Err()
}
