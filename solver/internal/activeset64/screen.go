package activeset64

import (
	"math"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/internal/machine/memory"
)

// With too many atoms for a Gram matrix, a pass gives estimates. They only rule atoms out: all that their bound leaves open are measured.

// IsScreened reports whether passes are such.
func (p *Problem) IsScreened() bool {
	return p.Screen != nil && p.Count > scan.MaxGramAtoms && !p.Coherent && scan.CanScreen()
}

// screening is a solver's state for such passes.
type screening struct {
	list               scan.Shortlist
	Near               []int32   // the listed atoms that can enter
	Measured           []float64 // their correlations
	estimates, factors []float32 // for the sketch
	narrowed           []float32 // a vector like a row
	penalties          []float32 // the costs, or empty until they are needed
}

// NarrowRow returns a vector in float32, padded for the screen. It is valid until the next call.
func (s *Solver) NarrowRow(x []float64) []float32 {
	s.narrowed = memory.Resize(s.narrowed, memory.RoundUp(s.Dim, 16))
	double.NarrowVector(s.narrowed, x[:s.Dim], 1)
	return s.narrowed
}

// Shortlist sets Near to the atoms whose slack may be above −depth, for a residual at a level.
// It keeps only the best if more than enough of them seem violated, and then reports false. Given the residual's code,
// it may list from the sketch, and so the caller's result must not depend on which of the others are listed.
func (s *Solver) Shortlist(residual, code []float64, level, depth float64, enough int) (isWhole bool) {
	penalties := s.SketchWeights
	if s.IsWeighed() {
		for _, cost := range s.Cost[len(s.penalties):] {
			s.penalties = append(s.penalties, float32(min(cost, math.MaxFloat32)))
		}
		penalties = s.penalties
	}
	wish := scan.Wish{Penalty: penalties, Scale: float32(min(level, 1e30)), Signed: s.Signed, Depth: float32(depth), Enough: enough}
	if code == nil || !s.shortlistOnSketch(code, wish) {
		s.list.Ask(s.Screen(), s.NarrowRow(residual), wish)
		s.Sweep(&s.list.Probe)
	}
	s.Near = s.Near[:0]
	for _, c := range s.list.Candidates {
		s.Near = append(s.Near, c.Atom)
	}
	return s.list.IsWhole()
}

// MeasureNear leaves out the atoms that cannot enter.
func (s *Solver) MeasureNear(residual []float64) {
	s.Near = slices.DeleteFunc(s.Near, func(atom int32) bool { return math.IsNaN(s.Open[atom]) })
	s.Measured = memory.Resize(s.Measured, len(s.Near))
	s.Unit.Dots(s.Measured, residual, s.Near)
}

func (s *Solver) slackOf(atom int32) float64 {
	return s.Leaders.SignOf(s.Correlations[atom])*s.Correlations[atom] - s.Level*s.Open[atom]
}

// ScreenedPass sets Correlations for the near atoms alone. They are all that are in doubt, unless it has found one to enter.
func (s *Solver) ScreenedPass(enough int) {
	s.Passes64++
	s.SetResidual()
	var code []float64
	if enough >= s.Count {
		code = s.Coef
	}
	isWhole, l := s.Shortlist(s.Residual, code, s.Level, inDoubt*(1+s.Mass()), enough), &s.Leaders
	s.MeasureNear(s.Residual)
	l.Empty()
	for i, atom := range s.Near {
		s.Correlations[atom] = s.Measured[i]
		l.Offer(atom, s.slackOf(atom))
	}
	if _, slack := l.Best(); !isWhole && slack <= WorthEntering*(1+s.Mass()) {
		s.ScreenedPass(s.Count)
	}
}
