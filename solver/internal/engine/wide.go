package engine

import (
	"context"

	"github.com/sparselex/sparselex/solver/internal/activeset64"
	"github.com/sparselex/sparselex/solver/internal/certificate"
	"github.com/sparselex/sparselex/solver/internal/enumeration"
	"github.com/sparselex/sparselex/solver/internal/greedy"
	"github.com/sparselex/sparselex/solver/internal/homotopy"
	"github.com/sparselex/sparselex/solver/problem"
)

// wide is a worker's state for float64.
type wide struct {
	methods *methods
	masked  *masked
	faces   *enumeration.Faces
	crew    activeset64.Crew
	members []*worker             // of the crew, with a row each
	solvers []*activeset64.Solver // theirs
}

// methods are the three that move one active set in float64.
type methods struct {
	*activeset64.Solver
	path   homotopy.Follower
	greedy greedy.Pursuer
}

func (w *worker) newMethods(p *activeset64.Problem) *methods {
	s := p.NewSolver(w.effort)
	return &methods{s, homotopy.Follower{Solver: s}, greedy.Pursuer{Solver: s}}
}

func (w *worker) methods() *methods {
	if precise := w.problem.inFloat64(); w.wide.methods == nil {
		w.wide.methods = w.newMethods(precise)
	}
	return w.wide.methods
}

func (w *worker) solveInFloat64(ctx context.Context, j *job) {
	m, guess := w.methods(), &activeset64.Guess{}
	if j.route == byPath {
		guess = nil
	}
	for w.takeRows(ctx, j) {
		m.Load(j.rows, w.first, w.end)
		for index := w.first; index < w.end && ctx.Err() == nil; index++ {
			m.Take(index - w.first)
			w.solveFrom(ctx, j, index, m, guess)
		}
	}
}

// solveAsCrew is solveInFloat64 with many rows in flight.
func (w *worker) solveAsCrew(ctx context.Context, j *job) {
	const mostMembers = 48 // each has several numbers for every atom
	size := min(len(w.slots), mostMembers)
	for len(w.wide.members) < size {
		member := &worker{Engine: w.Engine, effort: w.effort, claim: 1}
		w.wide.members, w.wide.solvers = append(w.wide.members, member), append(w.wide.solvers, member.methods().Solver)
	}
	w.wide.crew.Run(w.wide.solvers[:size], func(i int) {
		defer j.next.Store(int64(len(j.codes))) // after a panic, the others take no more rows
		member := w.wide.members[i]
		member.arena, member.redoing = member.arena[:0], w.redoing
		member.solveInFloat64(ctx, j)
		w.unreported, member.unreported = w.unreported+member.unreported, 0
	})
}

// solveFrom codes the row in hand, which is one of the job's. Without a guess, it goes along its path at once.
func (w *worker) solveFrom(ctx context.Context, j *job, index int, m *methods, guess *activeset64.Guess) {
	m.Weigh(&j.form, index)
	most := 0
	if w.goal.Stop != nil && w.goal.Kind == problem.Penalised {
		most = max(w.goal.Stop.NonZeros, 1)
	}
	var code certificate.Code
	solved := false
	switch {
	case w.goal.IsGreedy():
		code, solved = m.greedy.Pursue(ctx), true
	case guess != nil:
		code, solved = m.Solve(ctx, guess, most)
	}
	if !solved || len(code.Entries) > w.goal.unstopped() {
		code = m.path.Follow(ctx, w.goal.stop(), nil)
	}
	if w.goal.Refit {
		code = m.Refit(code)
	}
	w.keep(j, index, code)
}

func (w *worker) solveAlone(ctx context.Context, j *job, index int, guess *activeset64.Guess) {
	m := w.methods()
	m.Load(j.rows, index, index+1)
	w.solveFrom(ctx, j, index, m, guess)
}

// keepOptimum keeps a code from float32, unless the goal's Stop may bind it.
func (w *worker) keepOptimum(ctx context.Context, j *job, index int, code certificate.Code) {
	if len(code.Entries) > w.goal.unstopped() {
		w.solveAlone(ctx, j, index, nil)
		return
	}
	if w.goal.Refit {
		m := w.methods()
		m.Load(j.rows, index, index+1)
		m.Weigh(&problem.Form{}, 0)
		code = m.Refit(code)
	}
	w.keep(j, index, code)
}

func (w *worker) tryFaces(ctx context.Context, j *job) {
	if w.wide.faces == nil {
		w.wide.faces = &enumeration.Faces{}
	}
	faces, atoms, most := w.wide.faces, w.problem.Count(), w.goal.unstopped()
	faces.Set(w.problem.inFloat64())
	for w.takeRows(ctx, j) {
		faces.Solve(j.rows, w.first, w.end)
		entries, failed := faces.Codes(j.codes[w.first:w.end], most, w.reserve(atoms*(w.end-w.first)))
		w.arena = w.arena[:len(w.arena)+entries]
		for _, i := range failed {
			w.solveAlone(ctx, j, w.first+i, &activeset64.Guess{})
		}
	}
}
