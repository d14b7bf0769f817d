package fixed

import (
	"context"
	"math"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/sparselex/sparselex/internal/memory"
	"github.com/sparselex/sparselex/internal/parallel"
	"github.com/sparselex/sparselex/kernels"
)

const atomsPerTask = 4 * TileRows

// Table holds atoms, and their dot products with each other, in 16 bits. A row of dot
// products is worked out when it is first needed, and has the same bits whenever that is.
// Many goroutines may use a Table at once.
type Table struct {
	dim, width int
	one        int16   // an atom's dot product with itself
	scale      float32 // of atoms, so that scale² = one·2¹⁵
	atomError  float32 // the longest that a rounded atom can be from its true self
	atoms      rounded
	panels     []uint32
	gram       []int16

	filling  sync.Mutex
	starts   []atomic.Int32 // where each atom's row is in gram, or −1 if it is yet to be filled
	complete bool
}

// Set rounds atoms of unit or zero length. It allocates only the first time; later atoms must have the same shape.
func (t *Table) Set(atoms kernels.Block, threads int) {
	if t.gram == nil {
		t.dim, t.width = atoms.Cols, roundUp(atoms.Rows, bandAtoms)
		// Rounding can lengthen an atom, and its square must still fit.
		rounding := math.Sqrt(float64(t.dim))/2 + 1 // half a step in each dimension, and float32's own
		t.one = int16(math.Pow(math.MaxInt16-1-rounding, 2) / (1 << 15))
		t.scale = float32(math.Sqrt(float64(t.one) * (1 << 15)))
		t.atomError = float32(rounding) / t.scale
		t.atoms, t.starts = newRounded(t.width, t.dim), make([]atomic.Int32, atoms.Rows)
		t.panels = aligned[uint32](t.width * t.atoms.pairs)
		t.gram = newGram(t.width * t.width)
	}
	t.complete = false
	_ = parallel.Ranges(context.Background(), threads, atoms.Rows, 4*Lanes, func(_, from, to int) {
		padding := t.atoms.newPadding()
		for j := from; j < to; j++ {
			t.atoms.set(j, atoms.Row(j), t.scale, padding)
			t.atoms.place(t.panels, j)
			t.starts[j].Store(-1)
		}
	})
}

// newGram puts a large table on huge pages, as each row of it would otherwise miss the address cache.
func newGram(entries int) []int16 {
	const hugePage = memory.HugePage
	if 2*entries < hugePage/2 {
		return gatherable(entries)
	}
	size := roundUp(2*(Lanes+entries), hugePage)
	storage := memory.Large[byte](size + hugePage)
	storage = storage[-uintptr(unsafe.Pointer(&storage[0]))%hugePage:][:size]
	return unsafe.Slice((*int16)(unsafe.Pointer(&storage[2*Lanes])), entries)
}

// Unit is the value that stands for a correlation of 1. It leaves room for twice that.
func (t *Table) Unit() float32 { return float32(t.one) / 2 }

// Fill works out all rows that are missing, which is quicker than one at a time.
func (t *Table) Fill(ctx context.Context, threads int) error {
	t.filling.Lock()
	defer t.filling.Unlock()
	if t.complete {
		return nil
	}
	err := parallel.Ranges(ctx, threads, len(t.starts), atomsPerTask, func(_, from, to int) { t.fill(from, to) })
	t.complete = err == nil
	return err
}

func (t *Table) fillRow(atom int) {
	t.filling.Lock()
	defer t.filling.Unlock()
	t.fill(atom, atom+1)
}

// fill leaves alone the rows that are there, as others may be reading them.
func (t *Table) fill(from, to int) {
	for ; from < to; from++ {
		end := from
		for end < to && t.starts[end].Load() < 0 {
			end++
		}
		t.atoms.multiply(t.gram[from*t.width:], t.width, from, end-from, t.panels)
		for ; from < end; from++ {
			t.gram[from*t.width+from] = t.one
			t.starts[from].Store(int32(from * t.width))
		}
	}
}
