package bridge

import (
	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
)

// learning has the library's own options, for the twins of SPAMS and scikit-learn.
type learning struct {
	solver.LearnOptions
	Rows, Initial, A, B Matrix // the last two are the sums to go on from
	BatchesDone         int
	KeepSums            bool
}

func (q learning) learn(c *call) (any, error) {
	opts, sums := q.LearnOptions, &solver.Sums{A: q.A.dense(), B: q.B.dense(), Batches: q.BatchesDone}
	opts.Initial, opts.Threads = q.Initial.dense(), c.Threads
	if q.KeepSums || sums.A != nil {
		opts.Sums = sums
	}
	learned, err := c.learn(q.Rows.dense(), opts)
	if err != nil {
		return nil, err
	}
	return object{"dictionary": learned.Dictionary, "objective": learned.Objective, "reseeded": learned.Reseeded, "A": sums.A, "B": sums.B, "batches": sums.Batches}, nil
}

func (c *call) learn(rows *matrix.Dense, opts solver.LearnOptions) (*solver.Learned, error) {
	opts.Progress = c.Stage("", "learning")
	learned, err := solver.Learn(c.ctx, rows, opts)
	if err != nil {
		return nil, err
	}
	return learned, flags.CheckLearned(opts, learned, c.Quiet, c.Warn)
}

type analysis struct {
	solver.ArchetypeOptions
	Rows, Initial Matrix
}

func (q analysis) find(c *call) (any, error) {
	opts := q.ArchetypeOptions
	opts.Initial, opts.Threads = q.Initial.floats(), c.Threads
	found, err := solver.FindArchetypes(c.ctx, q.Rows.floats(), opts)
	if err != nil {
		return nil, err
	}
	c.reply.warnOfUnconverged(found.Unconverged, "ask for fewer archetypes")
	if found.Status != solver.Converged && !c.Quiet {
		c.Warnf("the archetypes were still moving after %d iterations; more would lower the error", opts.Iterations)
	}
	return object{"atoms": found.Atoms, "codes": csr(found.Codes, opts.Count), "mixtures": csr(found.Mixtures, q.Rows.Rows)}, nil
}
