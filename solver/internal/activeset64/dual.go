package activeset64

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/solver/internal/certificate"
	"github.com/sparselex/sparselex/solver/problem"
)

// A ridge can spread a code over far more atoms than there are dimensions, and each would cost an active set more
// than the one before. But given the residual r, a coefficient is its atom's slack over its ridge. So r minimises
//
//	½‖r‖² − x·r + Σ slack² / (2·ridge)
//
// over the atoms whose slack is positive, and Newton's method finds it with a factor of the dimensions' size.

// MostActive returns the most atoms that an active set should gather for the lasso, before the dual takes over.
func MostActive(o problem.Objective, atoms, dim int) int {
	const few, cheap, mostDims = 32, 192, 4096
	switch {
	case o.Lambda2 == 0 || dim > mostDims:
		return math.MaxInt
	case o.Lambda == 0 && o.Signed && atoms > max(few, dim/2): // every atom is used, and one factor serves all rows
		return 0
	}
	return 2*dim + cheap
}

// dual is the factor of the Hessian, which depends on the atoms in use alone.
type dual struct {
	hessian     double.Factor
	used        []int32
	factoredFor int // of the problem
}

// solveDual follows Start. Its code may not have converged.
func (s *Solver) solveDual(ctx context.Context) certificate.Code {
	const mostSteps = 60
	r, step := s.mark, s.Spare
	s.needRows(s.Unit.All...)
	clear(r)
	clear(s.Correlations)
	for steps, last := 0, math.Inf(1); steps < mostSteps && ctx.Err() == nil; steps++ {
		s.codeOfResidual()
		s.SetResidual()
		floats.SubTo(step, s.Residual, r)
		descent, isSteady := double.Squared(step), s.hasFactorOf(s.Support)
		if descent < 1e-28 || isSteady && !(descent < last/4) && descent < 1e-16 || !isSteady && !s.factorHessian(ctx) {
			break
		}
		last = descent
		s.hessian.Solve(step[:s.Dim])
		s.correlateOne(s.Change, step)
		length := s.searchLine(double.Squared(step), double.Dot(step, r)-double.Dot(step, s.x))
		floats.AddScaled(r, length, step)
		floats.AddScaled(s.Correlations, length, s.Change)
	}
	for _, atom := range s.Support {
		s.Open[atom] = math.NaN()
	}
	for atom := range int32(s.Count) {
		s.Doubtful = append(s.Doubtful, atom)
	}
	s.Measure()
	s.MeasureDoubtful()
	return s.Finish(certificate.Float64, false)
}

// codeOfResidual sets the code that the correlations in Correlations stand for. A free atom is in use even where it is zero.
func (s *Solver) codeOfResidual() {
	s.Support, s.Coef, s.Sign = s.Support[:0], s.Coef[:0], s.Sign[:0]
	for j, correlation := range s.Correlations[:s.Count] {
		sign := s.Leaders.SignOf(correlation)
		if slack := sign*correlation - s.Level*s.Cost[j]; slack > 0 || slack == 0 && s.Free {
			s.Support, s.Coef, s.Sign = append(s.Support, int32(j)), append(s.Coef, sign*slack/s.Ridge[j]), append(s.Sign, sign)
		}
	}
}

func (s *Solver) hasFactorOf(atoms []int32) bool {
	return s.factoredFor == s.Version && s.hessian.Size == s.Dim && slices.Equal(s.used, atoms)
}

// factorHessian fails if a ridge is so small that rounding hides the identity beside it.
func (s *Solver) factorHessian(ctx context.Context) bool {
	s.used, s.factoredFor, s.hessian.Size = append(s.used[:0], s.Support...), s.Version, 0
	s.Row = memory.Resize(s.Row, len(s.used))
	for t := 0; t < s.Dim && ctx.Err() == nil; t++ {
		for i, atom := range s.used {
			s.Row[i] = -s.Unit.Row(int(atom))[t] / s.Ridge[atom]
		}
		entries := s.Outside[:memory.RoundUp(t+1, double.Line)]
		clear(entries)
		s.Unit.Subtract(entries, entries, s.Row, s.used)
		if !s.hessian.Append(entries[:t], 1+entries[t], SpanFloor) {
			break
		}
	}
	return s.hessian.Size == s.Dim
}

// searchLine returns how much of a step to take, given the curvature and the first slope of the terms without atoms.
// The whole slope rises piecewise linearly, so Newton's method within a bracket soon finds its zero.
func (s *Solver) searchLine(curvature, slope float64) float64 {
	length, low, high := 1.0, 0.0, math.Inf(1)
	for range 30 {
		rise, bend := slope+length*curvature, curvature
		for j, change := range s.Change[:s.Count] {
			correlation := s.Correlations[j] + length*change
			sign := s.Leaders.SignOf(correlation)
			if slack := sign*correlation - s.Level*s.Cost[j]; slack > 0 {
				rise, bend = rise+sign*change*slack/s.Ridge[j], bend+change*change/s.Ridge[j]
			}
		}
		next := length - rise/bend
		if math.Abs(next-length) < 1e-3*length || len(s.used) > 0 && math.Abs(rise) < 1e-14*math.Sqrt(curvature) {
			break
		}
		if rise > 0 {
			high = length
		} else {
			low = length
		}
		if length = next; !(next > low && next < high) {
			length = (low + high) / 2
		}
	}
	return length
}
