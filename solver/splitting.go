package solver

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/sparselex/sparselex/internal/splitting"
	"github.com/sparselex/sparselex/kernels"
)

// Composite is the sum of a smooth convex term and one with a cheap proximal step.
type Composite interface {
	// Smooth returns the smooth term at x, and writes its gradient.
	Smooth(gradient, x []float32) float64
	// Prox replaces x with the z that minimises step·g(z) + ½‖z − x‖², where g is the other term.
	Prox(x []float32, step float32)
}

// Mode is a way for Minimize to choose its steps.
type Mode string

// The modes.
const (
	Plain       Mode = "plain"       // proximal gradient descent
	Accelerated Mode = "accelerated" // FISTA with restarts
	Adaptive    Mode = "adaptive"    // FASTA: spectral steps and non-monotone backtracking
)

// Check rejects an unknown mode.
func (m Mode) Check() error {
	if m != Plain && m != Accelerated && m != Adaptive {
		return fmt.Errorf("there is no mode %q; use plain, accelerated or adaptive", m)
	}
	return nil
}

// Status says why an iteration stopped.
type Status string

// The statuses.
const (
	Converged      Status = "converged"
	IterationLimit Status = "iteration limit"
)

// MinimizeOptions configure Minimize. Start from DefaultMinimizeOptions.
type MinimizeOptions struct {
	Mode       Mode
	Iterations int     // the most evaluations of the smooth term
	Tolerance  float64 // of the residual, relative to the length of the first gradient or residual, whichever is larger
	Step       float64 // a guess at the first step
}

// DefaultMinimizeOptions returns the adaptive mode.
func DefaultMinimizeOptions() MinimizeOptions {
	return MinimizeOptions{Mode: Adaptive, Iterations: 1000, Tolerance: 1e-5, Step: 1}
}

// Minimum says how Minimize went.
type Minimum struct {
	Status Status
	Trace  []Iterate // one for each step that was accepted
}

// Iterate is one step of Minimize.
type Iterate struct {
	Smooth, Step float64
	Residual     float64 // the relative length of the gradient mapping, which is zero at a minimum
}

// Minimize moves x, which must be feasible, to a minimum of the problem by forward-backward splitting.
func Minimize(ctx context.Context, problem Composite, x []float32, opts MinimizeOptions) (*Minimum, error) {
	if err := opts.Mode.Check(); err != nil {
		return nil, err
	}
	if !(opts.Step > 0 && opts.Tolerance >= 0) {
		return nil, fmt.Errorf("the step (%v) must be above 0, and the tolerance (%v) at least 0", opts.Step, opts.Tolerance)
	}
	it, result, scale := splitting.New(len(x), splitting.Mode(opts.Mode), problem.Prox), &Minimum{Status: IterationLimit}, 0.0
	copy(it.Point, x)
	it.Start(float32(opts.Step))
	for i := 0; i < opts.Iterations && result.Status != Converged && ctx.Err() == nil; i++ {
		value := problem.Smooth(it.Gradient, it.Point)
		if i == 0 {
			if scale = math.Sqrt(float64(kernels.Dot(it.Gradient, it.Gradient))); math.IsNaN(scale+value) || math.IsInf(scale+value, 0) {
				return nil, errors.New("the smooth term or its gradient is not finite at the start; scale the problem")
			}
		}
		residual := float64(it.Advance(value))
		if i == 0 {
			scale = max(scale, residual, math.SmallestNonzeroFloat32)
		}
		if !math.IsInf(residual, 1) {
			result.Trace = append(result.Trace, Iterate{value, float64(it.Step), residual / scale})
		}
		if residual <= opts.Tolerance*scale {
			result.Status = Converged
		}
	}
	copy(x, it.Solution())
	return result, ctx.Err()
}
