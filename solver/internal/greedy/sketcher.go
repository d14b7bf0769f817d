package greedy

import (
	"math"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/solver/internal/certificate"
	"github.com/sparselex/sparselex/solver/problem"
)

// sketcher is forward selection on a sketch. It keeps every atom's coordinates in an orthonormal basis of the chosen ones.
type sketcher struct {
	correlations, distances []float32 // with the residual; from the chosen atoms' span, squared
	divisors                []float32 // of the squared correlations, which rank the atoms
	relative                []float32 // room for those, if they are not the distances
	coordinates             []float32 // a row for each chosen atom

	entries, out, along []float32 // the newest atom's row of the Gram matrix, its row of coordinates, and its own coordinates
	perDistance, step   float32
	least, floor        float32
	number              [Lanes]int32
	counting            []int32
	best                int32
}

func (p *sketcher) start(s *Pursuer) {
	if p.correlations == nil {
		p.correlations, p.distances = memory.Aligned[float32](s.Width), memory.Aligned[float32](s.Width)
		p.floor, p.least = 1e-6, 1e-20
		for i := range p.number {
			p.number[i] = int32(i)
		}
	}
	s.copyDivisors(p.distances, false)
	p.divisors = p.distances
	if s.Kind == problem.GreedyByCorrelation {
		p.relative = memory.Resize(p.relative, s.Width)
		s.copyDivisors(p.relative, true)
		p.divisors = p.relative
	}
	// A step of nothing ranks the atoms.
	p.entries, p.perDistance, p.step = s.Sketched(), 0, 0
	copy(p.correlations, p.entries)
	p.reserve(0)
	pursuitStep(p, nil)
}

// reserve points out at the row for the atom after n others.
func (p *sketcher) reserve(n int) {
	width := len(p.correlations)
	if n == len(p.counting) {
		p.coordinates = append(memory.Aligned[float32]((2*n + 12) * width)[:0], p.coordinates...)[:(2*n+12)*width]
		for i := n; i < 2*n+12; i++ {
			p.counting = append(p.counting, int32(i))
		}
	}
	p.out, p.along = p.coordinates[n*width:][:width], memory.Resize(p.along, n)
}

// pursueSketch fails where float32 cannot be trusted to choose: an atom lies almost in the span of the others, or the residual is nearly gone.
func (s *Pursuer) pursueSketch(l limits) (code certificate.Code, trusted bool) {
	const leastDistance, leastGain, leastLeft = 1e-3, 1e-9, 1e-5
	p, left := &s.sketcher, 1.0
	p.start(s)
	s.halfway = s.halfway[:0]
	for n := 0; n < l.atoms && (left > l.error || l.error < leastLeft); n++ {
		atom := p.best
		if left < leastLeft || atom < 0 || !(p.distances[atom] > leastDistance) {
			return code, false
		}
		p.reserve(n)
		s.Row = memory.Resize(s.Row, n)
		for i := range p.along {
			p.along[i] = p.coordinates[i*s.Width+int(atom)]
			s.Row[i] = float64(p.along[i])
		}
		rest, correlation := float64(p.distances[atom]), float64(p.correlations[atom])
		gain := correlation * correlation / rest
		if gain <= l.gain {
			break
		}
		if gain < leastGain {
			return code, false
		}
		s.Add(atom, 1, 0, rest)
		perDistance := s.Factor.PerDiagonal(n)
		s.halfway, left = append(s.halfway, correlation*perDistance), left-gain
		if n+1 < l.atoms && left > l.error {
			s.Passes64++
			p.entries, p.perDistance, p.step = s.SketchRow(atom), float32(perDistance), float32(correlation*perDistance)
			p.distances[atom] = float32(math.NaN())
			pursuitStep(p, p.counting[:n])
		}
	}
	copy(s.Coef, s.halfway)
	s.Factor.Backward(s.Coef)
	s.Measure()
	if !s.Narrow {
		s.SettleRoughly()
	}
	if l.error > 0 && left <= l.error && double.Squared(s.Residual) > l.error {
		return code, false
	}
	code = s.finishPursuit(certificate.Float32, l)
	return code, s.Narrow && code.Converged(certificate.Excess32) || code.Converged(certificate.Excess64) && code.Violation < 1e-13
}

func pursuitStepGo(p *sketcher, atoms []int32) {
	highest, width := p.least, len(p.correlations)
	p.best = -1
	for j := range width {
		outside := p.entries[j]
		for i, row := range atoms {
			outside -= p.along[i] * p.coordinates[int(row)*width+j]
		}
		p.out[j] = outside * p.perDistance
		p.correlations[j] -= p.step * p.out[j]
		p.distances[j] -= p.out[j] * p.out[j]
		if key := p.correlations[j] * p.correlations[j] / (float32(math.Abs(float64(p.divisors[j]))) + p.floor); key > highest {
			highest, p.best = key, int32(j)
		}
	}
}
