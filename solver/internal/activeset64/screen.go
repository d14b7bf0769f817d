package activeset64

import (
	"math"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/internal/machine/memory"
)

// With too many atoms for a Gram matrix, a pass gives estimates. They only rule atoms out: all that their bound leaves open are measured.

func (p *Problem) isScreened() bool {
	return p.Screen != nil && p.count > MaxGramAtoms && !p.Coherent && scan.CanScreen()
}

// screening is a solver's state for such passes.
type screening struct {
	list      scan.Shortlist
	near      []int32   // the listed atoms that can enter
	measured  []float64 // their correlations
	rates     []float64
	ahead     []float64 // the code further along a path
	narrowed  []float32 // a vector like a row
	penalties []float32 // the costs, or empty until they are needed
}

func (s *Solver) narrowRow(x []float64) []float32 {
	s.narrowed = memory.Resize(s.narrowed, memory.RoundUp(s.dim, 16))
	double.NarrowVector(s.narrowed, x[:s.dim], 1)
	return s.narrowed
}

// shortlist sets near to the atoms whose slack may be above −depth, for a residual at a level.
// It keeps only the best if more than enough of them seem violated, and then reports false. Given the residual's code,
// it may list from the sketch, and so the caller's result must not depend on which of the others are listed.
func (s *Solver) shortlist(residual, code []float64, level, depth float64, enough int) (isWhole bool) {
	penalties := s.sketchWeights
	if s.isWeighed() {
		for _, cost := range s.cost[len(s.penalties):] {
			s.penalties = append(s.penalties, float32(min(cost, math.MaxFloat32)))
		}
		penalties = s.penalties
	}
	wish := scan.Wish{Penalty: penalties, Scale: float32(min(level, 1e30)), Signed: s.Signed, Depth: float32(depth), Enough: enough}
	if code == nil || !s.shortlistOnSketch(code, wish) {
		s.list.Ask(s.Screen(), s.narrowRow(residual), wish)
		s.sweep(&s.list.Probe)
	}
	s.near = s.near[:0]
	for _, c := range s.list.Candidates {
		s.near = append(s.near, c.Atom)
	}
	return s.list.IsWhole()
}

// measureNear leaves out the atoms that cannot enter.
func (s *Solver) measureNear(residual []float64) {
	s.near = slices.DeleteFunc(s.near, func(atom int32) bool { return math.IsNaN(s.open[atom]) })
	s.measured = memory.Resize(s.measured, len(s.near))
	s.unit.Dots(s.measured, residual, s.near)
}

func (s *Solver) slackOf(atom int32) float64 {
	return s.leaders.signOf(s.now[atom])*s.now[atom] - s.level*s.open[atom]
}

// screenedPass sets now for the near atoms alone. They are all that are in doubt, unless it has found one to enter.
func (s *Solver) screenedPass(enough int) {
	s.Passes++
	s.unit.Subtract(s.residual, s.x, s.coef, s.atoms)
	var code []float64
	if enough >= s.count {
		code = s.coef
	}
	isWhole, l := s.shortlist(s.residual, code, s.level, inDoubt*(1+s.mass()), enough), &s.leaders
	s.measureNear(s.residual)
	l.empty()
	for i, atom := range s.near {
		s.now[atom] = s.measured[i]
		l.offer(atom, s.slackOf(atom))
	}
	if _, slack := l.best(); !isWhole && slack <= worthEntering*(1+s.mass()) {
		s.screenedPass(s.count)
	}
}

// screenToCross is firstToCross. A slack is convex along a segment, so all atoms that
// cross above a level are violated at it. The last pass's atoms say which level to try.
func (s *Solver) screenToCross(least float64) (atom int32, end, rate float64) {
	s.unit.Subtract(s.residual, s.x, s.coef, s.atoms)
	clear(s.outside)
	s.unit.Subtract(s.outside, s.outside, s.direction, s.atoms)
	atom = -1
	highest := s.leaders.keyOf(int32(s.count), least)
	for passes, isWhole := 0, false; ; passes++ {
		s.measureNear(s.residual)
		s.rates = memory.Resize(s.rates, len(s.near))
		s.unit.Dots(s.rates, s.outside, s.near)
		before := highest
		for i, j := range s.near {
			jEnd := s.measured[i] + s.level*s.rates[i]
			if key := s.leaders.keyOf(j, s.leaders.crossingOf(jEnd, s.rates[i], s.open[j], s.level, least)); key > highest {
				highest, atom, end, rate = key, j, jEnd, s.rates[i]
			}
		}
		if isWhole {
			break
		}
		_, level := s.leaders.split(highest)
		double.SubtractScaled(s.spare, s.residual, level-s.level, s.outside)
		enough := Lanes + len(s.atoms)
		if highest == before && passes > 0 { // atoms that only seemed to cross have crowded out the others
			enough = s.count
		}
		s.ahead = append(s.ahead[:0], s.coef...)
		for i, rate := range s.direction {
			s.ahead[i] += (s.level - level) * rate
		}
		isWhole = s.shortlist(s.spare, s.ahead, level, 0, enough)
	}
	if atom >= 0 {
		s.meet(atom)
	}
	return atom, end, rate
}
