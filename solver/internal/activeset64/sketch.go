package activeset64

import (
	"sync"
	"sync/atomic"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/kernels"
)

// sketch is atoms in float32. Passes over it read half as much, and serve to choose atoms, which are then measured in float64.
type sketch struct {
	made  sync.Once
	unit  kernels.Block
	bands []kernels.Packed // of Lanes atoms
	gram  gram[float32]

	// Past scan.MaxGramAtoms:
	steps atomic.Int64 // so far
	ranks atomic.Bool
}

func (a *Atoms) makeSketch() {
	s := &a.sketch
	s.gram.reserve(a)
	if s.bands == nil {
		s.unit, s.bands = kernels.NewBlock(a.Width, a.Dim), make([]kernels.Packed, a.Width/Lanes)
	}
	for j := range a.Count {
		double.NarrowVector(s.unit.Row(j), a.Unit.Row(j)[:a.Dim], 1)
	}
	for i := range s.bands {
		s.bands[i].Set(s.unit.RowRange(i*Lanes, (i+1)*Lanes))
	}
}

// UseSketch reports false if there are too many atoms for its Gram matrix.
func (a *Atoms) UseSketch() bool {
	if a.Count <= scan.MaxGramAtoms {
		a.sketch.made.Do(a.makeSketch)
	}
	return a.Count <= scan.MaxGramAtoms
}

func (s *sketch) correlateBand(out []float32, rows kernels.Block, band int) {
	s.bands[band/Lanes].Mul(kernels.Block{Data: out[band:], Rows: rows.Rows, Cols: Lanes, Stride: s.gram.width}, rows)
}

// SketchRow makes sure of an atom's row of the sketch's Gram matrix, and returns it.
func (a *Atoms) SketchRow(atom int32) []float32 {
	s := &a.sketch
	s.gram.need(atom, func(out []float32, first, count, band int) {
		s.correlateBand(out, s.unit.RowRange(first, first+count), band)
	})
	return s.gram.entries[int(atom)*a.Width:][:a.Width]
}

// SketchGram returns that matrix, of which only such rows may be read.
func (a *Atoms) SketchGram() []float32 { return a.sketch.gram.entries }
