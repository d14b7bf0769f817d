package activeset64

import (
	"math"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver/problem"
)

// Problem is an objective over atoms. Many goroutines may use it at once.
type Problem struct {
	problem.Objective
	problem.Form
	*Atoms
	// Narrow says that codes are to be rounded to float32, and certified as such.
	Narrow bool
	// Coherent says that float32 would not tell the atoms apart, or not hold their lengths. It comes before Set.
	Coherent bool

	weight                  []float64 // 1/‖dⱼ‖, or NaN for an atom that cannot be used
	ridge                   []float64 // Lambda2·weight²
	leastWeight, mostWeight float64
	curvature               float64 // see Evidence.Gap
	zeros                   []float64
	version                 int // counts the calls of Set

	sketchWeights, sketchDistances, sketchDivisors []float32
}

// Set is cheap: it takes a few numbers for each atom. Later atoms must have the same shape.
func (p *Problem) Set(atoms *Atoms, objective problem.Objective, form problem.Form, narrow bool) {
	p.Objective, p.Form, p.Atoms, p.Narrow = objective, form, atoms, narrow
	p.version++
	if p.weight == nil {
		p.weight, p.ridge, p.zeros = memory.Aligned[float64](p.width), memory.Aligned[float64](p.width), memory.Aligned[float64](p.width)
		p.sketchWeights, p.sketchDistances, p.sketchDivisors = memory.Aligned[float32](p.width), memory.Aligned[float32](p.width), memory.Aligned[float32](p.width)
	}
	for j := range p.weight {
		p.weight[j] = math.NaN()
	}
	p.leastWeight, p.mostWeight = math.MaxFloat64, 0
	for j, length := range p.lengths {
		weight := double.Reciprocal(length)
		p.ridge[j] = p.Lambda2 * weight * weight
		if weight > 0 && p.ridge[j] < 1e300 {
			p.weight[j], p.leastWeight, p.mostWeight = weight, min(p.leastWeight, weight), max(p.mostWeight, weight)
		}
	}
	if !p.Coherent {
		p.setSketchWeights()
	}
	p.curvature = p.Lambda2 * p.leastWeight * p.leastWeight / float64(p.count)
}

// Unit returns the atoms at unit length.
func (p *Problem) Unit() (atoms double.Block, count, dim int) { return p.unit.Block, p.count, p.dim }

// Costs returns the fields of those names.
func (p *Problem) Costs() (weight, ridge []float64, leastWeight, curvature float64) {
	return p.weight, p.ridge, p.leastWeight, p.curvature
}

// Batch is one goroutine's block of rows at unit length.
type Batch struct {
	atoms        *Atoms
	unit         double.Block
	lengths      []float64
	correlations []float64
	correlated   bool

	narrow     kernels.Block
	sketched   []float32
	isSketched bool
}

// NewBatch returns room for so many rows.
func (a *Atoms) NewBatch(rows int) *Batch {
	return &Batch{atoms: a, unit: double.NewBlock(rows, a.dim), correlations: memory.Aligned[float64](rows * a.width)}
}

// Load takes some rows.
func (b *Batch) Load(rows matrix.Floats, first, end int) {
	b.lengths, b.correlated, b.isSketched = b.lengths[:0], false, false
	for i := first; i < end; i++ {
		length := double.LengthOf(rows, i)
		double.WidenRow(b.unit.Row(i-first), rows, i, double.Reciprocal(length))
		b.lengths = append(b.lengths, length)
	}
}

// correlationsOf returns a row's with all atoms. One product gives those of all the rows.
func (b *Batch) correlationsOf(i int) []float64 {
	if !b.correlated {
		b.atoms.correlate(b.correlations, b.unit.Data, len(b.lengths))
		b.correlated = true
	}
	return b.correlations[i*b.atoms.width:][:b.atoms.width]
}
