package activeset64

import (
	"context"
	"math"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/solver/problem"
)

// aim is where a bound stands, for a code that is optimal at its level.
type aim struct {
	next     float64 // the level that would meet the bound, if no atom came or went
	miss     float64 // how far the code is on the bound's wrong side, or its right side if negative
	mustRise bool    // the level is too low
	isMet    bool
}

// aimAtBound follows Measure. It leaves in Direction how fast each coefficient rises as the level falls.
func (s *Solver) aimAtBound() aim {
	const near = 1e-13
	s.Direction = memory.Resize(s.Direction, len(s.Support))
	for i, atom := range s.Support {
		s.Direction[i] = s.Sign[i] * s.Cost[atom]
	}
	slope := s.Factor.Forward(s.Direction)
	s.Factor.Backward(s.Direction)
	if s.Kind == problem.MaxL1 {
		spent := s.spent()
		miss := spent - s.Bound/s.Length
		return aim{s.Level + miss/slope, miss, miss > 0, math.Abs(miss) <= near*spent}
	}
	// At a level higher by δ, the residual is less by δ·spare.
	clear(s.Spare)
	s.Unit.Subtract(s.Spare, s.Spare, s.Direction, s.Support)
	squares := double.Squared(s.Residual)
	rise, curve := -double.Dot(s.Spare, s.Residual), double.Squared(s.Spare)
	for i, atom := range s.Support {
		ridge, coef, fall := s.Ridge[atom], s.Coef[i], s.Direction[i]
		squares, rise, curve = squares+ridge*coef*coef, rise-ridge*coef*fall, curve+ridge*fall*fall
	}
	miss, next := squares-s.Bound/s.Length/s.Length, 0.0
	if room := rise*rise - curve*miss; room > 0 {
		next = s.Level - miss/(rise+math.Sqrt(room))
	}
	return aim{next, miss, miss < 0, math.Abs(miss) <= near*math.Sqrt(squares)*(1+s.Mass())/16+1e-26}
}

// narrow rounds a coefficient to float32, in the direction that keeps a bound which binds.
func (s *Solver) narrow(value float64) float64 {
	kept := float32(value)
	switch grown := math.Abs(float64(kept)) - math.Abs(value); {
	case s.Level == 0 || math.Abs(grown) <= 16*double.Rounding*math.Abs(value) || math.IsInf(float64(kept), 0):
	case s.kind == problem.MaxL1 && grown > 0:
		kept = math.Nextafter32(kept, 0)
	case s.kind == problem.MaxError && grown < 0:
		kept = math.Nextafter32(kept, 2*kept)
	}
	return float64(kept)
}

// meetBound moves a code that is optimal at its level to the level at which the bound holds. Each try is exact if the atoms
// stay the same, and is kept between the levels found too low and too high. A positive reach is that of the doubtful atoms.
func (s *Solver) meetBound(ctx context.Context, reach float64) (settled bool) {
	low, high, changes := -1.0, math.Inf(1), -1
	for range 200 {
		a := s.aimAtBound()
		s.miss = a.miss
		if !a.mustRise && s.Level == 0 || a.mustRise && s.spent() == 0 { // the bound does not bind, or cannot be met
			s.miss = 0
			return true
		}
		if a.isMet {
			return true
		}
		if a.mustRise {
			low = s.Level
		} else {
			high = s.Level
		}
		next := s.nextLevel(a, low, high, changes == s.Changes)
		if next <= low || next >= high {
			return true // the certificate counts what is left
		}
		changes = s.Changes
		reach = (reach - math.Abs(next-s.Level)*s.mostCost) / 2
		s.SetLevel(next)
		if reach > 0 && s.Polish(reach) {
			continue
		}
		reach = 0
		s.Measure()
		s.Settle()
		if !s.optimise(ctx) {
			return false
		}
	}
	return false
}

// spent returns the code's penalty at level 1.
func (s *Solver) spent() (sum float64) {
	for i, atom := range s.Support {
		sum += s.Cost[atom] * math.Abs(s.Coef[i])
	}
	return sum
}

// nextLevel falls in short steps while atoms come and go, as a long one would bring in far too many.
func (s *Solver) nextLevel(a aim, low, high float64, isSteady bool) float64 {
	next := double.AtLeast(a.next, 0)
	if next < s.Level/4 && s.Level*s.mostCost > 1e-13 {
		if _, blocker := s.Reach(1, s.Level-next); blocker >= 0 || !isSteady {
			next = s.Level / 4
		}
	}
	switch {
	case next > low && next < high:
		return next
	case high > math.MaxFloat64:
		return 2 * low
	case low > 0:
		return (low + high) / 2
	}
	return high / 4
}

// SetLevel changes λ, and leaves the code as it is.
func (s *Solver) SetLevel(level float64) {
	if s.Free {
		for i, c := range s.Coef {
			s.Sign[i] = math.Copysign(1, c)
		}
	}
	s.Level, s.Free = level, s.Signed && level == 0
}
