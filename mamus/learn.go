package mamus

import (
	"context"
	"slices"

	"github.com/sparselex/sparselex/internal/run/job"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/vectors"
)

// LearnMethod is the name, in model.json, of a model that Learn made.
const LearnMethod = "learn"

// Learn makes a model of one language from any rows: the source's half of the algorithm. Row i stays row i, and
// its word may be any label, even a blank or repeated one. Rows without words are named by their numbers, from 0.
// The model is built at path as by Build or, if that is empty, in memory.
func Learn(ctx context.Context, path string, rows vectors.Language, opts Options) (*model.Model, error) {
	r := newRun(LearnMethod, opts)
	r.loader.Labelled = true
	return r.build(ctx, path, []vectors.Language{rows})
}

// findLambda does for given atoms what learning does for its own.
func (r *run) findLambda(ctx context.Context, source *job.Language) (err error) {
	if opts := &r.Solver; opts.NonZeros > 0 {
		opts.Lambda, err = solver.Borrow(source.Dictionary, opts.Threads).With(opts.Form).FindLambda(ctx, source.Vectors, opts.Options, opts.NonZeros)
	}
	return err
}

func (r *run) dropRows(source *job.Language) {
	if n := r.KeepRows; n > 0 && n < len(source.Words) {
		source.Words, source.Vectors = slices.Clone(source.Words[:n]), source.Vectors.RowRange(0, n)
	}
}
