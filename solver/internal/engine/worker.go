package engine

import (
	"context"

	"github.com/sparselex/sparselex/solver/internal/certificate"
	"github.com/sparselex/sparselex/solver/internal/pivoting"
)

const rowsPerReport = 512

// worker is one goroutine of an Engine. Each route's parts are made when first needed.
type worker struct {
	*Engine
	ladder
	wide   wide
	effort *certificate.Effort

	scratch          []certificate.Entry // of a code from float32
	arena            []certificate.Entry // of the codes of this run
	room, claim      int                 // rows can be taken, and are, so many at a time
	first, next, end int                 // of those that were taken last; next is the first not yet started
	unreported       int

	stalled []stalled  // rows that are to be done again
	redoing *[]stalled // if not nil, rows are taken from these, one at a time
	hint    []int32    // the guess of the one that was taken last
}

func (e *Engine) newWorker(slots, room int) *worker {
	return &worker{Engine: e, ladder: ladder{slots: make([]slot, slots)}, effort: new(certificate.Effort), room: room}
}

func (w *worker) run(ctx context.Context, j *job, claim int) {
	w.claim, w.next, w.end, w.arena = claim, 0, 0, w.arena[:0]
	switch j.route {
	case byLadder:
		if w.hasTable && w.problem.isScreened() {
			w.solveScreened(ctx, j)
		} else {
			w.climb(ctx, j)
		}
	case byMask:
		w.solveMasked(ctx, j)
	case byFaces:
		w.tryFaces(ctx, j)
	case byFloat64, byPath:
		if w.problem.isScreened() && !((w.goal.IsGreedy() || j.route == byPath) && w.problem.wideAtoms().RanksOnSketch()) {
			w.solveAsCrew(ctx, j)
		} else {
			w.solveInFloat64(ctx, j)
		}
	}
	j.meter.Add(w.unreported)
	w.unreported = 0
}

func (w *worker) takeRows(ctx context.Context, j *job) bool {
	if w.redoing != nil {
		return w.takeStalled() && ctx.Err() == nil
	}
	// Claims shrink towards the end, so that workers finish together.
	tiles := (len(j.codes)-int(j.next.Load()))/(pivoting.TileRows*max(1, 2*j.rivals)) + 1
	claim := min(w.claim, max(1, tiles)*pivoting.TileRows)
	first := int(j.next.Add(int64(claim))) - claim
	if first >= len(j.codes) || ctx.Err() != nil {
		return false
	}
	w.first, w.next, w.end = first, first, min(first+claim, len(j.codes))
	if w.unreported >= rowsPerReport {
		j.meter.Add(w.unreported)
		w.unreported = 0
	}
	w.unreported += w.end - w.first
	return true
}

// reserve returns room for n entries at the end of the arena.
func (w *worker) reserve(n int) []certificate.Entry {
	if len(w.arena)+n > cap(w.arena) { // earlier codes keep the old one
		w.arena = make([]certificate.Entry, 0, 2*cap(w.arena)+8*n)
	}
	return w.arena[len(w.arena):]
}

// keep moves a code's entries to a place of their own.
func (w *worker) keep(j *job, index int, code certificate.Code) {
	code.Entries = append(w.reserve(len(code.Entries)), code.Entries...)
	w.arena = w.arena[:len(w.arena)+len(code.Entries)]
	j.codes[index] = code
}
