package exact

import (
	"context"
	"math"
)

// Stop ends a path early: at the first knot with so many non-zeros, or at the last of so many knots. The first knot is empty.
type Stop struct{ NonZeros, Knots int }

// Follow codes row i of a batch by least-angle regression with the lasso modification (Efron et al. 2004): it follows the
// optimum as λ falls to the problem's own. A code that it stops early is optimal for the λ that it reached, and is certified
// for that. If visit is not nil, it gets each knot, whose entries are in the storage of buffer like those of the result.
func (s *Solver) Follow(ctx context.Context, batch *Batch, i int, stop Stop, visit func(lambda float64, knot Code), buffer []Entry) Code {
	s.start(batch, i, true)
	target := s.level
	s.level = atLeast(2/s.leastWeight, target) // above every correlation
	copy(s.now, batch.correlationsOf(i))
	clear(s.falls)
	for knots, segments, most := 0, 0, 0; ; segments++ {
		before := s.level
		entering, leaving := s.advance(target)
		if entering < 0 && leaving < 0 {
			break
		}
		if leaving >= 0 {
			s.drop(leaving)
		}
		isNew := s.level < before
		if isNew {
			knots++
		}
		most = max(most, len(s.atoms))
		lost := segments > 100+50*most || segments%64 == 63 && ctx.Err() != nil
		ends := lost || knots >= stop.Knots || entering >= 0 && len(s.atoms) >= stop.NonZeros
		if lost && stop.NonZeros >= s.count {
			break
		}
		var code Code
		if ends || isNew && visit != nil {
			code = s.knot(buffer)
		}
		if isNew && visit != nil {
			visit(s.level*s.length, code)
		}
		if lost {
			code.Excess = Excess(1, 1)
		}
		if ends {
			return code
		}
		if entering >= 0 {
			s.place(entering, s.leaders.signOf(s.now[entering]), 0)
		}
	}
	s.level = target
	s.release()
	s.measure()
	s.settle()
	code, _ := s.conclude(ctx, Path, buffer)
	if visit != nil {
		visit(s.Lambda, code)
	}
	return code
}

// advance moves to the next knot, and returns the atom that is to enter there or the place of the one that is to leave.
// Both are −1 at the target. Meanwhile now holds the correlations that the segment would have at level 0.
func (s *Solver) advance(target float64) (entering int32, leaving int) {
	s.Passes++
	s.direction = resize(s.direction, len(s.atoms))
	for i, atom := range s.atoms {
		s.direction[i] = s.sign[i] * s.weight[atom]
	}
	s.factor.Solve(s.direction)
	s.falls, s.earlier = s.earlier, s.falls
	if s.fromGram {
		s.gram.subtract(s.falls, s.zeros, s.direction, s.atoms)
	} else {
		clear(s.spare)
		s.unit.subtract(s.spare, s.spare, s.direction, s.atoms)
		s.correlate(s.falls, s.spare, 1)
	}
	// Below this level, a crossing would be rounding alone.
	least := max(target, worthEntering*(1+s.mass())/s.leastWeight*0x1p-4)
	s.leaders.byCrossing(s.now, s.falls, s.earlier, s.open, s.level, least)
	entering, next := s.leaders.best()
	if next > least {
		sign := s.leaders.signOf(s.now[entering])
		next = min(sign*s.now[entering]/(s.weight[entering]+sign*s.falls[entering]), s.level)
	} else {
		entering, next = -1, target
	}
	fall, leaving := s.reach(1, s.level-next)
	s.move(fall)
	if leaving >= 0 {
		entering, next = -1, s.level-fall
	}
	s.level = next
	return entering, leaving
}

// knot certifies the code as it stands, and leaves the path as it is.
func (s *Solver) knot(buffer []Entry) Code {
	s.now, s.earlier = s.earlier, s.now
	s.saved = append(s.saved[:0], s.coef...)
	s.pass()
	s.listDoubtful()
	s.measure()
	s.measureDoubtful()
	code := s.finish(Path, true, buffer)
	copy(s.coef, s.saved)
	s.now, s.earlier = s.earlier, s.now
	return code
}

// Whole is the Stop of a path that goes to its end.
var Whole = Stop{math.MaxInt, math.MaxInt}
