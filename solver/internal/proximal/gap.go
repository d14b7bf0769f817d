package proximal

import (
	"math"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/solver/internal/certificate"
	"github.com/sparselex/sparselex/solver/problem"
)

// evidence is what the blocks add to a duality gap.
type evidence struct {
	penalty, ridge  float64 // their values
	mass            float64 // the squares of the coefficients, for atoms of unit length
	norm, conjugate float64
	ridged          float64 // the conjugate of the penalty with its ridge, which needs no shrinking
	free            [2]free // for the two dual points
}

// free is about the correlations in directions that cost nothing, which a dual point should not have.
type free struct{ squares, alongCode float64 }

// certify measures the duality gap, by the better of two dual points: the residual, shrunk until no block is violated, and
// with a ridge the residual itself. It also lists the blocks that should enter the working set, and those that should stay.
func (f *fit) certify(residuals, correlations double.Block) error {
	t, e := f.task, evidence{}
	f.candidates, f.Violation, f.stays = f.candidates[:0], 0, f.stays[:0]
	f.isMember = memory.Resize(f.isMember, correlations.Stride)
	clear(f.isMember)
	values := f.Values
	for _, block := range f.members {
		w := values[:len(block.atoms)*f.Codes]
		values, f.isMember[block.atoms[0]] = values[len(w):], true
		pull, move := f.examine(&e, block, correlations, w)
		f.stays = append(f.stays, pull > 0.9 || move > 0 || !norm.IsZero(w))
	}
	for b := range t.blocks {
		if block := &t.blocks[b]; !f.isMember[block.atoms[0]] {
			if _, move := f.examine(&e, block, correlations, nil); move > 0 {
				f.candidates = append(f.candidates, candidate{block, move})
			}
		}
	}
	if f.Loss < t.loss.separated() && e.penalty+e.ridge+e.conjugate == 0 {
		return problem.ErrSeparable
	}
	// No theorem bounds how far free coefficients are from their optimum, so this is an estimate: no further than the size
	// of the code, and that of the targets.
	size := math.Sqrt(2 * f.Empty / t.loss.curvature())
	f.Objective = f.Loss + e.penalty + e.ridge
	gap := func(shrink, conjugate float64, free free) float64 {
		f.eachSignal(residuals, func(r [][]float64, y []float64) { conjugate += t.loss.conjugate(r, y, shrink) })
		return f.Objective + conjugate + shrink*free.alongCode + (size+math.Sqrt(e.mass))*math.Sqrt(free.squares)
	}
	if f.Gap = gap(1/max(e.norm, 1), e.conjugate, e.free[0]); f.ridge > 0 {
		f.Gap = min(f.Gap, gap(1, e.ridged, e.free[1]))
	}
	f.Gap, f.Violation = max(f.Gap, 0), f.Violation*double.Reciprocal(size*t.loss.curvature())
	f.allowed = t.Tolerance*f.Objective + certificate.Negligible*f.Empty/10
	f.Converged = f.Gap <= f.allowed && f.Violation <= t.Violation
	return nil
}

// examine adds a block to the evidence, given its coefficients, or nil outside the working set. It returns the dual norm of
// its correlations, and the square of its gradient mapping.
func (f *fit) examine(e *evidence, b *block, correlations double.Block, w []float64) (pull, move float64) {
	penalty, ridge := f.of(b)
	f.u = gather(f.u, correlations, f.Codes, b.atoms)
	f.moved = append(f.moved[:0], f.u...)
	u, moved, loose := f.u, f.moved, free{}
	pull, conjugate := penalty.dual(moved)
	for i, v := range moved {
		if taken := u[i] - v; taken != 0 {
			if loose.squares += taken * taken / (b.length * b.length); w != nil {
				loose.alongCode += taken * w[i]
			}
		}
	}
	if w == nil && pull <= 1 && conjugate+loose.squares == 0 {
		return pull, 0
	}
	e.norm, e.conjugate = max(e.norm, pull), e.conjugate+conjugate
	squares := norm.Dot(w, w)
	e.penalty, e.ridge, e.mass = e.penalty+penalty.value(w), e.ridge+ridge*squares/2, e.mass+squares*b.length*b.length
	e.free[0] = free{e.free[0].squares + loose.squares, e.free[0].alongCode + loose.alongCode}
	if b.isIntercept {
		e.free[1] = loose
	} else if ridge > 0 {
		copy(moved, u)
		penalty.prox(moved, 1)
		e.ridged += norm.Dot(moved, moved) / (2 * ridge)
	}
	step := 1 / (b.length * b.length * f.task.loss.curvature())
	for i, v := range w {
		u[i] += v / step
	}
	proxWithRidge(penalty, u, step, step, ridge)
	for i, v := range w {
		u[i] -= v
	}
	scale(u, 1/(step*b.length))
	f.Violation = max(f.Violation, largest(u, true))
	return pull, norm.Dot(u, u)
}
