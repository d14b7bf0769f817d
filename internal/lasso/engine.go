package lasso

import (
	"context"
	"sync/atomic"

	"github.com/sparselex/sparselex/internal/fixed"
	"github.com/sparselex/sparselex/internal/parallel"
	"github.com/sparselex/sparselex/matrix"
)

const rowsPerWorker = 8 // at least

// Solver says how rows are coded.
type Solver struct {
	NewTracker func(*Row) Tracker
	// TableFirst gives the tracker only the rows that the 16-bit table cannot finish, if the dictionary suits one.
	TableFirst bool
}

// Engine codes rows with one solver. A row's code depends on nothing but that row. An Engine runs one Solve at a time.
type Engine struct {
	problem *Problem
	solver  Solver
	workers []*worker
}

// NewEngine returns an engine that uses up to the given number of threads.
func NewEngine(p *Problem, solver Solver, threads int) *Engine {
	solver.TableFirst = solver.TableFirst && TableBytes(p.Count()) > 0
	return &Engine{p, solver, make([]*worker, threads)}
}

// job is one call of Solve.
type job struct {
	rows   *matrix.Dense
	codes  []Code
	meter  parallel.Meter
	next   atomic.Int64
	rivals int // the workers, less one
}

// Solve sets codes[i] to the code of row i, whose entries are valid until the next call. progress may be nil.
func (e *Engine) Solve(ctx context.Context, rows *matrix.Dense, codes []Code, progress func(done, total int)) error {
	if err := e.fillTable(ctx, rows.Rows); err != nil {
		return err
	}
	j := &job{rows: rows, codes: codes, meter: parallel.Meter{Total: rows.Rows, Report: progress}}
	workers := max(1, min(len(e.workers), rows.Rows/rowsPerWorker))
	j.rivals = workers - 1
	share := max(1, (rows.Rows+workers-1)/workers)
	slots, claim := min(e.problem.rowsInFlight(), share), min(rowsPerWorker, share)
	if e.solver.TableFirst {
		claim = min(8*fixed.TileRows, share)
	}
	parallel.Run(workers, func(w int) {
		if old := e.workers[w]; old == nil || len(old.slots) < slots || old.claim < claim {
			e.workers[w] = e.newWorker(slots, claim)
		}
		e.workers[w].run(ctx, j)
	})
	return ctx.Err()
}

// fillTable works out the whole table at once, if so many rows would need much of it.
func (e *Engine) fillTable(ctx context.Context, rows int) error {
	const atomsPerRow = 10
	if !e.solver.TableFirst {
		return nil
	}
	table := e.problem.fixedTable()
	if !table.WorthFilling(rows * atomsPerRow) {
		return nil
	}
	return table.Fill(ctx, len(e.workers))
}

// rowsInFlight trades the reuse of each pass against the room that the rows' state takes in cache.
func (p *Problem) rowsInFlight() int {
	if 4*p.mirror()*p.Dim() <= 1<<19 {
		return 24
	}
	return 48
}

// Effort counts the work on the table, so that tests and benchmarks can see a path that has gone slow.
type Effort struct{ Passes, Pivots, Lanes, Measurements int }

// Effort returns that of all rows so far.
func (e *Engine) Effort() (sum Effort) {
	for _, w := range e.workers {
		if w != nil && w.tabled != nil {
			own := w.tabled.Effort
			sum = Effort{sum.Passes + own.Passes, sum.Pivots + own.Pivots, sum.Lanes + own.Lanes, sum.Measurements + own.Measurements}
		}
	}
	return sum
}
