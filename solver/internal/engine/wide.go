package engine

import (
	"context"

	"github.com/sparselex/sparselex/solver/internal/activeset64"
	"github.com/sparselex/sparselex/solver/internal/certificate"
	"github.com/sparselex/sparselex/solver/internal/enumeration"
	"github.com/sparselex/sparselex/solver/problem"
)

// wide is a worker's state for float64.
type wide struct {
	solver       *activeset64.Solver
	taken, alone *activeset64.Batch
	masked       *masked
	faces        *enumeration.Faces
	facesVersion int // of the problem
	crew         activeset64.Crew
	members      []*worker             // of the crew, with a row each
	solvers      []*activeset64.Solver // theirs
}

// task is row i of a batch, and the solver for its atoms.
type task struct {
	*activeset64.Solver
	batch *activeset64.Batch
	i     int
}

func (w *worker) wideSolver() *activeset64.Solver {
	precise := w.problem.inFloat64()
	if w.wide.solver == nil {
		w.wide.solver, w.wide.alone = precise.NewSolver(), precise.NewBatch(1)
	}
	return w.wide.solver
}

func (w *worker) alone(j *job, index int) task {
	solver := w.wideSolver()
	w.wide.alone.Load(j.rows, index, index+1)
	return task{solver, w.wide.alone, 0}
}

func (w *worker) solveInFloat64(ctx context.Context, j *job) {
	solver := w.wideSolver()
	if w.wide.taken == nil {
		w.wide.taken = solver.NewBatch(w.room)
	}
	for w.takeRows(ctx, j) {
		w.wide.taken.Load(j.rows, w.first, w.end)
		for i := 0; i < w.end-w.first && ctx.Err() == nil; i++ {
			guess := &activeset64.Guess{}
			if j.route == byPath {
				guess = nil
			}
			w.solveFrom(ctx, j, w.first+i, task{solver, w.wide.taken, i}, guess)
		}
	}
}

// solveAsCrew is solveInFloat64 with many rows in flight.
func (w *worker) solveAsCrew(ctx context.Context, j *job) {
	const mostMembers = 48 // each has several numbers for every atom
	size := min(len(w.slots), mostMembers)
	for len(w.wide.members) < size {
		member := w.newWorker(0, 1)
		w.wide.members, w.wide.solvers = append(w.wide.members, member), append(w.wide.solvers, member.wideSolver())
	}
	w.wide.crew.Run(w.wide.solvers[:size], func(i int) {
		defer j.next.Store(int64(len(j.codes))) // after a panic, the others take no more rows
		member := w.wide.members[i]
		member.claim, member.arena, member.redoing = 1, member.arena[:0], w.redoing
		member.solveInFloat64(ctx, j)
		w.unreported, member.unreported = w.unreported+member.unreported, 0
	})
}

// solveFrom codes a row of the job. Without a guess, it goes along its path at once.
func (w *worker) solveFrom(ctx context.Context, j *job, index int, t task, guess *activeset64.Guess) {
	t.Weigh(j.weightsOf(index))
	t.Most = 0
	if w.goal.Stop != nil && w.goal.Kind == problem.Penalised {
		t.Most = max(w.goal.Stop.NonZeros, 1)
	}
	var code certificate.Code
	solved := false
	switch {
	case w.goal.IsGreedy():
		code, solved = t.Pursue(ctx, t.batch, t.i, w.scratch[:0]), true
	case guess != nil:
		code, solved = t.Solve(ctx, t.batch, t.i, guess, w.scratch[:0])
	}
	if !solved || len(code.Entries) > w.goal.unstopped() {
		code = t.Follow(ctx, t.batch, t.i, w.goal.stop(), nil, w.scratch[:0])
	}
	if w.goal.Refit {
		code = t.Refit(t.batch, t.i, code, w.goal.FreeRefit)
	}
	w.keep(j, index, code)
}

func (w *worker) solveAlone(ctx context.Context, j *job, index int, guess *activeset64.Guess) {
	w.solveFrom(ctx, j, index, w.alone(j, index), guess)
}

// keepOptimum keeps a code from float32, unless the goal's Stop may bind it.
func (w *worker) keepOptimum(ctx context.Context, j *job, index int, code certificate.Code) {
	if len(code.Entries) > w.goal.unstopped() {
		w.solveAlone(ctx, j, index, nil)
		return
	}
	if w.goal.Refit {
		t := w.alone(j, index)
		t.Weigh(nil, 0)
		code = t.Refit(t.batch, t.i, code, w.goal.FreeRefit)
	}
	w.keep(j, index, code)
}

func (w *worker) tryFaces(ctx context.Context, j *job) {
	if w.wide.faces == nil {
		w.wide.faces = &enumeration.Faces{}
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
			w.solveAlone(ctx, j, w.first+i, &activeset64.Guess{})
		}
	}
}
