package activeset64

import (
	"math"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/solver/internal/certificate"
	"github.com/sparselex/sparselex/solver/problem"
)

// Finish follows Measure and MeasureDoubtful. It returns the code, for the caller's row and atoms.
func (s *Solver) Finish(rung certificate.Rung, settled bool) certificate.Code {
	e, squares := s.evidence()
	objective, gap := e.Objective(), e.Gap(s.Level*s.LeastCost, s.Curvature)
	// Under a bound, the excess is a share of the one term that is minimised.
	least, reported, missed := objective, objective*s.Length*s.Length, math.Abs(s.miss)/2
	switch {
	case s.kind == problem.MaxL1:
		least, reported, missed = e.Squares/2, e.Squares/2*s.Length*s.Length, math.Abs(s.miss)*s.Level
	case s.kind == problem.MaxError && s.Level > 0:
		least = e.Penalty
	}
	if settled && !s.stiffened && certificate.Excess(gap, least) > certificate.Excess64 {
		gap = min(gap, s.remainingGain(&e))
	}
	if s.kind == problem.MaxError {
		reported = s.spent() * s.Length
	}
	gap += missed
	violation := e.Violation
	moved, stiffest := s.setEntries()
	if moved > 0 {
		if s.kind == problem.MaxL1 || s.kind == problem.MaxError { // rounding leaves part of the bound unused
			gap += 0x1p-23 * e.Penalty
		}
		loss := violation*moved + moved*moved*stiffest/2
		shift := moved * stiffest
		if !(shift < certificate.Tolerance/2 && certificate.Excess(gap+loss, least) < certificate.Excess32/2) {
			e, shift, squares = s.measureRounded()
			loss = e.Objective() - objective
		}
		gap, violation = gap+loss, violation+shift
	}
	s.sorter.Sort(s.code, s.Count)
	excess := certificate.Excess(gap, least)
	if s.kind == problem.MaxL1 && s.miss > 0 {
		excess = max(excess, certificate.Excess(s.miss, s.Bound/s.Length))
	}
	return certificate.Code{
		Entries: s.code, Objective: reported, Error: squares * s.Length * s.Length,
		Violation: float32(min(violation, math.MaxFloat32)), Excess: excess, Rung: rung,
		Unmet: s.kind == problem.MaxError && e.Squares > max(s.Bound/s.Length/s.Length+certificate.Negligible*math.Sqrt(e.Squares), certificate.Negligible),
	}
}

// evidence also returns the square of the residual alone.
func (s *Solver) evidence() (e certificate.Evidence, squares float64) {
	squares = double.Squared(s.Residual)
	e = certificate.Evidence{Squares: squares, Violation: largestSize(s.drift)}
	for i, atom := range s.Support {
		size := math.Abs(s.Coef[i])
		e.Squares, e.Penalty, e.Mass = e.Squares+s.Ridge[atom]*size*size, e.Penalty+s.Level*s.Cost[atom]*size, e.Mass+size
	}
	for _, slack := range s.slacks {
		e.Violation = double.AtLeast(slack, e.Violation)
	}
	e.Violation, e.Blur = e.Violation+double.Rounding*math.Sqrt(e.Squares), double.Rounding*(1+e.Mass)
	return e, squares
}

// remainingGain stands in for the duality gap where the penalties are too small to give one. It is twice what
// a Newton step would gain, and what each atom would whose slack is not clearly below zero.
func (s *Solver) remainingGain(e *certificate.Evidence) float64 {
	s.Direction = append(s.Direction[:0], s.drift...)
	gain := s.Factor.Forward(s.Direction) + e.Blur*e.Blur
	for i, atom := range s.Doubtful {
		if s.slacks[i] > -(e.Violation+e.Blur) && gain < e.Objective() {
			gain += s.gainOf(atom)
		}
	}
	return gain
}

// gainOf works with the part of an atom outside the active ones' span. That
// can be so short that its slack is lost in rounding, and yet point along the residual.
func (s *Solver) gainOf(atom int32) float64 {
	s.Meet(atom)
	s.Project(atom)
	outside, coordinates := s.Spare, s.Direction
	s.Unit.Subtract(outside, s.Unit.Row(int(atom)), coordinates, s.Support)
	for range 2 {
		s.Unit.Dots(s.Row, outside, s.Support)
		for i, other := range s.Support {
			s.Row[i] -= s.Ridge[other] * coordinates[i]
		}
		s.Factor.Solve(s.Row)
		s.Unit.Subtract(outside, outside, s.Row, s.Support)
		for i, change := range s.Row {
			coordinates[i] += change
		}
	}
	correlation, rest, mass := double.Dot(outside, s.Residual), double.Squared(outside)+s.Ridge[atom], 1.0
	for i, other := range s.Support {
		correlation += coordinates[i] * (s.Sign[i]*s.Level*s.Cost[other] + s.Ridge[other]*s.Coef[i])
		rest, mass = rest+s.Ridge[other]*coordinates[i]*coordinates[i], mass+math.Abs(coordinates[i])
	}
	slack := s.Leaders.SignOf(correlation)*correlation - s.Level*s.Cost[atom]
	if blur := 4 * double.Rounding * mass; slack <= 0 || rest <= blur*blur { // a copy or a sum of others, but for rounding
		return 0
	}
	return slack * slack / rest
}

// setEntries lists the code. It leaves in Direction what rounding took from each coefficient,
// and returns the sum of those sizes, and the most that a change of one moves a slack.
func (s *Solver) setEntries() (moved, stiffest float64) {
	entries := s.code[:0]
	s.Direction, stiffest = memory.Resize(s.Direction, len(s.Support)), 1
	for i, atom := range s.Support {
		factor := s.Length * s.Weight[atom]
		value := s.Coef[i] * factor
		kept := value
		if s.Narrow {
			if kept = float64(float32(value)); s.kind == problem.MaxL1 || s.kind == problem.MaxError {
				kept = s.narrow(value)
			}
		}
		s.Direction[i] = 0
		switch {
		case kept == 0 || !(math.Abs(kept) <= math.MaxFloat64) || kept < 0 && !s.Signed && !s.Free:
			s.Direction[i] = s.Coef[i]
		case kept != value:
			s.Direction[i] = (value - kept) / factor
			fallthrough
		default:
			entries = append(entries, certificate.Entry{Atom: atom, Value: kept})
		}
		moved, stiffest = moved+math.Abs(s.Direction[i]), double.AtLeast(1+s.Ridge[atom], stiffest)
	}
	s.code = entries
	return moved, stiffest
}

// measureRounded follows setEntries. It returns the evidence of the rounded code, the most that rounding moved a slack, and the residual's square.
func (s *Solver) measureRounded() (after certificate.Evidence, shift, squares float64) {
	copy(s.mark, s.Residual)
	s.Move(-1)
	s.Measure()
	after, squares = s.evidence()
	return after, math.Sqrt(s.squaredFromMark()) + largestSize(s.drift), squares
}
