package activeset64

import (
	"math"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/machine/memory"
)

// SetResidual works out that of the code.
func (s *Solver) SetResidual() { s.Unit.Subtract(s.Residual, s.x, s.Coef, s.Support) }

// Measure works out the residual, and how far each active atom's correlation with it is from optimal.
func (s *Solver) Measure() {
	s.Measurements64++
	s.SetResidual()
	s.drift = memory.Resize(s.drift, len(s.Support))
	s.Unit.Dots(s.drift, s.Residual, s.Support)
	for i, atom := range s.Support {
		s.drift[i] -= s.Sign[i]*s.Level*s.Cost[atom] + s.Ridge[atom]*s.Coef[i]
	}
}

// Settle follows Measure, and ends with it. It takes Newton steps on the active atoms for as long as they gain digits.
func (s *Solver) Settle() {
	for last := math.Inf(1); len(s.Support) > 0; {
		s.Direction = append(s.Direction[:0], s.drift...)
		s.Factor.Forward(s.Direction)
		length := math.Sqrt(s.Factor.Backward(s.Direction))
		if !(length < last/2) {
			return
		}
		step, blocker := s.Reach(1, 1)
		s.Move(step)
		last = length
		if blocker >= 0 {
			s.Doubtful, last = append(s.Doubtful, s.Support[blocker]), math.Inf(1)
			s.Drop(blocker)
		}
		s.Measure()
		if blocker < 0 && length*s.Factor.Condition() < s.Mass()/16 { // a step is off by rounding times the condition
			return
		}
	}
}

// Polish goes on until no active or doubtful atom is violated by more than rounding. It fails if another pass is due.
func (s *Solver) Polish(reach float64) (optimal bool) {
	s.Measure()
	copy(s.mark, s.Residual)
	for range 4 + len(s.Doubtful) {
		s.Settle()
		if !(s.squaredFromMark() <= reach*reach) {
			return false
		}
		s.MeasureDoubtful()
		if !s.enterDoubtful() {
			s.Release()
			return true
		}
		s.Measure()
	}
	s.Release()
	return false
}

// squaredFromMark returns the square of how far the residual has moved from the mark.
func (s *Solver) squaredFromMark() float64 {
	double.SubtractScaled(s.Spare, s.mark, 1, s.Residual)
	return double.Squared(s.Spare)
}

// MeasureDoubtful sets the slacks of the doubtful atoms that are not active, and their correlations in Correlations.
func (s *Solver) MeasureDoubtful() {
	s.Doubtful = slices.DeleteFunc(s.Doubtful, func(atom int32) bool {
		return math.IsNaN(s.Open[atom]) && !slices.Contains(s.Spanned, atom)
	})
	s.slacks = memory.Resize(s.slacks, len(s.Doubtful))
	s.needRows(s.Doubtful...)
	s.Unit.Dots(s.slacks, s.Residual, s.Doubtful)
	for i, atom := range s.Doubtful {
		s.Correlations[atom] = s.slacks[i]
		s.slacks[i] = s.Leaders.SignOf(s.slacks[i])*s.slacks[i] - s.Level*s.Cost[atom]
	}
}

// enterDoubtful enters the most violated of the doubtful atoms that can enter, and reports whether there was one.
func (s *Solver) enterDoubtful() bool {
	noise := double.Rounding*(1+s.Mass()) + 2*largestSize(s.drift)
	for {
		best, most := int32(-1), noise
		for i, atom := range s.Doubtful {
			if s.slacks[i] > most && !math.IsNaN(s.Open[atom]) {
				best, most = atom, s.slacks[i]
			}
		}
		if best < 0 {
			return false
		}
		s.Doubtful = append(s.Doubtful, s.Support...) // any of them may leave
		s.Meet(best)
		if s.Enter(best, s.Leaders.SignOf(s.Correlations[best]), most) {
			return true
		}
		s.Doubtful = s.Doubtful[:len(s.slacks)]
	}
}

func largestSize(values []float64) float64 {
	var largest uint64 // the bits of sizes order like them, with NaN last
	for _, v := range values {
		largest = max(largest, math.Float64bits(v)&math.MaxInt64)
	}
	return math.Float64frombits(largest)
}

// SettleRoughly is Settle for a factor from float32, with which each step gains some six digits.
func (s *Solver) SettleRoughly() {
	for steps := 0; steps < 4 && largestSize(s.drift) > 4*double.Rounding*(1+s.Mass()); steps++ {
		s.Direction = append(s.Direction[:0], s.drift...)
		s.Factor.Solve(s.Direction)
		s.Move(1)
		s.Measure()
	}
}
