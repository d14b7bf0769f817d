package activeset64

import (
	"context"
	"math"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/solver/internal/certificate"
	"github.com/sparselex/sparselex/solver/problem"
)

// tie is the share by which rounding may part the levels of atoms that enter together.
const tie = 1e-12

// Follow codes row i of a batch by least-angle regression with the lasso modification (Efron et al. 2004): it follows the
// optimum as λ falls to the problem's own. A code that it stops early is optimal for the λ that it reached, and is certified
// for that. If visit is not nil, it gets each knot, whose entries are in the storage of buffer like those of the result.
// Under a bound, it must follow Solve of the same row, and goes to the λ that that found.
func (s *Solver) Follow(ctx context.Context, batch *Batch, i int, stop problem.Stop, visit func(lambda float64, knot certificate.Code), buffer []certificate.Entry) certificate.Code {
	boundLevel := s.level
	if s.isWeighed() {
		s.priceEveryAtom()
	}
	if !s.Coherent && visit == nil && !s.isWeighed() && !stop.KeepsAtoms && s.useSketch() {
		s.startPath(batch, i, false, boundLevel)
		s.scout.start(s)
		s.scouting = true
		code := s.follow(ctx, stop, nil, buffer)
		s.scouting = false
		if s.Narrow && code.Converged(certificate.Excess32) || code.Converged(certificate.Excess64) && code.Violation < 1e-12 { // or it took two near ties out of turn
			return code
		}
		s.Redone++
	}
	s.startPath(batch, i, true, boundLevel)
	if !s.isScreened() {
		copy(s.now, batch.correlationsOf(i))
		clear(s.falls)
	}
	return s.follow(ctx, stop, visit, buffer)
}

// priceEveryAtom raises weights of zero, as a path starts where no atom is worth its penalty.
func (s *Solver) priceEveryAtom() {
	if s.leastCost > 0 {
		return
	}
	least := s.mostCost
	for _, cost := range s.cost {
		if cost > 0 {
			least = min(least, cost)
		}
	}
	s.leastCost, s.penalties = max(1e-10*least, 1e-300), s.penalties[:0]
	for j, cost := range s.cost {
		s.cost[j] = max(cost, s.leastCost)
	}
}

func (s *Solver) startPath(batch *Batch, i int, fromGram bool, boundLevel float64) {
	s.start(batch, i, fromGram)
	if s.IsBounded() {
		s.level = boundLevel
	}
}

func (s *Solver) follow(ctx context.Context, stop problem.Stop, visit func(lambda float64, knot certificate.Code), buffer []certificate.Entry) certificate.Code {
	target := s.level
	s.halfway = s.halfway[:0]
	s.free = stop.KeepsAtoms
	s.level = double.AtLeast(2/s.leastCost, target) // above every correlation
	for knots, segments, most := 0, 0, 0; ; segments++ {
		before := s.level
		entering, sign, leaving := s.advance(target)
		if entering < 0 && leaving < 0 {
			break
		}
		if stop.RefitError > 0 && s.refitError() <= stop.RefitError {
			return s.knot(buffer)
		}
		if leaving >= 0 {
			s.drop(leaving)
			s.halfway = s.halfway[:leaving]
		}
		isNew := s.level < before*(1-tie)
		if isNew {
			knots++
		}
		most = max(most, len(s.atoms))
		lost := segments > 100+50*most || segments%16 == 15 && ctx.Err() != nil
		if lost && stop.NonZeros >= s.count {
			break
		}
		var code certificate.Code
		ends := lost || knots >= stop.Knots || entering >= 0 && len(s.atoms) >= stop.NonZeros
		if ends || isNew && visit != nil {
			code = s.knot(buffer)
		}
		if isNew && visit != nil {
			visit(s.level*s.length, code)
		}
		if lost {
			code.Excess = certificate.Excess(1, 1)
		}
		if ends {
			return code
		}
		if entering >= 0 {
			s.place(entering, sign, 0)
		}
	}
	if stop.KeepsAtoms {
		s.level = target
		return s.knot(buffer)
	}
	s.setLevel(target)
	code := s.arrive(ctx, buffer)
	if len(code.Entries) > stop.NonZeros { // rounding hid the knots at which they entered
		code.Excess = certificate.Excess(1, 1)
	}
	if visit != nil {
		visit(s.Lambda, code)
	}
	return code
}

// refitError follows advance. It returns the square of the residual that the segment would have at level 0, for the caller's row.
func (s *Solver) refitError() float64 {
	s.unit.Subtract(s.residual, s.x, s.coef, s.atoms)
	s.row = memory.Resize(s.row, len(s.atoms))
	norm.Scale(s.row, s.direction, s.level)
	s.unit.Subtract(s.residual, s.residual, s.row, s.atoms)
	return double.Squared(s.residual) * s.length * s.length
}

// arrive ends a path that has reached the problem's λ.
func (s *Solver) arrive(ctx context.Context, buffer []certificate.Entry) certificate.Code {
	if s.scouting && !s.IsBounded() {
		s.listScouted()
		if s.polish(scoutReach) {
			return s.finish(certificate.Path, true, buffer)
		}
	}
	s.release()
	s.measure()
	s.settle()
	most := s.Most
	s.Most = 0
	code, _ := s.conclude(ctx, certificate.Path, buffer)
	s.Most = most
	return code
}

// advance moves to the next knot. It returns the atom that is to enter there, which it has met,
// and its sign, or the place of the one that is to leave. Both are −1 at the target.
func (s *Solver) advance(target float64) (entering int32, sign float64, leaving int) {
	s.Passes++
	for i := len(s.halfway); i < len(s.atoms); i++ {
		s.halfway = append(s.halfway, s.factor.ForwardLast(s.halfway, s.sign[i]*s.cost[s.atoms[i]]))
	}
	s.direction = append(s.direction[:0], s.halfway...)
	s.factor.Backward(s.direction)
	// Below this level, a crossing would be rounding alone.
	least := max(target, worthEntering/16*(1+s.mass())/s.leastCost)
	entering, end, rate := s.firstToCross(least)
	for entering >= 0 && s.onlyRunsAlong(entering, s.leaders.signOf(end)*rate) {
		s.holdBack(entering)
		entering, end, rate = s.firstToCross(least)
	}
	next := target
	if entering >= 0 {
		sign = s.leaders.signOf(end)
		next = min(double.AtLeast(sign*end/(s.cost[entering]+sign*rate), target), s.level)
	}
	fall, leaving := s.reach(1, s.level-next)
	s.move(fall)
	if leaving >= 0 {
		entering, next = -1, s.level-fall
	}
	s.level = next
	return entering, sign, leaving
}

// onlyRunsAlong follows meet. It tells an atom that the active ones span, such as a copy of one. Its correlation
// falls as fast as its penalty, so where it seems to cross is rounding alone.
func (s *Solver) onlyRunsAlong(atom int32, rate float64) bool {
	if math.Abs(s.cost[atom]+rate) > 1e-5*s.cost[atom] {
		return false
	}
	s.saved = append(s.saved[:0], s.direction...)
	rest, floor := s.project(atom)
	copy(s.direction, s.saved)
	return !(rest > floor)
}

// firstToCross meets the atom that would enter first along the direction, if any does above
// the least level, or else returns −1. The atom's correlation at each level is end − level·rate.
func (s *Solver) firstToCross(least float64) (atom int32, end, rate float64) {
	if s.scouting {
		return s.scoutToCross(least)
	}
	if s.isScreened() {
		return s.screenToCross(least)
	}
	s.falls, s.earlier = s.earlier, s.falls
	s.correlateSum(s.falls, s.direction)
	s.leaders.byCrossing(s.now, s.falls, s.earlier, s.open, s.level, least)
	atom, level := s.leaders.best()
	if level <= max(least, s.leaders.least) {
		return -1, 0, 0
	}
	s.meet(atom)
	return atom, s.now[atom], s.falls[atom]
}

func (s *Solver) scoutToCross(least float64) (atom int32, end, rate float64) {
	if len(s.atoms) > 0 {
		s.sketch.needGramRow(s.atoms[len(s.atoms)-1])
	}
	atom = s.scout.next(s, least)
	s.scouted += 1 + s.level*sumOfSizes(s.direction)
	if atom < 0 {
		return atom, 0, 0
	}
	s.meet(atom)
	for i, entry := range s.entries {
		rate -= entry * s.direction[i]
	}
	return atom, s.correlationOf(atom) + s.level*rate, rate
}

// scoutReach is how far a polish may move the residual from the scout's.
const scoutReach = 1e-6

// listScouted puts in doubt every atom that the scout's rounding could hide.
func (s *Solver) listScouted() {
	margin := scoutReach + 0x1p-24*float64(s.dim+len(s.atoms)+4)*(1+s.mass()) + 0x1p-22*s.scouted
	s.doubtful = s.scout.appendNear(append(s.doubtful[:0], s.scout.barred...), float32(s.level), float32(margin))
	s.release()
}

// knot certifies the code as it stands, and leaves the path as it is. Outside a scout's path, now holds the segment's ends.
func (s *Solver) knot(buffer []certificate.Entry) certificate.Code {
	s.now, s.earlier = s.earlier, s.now
	s.saved = append(s.saved[:0], s.coef...)
	switch {
	case s.scouting:
		s.listScouted()
	case s.isScreened():
		s.screenedPass(s.count)
		s.listDoubtful()
	default:
		double.SubtractScaled(s.now, s.earlier, s.level, s.falls)
		s.leaders.bySlack(s.now, s.open, s.level)
		s.listDoubtful()
	}
	entries := append(s.savedEntries[:0], s.entries...)
	s.measure()
	s.measureDoubtful()
	code := s.finish(certificate.Path, true, buffer)
	copy(s.coef, s.saved)
	s.entries, s.savedEntries = entries, s.entries
	s.now, s.earlier = s.earlier, s.now
	return code
}
