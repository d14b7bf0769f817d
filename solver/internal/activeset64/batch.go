package activeset64

import (
	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
)

// batch is a solver's rows at unit length. One product gives the correlations of them all, when those of one are first needed.
type batch struct {
	rows         double.Block
	lengths      []float64
	index        int // of the row in hand
	correlations []float64
	correlated   bool

	narrow     kernels.Block
	sketched   []float32
	isSketched bool
}

// Load takes some rows, and then the first of them in hand.
func (s *Solver) Load(rows matrix.Floats, first, end int) {
	b := &s.batch
	if len(b.correlations) < (end-first)*s.Width {
		*b = batch{rows: double.NewBlock(end-first, s.Dim), correlations: memory.Aligned[float64]((end - first) * s.Width)}
	}
	b.lengths, b.correlated, b.isSketched = b.lengths[:0], false, false
	for i := first; i < end; i++ {
		length := double.LengthOf(rows, i)
		double.WidenRow(b.rows.Row(i-first), rows, i, double.Reciprocal(length))
		b.lengths = append(b.lengths, length)
	}
	s.Take(0)
}

// Take puts one of the loaded rows in hand.
func (s *Solver) Take(i int) {
	s.batch.index, s.x, s.Length = i, s.batch.rows.Row(i), s.batch.lengths[i]
}

// RowCorrelations returns those of the row in hand with all atoms.
func (s *Solver) RowCorrelations() []float64 {
	b := &s.batch
	if !b.correlated {
		s.correlate(b.correlations, b.rows.Data, len(b.lengths))
		b.correlated = true
	}
	return b.correlations[b.index*s.Width:][:s.Width]
}

// Sketched is RowCorrelations in float32.
func (s *Solver) Sketched() []float32 {
	b := &s.batch
	if b.sketched == nil {
		b.narrow, b.sketched = kernels.NewBlock(len(b.correlations)/s.Width, s.Dim), memory.Aligned[float32](len(b.correlations))
	}
	if !b.isSketched {
		for row := range b.lengths {
			double.NarrowVector(b.narrow.Row(row), b.rows.Row(row)[:s.Dim], 1)
		}
		for band := 0; band < s.Width; band += Lanes {
			s.sketch.correlateBand(b.sketched, b.narrow.RowRange(0, len(b.lengths)), band)
		}
		b.isSketched = true
	}
	return b.sketched[b.index*s.Width:][:s.Width]
}
