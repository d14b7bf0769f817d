package solver

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/sparselex/sparselex/internal/lasso"
	"github.com/sparselex/sparselex/matrix"
)

// Dictionary is atoms prepared for coding, under any objective and with any
// solver. It never changes, and many goroutines may use it at once. With up to
// 4,096 atoms, it comes to hold a table of 2·atoms² bytes.
type Dictionary struct {
	prepared *lasso.Dictionary
	idle     atomic.Pointer[engine] // the last call's, so that a call with a few rows need not make one
}

// engine is a lasso.Engine, with what it was made for.
type engine struct {
	*lasso.Engine
	purpose
	codes []lasso.Code
}

type purpose struct {
	Objective
	method  Method
	threads int
}

// Prepare copies the atoms, one a row.
func Prepare(atoms *matrix.Dense) (*Dictionary, error) {
	if err := lasso.CheckShapes(atoms, atoms.Cols); err != nil {
		return nil, err
	}
	return &Dictionary{prepared: lasso.NewDictionary(atoms.Clone(), 1)}, nil
}

// Atoms returns the number of atoms.
func (d *Dictionary) Atoms() int { return d.prepared.Count() }

// Dim returns the length of an atom.
func (d *Dictionary) Dim() int { return d.prepared.Dim() }

// Encode gives the same result as the function Encode.
func (d *Dictionary) Encode(ctx context.Context, rows *matrix.Dense, opts Options) (*Result, error) {
	if err := errors.Join(opts.Check(), lasso.CheckDim(d.Dim(), rows.Cols)); err != nil {
		return nil, err
	}
	if err := checkFinite(rows, opts.Threads); err != nil {
		return nil, err
	}
	engine := d.takeEngine(opts)
	defer d.idle.Store(engine)
	if err := engine.CacheGram(ctx, rows); err != nil {
		return nil, err
	}
	// By blocks, codes pass through storage that stays in cache, and are not all held twice.
	const rowsPerThread = 4096
	n, block := rows.Rows, rowsPerThread*opts.Threads
	result := &Result{Codes: &matrix.CSR{Cols: d.Atoms(), Offsets: make([]int, 1, n+1)}, Violations: make([]float32, 0, n)}
	for first := 0; first == 0 || first < n; first += block {
		engine.codes = lasso.Resize(engine.codes, min(block, n-first))
		var progress func(done, total int)
		if opts.Progress != nil {
			progress = func(done, _ int) { opts.Progress(first+done, n) }
		}
		if err := engine.Solve(ctx, rows.RowRange(first, first+len(engine.codes)), engine.codes, progress); err != nil {
			return nil, err
		}
		result.add(engine.codes, n, opts.Threads)
	}
	return result, nil
}

func (d *Dictionary) takeEngine(opts Options) *engine {
	wanted := purpose{opts.Objective(), opts.Method, opts.Threads}
	last := d.idle.Swap(nil)
	if last != nil && last.purpose == wanted {
		return last
	}
	return &engine{Engine: d.newEngine(opts), purpose: wanted}
}

func (d *Dictionary) newEngine(opts Options) *lasso.Engine {
	return lasso.NewEngine(lasso.NewProblem(d.prepared, lasso.Objective(opts.Objective())), solvers[opts.Method], opts.Threads)
}
