package lasso

import (
	"context"
	"fmt"
	"sync"

	"github.com/sparselex/sparselex/internal/fixed"
	"github.com/sparselex/sparselex/internal/fused"
	"github.com/sparselex/sparselex/internal/norm"
	"github.com/sparselex/sparselex/internal/parallel"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
)

// CheckShapes rejects a dictionary that cannot code rows of dim numbers.
func CheckShapes(dictionary *matrix.Dense, dim int) error {
	if dictionary.Rows == 0 || dictionary.Cols == 0 {
		return fmt.Errorf("the dictionary is %d×%d; it needs at least one atom and one dimension", dictionary.Rows, dictionary.Cols)
	}
	if err := CheckDim(dictionary.Cols, dim); err != nil {
		return err
	}
	if atom := dictionary.NonFiniteRow(); atom >= 0 {
		return fmt.Errorf("atom %d (counting from 0) holds NaN or Inf; learn the dictionary again", atom)
	}
	return nil
}

// CheckDim rejects rows of another length than the atoms.
func CheckDim(ofAtoms, ofRows int) error {
	if ofAtoms != ofRows {
		return fmt.Errorf("the atoms have %d dimensions but the rows have %d; use a dictionary that was learned on such rows", ofAtoms, ofRows)
	}
	return nil
}

// Dictionary is atoms prepared for coding, whatever the objective. Each layout
// is made when a solver first needs it. Many goroutines may use it at once.
type Dictionary struct {
	source  *matrix.Dense
	threads int
	norms   []float64
	unit    kernels.Block // the atoms at unit length, or zero, padded to a multiple of fused.Lanes

	mirrored lazy[kernels.Block] // unit, and then its negation
	packed   lazy[kernels.Packed]
	screen   lazy[fused.Screen]
	table    lazy[fixed.Table]
}

// lazy is a value that is worked out on first use. It keeps its storage when it is made stale.
type lazy[T any] struct {
	once  sync.Once
	value T
}

func (l *lazy[T]) get(set func(*T)) *T {
	l.once.Do(func() { set(&l.value) })
	return &l.value
}

func (l *lazy[T]) makeStale() { l.once = sync.Once{} }

// NewDictionary prepares atoms that have passed CheckShapes. It keeps them, and does not change them.
func NewDictionary(atoms *matrix.Dense, threads int) *Dictionary {
	d := &Dictionary{source: atoms, threads: threads, norms: make([]float64, atoms.Rows)}
	d.unit = kernels.NewBlock(fused.Pad(atoms.Rows), atoms.Cols)
	d.refresh()
	return d
}

func (d *Dictionary) refresh() {
	const valuesPerTask = 1 << 14
	_ = parallel.Ranges(context.Background(), d.threads, len(d.norms), 1+valuesPerTask/d.Dim(), func(_, from, to int) {
		for j := from; j < to; j++ {
			d.norms[j] = norm.Length(d.source.Row(j))
			if d.norms[j] == 0 {
				clear(d.unit.Row(j))
			} else {
				norm.Scale(d.unit.Row(j), d.source.Row(j), 1/d.norms[j])
			}
		}
	})
	d.mirrored.makeStale()
	d.packed.makeStale()
	d.screen.makeStale()
	d.table.makeStale()
}

// Dim returns the length of a row.
func (d *Dictionary) Dim() int { return d.source.Cols }

// Count returns the number of the caller's atoms.
func (d *Dictionary) Count() int { return d.source.Rows }

// mirror returns the first mirrored atom.
func (d *Dictionary) mirror() int { return d.unit.Rows }

// padded returns the unit atoms with their columns of padding.
func (d *Dictionary) padded(signed bool) kernels.Block {
	atoms := d.unit
	if signed {
		atoms = *d.mirrored.get(func(both *kernels.Block) {
			if both.Rows == 0 {
				*both = kernels.NewBlock(2*d.mirror(), d.Dim())
			}
			copy(both.Data, d.unit.Data)
			fillMirror(both.Data)
		})
	}
	atoms.Cols = atoms.Stride
	return atoms
}

// fillMirror sets the second half of values to the negation of the first.
func fillMirror(values []float32) {
	half := len(values) / 2
	clear(values[half:])
	kernels.Axpy(-1, values[:half], values[half:])
}

// TableBytes returns the size of the 16-bit table of so many atoms, or 0 if passes over the atoms themselves are quicker.
func TableBytes(atoms int) float64 {
	const maxAtoms = 4096
	if atoms > maxAtoms {
		return 0
	}
	return 2 * float64(atoms*atoms)
}

func (d *Dictionary) fixedTable() *fixed.Table {
	return d.table.get(func(t *fixed.Table) { t.Set(d.unit.RowRange(0, d.Count()), d.threads) })
}
