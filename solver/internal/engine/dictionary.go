package engine

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver/internal/activeset64"
	"github.com/sparselex/sparselex/solver/internal/pivoting"
	"github.com/sparselex/sparselex/solver/problem"
)

// CheckShapes rejects a dictionary that cannot code rows of dim numbers.
func CheckShapes(dictionary matrix.Floats, dim int) error {
	count, length := dictionary.Shape()
	if count == 0 || length == 0 {
		return fmt.Errorf("the dictionary is %d×%d; it needs at least one atom and one dimension", count, length)
	}
	if err := checkDim(length, dim); err != nil {
		return err
	}
	if atom := dictionary.NonFiniteRow(); atom >= 0 {
		return fmt.Errorf("atom %d (counting from 0) holds %s; learn the dictionary again", atom, dictionary.NonFinite())
	}
	return nil
}

func checkDim(ofAtoms, ofRows int) error {
	if ofAtoms != ofRows {
		return fmt.Errorf("the atoms have %d dimensions but the rows have %d; use a dictionary that was learned on such rows", ofAtoms, ofRows)
	}
	return nil
}

// Dictionary is atoms prepared for coding, whatever the objective. Each layout
// is made when a solver first needs it. Many goroutines may use it at once.
type Dictionary struct {
	// Reserved is the bytes that its user needs. A layout that coding can do without is made only if it fits beside them.
	Reserved float64

	source     matrix.Floats
	count, dim int
	threads    int
	norms      []float64
	longest    float64
	version    int // of the atoms

	demanding lazy[bool]
	unit      lazy[kernels.Block] // the atoms at unit length, or zero, padded to a multiple of scan.Lanes
	mirrored  lazy[kernels.Block] // unit, and then its negation
	packed    lazy[kernels.Packed]
	screen    lazy[scan.Screen]
	table     lazy[pivoting.Table]
	lifted    lazy[*Dictionary]
	wide      lazy[activeset64.Atoms]
	plain     lazy[double.Matrix] // the atoms at their own lengths

	idle atomic.Pointer[Engine]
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

// NewDictionary prepares one or more atoms. It keeps them, and does not change them.
func NewDictionary(atoms matrix.Floats, threads int) *Dictionary {
	d := &Dictionary{source: atoms, threads: threads}
	d.count, d.dim = atoms.Shape()
	d.norms = make([]float64, d.count)
	d.Refresh()
	return d
}

// Refresh prepares the dictionary again after its atoms have changed. Nothing else may be using it.
func (d *Dictionary) Refresh() {
	d.eachAtom(func(j int) { d.norms[j] = double.LengthOf(d.source, j) })
	d.longest = slices.Max(d.norms)
	d.version++
	d.demanding.makeStale()
	d.unit.makeStale()
	d.mirrored.makeStale()
	d.packed.makeStale()
	d.screen.makeStale()
	d.table.makeStale()
	d.wide.makeStale()
	d.plain.makeStale()
	d.lifted.makeStale()
}

func (d *Dictionary) eachAtom(work func(j int)) {
	const valuesPerTask = 1 << 12
	_ = parallel.Ranges(context.Background(), d.threads, d.count, 1+valuesPerTask/d.dim, func(_, from, to int) {
		for j := from; j < to; j++ {
			work(j)
		}
	})
}

// check is CheckShapes, which the atoms' lengths make quick.
func (d *Dictionary) check(dim int) error {
	if d.longest <= 1e140 {
		return checkDim(d.dim, dim)
	}
	return CheckShapes(d.source, dim)
}

// Dim returns the length of a row.
func (d *Dictionary) Dim() int { return d.dim }

// Count returns the number of the caller's atoms.
func (d *Dictionary) Count() int { return d.count }

// mirror returns the first mirrored atom.
func (d *Dictionary) mirror() int { return scan.Pad(d.count) }

func (d *Dictionary) unitAtoms() kernels.Block {
	return *d.unit.get(func(unit *kernels.Block) {
		if unit.Rows == 0 {
			if d.isScreened() { // then atoms are read in no order, from far out in memory
				*unit = kernels.NewHugeBlock(d.mirror(), d.dim)
			} else {
				*unit = kernels.NewBlock(d.mirror(), d.dim)
			}
		}
		d.eachAtom(func(j int) { double.NarrowRow(unit.Row(j), d.source, j, double.Reciprocal(d.norms[j])) })
	})
}

func (d *Dictionary) wideAtoms() *activeset64.Atoms {
	return d.wide.get(func(atoms *activeset64.Atoms) { atoms.Set(d.source, d.norms, d.rounded, d.threads) })
}

func (d *Dictionary) rounded() *scan.Screen {
	return d.screen.get(func(s *scan.Screen) {
		s.Threads = d.threads
		s.Set(d.padded(false), d.dim)
	})
}

// padded returns the unit atoms with their columns of padding.
func (d *Dictionary) padded(signed bool) kernels.Block {
	atoms := d.unitAtoms()
	if signed {
		atoms = *d.mirrored.get(func(both *kernels.Block) {
			if both.Rows == 0 {
				*both = kernels.NewBlock(2*d.mirror(), d.Dim())
			}
			copy(both.Data, atoms.Data)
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

// GramBytes returns the size of the Gram matrix that coding over so many atoms needs, which past scan.MaxGramAtoms is none.
func GramBytes(atoms int, form *problem.Form) float64 {
	switch {
	case atoms > scan.MaxGramAtoms:
		return 0
	case form.IsGreedy():
		return 8 * float64(atoms*atoms)
	}
	return 2 * float64(atoms*atoms)
}

func (d *Dictionary) isScreened() bool { return d.count > scan.MaxGramAtoms }

func (d *Dictionary) fixedTable() *pivoting.Table {
	return d.table.get(func(t *pivoting.Table) { t.Set(d.unitAtoms().RowRange(0, d.Count()), d.threads) })
}
