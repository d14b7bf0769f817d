// Package splitting is the forward-backward iteration, which minimises a smooth
// term plus one with a cheap proximal step. The caller evaluates the smooth term,
// so that one matrix product can serve many iterations side by side.
package splitting

import (
	"math"
	"slices"

	"github.com/sparselex/sparselex/kernels"
)

// Mode is a way to choose steps.
type Mode string

// The modes.
const (
	Plain       Mode = "plain"       // descends with the longest step that the curvature allows
	Accelerated Mode = "accelerated" // FISTA (Beck and Teboulle 2009), with gradient restarts (O'Donoghue and Candès 2015)
	Adaptive    Mode = "adaptive"    // FASTA (Goldstein et al. 2014): spectral steps and non-monotone backtracking
)

const (
	window = 10   // Adaptive may rise to the worst of so many values
	growth = 1.05 // the curvature falls as the support shrinks, so steps must be able to lengthen
	slack  = 1e-6 // the rounding error of a value
)

// Iteration is the state of one minimisation.
type Iteration struct {
	Mode Mode
	Prox func(x []float32, step float32) // replaces x with its proximal point
	Step float32
	// Point is where Advance needs the smooth term, and Gradient is for the caller to fill in.
	Point, Gradient []float32

	// The last point that was accepted, with its gradient and value, and the iterate that it led to.
	base, slope, iterate []float32
	value                float64
	move, change         []float32

	values   [window]float64
	accepted int
	momentum float32
}

// New returns an iteration over n variables. Fill in Point, and call Start.
func New(n int, mode Mode, prox func(x []float32, step float32)) *Iteration {
	v := kernels.NewBlock(7, n)
	return &Iteration{Mode: mode, Prox: prox, Point: v.Row(0), Gradient: v.Row(1), base: v.Row(2), slope: v.Row(3), iterate: v.Row(4), move: v.Row(5), change: v.Row(6)}
}

// Start begins at Point, which must be feasible, with a guess at the step.
func (it *Iteration) Start(step float32) {
	it.Step, it.accepted, it.momentum = step, 0, 1
	copy(it.iterate, it.Point)
}

// Solution returns the best feasible point so far. In the Adaptive mode, it is the last one that was accepted.
func (it *Iteration) Solution() []float32 {
	if it.Mode == Accelerated || it.accepted == 0 {
		return it.iterate
	}
	return it.base
}

// Settle drops the momentum, so that Point is feasible.
func (it *Iteration) Settle() {
	if it.Mode == Accelerated {
		it.momentum = 1
		copy(it.Point, it.iterate)
		difference(it.move, it.Point, it.base)
	}
}

// Advance takes the smooth term's value at Point, with Gradient filled in, and
// moves Point. It returns the length of the step's gradient mapping, which is
// zero at a minimum, or +Inf if it had to backtrack.
func (it *Iteration) Advance(value float64) (residual float32) {
	if it.accepted > 0 && !it.adapt(value) {
		it.forwardBackward()
		it.momentum = 1
		copy(it.iterate, it.Point)
		return float32(math.Inf(1))
	}
	it.base, it.Point, it.slope, it.Gradient, it.value = it.Point, it.base, it.Gradient, it.slope, value
	it.values[it.accepted%window] = value
	it.accepted++
	it.forwardBackward()
	residual = float32(math.Sqrt(float64(kernels.Dot(it.move, it.move)))) / it.Step
	if it.Mode == Accelerated {
		it.extrapolate()
	}
	return residual
}

// adapt sets the step from the curvature along the last move, and reports whether the move stands.
func (it *Iteration) adapt(value float64) bool {
	difference(it.change, it.Gradient, it.slope)
	ss, sy := kernels.Dot(it.move, it.move), kernels.Dot(it.move, it.change)
	tooLong := sy*it.Step > ss || math.IsNaN(value) || math.IsInf(value, 1)
	if it.Mode == Adaptive && tooLong {
		worst := slices.Max(it.values[:min(it.accepted, window)])
		tooLong = !(value <= worst+slack*math.Abs(worst)+float64(kernels.Dot(it.slope, it.move)+ss/it.Step/2))
	}
	switch steepest := ss / sy; {
	case tooLong && !(steepest > 0 && steepest < it.Step):
		it.Step /= 4
		return false
	case tooLong:
		// Momentum carries a small excess, but not the first step's or a wild one.
		stands := it.Mode == Accelerated && it.accepted > 1 && steepest > it.Step/2
		it.Step = 0.8 * steepest
		return stands
	case it.Mode != Adaptive || !(sy > 0):
		it.Step = min(it.Step*growth, 1e30)
	default:
		least := sy / kernels.Dot(it.change, it.change)
		if 2*least <= steepest {
			least = steepest - least/2
		}
		if least > 0 && least < 1e30 {
			it.Step = least
		}
	}
	return true
}

// forwardBackward sets Point to the step from base, and move to their difference.
func (it *Iteration) forwardBackward() {
	copy(it.Point, it.base)
	kernels.Axpy(-it.Step, it.slope, it.Point)
	it.Prox(it.Point, it.Step)
	difference(it.move, it.Point, it.base)
}

func (it *Iteration) extrapolate() {
	difference(it.change, it.Point, it.iterate)
	copy(it.iterate, it.Point)
	if kernels.Dot(it.change, it.move) < 0 {
		it.momentum = 1
	}
	last := it.momentum
	it.momentum = (1 + float32(math.Sqrt(float64(1+4*last*last)))) / 2
	kernels.Axpy((last-1)/it.momentum, it.change, it.Point)
	kernels.Axpy((last-1)/it.momentum, it.change, it.move)
}

func difference(dst, a, b []float32) {
	copy(dst, a)
	kernels.Axpy(-1, b, dst)
}
