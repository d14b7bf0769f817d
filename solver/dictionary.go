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
	if err := checkFinite(rows); err != nil {
		return nil, err
	}
	engine := d.takeEngine(opts)
	defer d.idle.Store(engine)
	if err := engine.CacheGram(ctx, rows); err != nil {
		return nil, err
	}
	codes := make([]lasso.Code, rows.Rows)
	if err := engine.Solve(ctx, rows, codes, opts.Progress); err != nil {
		return nil, err
	}
	return newResult(codes, d.Atoms(), opts.Threads), nil
}

func (d *Dictionary) takeEngine(opts Options) *engine {
	wanted := purpose{opts.Objective(), opts.Method, opts.Threads}
	last := d.idle.Swap(nil)
	if last != nil && last.purpose == wanted {
		return last
	}
	return &engine{d.newEngine(opts), wanted}
}

func (d *Dictionary) newEngine(opts Options) *lasso.Engine {
	return lasso.NewEngine(lasso.NewProblem(d.prepared, lasso.Objective(opts.Objective())), solvers[opts.Method], opts.Threads)
}
