package activeset64

import (
	"math"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/machine/memory"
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

	Weight                  []float64 // 1/‖dⱼ‖, or NaN for an atom that cannot be used
	Ridge                   []float64 // Lambda2·weight²
	LeastWeight, mostWeight float64
	Curvature               float64 // see Evidence.Gap
	zeros                   []float64
	Version                 int // counts the calls of Set

	SketchWeights []float32 // the weights in float32, unless the atoms are Coherent
}

// Set is cheap: it takes a few numbers for each atom. Later atoms must have the same shape.
func (p *Problem) Set(atoms *Atoms, objective problem.Objective, form problem.Form, narrow bool) {
	p.Objective, p.Form, p.Atoms, p.Narrow = objective, form, atoms, narrow
	p.Version++
	if p.Weight == nil {
		p.Weight, p.Ridge, p.zeros = memory.Aligned[float64](p.Width), memory.Aligned[float64](p.Width), memory.Aligned[float64](p.Width)
		p.SketchWeights = memory.Aligned[float32](p.Width)
	}
	for j := range p.Weight {
		p.Weight[j] = math.NaN()
	}
	p.LeastWeight, p.mostWeight = math.MaxFloat64, 0
	for j, length := range p.lengths {
		weight := double.Reciprocal(length)
		p.Ridge[j] = p.Lambda2 * weight * weight
		if weight > 0 && p.Ridge[j] < 1e300 {
			p.Weight[j], p.LeastWeight, p.mostWeight = weight, min(p.LeastWeight, weight), max(p.mostWeight, weight)
		}
	}
	if !p.Coherent {
		double.NarrowVector(p.SketchWeights, p.Weight, 1)
	}
	p.Curvature = p.Lambda2 * p.LeastWeight * p.LeastWeight / float64(p.Count)
}
