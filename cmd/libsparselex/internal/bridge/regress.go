package bridge

import (
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
)

// regression is a request to the proximal solver.
type regression struct {
	solver.RegressOptions
	Rows, Atoms             Matrix
	SparseAtoms             *sparse
	Groups, Together, Start Matrix
	Into, Values            Matrix // the caller's room for the results of a step or a projection
	Bound                   float64
	NonZeros                int
}

func (q regression) options(c *call) solver.RegressOptions {
	opts := q.RegressOptions
	opts.Penalty.Groups, opts.Together, opts.Threads = valuesOf[int32](q.Groups), valuesOf[int](q.Together), c.Threads
	opts.Start, _ = q.Start.floats().(*matrix.Dense64)
	return opts
}

func (q regression) regress(c *call) (_ any, err error) {
	var r *solver.Regression
	if s := q.SparseAtoms; s != nil {
		atoms := solver.Sparse[float64]{Offsets: valuesOf[int](s.Offsets), Indices: valuesOf[int32](s.Indices), Values: valuesOf[float64](s.Values)}
		r, err = solver.RegressSparse(c.ctx, q.Rows.floats(), atoms, q.options(c))
	} else {
		r, err = solver.Regress(c.ctx, q.Rows.floats(), q.Atoms.floats(), q.options(c))
	}
	if err != nil {
		return nil, err
	}
	if r.Unconverged != nil {
		c.Warnf("%d problems did not reach their duality gap: %s; allow more iterations, or raise tol or the penalty", len(r.Unconverged), firstRows(r.Unconverged))
	}
	return object{"codes": r.Codes, "objectives": r.Objectives, "gaps": r.Gaps, "passes": r.Passes}, nil
}

func (q regression) step(c *call) (any, error) {
	return nil, solver.Prox(c.ctx, q.Into.floats(), q.Rows.floats(), q.options(c).Penalty, valuesOf[float64](q.Values), c.Threads)
}

func (q regression) project(c *call) (any, error) {
	return nil, solver.Project(c.ctx, q.Into.floats(), q.Rows.floats(), q.Penalty, q.Bound, c.Threads)
}

func (q regression) somp(c *call) (any, error) {
	codes, err := solver.PursueTogether(c.ctx, q.Rows.floats(), q.Atoms.floats(), valuesOf[int](q.Together), q.NonZeros, q.Bound, c.Threads)
	return csr(codes, q.Atoms.Rows), err
}
