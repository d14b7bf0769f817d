// Package lasso holds what the lasso solvers share: the prepared problem, the
// test of optimality, the engine that batches rows into matrix products, and the
// float64 solver that finishes any row that float32 cannot.
//
// Solvers see one form only: unit-length atoms, non-negative coefficients, and a
// penalty and a ridge for each atom. Problem reduces everything else to it.
package lasso

import (
	"fmt"
	"math"
	"sync"

	"github.com/sparselex/sparselex/internal/fused"
	"github.com/sparselex/sparselex/internal/norm"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
)

const (
	// Tolerance is the largest violation of a row that has converged.
	Tolerance = 1e-4
	// Aim is the violation at which solvers stop. The gap to Tolerance absorbs float32 rounding.
	Aim = 1e-5
)

// Inf is +∞ in float32.
var Inf = float32(math.Inf(1))

// Settings choose the objective: ½‖x − Dᵀα‖² + Lambda·‖α‖₁ + ½·Lambda2·‖α‖², with α ≥ 0 unless Signed.
type Settings struct {
	Lambda, Lambda2 float64
	Signed          bool
}

// Check rejects settings that define no problem.
func (s Settings) Check() error {
	if !(s.Lambda >= 0) || math.IsInf(s.Lambda, 0) {
		return fmt.Errorf("lambda is %v; it must be finite and not negative", s.Lambda)
	}
	if !(s.Lambda2 >= 0) || math.IsInf(s.Lambda2, 0) {
		return fmt.Errorf("lambda2 is %v; it must be finite and not negative", s.Lambda2)
	}
	return nil
}

// CheckShapes rejects a dictionary that cannot code rows of dim numbers.
func CheckShapes(dictionary *matrix.Dense, dim int) error {
	if dictionary.Rows == 0 || dictionary.Cols == 0 {
		return fmt.Errorf("the dictionary is %d×%d; it needs at least one atom and one dimension", dictionary.Rows, dictionary.Cols)
	}
	if dictionary.Cols != dim {
		return fmt.Errorf("the atoms have %d dimensions but the rows have %d; use a dictionary that was learned on such rows", dictionary.Cols, dim)
	}
	if atom := dictionary.NonFiniteRow(); atom >= 0 {
		return fmt.Errorf("atom %d (counting from 0) holds NaN or Inf; learn the dictionary again", atom)
	}
	return nil
}

// Problem is a dictionary prepared for coding. Its atoms are padded to a
// multiple of fused.Lanes. For signed codes, their negations follow them, so
// that a negative coefficient is a positive one of the mirrored atom.
type Problem struct {
	Settings
	Atoms   kernels.Block // unit length, or zero; padded with zero columns
	Weight  []float32     // 1/‖dⱼ‖, or 0 for an atom that cannot be used
	Penalty []float32     // Lambda·Weight, or +Inf for an atom that cannot be used
	Ridge   []float32     // Lambda2·Weight²

	dictionary           *matrix.Dense
	norms                []float64
	mirror               int // the first mirrored atom
	packed               kernels.Packed
	table                gramTable
	screen               fused.Screen
	packOnce, screenOnce sync.Once     // most solvers need only one of the two
	gram                 kernels.Block // empty unless CacheGram was called
}

// NewProblem prepares a dictionary that has passed CheckShapes. It keeps the dictionary, and does not change it.
func NewProblem(dictionary *matrix.Dense, settings Settings) *Problem {
	p := &Problem{Settings: settings, dictionary: dictionary, mirror: fused.Pad(dictionary.Rows)}
	width := p.mirror
	if p.Signed {
		width *= 2
	}
	p.Atoms = kernels.NewBlock(width, dictionary.Cols)
	p.Atoms.Cols = p.Atoms.Stride
	p.Weight, p.Penalty, p.Ridge = NewVector(width), NewVector(width), NewVector(width)
	p.norms = make([]float64, dictionary.Rows)
	p.Refresh()
	return p
}

// NewVector returns n zeros that start on a cache line.
func NewVector(n int) []float32 { return kernels.NewBlock(1, n).Row(0) }

// Refresh prepares the dictionary again after its values have changed.
func (p *Problem) Refresh() {
	for j := range p.mirror {
		p.Weight[j], p.Penalty[j], p.Ridge[j] = 0, Inf, 0
	}
	for j := range p.norms {
		atom, unit := p.dictionary.Row(j), p.Atoms.Row(j)
		p.norms[j] = norm.Length(atom)
		if p.norms[j] == 0 {
			clear(unit)
			continue
		}
		weight := 1 / p.norms[j]
		norm.Scale(unit, atom, weight)
		p.Weight[j], p.Penalty[j], p.Ridge[j] = float32(weight), float32(p.Lambda*weight), float32(p.Lambda2*weight*weight)
	}
	if p.Signed {
		fillMirror(p.Atoms.Data)
		for _, values := range [][]float32{p.Weight, p.Penalty, p.Ridge} {
			copy(values[p.mirror:], values)
		}
	}
	p.packOnce, p.screenOnce, p.gram, p.table = sync.Once{}, sync.Once{}, kernels.Block{}, gramTable{}
}

// fillMirror sets the second half of values to the negation of the first.
func fillMirror(values []float32) {
	half := len(values) / 2
	clear(values[half:])
	kernels.Axpy(-1, values[:half], values[half:])
}

// Dim returns the length of a row.
func (p *Problem) Dim() int { return p.dictionary.Cols }

// Width returns the number of prepared atoms.
func (p *Problem) Width() int { return p.Atoms.Rows }

// Original maps a prepared atom and its coefficient back to the caller's dictionary.
func (p *Problem) Original(atom int32, coef float64) (int32, float32) {
	if int(atom) >= p.mirror {
		atom, coef = atom-int32(p.mirror), -coef
	}
	return atom, float32(coef / p.norms[atom])
}

// Correlate sets each row of out to the dot products of that row of probes with all prepared atoms.
func (p *Problem) Correlate(out, probes kernels.Block) {
	p.packOnce.Do(func() { p.packed.Set(p.Atoms.RowRange(0, p.mirror).ColRange(0, p.Dim())) })
	p.packed.Mul(out.ColRange(0, p.mirror), probes.ColRange(0, p.Dim()))
	p.mirrorRows(out)
}

func (p *Problem) mirrorRows(out kernels.Block) {
	if p.Signed {
		for i := range out.Rows {
			fillMirror(out.Row(i))
		}
	}
}
