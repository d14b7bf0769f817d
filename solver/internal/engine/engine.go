package engine

import (
	"context"
	"sync/atomic"

	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver/internal/certificate"
	"github.com/sparselex/sparselex/solver/internal/enumeration"
	"github.com/sparselex/sparselex/solver/internal/pivoting"
	"github.com/sparselex/sparselex/solver/problem"
)

// Engine codes rows for one goal at a time. A row's code depends on nothing but that row. An Engine runs one Solve at a time.
type Engine struct {
	problem  *Problem
	goal     Goal
	route    route
	hasTable bool
	workers  []*worker
	codes    []certificate.Code    // room for a block
	entries  [][]certificate.Entry // of each of its codes, under groups
	lifted   *Engine               // for the simplex
}

// Engine returns one for a goal that has passed its Check. It is old, which may be nil, if that can serve.
func (d *Dictionary) Engine(goal Goal, old *Engine) *Engine {
	e := old
	if e == nil || e.problem.Dictionary != d || e.goal.Solver != goal.Solver || e.goal.Signed != goal.Signed {
		e = &Engine{problem: &Problem{Dictionary: d}, hasTable: goal.Solver.Shortcuts && (!d.isScreened() || scan.CanScreen())}
	}
	e.goal, e.workers = goal, memory.Resize(e.workers, goal.Threads)
	e.problem.set(goal.Objective, goal.Form, goal.Wide)
	e.route = e.chooseRoute()
	return e
}

// job is one call of Solve.
type job struct {
	rows   matrix.Floats
	form   problem.Form
	codes  []certificate.Code
	wide   bool // float32 cannot vouch for any row
	route  route
	meter  parallel.Meter
	next   atomic.Int64
	rivals int // the workers, less one

	weighed lazy[weighed] // if all rows have the same weights
}

// Solve sets codes[i] to the code of row i, which is finite, in a form that is the goal's for those rows.
// The entries are valid until the next call. progress may be nil.
func (e *Engine) Solve(ctx context.Context, rows matrix.Floats, form problem.Form, codes []certificate.Code, progress func(done, total int)) error {
	wide := e.goal.Wide || isWide(rows) || isWide(e.problem.source) || e.goal.IsBounded()
	j := &job{rows: rows, form: form, codes: codes, wide: wide, route: e.routeFor(wide), meter: parallel.Meter{Total: len(codes), Report: progress}}
	least, claim := 8, 8*pivoting.TileRows
	switch {
	case j.route == byGroups:
		return e.solveGroups(ctx, j)
	case j.route == bySimplex:
		return e.solveOnSimplex(ctx, j)
	case j.route == byFaces:
		least, claim = 4*enumeration.FaceRows, enumeration.FaceRows
	case j.route == byLadder && (!e.hasTable || e.problem.isScreened()):
		claim = least
	}
	if err := e.prepare(ctx, j.route, len(codes)); err != nil {
		return err
	}
	workers := max(1, min(len(e.workers), len(codes)/least))
	j.rivals = workers - 1
	share := max(1, (len(codes)+workers-1)/workers)
	slots, claim := min(e.rowsInFlight(), share), min(claim, share)
	parallel.Run(workers, func(w int) {
		defer j.next.Store(int64(len(codes))) // after a panic, the others take no more rows
		if old := e.workers[w]; old == nil || len(old.slots) < slots || old.room < claim {
			e.workers[w] = e.newWorker(slots, claim)
		}
		e.workers[w].run(ctx, j, claim)
	})
	return ctx.Err()
}

// prepare readies the ladder. It works out the whole table at once, if so many rows would need much of it.
func (e *Engine) prepare(ctx context.Context, way route, rows int) error {
	const atomsPerRow = 10
	if way != byLadder {
		return nil
	}
	e.problem.weigh()
	if !e.hasTable {
		return nil
	}
	table := e.problem.fixedTable()
	if e.problem.isScreened() {
		e.problem.rounded()
	} else if table.WorthFilling(rows * atomsPerRow) {
		return table.Fill(ctx, len(e.workers))
	}
	return nil
}

// rowsInFlight trades the reuse of each pass against the room that the rows' state takes in cache.
func (e *Engine) rowsInFlight() int {
	switch p := e.problem; {
	case 4*p.mirror()*p.Dim() <= 1<<19:
		return 24
	case p.isScreened() && e.hasTable:
		return 96
	}
	return 48
}

// Effort returns that of all rows so far.
func (e *Engine) Effort() (sum certificate.Effort) {
	for _, w := range e.workers {
		if w != nil {
			own := w.effort
			sum.Passes, sum.Pivots, sum.Lanes, sum.Measurements = sum.Passes+own.Passes, sum.Pivots+own.Pivots, sum.Lanes+own.Lanes, sum.Measurements+own.Measurements
			sum.Passes64, sum.Measurements64, sum.Redone = sum.Passes64+own.Passes64, sum.Measurements64+own.Measurements64, sum.Redone+own.Redone
		}
	}
	return sum
}
