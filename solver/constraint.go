package solver

import (
	"math"
	"sync"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/solver/internal/proximal"
	"github.com/sparselex/sparselex/solver/problem"
)

// constraint is the set that atoms are kept in: ‖d‖² + l1·‖d‖₁ + fused·Σ|dᵢ₊₁ − dᵢ| ≤ 1, and perhaps d ≥ 0.
type constraint struct {
	positive  bool
	l1, fused float64
	mixed     bool // ‖d‖² has the weight 1 − l1
}

type projection struct {
	proximal.Projector
	atom []float64
}

var projections = sync.Pool{New: func() any { return new(projection) }}

func (c constraint) clip(atom []float32) {
	for i := 0; c.positive && i < len(atom); i++ {
		atom[i] = max(atom[i], 0)
	}
}

// project moves an atom to the nearest point of the set.
func (c constraint) project(atom []float32) {
	if c.l1+c.fused == 0 {
		c.clip(atom)
		if squared := kernels.Dot(atom, atom); !(squared < 4) { // the quick way would lose digits
			norm.Project(atom)
		} else if squared > 1 {
			kernels.Axpy(float32(1/math.Sqrt(float64(squared))-1), atom, atom)
		}
		return
	}
	by := problem.Penalty{Objective: Objective{Lambda: c.fused, Lambda2: 2, Signed: !c.positive}, Norm: problem.Fused, Sparsity: c.l1}
	if c.mixed {
		by.Lambda2 -= 2 * c.l1
	}
	p := projections.Get().(*projection)
	defer projections.Put(p)
	p.atom = memory.Resize(p.atom, len(atom))
	norm.Scale(p.atom, atom, 1)
	p.Project(p.atom, &by, 1)
	norm.Scale(atom, p.atom, 1)
}

// seed turns a row into an atom, and reports false if it has no direction in the set.
func (c constraint) seed(row []float32) bool {
	c.clip(row)
	if !norm.Unit(row) {
		return false
	}
	if c.l1+c.fused > 0 {
		c.project(row)
	}
	return true
}
