package activeset64

import (
	"context"
	"sync"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/matrix"
)

// Atoms holds a dictionary at unit length. Its other layouts are worked out, a part at a time,
// when they are first needed, and have the same bits in any order. Many goroutines may use it at once.
type Atoms struct {
	Screen func() *scan.Screen // the same atoms in 8 bits, or nil if they are masked

	Count, Dim, Width int
	Unit              double.Matrix
	lengths           []float64
	packed            sync.Once

	gram    gram[float64]
	sketch  sketch
	squared sync.Once
	squares double.Matrix // of unit's values
	masking
}

// Set takes atoms with their lengths, which it keeps. Later atoms must have the same shape, and reuse the storage.
func (a *Atoms) Set(atoms matrix.Floats, lengths []float64, screen func() *scan.Screen, threads int) {
	if a.Unit.Data == nil {
		a.reserve(atoms.Shape())
	}
	a.lengths, a.Screen = lengths, screen
	a.packed, a.squared, a.sketch.made = sync.Once{}, sync.Once{}, sync.Once{}
	a.sketch.steps.Store(0)
	a.sketch.ranks.Store(false)
	clear(a.gram.groups)
	clear(a.sketch.gram.groups)
	_ = parallel.Ranges(context.Background(), max(threads, 1), a.Count, 1+1<<16/a.Dim, func(_, from, to int) {
		for j := from; j < to; j++ {
			double.WidenRow(a.Unit.Row(j), atoms, j, double.Reciprocal(lengths[j]))
		}
	})
}

func (a *Atoms) reserve(count, dim int) {
	a.Count, a.Dim, a.Width = count, dim, memory.RoundUp(count, Lanes)
	a.Unit.Reset(count, dim)
}

// correlate sets count rows of out, each width long, to the dot products of rows, laid out like the atoms, with all atoms.
func (a *Atoms) correlate(out, rows []float64, count int) {
	if a.whole != nil {
		a.correlateMasked(out, rows)
		return
	}
	a.packed.Do(a.Unit.Pack)
	a.Unit.Mul(double.Block{Data: out, Stride: a.Width}, double.Block{Data: rows, Stride: a.Unit.Stride}, count)
}

func (a *Atoms) bandAt(first int) []float64 {
	a.packed.Do(a.Unit.Pack)
	return a.Unit.Band(first)
}

func (a *Atoms) useGram() bool {
	if a.whole != nil || a.Count > scan.MaxGramAtoms {
		return false
	}
	a.gram.reserve(a)
	return true
}

// needGramRow follows useGram.
func (a *Atoms) needGramRow(atom int32) {
	a.gram.need(atom, func(out []float64, first, count, band int) {
		double.Multiply(double.Block{Data: out[band:], Stride: a.Width}, a.Unit.From(first, 0), count, a.bandAt(band))
	})
}

func (a *Atoms) gramRows() double.Block { return double.Block{Data: a.gram.entries, Stride: a.Width} }
