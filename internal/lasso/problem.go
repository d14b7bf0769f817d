// Package lasso holds what the lasso solvers share: the prepared dictionary, the
// test of optimality, and the engine that takes each row only as far up a ladder
// as it must: a 16-bit table, a solver in float32, and one in float64.
//
// Solvers see one form only: unit-length atoms, non-negative coefficients, and a
// penalty and a ridge for each atom. Problem reduces everything else to it.
package lasso

import (
	"fmt"
	"math"

	"github.com/sparselex/sparselex/internal/fixed"
	"github.com/sparselex/sparselex/kernels"
)

const (
	// Tolerance is the largest violation of a row that has converged.
	Tolerance = 1e-4
	// Aim is the violation at which solvers stop. The gap to Tolerance absorbs float32 rounding.
	Aim = 1e-5
)

// Inf is +∞ in float32.
var Inf = float32(math.Inf(1))

// Objective is ½‖x − Dᵀα‖² + Lambda·‖α‖₁ + ½·Lambda2·‖α‖², with α ≥ 0 unless Signed.
type Objective struct {
	Lambda, Lambda2 float64
	Signed          bool
}

// Check rejects weights that define no problem.
func (o Objective) Check() error {
	if !(o.Lambda >= 0) || math.IsInf(o.Lambda, 0) {
		return fmt.Errorf("lambda is %v; it must be finite and not negative", o.Lambda)
	}
	if !(o.Lambda2 >= 0) || math.IsInf(o.Lambda2, 0) {
		return fmt.Errorf("lambda2 is %v; it must be finite and not negative", o.Lambda2)
	}
	return nil
}

// Problem is an objective over a dictionary. For signed codes, the atoms' negations
// follow them, so that a negative coefficient is a positive one of the mirrored atom.
type Problem struct {
	Objective
	*Dictionary
	Atoms   kernels.Block // unit length, or zero; padded with zero columns
	Weight  []float32     // 1/‖dⱼ‖, or 0 for an atom that cannot be used
	Penalty []float32     // Lambda·Weight, or +Inf for an atom that cannot be used
	Ridge   []float32     // Lambda2·Weight²

	penalties fixed.Penalties
	gramRows  gramTable
	gram      kernels.Block // empty unless the engine has cached it
}

// NewProblem is cheap: it takes a few numbers for each atom.
func NewProblem(dictionary *Dictionary, objective Objective) *Problem {
	p := &Problem{Objective: objective, Dictionary: dictionary}
	width := p.padded(p.Signed).Rows
	p.Weight, p.Penalty, p.Ridge = NewVector(width), NewVector(width), NewVector(width)
	p.weigh()
	return p
}

// NewVector returns n zeros that start on a cache line.
func NewVector(n int) []float32 { return kernels.NewBlock(1, n).Row(0) }

// Refresh prepares the dictionary again after its atoms have changed. Nothing else may be using it.
func (p *Problem) Refresh() {
	p.refresh()
	p.weigh()
}

func (p *Problem) weigh() {
	for j := range p.mirror() {
		p.Weight[j], p.Penalty[j], p.Ridge[j] = 0, Inf, 0
	}
	for j, length := range p.norms {
		if length > 0 {
			weight := 1 / length
			p.Weight[j], p.Penalty[j], p.Ridge[j] = float32(weight), float32(p.Lambda*weight), float32(p.Lambda2*weight*weight)
		}
	}
	for _, values := range [][]float32{p.Weight, p.Penalty, p.Ridge} {
		copy(values[p.mirror():], values)
	}
	p.penalties.Set(p.Penalty[:p.Count()], p.Ridge)
	p.Atoms, p.gram, p.gramRows = p.padded(p.Signed), kernels.Block{}, gramTable{}
}

// Width returns the number of prepared atoms.
func (p *Problem) Width() int { return p.Atoms.Rows }

// Original maps a prepared atom and its coefficient back to the caller's dictionary.
func (p *Problem) Original(atom int32, coef float64) (int32, float32) {
	if int(atom) >= p.mirror() {
		atom, coef = atom-int32(p.mirror()), -coef
	}
	return atom, float32(coef / p.norms[atom])
}

// Correlate sets each row of out to the dot products of that row of probes with all prepared atoms.
func (p *Problem) Correlate(out, probes kernels.Block) {
	packed := p.packed.get(func(packed *kernels.Packed) { packed.Set(p.unit) })
	packed.Mul(out.ColRange(0, p.mirror()), probes.ColRange(0, p.Dim()))
	p.mirrorRows(out)
}

func (p *Problem) mirrorRows(out kernels.Block) {
	if p.Signed {
		for i := range out.Rows {
			fillMirror(out.Row(i))
		}
	}
}
