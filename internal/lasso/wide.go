package lasso

import (
	"context"

	"github.com/sparselex/sparselex/internal/exact"
)

// wide is a worker's state for float64.
type wide struct {
	solver       *exact.Solver
	taken, alone *exact.Batch
	faces        *exact.Faces
	facesVersion int // of the problem
}

func (w *worker) wideSolver() *exact.Solver {
	problem := w.problem.inFloat64()
	if w.wide.solver == nil {
		w.wide.solver, w.wide.alone = problem.NewSolver(), problem.NewBatch(1)
	}
	w.wide.solver.Most = 0
	if w.goal.Stop != nil {
		w.wide.solver.Most = max(w.goal.Stop.NonZeros, 1)
	}
	return w.wide.solver
}

func (w *worker) solveInFloat64(ctx context.Context, j *job) {
	solver := w.wideSolver()
	if w.wide.taken == nil {
		w.wide.taken = solver.NewBatch(w.room)
	}
	for batch := w.wide.taken; w.takeRows(ctx, j); {
		batch.Load(j.rows, w.first, w.end)
		for i := 0; i < w.end-w.first && ctx.Err() == nil; i++ {
			if j.route == byPath {
				w.keep(j, w.first+i, solver.Follow(ctx, batch, i, *w.goal.Stop, nil, w.scratch[:0]))
			} else {
				w.solveFrom(ctx, j, w.first+i, batch, i, &exact.Guess{})
			}
		}
	}
}

// solveFrom codes a row of the job, which is row i of the batch.
func (w *worker) solveFrom(ctx context.Context, j *job, index int, batch *exact.Batch, i int, guess *exact.Guess) {
	code, solved := w.wide.solver.Solve(ctx, batch, i, guess, w.scratch[:0])
	if !solved || len(code.Entries) > w.goal.unstopped() {
		code = w.wide.solver.Follow(ctx, batch, i, *w.goal.Stop, nil, w.scratch[:0])
	}
	w.keep(j, index, code)
}

func (w *worker) solveAlone(ctx context.Context, j *job, index int, guess *exact.Guess) {
	w.wideSolver()
	w.wide.alone.Load(j.rows, index, index+1)
	w.solveFrom(ctx, j, index, w.wide.alone, 0, guess)
}

func (w *worker) followAlone(ctx context.Context, j *job, index int) {
	solver := w.wideSolver()
	w.wide.alone.Load(j.rows, index, index+1)
	w.keep(j, index, solver.Follow(ctx, w.wide.alone, 0, *w.goal.Stop, nil, w.scratch[:0]))
}

// keepOptimum keeps a code, unless the goal's Stop may bind it.
func (w *worker) keepOptimum(ctx context.Context, j *job, index int, code Code) {
	if len(code.Entries) > w.goal.unstopped() {
		w.followAlone(ctx, j, index)
		return
	}
	w.keep(j, index, code)
}

func (w *worker) tryFaces(ctx context.Context, j *job) {
	if w.wide.faces == nil {
		w.wide.faces = &exact.Faces{}
	}
	faces, atoms, most := w.wide.faces, w.problem.Count(), w.goal.unstopped()
	if w.wide.facesVersion != w.problem.version {
		faces.Set(w.problem.inFloat64())
		w.wide.facesVersion = w.problem.version
	}
	for w.takeRows(ctx, j) {
		faces.Solve(j.rows, w.first, w.end)
		entries, failed := faces.Codes(j.codes[w.first:w.end], most, w.reserve(atoms*(w.end-w.first)))
		w.arena = w.arena[:len(w.arena)+entries]
		for _, i := range failed {
			w.solveAlone(ctx, j, w.first+i, &exact.Guess{})
		}
	}
}
