package lasso

import (
	"context"

	"github.com/sparselex/sparselex/matrix"
)

// Single codes one row at a time, on the caller's goroutine. It allocates only for a larger code than it has seen.
type Single struct {
	worker *worker
	row    matrix.Dense
	job    *job
}

// Singles returns a function that makes a Single for the goal. Many goroutines may call it at once.
func (d *Dictionary) Singles(goal Goal) func() *Single {
	e := NewEngine(d, goal)
	_ = e.prepare(context.Background(), e.route, 0) // only the context could fail it
	return func() *Single {
		s := &Single{worker: e.newWorker(1, 1), row: matrix.Dense{Rows: 1, Cols: d.Dim()}}
		s.job = e.newJob(&s.row, make([]Code, 1))
		return s
	}
}

// Solve returns the code of x, whose entries are valid until the next call.
func (s *Single) Solve(x []float32) (Code, error) {
	s.row.Data = x
	err := CheckFinite(&s.row, 1)
	if err == nil {
		s.job.next.Store(0)
		s.worker.run(context.Background(), s.job, 1)
	}
	s.row.Data = nil
	return s.job.codes[0], err
}
