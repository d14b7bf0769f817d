package lasso

import (
	"context"

	"github.com/sparselex/sparselex/matrix"
)

// Single codes one row at a time, on the caller's goroutine. It allocates only for a larger code than it has seen.
type Single struct {
	worker *worker
	job    job
}

// NewSingle returns a Single for the engine's problem and solver.
func (e *Engine) NewSingle() *Single {
	return &Single{worker: e.newWorker(1, 1), job: job{rows: &matrix.Dense{Rows: 1, Cols: e.problem.Dim()}, codes: make([]Code, 1)}}
}

// Solve returns the code of x, whose entries are valid until the next call.
func (s *Single) Solve(x []float32) Code {
	s.job.rows.Data = x
	s.job.next.Store(0)
	s.worker.run(context.Background(), &s.job)
	s.job.rows.Data = nil
	return s.job.codes[0]
}
