package activeset64

import (
	"context"
	"math"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/solver/internal/certificate"
	"github.com/sparselex/sparselex/solver/problem"
)

// Pursue codes row i of a batch greedily, in the storage of buffer. The certificate is that of least squares on the atoms that it chose.
func (s *Solver) Pursue(ctx context.Context, batch *Batch, i int, buffer []certificate.Entry) certificate.Code {
	length := batch.lengths[i]
	if length == 0 {
		return certificate.Code{Entries: buffer, Rung: certificate.Float64}
	}
	limits := limits{s.NonZeros, s.Bound / length / length, s.LeastGain / length / length}
	if s.Signed && !s.Coherent && s.useSketch() {
		s.begin(batch, i, false)
		if code, trusted := s.pursueSketch(limits, buffer); trusted {
			return code
		}
		s.Redone++
	}
	s.begin(batch, i, true)
	s.pursue(ctx, limits)
	s.measure()
	s.settle()
	s.measureDoubtful() // those that settling took to zero
	return s.finishPursuit(certificate.Float64, limits, buffer)
}

func (s *Solver) begin(batch *Batch, i int, fromGram bool) {
	s.start(batch, i, fromGram)
	s.level, s.free, s.slacks = 0, s.Signed, s.slacks[:0]
}

// limits end a pursuit of a row at unit length.
type limits struct {
	atoms       int
	error, gain float64
}

func (s *Solver) pursue(ctx context.Context, l limits) {
	isScreened := s.isScreened()
	switch {
	case isScreened:
		s.ranker.start(s)
	case s.Kind == problem.GreedyByCorrelation:
		for j, weight := range s.weight {
			s.distances[j] = weight / s.leastWeight * weight / s.leastWeight
		}
	default:
		s.startDistances()
	}
	left := 1.0
	isCurrent := false // now has the residual's correlations
	for steps := 0; len(s.atoms) < l.atoms && left > l.error && steps < 100+10*s.count && ctx.Err() == nil; steps++ {
		if threshold := worthEntering * (1 + s.mass()); isScreened {
			s.rankScreened(threshold)
		} else {
			if !isCurrent {
				s.correlateResidual()
			}
			s.leaders.byGain(s.now, s.open, s.distances, 0, threshold)
		}
		atom, key := s.leaders.best()
		if key <= s.leaders.least {
			break
		}
		s.meet(atom)
		rest, floor := s.project(atom)
		if !(rest > floor) && s.free {
			s.holdBack(atom)
			continue
		}
		slack := math.Abs(s.now[atom])
		if slack*slack <= l.gain*rest {
			break
		}
		step := s.now[atom] / rest
		s.tracking = s.tracking && (!s.free || len(s.atoms)+1 < l.atoms)
		if isScreened {
			s.noteDirection(atom)
		}
		changes := s.changes
		s.enter(atom, s.leaders.signOf(step), slack)
		for i := len(s.atoms) - 2; i >= 0 && !s.free; i-- {
			if s.coef[i] < 16*double.Rounding { // the step ended just as it reached zero, and it must not fill a place
				s.drop(i)
			}
		}
		// After a step that drops no atom, the distances' pass gives the correlations too, while it loses few digits.
		isCurrent = s.changes == changes+1 && s.tracking && rest > 1e-3 && slack > 1e-4
		if isCurrent {
			double.SubtractScaled(s.now, s.now, step, s.change)
		}
		if l.error > 0 {
			s.unit.Subtract(s.residual, s.x, s.coef, s.atoms)
			left = double.Squared(s.residual)
		}
	}
	s.tracking = false
}

func (s *Solver) finishPursuit(rung certificate.Rung, l limits, buffer []certificate.Entry) certificate.Code {
	code := s.finish(rung, true, buffer)
	hasBound := l.error > 0 || l.atoms >= math.MaxInt32 // where nothing else would stop it, a bound of zero is meant
	code.Unmet = hasBound && code.Error/s.length/s.length > l.error+certificate.Negligible && len(s.atoms) < l.atoms && l.gain == 0
	return code
}

// pursuer is forward selection on a sketch. It keeps every atom's coordinates in an orthonormal basis of the chosen ones.
type pursuer struct {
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

func (p *pursuer) start(s *Solver) {
	if p.correlations == nil {
		p.correlations, p.distances = memory.Aligned[float32](s.width), memory.Aligned[float32](s.width)
		p.floor, p.least = 1e-6, 1e-20
		for i := range p.number {
			p.number[i] = int32(i)
		}
	}
	s.copyDivisors(p.distances, false)
	p.divisors = p.distances
	if s.Kind == problem.GreedyByCorrelation {
		p.relative = memory.Resize(p.relative, s.width)
		s.copyDivisors(p.relative, true)
		p.divisors = p.relative
	}
	// A step of nothing ranks the atoms.
	p.entries, p.perDistance, p.step = s.batch.sketchOf(s.index), 0, 0
	copy(p.correlations, p.entries)
	p.reserve(0)
	pursuitStep(p, nil)
}

// reserve points out at the row for the atom after n others.
func (p *pursuer) reserve(n int) {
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
func (s *Solver) pursueSketch(l limits, buffer []certificate.Entry) (code certificate.Code, trusted bool) {
	const leastDistance, leastGain, leastLeft = 1e-3, 1e-9, 1e-5
	p, left := &s.pursuer, 1.0
	p.start(s)
	s.halfway = s.halfway[:0]
	for n := 0; n < l.atoms && (left > l.error || l.error < leastLeft); n++ {
		atom := p.best
		if left < leastLeft || atom < 0 || !(p.distances[atom] > leastDistance) {
			return code, false
		}
		p.reserve(n)
		s.row = memory.Resize(s.row, n)
		for i := range p.along {
			p.along[i] = p.coordinates[i*s.width+int(atom)]
			s.row[i] = float64(p.along[i])
		}
		rest, correlation := float64(p.distances[atom]), float64(p.correlations[atom])
		gain := correlation * correlation / rest
		if gain <= l.gain {
			break
		}
		if gain < leastGain {
			return code, false
		}
		s.add(atom, 1, 0, rest)
		perDistance := s.factor.PerDiagonal(n)
		s.halfway, left = append(s.halfway, correlation*perDistance), left-gain
		if n+1 < l.atoms && left > l.error {
			s.Passes++
			s.sketch.needGramRow(atom)
			p.entries, p.perDistance, p.step = s.sketch.gram.entries[int(atom)*s.width:], float32(perDistance), float32(correlation*perDistance)
			p.distances[atom] = float32(math.NaN())
			pursuitStep(p, p.counting[:n])
		}
	}
	copy(s.coef, s.halfway)
	s.factor.Backward(s.coef)
	s.measure()
	if !s.Narrow {
		s.settleRoughly()
	}
	if l.error > 0 && left <= l.error && double.Squared(s.residual) > l.error {
		return code, false
	}
	code = s.finishPursuit(certificate.Float32, l, buffer)
	return code, s.Narrow && code.Converged(certificate.Excess32) || code.Converged(certificate.Excess64) && code.Violation < 1e-13
}

// settleRoughly is settle for a factor from float32, with which each step gains some six digits.
func (s *Solver) settleRoughly() {
	for steps := 0; steps < 4 && largestSize(s.drift) > 4*double.Rounding*(1+s.mass()); steps++ {
		s.direction = append(s.direction[:0], s.drift...)
		s.factor.Solve(s.direction)
		s.move(1)
		s.measure()
	}
}

// copyDivisors sets dst to what the squared correlations are divided by before any step, or to NaN for an atom that is left out.
func (s *Solver) copyDivisors(dst []float32, byCorrelation bool) {
	if byCorrelation {
		copy(dst, s.sketchDivisors)
	} else {
		copy(dst, s.sketchDistances)
	}
	if s.isWeighed() {
		for j, cost := range s.cost {
			dst[j] += float32(0 * cost)
		}
	}
}

// setSketchWeights follows the weights in float64.
func (p *Problem) setSketchWeights() {
	double.NarrowVector(p.sketchWeights, p.weight, 1)
	for j, weight := range p.weight {
		relative := weight / p.leastWeight
		p.sketchDistances[j], p.sketchDivisors[j] = float32(1+0*weight), float32(relative*relative)
	}
}

func pursuitStepGo(p *pursuer, atoms []int32) {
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
