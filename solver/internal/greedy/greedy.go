// Package greedy is forward selection and orthogonal matching pursuit. Where it can, it chooses
// atoms in float32 (sketcher.go) or in 8 bits (ranker.go), and only measures them in float64.
package greedy

import (
	"context"
	"math"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/solver/internal/activeset64"
	"github.com/sparselex/sparselex/solver/internal/certificate"
	"github.com/sparselex/sparselex/solver/problem"
)

// Lanes is the number of atoms that kernels take at a time.
const Lanes = activeset64.Lanes

// Pursuer adds atoms to its Solver's active set, one at a time. Nothing else needs to be set.
type Pursuer struct {
	*activeset64.Solver
	sketcher sketcher
	ranker   ranker
	halfway  []float64 // the code, after the forward half of its solve

	firstDistances, firstDivisors []float32 // of all atoms, before any step
	madeFor                       int       // the problem's version
}

// Pursue codes the row in hand. The certificate is that of least squares on the atoms that it chose.
func (s *Pursuer) Pursue(ctx context.Context) certificate.Code {
	if s.Length == 0 {
		return certificate.Code{Rung: certificate.Float64}
	}
	limits := limits{s.NonZeros, s.Bound / s.Length / s.Length, s.LeastGain / s.Length / s.Length}
	if s.Signed && !s.Coherent && s.UseSketch() {
		s.begin(false)
		if code, trusted := s.pursueSketch(limits); trusted {
			return code
		}
		s.Redone++
	}
	s.begin(true)
	s.pursue(ctx, limits)
	s.Measure()
	s.Settle()
	s.MeasureDoubtful() // those that settling took to zero
	return s.finishPursuit(certificate.Float64, limits)
}

func (s *Pursuer) begin(fromGram bool) {
	s.Start(fromGram)
	s.Level, s.Free = 0, s.Signed
}

// limits end a pursuit of a row at unit length.
type limits struct {
	atoms       int
	error, gain float64
}

func (s *Pursuer) pursue(ctx context.Context, l limits) {
	isScreened := s.IsScreened()
	switch {
	case isScreened:
		s.ranker.start(s)
	case s.Kind == problem.GreedyByCorrelation:
		for j := range s.Distances {
			s.Distances[j] = s.divisorOf(j)
		}
	default:
		s.StartDistances()
	}
	left := 1.0
	isCurrent := false // Correlations has the residual's correlations
	for steps := 0; len(s.Support) < l.atoms && left > l.error && steps < 100+10*s.Count && ctx.Err() == nil; steps++ {
		if threshold := activeset64.WorthEntering * (1 + s.Mass()); isScreened {
			s.rankScreened(threshold)
		} else {
			if !isCurrent {
				s.CorrelateResidual()
			}
			s.Leaders.ByGain(s.Correlations, s.Open, s.Distances, 0, threshold)
		}
		atom, key := s.Leaders.Best()
		if key <= s.Leaders.Least {
			break
		}
		s.Meet(atom)
		rest, floor := s.Project(atom)
		if !(rest > floor) && s.Free {
			s.HoldBack(atom)
			continue
		}
		slack := math.Abs(s.Correlations[atom])
		if slack*slack <= l.gain*rest {
			break
		}
		step := s.Correlations[atom] / rest
		s.Tracking = s.Tracking && (!s.Free || len(s.Support)+1 < l.atoms)
		if isScreened {
			s.noteDirection(atom)
		}
		changes := s.Changes
		s.Enter(atom, s.Leaders.SignOf(step), slack)
		for i := len(s.Support) - 2; i >= 0 && !s.Free; i-- {
			if s.Coef[i] < 16*double.Rounding { // the step ended just as it reached zero, and it must not fill a place
				s.Drop(i)
			}
		}
		// After a step that drops no atom, the distances' pass gives the correlations too, while it loses few digits.
		isCurrent = s.Changes == changes+1 && s.Tracking && rest > 1e-3 && slack > 1e-4
		if isCurrent {
			double.SubtractScaled(s.Correlations, s.Correlations, step, s.Change)
		}
		if l.error > 0 {
			s.SetResidual()
			left = double.Squared(s.Residual)
		}
	}
	s.Tracking = false
}

func (s *Pursuer) finishPursuit(rung certificate.Rung, l limits) certificate.Code {
	code := s.Finish(rung, true)
	hasBound := l.error > 0 || l.atoms >= math.MaxInt32 // where nothing else would stop it, a bound of zero is meant
	code.Unmet = hasBound && code.Error/s.Length/s.Length > l.error+certificate.Negligible && len(s.Support) < l.atoms && l.gain == 0
	return code
}

// divisorOf returns what an atom's squared correlation is divided by, to rank it as the caller's own atom.
func (s *Pursuer) divisorOf(atom int) float64 {
	return s.Weight[atom] / s.LeastWeight * s.Weight[atom] / s.LeastWeight
}

// copyDivisors sets dst to what the squared correlations are divided by before any step, or to NaN for an atom that is left out.
func (s *Pursuer) copyDivisors(dst []float32, byCorrelation bool) {
	if s.madeFor != s.Version {
		s.madeFor, s.firstDistances, s.firstDivisors = s.Version, s.firstDistances[:0], s.firstDivisors[:0]
		for j, weight := range s.Weight {
			s.firstDistances, s.firstDivisors = append(s.firstDistances, float32(1+0*weight)), append(s.firstDivisors, float32(s.divisorOf(j)))
		}
	}
	if byCorrelation {
		copy(dst, s.firstDivisors)
	} else {
		copy(dst, s.firstDistances)
	}
	if s.IsWeighed() {
		for j, cost := range s.Cost {
			dst[j] += float32(0 * cost)
		}
	}
}
