package activeset64

import (
	"math"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/machine/memory"
)

// masking makes atoms of others times a mask. A vector that is zero where the mask is has the same products with both, but for
// their lengths. So passes read the whole atoms, and only the few that are measured are masked.
type masking struct {
	whole     *Atoms
	mask      []float64
	perLength []float64 // of the whole atoms, at unit length, under the mask
	isMasked  []bool
}

// SetMasked is Set for other atoms times a mask of ones and zeros, which it keeps. Such atoms serve one row, and get no Gram matrix.
func (a *Atoms) SetMasked(whole *Atoms, mask []float64) {
	if a.Unit.Data == nil {
		a.reserve(whole.Count, whole.Dim)
		a.lengths, a.perLength, a.isMasked = make([]float64, a.Count), memory.Aligned[float64](a.Width), make([]bool, a.Count)
	}
	a.whole, a.mask = whole, mask
	clear(a.isMasked)
	whole.squared.Do(whole.square)
	whole.squares.Mul(double.Block{Data: a.perLength, Stride: a.Width}, double.Block{Data: mask, Stride: len(mask)}, 1)
	for j := range a.lengths {
		length := math.Sqrt(a.perLength[j])
		a.lengths[j], a.perLength[j] = length*whole.lengths[j], double.Reciprocal(length)
	}
}

func (a *Atoms) square() {
	a.squares.Reset(a.Count, a.Dim)
	for i, value := range a.Unit.Data {
		a.squares.Data[i] = value * value
	}
	a.squares.Pack()
}

// needRows comes before the rows of atoms are read.
func (a *Atoms) needRows(atoms ...int32) {
	if a.whole == nil {
		return
	}
	for _, atom := range atoms {
		if !a.isMasked[atom] {
			row, whole := a.Unit.Row(int(atom)), a.whole.Unit.Row(int(atom))
			for t, kept := range a.mask {
				row[t] = whole[t] * kept * a.perLength[atom]
			}
			a.isMasked[atom] = true
		}
	}
}

func (a *Atoms) correlateMasked(out, row []float64) {
	a.whole.correlate(out, row, 1)
	var unused [2]float64
	weigh(out[:a.Width], a.perLength, &unused)
}
