package activeset64

import (
	"context"
	"math"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver/internal/certificate"
	"github.com/sparselex/sparselex/solver/problem"
)

// Weigh multiplies each atom's penalty, for the rows to come, by row i of weights, which may be nil.
func (s *Solver) Weigh(weights matrix.Floats, i int) {
	s.cost, s.leastCost, s.mostCost, s.penalties = s.weight, s.leastWeight, s.mostWeight, s.penalties[:0]
	if weights == nil {
		return
	}
	s.cost = s.ownCost
	double.WidenRow(s.cost, weights, i, 1)
	extremes := [2]float64{math.MaxFloat64, 0}
	weigh(s.cost, s.weight, &extremes)
	if extremes[1] >= problem.InfiniteWeight*s.leastWeight {
		double.WidenRow(s.cost, weights, i, 1)
		for j, weight := range s.cost {
			if weight >= problem.InfiniteWeight {
				s.cost[j] = math.NaN()
			}
		}
		extremes = [2]float64{math.MaxFloat64, 0}
		weigh(s.cost, s.weight, &extremes)
	}
	s.leastCost, s.mostCost = extremes[0], extremes[1]
}

func (s *Solver) isWeighed() bool { return &s.cost[0] != &s.weight[0] }

func weighGo(costs, weights []float64, extremes *[2]float64) {
	for j := range costs {
		costs[j] *= weights[j]
		if !math.IsNaN(costs[j]) {
			extremes[0], extremes[1] = min(extremes[0], costs[j]), max(extremes[1], costs[j])
		}
	}
}

// Refit gives the atoms of a code of row i of a batch their least-squares values, in its own storage. Unless they
// are free, those of a non-negative problem stay so. The objective is then that of the refit.
func (s *Solver) Refit(batch *Batch, i int, code certificate.Code, free bool) certificate.Code {
	s.start(batch, i, false)
	if s.length == 0 {
		return code
	}
	s.level, s.free, s.kind = 0, s.Signed || free, problem.Penalised
	for _, entry := range code.Entries {
		s.meet(entry.Atom)
		s.place(entry.Atom, s.leaders.signOf(entry.Value), math.Abs(entry.Value)/s.length/s.weight[entry.Atom])
	}
	s.release()
	refit := s.finish(code.Rung, s.polish(math.Inf(1)), code.Entries[:0])
	refit.Violation, refit.Excess, refit.Unmet = max(refit.Violation, code.Violation), max(refit.Excess, code.Excess), code.Unmet
	return refit
}

// aim is where a bound stands, for a code that is optimal at its level.
type aim struct {
	next     float64 // the level that would meet the bound, if no atom came or went
	miss     float64 // how far the code is on the bound's wrong side, or its right side if negative
	mustRise bool    // the level is too low
	isMet    bool
}

// aimAtBound follows measure. It leaves in direction how fast each coefficient rises as the level falls.
func (s *Solver) aimAtBound() aim {
	const near = 1e-13
	s.direction = memory.Resize(s.direction, len(s.atoms))
	for i, atom := range s.atoms {
		s.direction[i] = s.sign[i] * s.cost[atom]
	}
	slope := s.factor.Forward(s.direction)
	s.factor.Backward(s.direction)
	if s.Kind == problem.MaxL1 {
		spent := s.spent()
		miss := spent - s.Bound/s.length
		return aim{s.level + miss/slope, miss, miss > 0, math.Abs(miss) <= near*spent}
	}
	// At a level higher by δ, the residual is less by δ·spare.
	clear(s.spare)
	s.unit.Subtract(s.spare, s.spare, s.direction, s.atoms)
	squares := double.Squared(s.residual)
	rise, curve := -double.Dot(s.spare, s.residual), double.Squared(s.spare)
	for i, atom := range s.atoms {
		ridge, coef, fall := s.ridge[atom], s.coef[i], s.direction[i]
		squares, rise, curve = squares+ridge*coef*coef, rise-ridge*coef*fall, curve+ridge*fall*fall
	}
	miss, next := squares-s.Bound/s.length/s.length, 0.0
	if room := rise*rise - curve*miss; room > 0 {
		next = s.level - miss/(rise+math.Sqrt(room))
	}
	return aim{next, miss, miss < 0, math.Abs(miss) <= near*math.Sqrt(squares)*(1+s.mass())/16+1e-26}
}

// narrow rounds a coefficient to float32, in the direction that keeps a bound which binds.
func (s *Solver) narrow(value float64) float64 {
	kept := float32(value)
	switch grown := math.Abs(float64(kept)) - math.Abs(value); {
	case s.level == 0 || math.Abs(grown) <= 16*double.Rounding*math.Abs(value) || math.IsInf(float64(kept), 0):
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
		if !a.mustRise && s.level == 0 || a.mustRise && s.spent() == 0 { // the bound does not bind, or cannot be met
			s.miss = 0
			return true
		}
		if a.isMet {
			return true
		}
		if a.mustRise {
			low = s.level
		} else {
			high = s.level
		}
		next := s.nextLevel(a, low, high, changes == s.changes)
		if next <= low || next >= high {
			return true // the certificate counts what is left
		}
		changes = s.changes
		reach = (reach - math.Abs(next-s.level)*s.mostCost) / 2
		s.setLevel(next)
		if reach > 0 && s.polish(reach) {
			continue
		}
		reach = 0
		s.measure()
		s.settle()
		if !s.optimise(ctx) {
			return false
		}
	}
	return false
}

// spent returns the code's penalty at level 1.
func (s *Solver) spent() (sum float64) {
	for i, atom := range s.atoms {
		sum += s.cost[atom] * math.Abs(s.coef[i])
	}
	return sum
}

// nextLevel falls in short steps while atoms come and go, as a long one would bring in far too many.
func (s *Solver) nextLevel(a aim, low, high float64, isSteady bool) float64 {
	next := double.AtLeast(a.next, 0)
	if next < s.level/4 && s.level*s.mostCost > 1e-13 {
		if _, blocker := s.reach(1, s.level-next); blocker >= 0 || !isSteady {
			next = s.level / 4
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

func (s *Solver) setLevel(level float64) {
	if s.free {
		for i, c := range s.coef {
			s.sign[i] = math.Copysign(1, c)
		}
	}
	s.level, s.free = level, s.Signed && level == 0
}
