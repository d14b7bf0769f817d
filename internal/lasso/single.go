package lasso

import (
	"context"

	"github.com/sparselex/sparselex/matrix"
)

// Single codes one row at a time, on the caller's goroutine. It allocates only for a larger code than it has seen.
type Single struct {
	worker *worker
	job    job
	room   []Entry
}

// NewSingle returns a Single for the engine's problem and solver.
func (e *Engine) NewSingle() *Single {
	return &Single{worker: e.newWorker(1, 1), job: job{rows: &matrix.Dense{Rows: 1, Cols: e.problem.Dim()}, codes: make([]Code, 1)}}
}

// Solve returns the code of x, whose entries are valid until the next call.
func (s *Single) Solve(x []float32) Code {
	s.job.rows.Data, s.worker.arena = x, s.room
	s.job.next.Store(0)
	s.worker.run(context.Background(), &s.job)
	if n := len(s.job.codes[0].Entries); n > len(s.room) {
		s.room = make([]Entry, 2*n)
	}
	s.job.rows.Data = nil
	return s.job.codes[0]
}
