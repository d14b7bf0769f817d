package pivoting

import (
	"context"
	"math"
	"sync"
	"sync/atomic"

	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/kernels"
)

// Table holds atoms, and their dot products with each other, in 16 bits. Until it is filled, each Pass
// works out the rows of dot products that it needs, with the same bits. Many goroutines may use a Table at once.
type Table struct {
	count, dim, width int
	one               int16   // an atom's dot product with itself
	scale             float32 // of atoms, so that scale² = one·2¹⁵
	atomError         float32 // the furthest that a rounded atom can be from its true self
	atoms             rounded
	panels            []uint32
	version           int // of the atoms

	filling    sync.Mutex
	whole      gram
	filled     atomic.Bool
	singleRows atomic.Int64 // that passes have worked out for themselves
}

// Set rounds atoms of unit or zero length. Later atoms must have the same shape, and reuse the storage.
func (t *Table) Set(atoms kernels.Block, threads int) {
	if t.atoms.words == nil {
		t.count, t.dim, t.width = atoms.Rows, atoms.Cols, memory.RoundUp(atoms.Rows, bandAtoms)
		// Rounding can lengthen an atom, and its square must still fit.
		rounding := math.Sqrt(float64(t.dim))/2 + 1 // half a step in each dimension, and float32's own
		longest := math.MaxInt16 - 1 - rounding
		t.one = int16(longest * longest / (1 << 15))
		t.scale = float32(math.Sqrt(float64(t.one) * (1 << 15)))
		t.atomError = float32(rounding) / t.scale
		t.atoms = newRounded(t.width, t.dim)
		if t.count <= scan.MaxGramAtoms {
			t.panels = memory.Aligned[uint32](t.width * t.atoms.pairs)
		}
	}
	t.version++
	t.filled.Store(false)
	t.singleRows.Store(0)
	_ = parallel.Ranges(context.Background(), threads, t.count, max(Lanes, memory.RoundUp(t.count/(4*threads), Lanes)), func(_, from, to int) {
		padding := t.atoms.newPadding()
		for j := from; j < to; j++ {
			t.atoms.set(j, atoms.Row(j), t.scale, padding)
		}
		for j := from; j < to && t.panels != nil; j += Lanes {
			t.atoms.place(t.panels, j)
		}
	})
}

// unit is the value that stands for a correlation of 1. It leaves room for twice that.
func (t *Table) unit() float32 { return float32(t.one) / 2 }

// WorthFilling reports whether so many more rows, worked out one at a time, would cost more than all at once.
func (t *Table) WorthFilling(rows int) bool { return int(t.singleRows.Load())+rows > t.count/4 }

// Fill works out all dot products, if that has not been done.
func (t *Table) Fill(ctx context.Context, threads int) error {
	t.filling.Lock()
	defer t.filling.Unlock()
	if t.filled.Load() {
		return nil
	}
	if t.whole.entries == nil {
		t.whole = newWholeGram(t.count, t.width)
	}
	// A task multiplies a few rows by a band. Below the squares on the diagonal, entries are the mirror of those above.
	const square, taskRows = 3 * bandAtoms, 3 * bandAtoms / 2
	bands, entries := t.width/bandAtoms, t.whole.entries
	err := parallel.Ranges(ctx, threads, (t.width+taskRows-1)/taskRows*bands, 1, func(_, task, _ int) {
		from, band := task/bands*taskRows, task%bands*bandAtoms
		to := min(from+taskRows, t.width)
		if band/square >= from/square {
			t.atoms.multiplyBand(entries[from*t.width:], t.width, from, to-from, t.panels, band)
		}
		if band/square > from/square {
			mirror(entries, t.width, from, to, band)
		}
		for j := max(from, band); j < min(to, band+bandAtoms); j++ {
			entries[j*t.width+j] = t.one
		}
	})
	t.filled.Store(err == nil)
	return err
}
