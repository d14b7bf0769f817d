package greedy

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/solver/internal/activeset64"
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
	hasDirection            bool    // Outside has one, which no pass has seen
	noise                   float64 // of float32, in the correlations
	deviations              float64 // of the rounded directions from the true ones, squared
	firstChange             int

	// In a long job, which takes the sketch's estimates:
	onSketch  bool
	terms     []int32 // the direction is the sum of these atoms, times the factors
	factors   []float64
	estimates []float32
	blur      float64 // the most that a distance is too high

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

func (r *ranker) start(s *Pursuer) {
	if r.correlations == nil {
		r.correlations, r.distances = memory.Aligned[float32](s.Width), memory.Aligned[float32](s.Width)
		all := double.NewBlock(3, s.Dim)
		r.tracked, r.rounded, r.gap, r.probe.Take = all.Row(0), all.Row(1), all.Row(2), r.take
	}
	if r.magnitude = math.MaxUint32; s.Signed {
		r.magnitude >>= 1
	}
	r.byCorrelation = s.Kind == problem.GreedyByCorrelation
	s.copyDivisors(r.distances, r.byCorrelation)
	r.barred, r.hasDirection, r.deviations, r.firstChange = r.barred[:0], false, 0, s.Changes
	r.forget()
	r.onSketch, r.blur = s.RanksOnSketch(), 0
}

func (r *ranker) forget() {
	clear(r.correlations)
	clear(r.tracked)
	r.noise = 0
}

// noteDirection follows Project, and comes before the atom enters. If others leave as it does, distances are only more cautious.
func (s *Pursuer) noteDirection(atom int32) {
	s.Unit.Subtract(s.Outside, s.Unit.Row(int(atom)), s.Direction, s.Support)
	r, perLength := &s.ranker, double.Reciprocal(math.Sqrt(double.Squared(s.Outside)))
	double.Scale(s.Outside, s.Outside, perLength)
	if r.hasDirection = !r.byCorrelation; r.onSketch {
		r.terms, r.factors = append(append(r.terms[:0], s.Support...), atom), append(append(r.factors[:0], s.Direction...), -1)
		floats.Scale(-perLength, r.factors)
	}
}

// rankScreened finds the leader that Leaders.ByGain would, and sets Correlations for it.
func (s *Pursuer) rankScreened(threshold float64) {
	r := &s.ranker
	s.barActive()
	s.SetResidual()
	r.threshold = float32(threshold)
	r.leader, r.listed = -1, r.listed[:0]
	if r.onSketch {
		s.stepOnSketch()
	} else if !r.hasDirection || !s.sweepDirection() {
		s.sweepGap()
	}
	r.hasDirection = false

	l := &s.Leaders
	l.Empty()
	l.Least = 0x1p-1000
	s.Near = s.Near[:0]
	if r.leader >= 0 {
		s.Near = append(s.Near, r.leader)
		s.offerNear(threshold)
	}
	_, gain := l.Best()
	s.Near = s.Near[:0]
	for _, c := range r.listed {
		if float64(c.Slack) >= gain && c.Atom != r.leader {
			s.Near = append(s.Near, c.Atom)
		}
	}
	s.offerNear(threshold)
}

// barActive keeps the atoms that cannot enter off the list.
func (s *Pursuer) barActive() {
	r := &s.ranker
	for _, atom := range r.barred {
		if r.distances[atom] = 0; r.byCorrelation {
			r.distances[atom] = s.firstDivisors[atom]
		}
	}
	r.barred = append(append(r.barred[:0], s.Support...), s.Spanned...)
	for _, atom := range r.barred {
		r.distances[atom] = float32(math.NaN())
	}
}

// offerNear measures the near atoms' correlations, and the distances of those that may then still lead.
func (s *Pursuer) offerNear(threshold float64) {
	r, l := &s.ranker, &s.Leaders
	s.MeasureNear(s.Residual)
	for i, atom := range s.Near {
		slack := l.SignOf(s.Measured[i])*s.Measured[i] - threshold
		if _, best := l.Best(); slack <= 0 || slack*slack < best*float64(r.leastDistance(int(atom))) {
			continue
		}
		distance := s.divisorOf(int(atom))
		if !r.byCorrelation {
			s.Meet(atom)
			distance = 1 - s.Factor.Forward(s.Cross)
		}
		s.Correlations[atom] = s.Measured[i]
		l.Offer(atom, slack*slack/double.AtLeast(distance, activeset64.SpanFloor))
	}
}

// sweepDirection reports false if the correlations are then still too far from the residual's, as after an atom has left.
func (s *Pursuer) sweepDirection() bool {
	r := &s.ranker
	double.SubtractScaled(r.gap, r.tracked, 1, s.Residual)
	step, direction := double.Dot(r.gap, s.Outside), s.Outside
	if double.Squared(r.gap) < 1.02*step*step {
		double.Scale(r.gap, r.gap, 1/step)
		direction = r.gap
	}
	s.roundStep(direction, step)
	double.SubtractScaled(r.gap, r.rounded, 1, s.Outside)
	r.deviations += double.Squared(r.gap)
	return s.sweepStep(1)
}

// sweepGap brings the correlations to the residual. It starts afresh where that is the shorter way.
func (s *Pursuer) sweepGap() {
	r := &s.ranker
	double.SubtractScaled(r.gap, r.tracked, 1, s.Residual)
	if left := double.Squared(s.Residual); double.Squared(r.gap) > left || r.noise*r.noise > 1e-5*left {
		r.forget()
		double.Scale(r.gap, s.Residual, -1)
	}
	step := math.Sqrt(double.Squared(r.gap))
	double.Scale(r.gap, r.gap, double.Reciprocal(step))
	s.roundStep(r.gap, step)
	s.sweepStep(0)
}

func (s *Pursuer) roundStep(direction []float64, step float64) {
	r := &s.ranker
	s.Screen().Round(&r.probe, s.NarrowRow(direction))
	s.Screen().Rounded(r.rounded, &r.probe)
	r.step = float32(step)
	double.SubtractScaled(r.tracked, r.tracked, float64(r.step), r.rounded)
}

// sweepStep takes a share of the squared products from the distances. With a share, it lists no atom and reports false if the margin is wide.
func (s *Pursuer) sweepStep(share float32) (isSharp bool) {
	const usualCoordinate = 0.4 // where the bound on the distances is tightest
	r := &s.ranker
	usualLoss, mostLoss, extraLoss := s.Screen().Losses()
	length := math.Sqrt(double.Squared(r.tracked))
	r.noise += 4e-6 * (math.Abs(float64(r.step)) + length)
	double.SubtractScaled(r.gap, r.tracked, 1, s.Residual)
	off := math.Sqrt(double.Squared(r.gap))*(1+1e-6) + r.noise
	r.share, r.length, r.margin, r.extraLoss = share, float32(length), float32(off+length*float64(usualLoss))-r.threshold, extraLoss
	r.floor, r.slope = 0, 1-1e-6
	if !r.byCorrelation {
		left := float64(s.Changes-r.firstChange-len(s.Support)) / 2 // atoms, each of which makes directions less than orthogonal
		blur := float32(math.Sqrt(r.deviations))*(1+mostLoss) + float32(math.Sqrt(1+left))*mostLoss + 1e-3
		r.floor, r.slope = -blur*(1/usualCoordinate+blur+usualCoordinate), 1+blur/usualCoordinate
	}
	isSharp = share == 0 || off < 0.05*length
	if r.bar = 0; !isSharp {
		r.bar = math.MaxFloat32
	}
	s.Passes64++
	s.Sweep(&r.probe)
	return isSharp
}

func (r *ranker) leastDistance(atom int) float32 {
	return max(r.floor+r.slope*r.distances[atom], activeset64.SpanFloor)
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

// stepOnSketch does the work of sweepDirection and sweepGap.
func (s *Pursuer) stepOnSketch() {
	const strayed = 1e-5
	r := &s.ranker
	r.estimates, r.step = memory.Resize(r.estimates, s.Width), 0
	clear(r.estimates)
	if r.hasDirection {
		off := s.AddSketchRows(r.estimates, r.terms, r.factors, 1)
		r.step = float32(double.Dot(r.tracked, s.Outside) - double.Dot(s.Residual, s.Outside))
		double.SubtractScaled(r.tracked, r.tracked, float64(r.step), s.Outside)
		r.noise, r.blur = r.noise+math.Abs(float64(r.step))*off+0x1p-22, r.blur+off*(3+off)
	}
	if double.SubtractScaled(r.gap, r.tracked, 1, s.Residual); double.Squared(r.gap) > strayed*strayed {
		copy(r.tracked, s.Residual)
		r.step, r.noise = 0, s.SketchResidual(r.correlations, s.Coef)
	}
	_, _, r.extraLoss = s.Screen().Losses()
	r.share, r.length, r.margin, r.floor, r.slope, r.bar = 1, 0, float32(strayed+r.noise)-r.threshold, -float32(r.blur), 1-1e-6, 0
	r.probe.TakeAll(r.estimates)
}
