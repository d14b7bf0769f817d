package bisparse

import (
	"context"
	"fmt"
	"math"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/kernels"
)

// improveDictionary sets each atom in turn to the best for the codes and the other atoms, and leaves the side's loss.
// It works on the residuals, at a cost in proportion to the non-zeros. A second sweep saves no iterations.
func (r *run) improveDictionary(ctx context.Context, s *side) error {
	residuals, atoms, uses := s.residuals, s.Dictionary.Block(), s.Codes.Transposed()
	err := parallel.Ranges(ctx, r.Threads, residuals.Rows, 512, func(_, from, to int) {
		for i := from; i < to; i++ {
			used, values := s.Codes.Row(i)
			setResidual(residuals.Row(i), s.Vectors.Row(i), &atoms, used, values)
		}
	})
	if err != nil {
		return err
	}
	slope, move := make([]float32, atoms.Cols), make([]float32, atoms.Cols)
	for j := 0; j < atoms.Rows && ctx.Err() == nil; j++ {
		atom := atoms.Row(j)
		users, weights := uses.Row(j)
		curvature := kernels.Dot(weights, weights)
		if curvature < 1e-30 { // unused, so it stays as it is
			continue
		}
		clear(slope)
		kernels.AddRows(slope, weights, &residuals, users)
		copy(move, atom)
		kernels.Axpy(-1/curvature, slope, atom)
		norm.Project(atom)
		kernels.Axpy(-1, atom, move)
		for u, user := range users {
			kernels.Axpy(-weights[u], move, residuals.Row(int(user)))
		}
	}
	s.loss = 0
	for i := range residuals.Rows {
		s.loss += float64(kernels.Dot(residuals.Row(i), residuals.Row(i))) / 2
	}
	for _, value := range s.Codes.Values {
		s.loss += s.lambda * float64(value)
	}
	if math.IsNaN(s.loss) || math.IsInf(s.loss, 0) {
		return fmt.Errorf("%s: the objective is not finite; scale the vectors to unit length", s.Name)
	}
	return ctx.Err()
}

// setResidual sets dst to Dᵀα − x.
func setResidual(dst, x []float32, atoms *kernels.Block, used []int32, values []float32) {
	clear(dst)
	kernels.Axpy(-1, x, dst)
	kernels.AddRows(dst, values, atoms, used)
}

// extrapolate carries the atoms on in the direction of their last change. Without it, alternation creeps.
func (s *side) extrapolate(momentum float32) {
	for j := range s.Dictionary.Rows {
		atom, previous := s.Dictionary.Row(j), s.previous.Row(j)
		for i, v := range atom {
			atom[i], previous[i] = v+momentum*(v-previous[i]), v
		}
		norm.Project(atom)
	}
}
