package activeset64

import (
	"context"
	"math"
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
	// Screen, if not nil, gives the same atoms in 8 bits.
	Screen func() *scan.Screen
	// Threads, if more than one, share the work of Set.
	Threads int

	count, dim, width int
	unit              double.Block
	lengths           []float64
	masked            bool

	packed sync.Once
	panels []float64 // each holds a line of atoms, dimension by dimension

	gram   gram[float64]
	sketch sketch
}

// Set takes atoms with their lengths, which it keeps. Later atoms must have the same shape, and reuse the storage.
func (a *Atoms) Set(atoms matrix.Floats, lengths []float64) {
	if a.unit.Data == nil {
		a.count, a.dim = atoms.Shape()
		a.width, a.unit = memory.RoundUp(a.count, Lanes), double.NewBlock(memory.RoundUp(a.count, double.Line), a.dim)
	}
	a.lengths, a.packed, a.sketch.made = lengths, sync.Once{}, sync.Once{}
	clear(a.gram.groups)
	clear(a.sketch.gram.groups)
	_ = parallel.Ranges(context.Background(), max(a.Threads, 1), a.count, 1+1<<16/a.dim, func(_, from, to int) {
		for j := from; j < to; j++ {
			double.WidenRow(a.unit.Row(j), atoms, j, double.Reciprocal(lengths[j]))
		}
	})
}

// SetMasked is Set for other atoms times a mask of ones and zeros. Such atoms serve one row, and get no Gram matrix.
func (a *Atoms) SetMasked(whole *Atoms, mask []float64) {
	if a.unit.Data == nil {
		a.count, a.dim, a.width, a.masked = whole.count, whole.dim, whole.width, true
		a.unit, a.lengths = double.NewBlock(memory.RoundUp(a.count, double.Line), a.dim), make([]float64, a.count)
	}
	var unused [2]float64
	for j := range a.lengths {
		row := a.unit.Row(j)
		copy(row, mask)
		weigh(row, whole.unit.Row(j), &unused)
		length := math.Sqrt(double.Squared(row))
		double.Scale(row, row, double.Reciprocal(length))
		a.lengths[j] = length * whole.lengths[j]
	}
	a.packed = sync.Once{}
}

func (a *Atoms) pack() {
	if a.panels == nil {
		a.panels = memory.Aligned[float64](a.width * a.dim)
	}
	for j := 0; j < a.count; j += double.Line {
		double.Pack(a.panels[j*a.dim:][:double.Line*a.dim], a.unit.Data[j*a.unit.Stride:], a.unit.Stride)
	}
}

// correlate sets count rows of out, each width long, to the dot products of rows, laid out like the atoms, with all atoms.
func (a *Atoms) correlate(out, rows []float64, count int) {
	for first := 0; first < a.width; first += Lanes {
		a.correlateBand(out, rows, count, first)
	}
}

// correlateBand is correlate for Lanes atoms.
func (a *Atoms) correlateBand(out, rows []float64, count, first int) {
	double.Multiply(double.Block{Data: out[first:], Stride: a.width}, double.Block{Data: rows, Stride: a.unit.Stride}, count, a.bandAt(first))
}

func (a *Atoms) bandAt(first int) []float64 {
	a.packed.Do(a.pack)
	return a.panels[first*a.dim:][:Lanes*a.dim]
}

func (a *Atoms) useGram() bool { return !a.masked && a.gram.use(a) }

// needGramRow follows useGram.
func (a *Atoms) needGramRow(atom int32) {
	a.gram.need(atom, func(out []float64, first, count, band int) {
		a.correlateBand(out, a.unit.Data[first*a.unit.Stride:], count, band)
	})
}

func (a *Atoms) gramRows() double.Block { return double.Block{Data: a.gram.entries, Stride: a.width} }
