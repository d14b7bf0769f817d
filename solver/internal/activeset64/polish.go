package activeset64

import (
	"math"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/machine/memory"
)

// measure works out the residual, and how far each active atom's correlation with it is from optimal.
func (s *Solver) measure() {
	s.Measurements++
	s.unit.Subtract(s.residual, s.x, s.coef, s.atoms)
	s.drift = memory.Resize(s.drift, len(s.atoms))
	s.unit.Dots(s.drift, s.residual, s.atoms)
	for i, atom := range s.atoms {
		s.drift[i] -= s.sign[i]*s.level*s.cost[atom] + s.ridge[atom]*s.coef[i]
	}
}

// settle follows measure, and ends with it. It takes Newton steps on the active atoms for as long as they gain digits.
func (s *Solver) settle() {
	for last := math.Inf(1); len(s.atoms) > 0; {
		s.direction = append(s.direction[:0], s.drift...)
		s.factor.Forward(s.direction)
		length := math.Sqrt(s.factor.Backward(s.direction))
		if !(length < last/2) {
			return
		}
		step, blocker := s.reach(1, 1)
		s.move(step)
		last = length
		if blocker >= 0 {
			s.doubtful, last = append(s.doubtful, s.atoms[blocker]), math.Inf(1)
			s.drop(blocker)
		}
		s.measure()
		if blocker < 0 && length*s.factor.Condition() < s.mass()/16 { // a step is off by rounding times the condition
			return
		}
	}
}

// polish goes on until no active or doubtful atom is violated by more than rounding. It fails if another pass is due.
func (s *Solver) polish(reach float64) (optimal bool) {
	s.measure()
	copy(s.mark, s.residual)
	for range 4 + len(s.doubtful) {
		s.settle()
		if !(s.squaredFromMark() <= reach*reach) {
			return false
		}
		s.measureDoubtful()
		if !s.enterDoubtful() {
			s.release()
			return true
		}
		s.measure()
	}
	s.release()
	return false
}

// squaredFromMark returns the square of how far the residual has moved from the mark.
func (s *Solver) squaredFromMark() float64 {
	double.SubtractScaled(s.spare, s.mark, 1, s.residual)
	return double.Squared(s.spare)
}

// measureDoubtful sets the slacks of the doubtful atoms that are not active, and their correlations in now.
func (s *Solver) measureDoubtful() {
	s.doubtful = slices.DeleteFunc(s.doubtful, func(atom int32) bool {
		return math.IsNaN(s.open[atom]) && !slices.Contains(s.spanned, atom)
	})
	s.slacks = memory.Resize(s.slacks, len(s.doubtful))
	s.needRows(s.doubtful...)
	s.unit.Dots(s.slacks, s.residual, s.doubtful)
	for i, atom := range s.doubtful {
		s.now[atom] = s.slacks[i]
		s.slacks[i] = s.leaders.signOf(s.slacks[i])*s.slacks[i] - s.level*s.cost[atom]
	}
}

// enterDoubtful enters the most violated of the doubtful atoms that can enter, and reports whether there was one.
func (s *Solver) enterDoubtful() bool {
	noise := double.Rounding*(1+s.mass()) + 2*largestSize(s.drift)
	for {
		best, most := int32(-1), noise
		for i, atom := range s.doubtful {
			if s.slacks[i] > most && !math.IsNaN(s.open[atom]) {
				best, most = atom, s.slacks[i]
			}
		}
		if best < 0 {
			return false
		}
		s.doubtful = append(s.doubtful, s.atoms...) // any of them may leave
		s.meet(best)
		if s.enter(best, s.leaders.signOf(s.now[best]), most) {
			return true
		}
		s.doubtful = s.doubtful[:len(s.slacks)]
	}
}

func largestSize(values []float64) float64 {
	var largest uint64 // the bits of sizes order like them, with NaN last
	for _, v := range values {
		largest = max(largest, math.Float64bits(v)&math.MaxInt64)
	}
	return math.Float64frombits(largest)
}
