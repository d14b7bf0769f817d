// Package homotopy is least-angle regression with the lasso modification (Osborne et al. 2000, Efron et al. 2004).
// It serves solver.LARS, early stops, and package lars.
package homotopy

import (
	"context"
	"math"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/solver/internal/activeset64"
	"github.com/sparselex/sparselex/solver/internal/certificate"
	"github.com/sparselex/sparselex/solver/problem"
)

// Lanes is the number of atoms that kernels take at a time.
const Lanes = activeset64.Lanes

// tie is the share by which rounding may part the levels of atoms that enter together.
const tie = 1e-12

// Follower takes its Solver's active set along a path. Nothing else needs to be set.
type Follower struct {
	*activeset64.Solver
	halfway             []float64 // the direction, after the forward half of its solve
	falls, earlier      []float64 // how fast all atoms' correlations fall, on this segment and the last
	rates               []float64 // the same for the near atoms, if passes are screened
	ahead               []float64 // the code further along
	saved, savedEntries []float64 // while a knot is certified

	scout    scout
	scouting bool
	scouted  float64 // the sum of the sizes of the scout's changes, which bounds its rounding
}

// Follow codes the row in hand: it follows the optimum as λ falls to the problem's own.
// A code that it stops early is optimal for the λ that it reached, and is certified
// for that. If visit is not nil, it gets each knot.
// Under a bound, it must follow Solve of the same row, and goes to the λ that that found.
func (s *Follower) Follow(ctx context.Context, stop problem.Stop, visit func(lambda float64, knot certificate.Code)) certificate.Code {
	boundLevel := s.Level
	if s.falls == nil {
		s.falls, s.earlier = memory.Aligned[float64](s.Width), memory.Aligned[float64](s.Width)
	}
	if s.IsWeighed() {
		s.PriceEveryAtom()
	}
	if !s.Coherent && visit == nil && !s.IsWeighed() && !stop.KeepsAtoms && s.UseSketch() {
		s.startPath(false, boundLevel)
		s.scout.start(s)
		s.scouting, s.scouted = true, 0
		code := s.follow(ctx, stop, nil)
		s.scouting = false
		if s.Narrow && code.Converged(certificate.Excess32) || code.Converged(certificate.Excess64) && code.Violation < 1e-12 { // or it took two near ties out of turn
			return code
		}
		s.Redone++
	}
	s.startPath(true, boundLevel)
	if !s.IsScreened() {
		copy(s.Correlations, s.RowCorrelations())
		clear(s.falls)
	}
	return s.follow(ctx, stop, visit)
}

func (s *Follower) startPath(fromGram bool, boundLevel float64) {
	s.Start(fromGram)
	if s.IsBounded() {
		s.Level = boundLevel
	}
}

func (s *Follower) follow(ctx context.Context, stop problem.Stop, visit func(lambda float64, knot certificate.Code)) certificate.Code {
	target := s.Level
	s.halfway = s.halfway[:0]
	s.Free = stop.KeepsAtoms
	s.Level = double.AtLeast(2/s.LeastCost, target) // above every correlation
	for knots, segments, most := 0, 0, 0; ; segments++ {
		before := s.Level
		entering, sign, leaving := s.advance(target)
		if entering < 0 && leaving < 0 {
			break
		}
		if stop.RefitError > 0 && s.refitError() <= stop.RefitError {
			return s.knot()
		}
		if leaving >= 0 {
			s.Drop(leaving)
			s.halfway = s.halfway[:leaving]
		}
		isNew := s.Level < before*(1-tie)
		if isNew {
			knots++
		}
		most = max(most, len(s.Support))
		lost := segments > 100+50*most || segments%16 == 15 && ctx.Err() != nil
		if lost && stop.NonZeros >= s.Count {
			break
		}
		var code certificate.Code
		ends := lost || knots >= stop.Knots || entering >= 0 && len(s.Support) >= stop.NonZeros
		if ends || isNew && visit != nil {
			code = s.knot()
		}
		if isNew && visit != nil {
			visit(s.Level*s.Length, code)
		}
		if lost {
			code.Excess = certificate.Excess(1, 1)
		}
		if ends {
			return code
		}
		if entering >= 0 {
			s.Place(entering, sign, 0)
		}
	}
	if stop.KeepsAtoms {
		s.Level = target
		return s.knot()
	}
	s.SetLevel(target)
	code := s.arrive(ctx)
	if len(code.Entries) > stop.NonZeros { // rounding hid the knots at which they entered
		code.Excess = certificate.Excess(1, 1)
	}
	if visit != nil {
		visit(s.Lambda, code)
	}
	return code
}

// refitError follows advance. It returns the square of the residual that the segment would have at level 0, for the caller's row.
func (s *Follower) refitError() float64 {
	s.SetResidual()
	s.Row = memory.Resize(s.Row, len(s.Support))
	norm.Scale(s.Row, s.Direction, s.Level)
	s.Unit.Subtract(s.Residual, s.Residual, s.Row, s.Support)
	return double.Squared(s.Residual) * s.Length * s.Length
}

// arrive ends a path that has reached the problem's λ.
func (s *Follower) arrive(ctx context.Context) certificate.Code {
	if s.scouting && !s.IsBounded() {
		s.listScouted()
		if s.Polish(scoutReach) {
			return s.Finish(certificate.Path, true)
		}
	}
	s.Release()
	s.Measure()
	s.Settle()
	code, _ := s.Conclude(ctx, certificate.Path)
	return code
}

// advance moves to the next knot. It returns the atom that is to enter there, which it has met,
// and its sign, or the place of the one that is to leave. Both are −1 at the target.
func (s *Follower) advance(target float64) (entering int32, sign float64, leaving int) {
	s.Passes64++
	for i := len(s.halfway); i < len(s.Support); i++ {
		s.halfway = append(s.halfway, s.Factor.ForwardLast(s.halfway, s.Sign[i]*s.Cost[s.Support[i]]))
	}
	s.Direction = append(s.Direction[:0], s.halfway...)
	s.Factor.Backward(s.Direction)
	// Below this level, a crossing would be rounding alone.
	least := max(target, activeset64.WorthEntering/16*(1+s.Mass())/s.LeastCost)
	entering, end, rate := s.firstToCross(least)
	for entering >= 0 && s.onlyRunsAlong(entering, s.Leaders.SignOf(end)*rate) {
		s.HoldBack(entering)
		entering, end, rate = s.firstToCross(least)
	}
	next := target
	if entering >= 0 {
		sign = s.Leaders.SignOf(end)
		next = min(double.AtLeast(sign*end/(s.Cost[entering]+sign*rate), target), s.Level)
	}
	fall, leaving := s.Reach(1, s.Level-next)
	s.Move(fall)
	if leaving >= 0 {
		entering, next = -1, s.Level-fall
	}
	s.Level = next
	return entering, sign, leaving
}

// onlyRunsAlong follows Meet. It tells an atom that the active ones span, such as a copy of one. Its correlation
// falls as fast as its penalty, so where it seems to cross is rounding alone.
func (s *Follower) onlyRunsAlong(atom int32, rate float64) bool {
	if math.Abs(s.Cost[atom]+rate) > 1e-5*s.Cost[atom] {
		return false
	}
	s.saved = append(s.saved[:0], s.Direction...)
	rest, floor := s.Project(atom)
	copy(s.Direction, s.saved)
	return !(rest > floor)
}

// firstToCross meets the atom that would enter first along the direction, if any does above
// the least level, or else returns −1. The atom's correlation at each level is end − level·rate.
func (s *Follower) firstToCross(least float64) (atom int32, end, rate float64) {
	if s.scouting {
		return s.scoutToCross(least)
	}
	if s.IsScreened() {
		return s.screenToCross(least)
	}
	s.falls, s.earlier = s.earlier, s.falls
	s.CorrelateSum(s.falls, s.Direction)
	s.Leaders.ByCrossing(s.Correlations, s.falls, s.earlier, s.Open, s.Level, least)
	atom, level := s.Leaders.Best()
	if level <= max(least, s.Leaders.Least) {
		return -1, 0, 0
	}
	s.Meet(atom)
	return atom, s.Correlations[atom], s.falls[atom]
}

// knot certifies the code as it stands, and leaves the path as it is. Outside a scout's path, Correlations holds the segment's ends.
func (s *Follower) knot() certificate.Code {
	s.Correlations, s.earlier = s.earlier, s.Correlations
	s.saved = append(s.saved[:0], s.Coef...)
	switch {
	case s.scouting:
		s.listScouted()
	case s.IsScreened():
		s.ScreenedPass(s.Count)
		s.ListDoubtful()
	default:
		double.SubtractScaled(s.Correlations, s.earlier, s.Level, s.falls)
		s.Leaders.BySlack(s.Correlations, s.Open, s.Level)
		s.ListDoubtful()
	}
	entries := append(s.savedEntries[:0], s.Cross...)
	s.Measure()
	s.MeasureDoubtful()
	code := s.Finish(certificate.Path, true)
	copy(s.Coef, s.saved)
	s.Cross, s.savedEntries = entries, s.Cross
	s.Correlations, s.earlier = s.earlier, s.Correlations
	return code
}

// screenToCross is firstToCross. A slack is convex along a segment, so all atoms that
// cross above a level are violated at it. The last pass's atoms say which level to try.
func (s *Follower) screenToCross(least float64) (atom int32, end, rate float64) {
	s.SetResidual()
	clear(s.Outside)
	s.Unit.Subtract(s.Outside, s.Outside, s.Direction, s.Support)
	atom = -1
	highest := s.Leaders.KeyOf(int32(s.Count), least)
	for passes, isWhole := 0, false; ; passes++ {
		s.MeasureNear(s.Residual)
		s.rates = memory.Resize(s.rates, len(s.Near))
		s.Unit.Dots(s.rates, s.Outside, s.Near)
		before := highest
		for i, j := range s.Near {
			jEnd := s.Measured[i] + s.Level*s.rates[i]
			if key := s.Leaders.KeyOf(j, s.Leaders.CrossingOf(jEnd, s.rates[i], s.Open[j], s.Level, least)); key > highest {
				highest, atom, end, rate = key, j, jEnd, s.rates[i]
			}
		}
		if isWhole {
			break
		}
		_, level := s.Leaders.Split(highest)
		double.SubtractScaled(s.Spare, s.Residual, level-s.Level, s.Outside)
		enough := Lanes + len(s.Support)
		if highest == before && passes > 0 { // atoms that only seemed to cross have crowded out the others
			enough = s.Count
		}
		s.ahead = append(s.ahead[:0], s.Coef...)
		for i, rate := range s.Direction {
			s.ahead[i] += (s.Level - level) * rate
		}
		isWhole = s.Shortlist(s.Spare, s.ahead, level, 0, enough)
	}
	if atom >= 0 {
		s.Meet(atom)
	}
	return atom, end, rate
}
