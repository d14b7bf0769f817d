package activeset64

import (
	"math"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/solver/problem"
)

// ranker chooses greedily among too many atoms for a Gram matrix. Each step moves the residual along one new direction, and one
// 8-bit product with that updates both the atoms' correlations and their distances from the span. What rounding took from
// a direction is added to the next, so errors do not build up. The few atoms that the bounds leave in the running are measured.
type ranker struct {
	probe                   scan.Probe
	correlations, distances []float32 // estimates; a distance is NaN for an atom that cannot enter
	tracked                 []float64 // the vector that those correlations are of
	rounded, gap            []float64
	barred                  []int32
	hasDirection            bool    // outside has one, which no pass has seen
	noise                   float64 // of float32, in the correlations
	deviations              float64 // of the rounded directions from the true ones, squared
	firstChange             int
	sketchRanking

	// For the kernel. A correlation is off by at most margin + length·extraLoss, and a distance is at least floor + slope·estimate.
	step, share, length, margin, floor, slope float32
	bar                                       float32 // a gain that the leader is sure of
	magnitude                                 uint32
	threshold                                 float32
	byCorrelation                             bool
	extraLoss                                 []float32
	leader                                    int32
	listed                                    []scan.Candidate // with the most that each can gain
}

func (r *ranker) start(s *Solver) {
	if r.correlations == nil {
		r.correlations, r.distances = memory.Aligned[float32](s.width), memory.Aligned[float32](s.width)
		all := double.NewBlock(3, s.dim)
		r.tracked, r.rounded, r.gap, r.probe.Take = all.Row(0), all.Row(1), all.Row(2), r.take
	}
	if r.magnitude = math.MaxUint32; s.Signed {
		r.magnitude >>= 1
	}
	r.byCorrelation = s.Kind == problem.GreedyByCorrelation
	s.copyDivisors(r.distances, r.byCorrelation)
	r.barred, r.hasDirection, r.deviations, r.firstChange = r.barred[:0], false, 0, s.changes
	r.forget()
	r.onSketch, r.blur = s.RanksOnSketch(), 0
}

func (r *ranker) forget() {
	clear(r.correlations)
	clear(r.tracked)
	r.noise = 0
}

// noteDirection follows project, and comes before the atom enters. If others leave as it does, distances are only more cautious.
func (s *Solver) noteDirection(atom int32) {
	s.unit.Subtract(s.outside, s.unit.Row(int(atom)), s.direction, s.atoms)
	r, perLength := &s.ranker, double.Reciprocal(math.Sqrt(double.Squared(s.outside)))
	double.Scale(s.outside, s.outside, perLength)
	if r.hasDirection = !r.byCorrelation; r.onSketch {
		r.setTerms(s.atoms, s.direction, -perLength)
		r.terms, r.factors = append(r.terms, atom), append(r.factors, float32(perLength))
	}
}

// rankScreened finds the leader that leaders.byGain would, and sets now for it.
func (s *Solver) rankScreened(threshold float64) {
	r := &s.ranker
	s.barActive()
	s.unit.Subtract(s.residual, s.x, s.coef, s.atoms)
	r.threshold = float32(threshold)
	r.leader, r.listed = -1, r.listed[:0]
	if r.onSketch {
		s.stepOnSketch()
	} else if !r.hasDirection || !s.sweepDirection() {
		s.sweepGap()
	}
	r.hasDirection = false

	l := &s.leaders
	l.empty()
	l.least = 0x1p-1000
	s.near = s.near[:0]
	if r.leader >= 0 {
		s.near = append(s.near, r.leader)
		s.offerNear(threshold)
	}
	_, gain := l.best()
	s.near = s.near[:0]
	for _, c := range r.listed {
		if float64(c.Slack) >= gain && c.Atom != r.leader {
			s.near = append(s.near, c.Atom)
		}
	}
	s.offerNear(threshold)
}

// barActive keeps the atoms that cannot enter off the list.
func (s *Solver) barActive() {
	r := &s.ranker
	for _, atom := range r.barred {
		if r.distances[atom] = 0; r.byCorrelation {
			r.distances[atom] = s.sketchDivisors[atom]
		}
	}
	r.barred = append(append(r.barred[:0], s.atoms...), s.spanned...)
	for _, atom := range r.barred {
		r.distances[atom] = float32(math.NaN())
	}
}

// offerNear measures the near atoms' correlations, and the distances of those that may then still lead.
func (s *Solver) offerNear(threshold float64) {
	r, l := &s.ranker, &s.leaders
	s.measureNear(s.residual)
	for i, atom := range s.near {
		slack := l.signOf(s.measured[i])*s.measured[i] - threshold
		if _, best := l.best(); slack <= 0 || slack*slack < best*float64(r.leastDistance(int(atom))) {
			continue
		}
		distance := s.weight[atom] / s.leastWeight * s.weight[atom] / s.leastWeight
		if !r.byCorrelation {
			s.meet(atom)
			distance = 1 - s.factor.Forward(s.entries)
		}
		s.now[atom] = s.measured[i]
		l.offer(atom, slack*slack/double.AtLeast(distance, spanFloor))
	}
}

// sweepDirection reports false if the correlations are then still too far from the residual's, as after an atom has left.
func (s *Solver) sweepDirection() bool {
	r := &s.ranker
	double.SubtractScaled(r.gap, r.tracked, 1, s.residual)
	step, direction := double.Dot(r.gap, s.outside), s.outside
	if double.Squared(r.gap) < 1.02*step*step {
		double.Scale(r.gap, r.gap, 1/step)
		direction = r.gap
	}
	s.roundStep(direction, step)
	double.SubtractScaled(r.gap, r.rounded, 1, s.outside)
	r.deviations += double.Squared(r.gap)
	return s.sweepStep(1)
}

// sweepGap brings the correlations to the residual. It starts afresh where that is the shorter way.
func (s *Solver) sweepGap() {
	r := &s.ranker
	double.SubtractScaled(r.gap, r.tracked, 1, s.residual)
	if left := double.Squared(s.residual); double.Squared(r.gap) > left || r.noise*r.noise > 1e-5*left {
		r.forget()
		double.Scale(r.gap, s.residual, -1)
	}
	step := math.Sqrt(double.Squared(r.gap))
	double.Scale(r.gap, r.gap, double.Reciprocal(step))
	s.roundStep(r.gap, step)
	s.sweepStep(0)
}

func (s *Solver) roundStep(direction []float64, step float64) {
	r := &s.ranker
	s.Screen().Round(&r.probe, s.narrowRow(direction))
	s.Screen().Rounded(r.rounded, &r.probe)
	r.step = float32(step)
	double.SubtractScaled(r.tracked, r.tracked, float64(r.step), r.rounded)
}

// sweepStep takes a share of the squared products from the distances. With a share, it lists no atom and reports false if the margin is wide.
func (s *Solver) sweepStep(share float32) (isSharp bool) {
	const usualCoordinate = 0.4 // where the bound on the distances is tightest
	r := &s.ranker
	usualLoss, mostLoss, extraLoss := s.Screen().Losses()
	length := math.Sqrt(double.Squared(r.tracked))
	r.noise += 4e-6 * (math.Abs(float64(r.step)) + length)
	double.SubtractScaled(r.gap, r.tracked, 1, s.residual)
	off := math.Sqrt(double.Squared(r.gap))*(1+1e-6) + r.noise
	r.share, r.length, r.margin, r.extraLoss = share, float32(length), float32(off+length*float64(usualLoss))-r.threshold, extraLoss
	r.floor, r.slope = 0, 1-1e-6
	if !r.byCorrelation {
		left := float64(s.changes-r.firstChange-len(s.atoms)) / 2 // atoms, each of which makes directions less than orthogonal
		blur := float32(math.Sqrt(r.deviations))*(1+mostLoss) + float32(math.Sqrt(1+left))*mostLoss + 1e-3
		r.floor, r.slope = -blur*(1/usualCoordinate+blur+usualCoordinate), 1+blur/usualCoordinate
	}
	isSharp = share == 0 || off < 0.05*length
	if r.bar = 0; !isSharp {
		r.bar = math.MaxFloat32
	}
	s.Passes++
	s.sweep(&r.probe)
	return isSharp
}

func (r *ranker) leastDistance(atom int) float32 {
	return max(r.floor+r.slope*r.distances[atom], spanFloor)
}

func (r *ranker) take(first int, estimates []float32) {
	var marks scan.Marks
	correlations, distances, extraLoss := r.correlations[first:][:len(estimates)], r.distances[first:][:len(estimates)], r.extraLoss[first:][:len(estimates)]
	rankBand(marks.Of(estimates), estimates, correlations, distances, extraLoss, r)
	for j := range marks.All {
		most := estimates[j]
		gain := most * most / r.leastDistance(first+j)
		if gain < r.bar {
			continue
		}
		r.listed = append(r.listed, scan.Candidate{Atom: int32(first + j), Slack: gain * (1 + 1e-6)})
		least := max(most-2*(r.margin+2*r.threshold+r.length*extraLoss[j]), 0)
		if gain = least * least; r.byCorrelation {
			gain /= distances[j]
		}
		if gain > r.bar {
			r.bar, r.leader = gain, int32(first+j)
		}
	}
}

// rankBandGo takes the step, leaves in estimates the most that each slack can be, and marks the atoms that may gain more than the bar.
func rankBandGo(marks []uint32, estimates, correlations, distances, extraLoss []float32, r *ranker) {
	for j, estimate := range estimates {
		correlations[j] -= r.step * estimate
		distances[j] -= r.share * estimate * estimate
		estimates[j] = max(math.Float32frombits(math.Float32bits(correlations[j])&r.magnitude)+r.margin+r.length*extraLoss[j], 0)
		if estimates[j]*estimates[j] > r.bar*(r.floor+r.slope*distances[j]) {
			marks[j/Lanes] |= 1 << (j % Lanes)
		}
	}
}
