// Package baseline builds the dense multilingual models that MAMUS and
// Trans-gram are measured against: mapped vectors, and multiCluster.
package baseline

import (
	"context"
	"errors"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/internal/job"
	"github.com/sparselex/sparselex/internal/parallel"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/vectors"
)

// AlignOptions configure Align. Start from DefaultAlignOptions.
type AlignOptions struct {
	model.BuildOptions
	Map    align.Method
	Refine int // rounds that fit the map again, with mutual nearest neighbours as more pairs
	// Supervision says whether more pairs are found by self-learning. That works best on centred rows.
	Supervision align.Supervision
	Seed        uint64 // of self-learning
	Threads     int
}

// DefaultAlignOptions rotates unit vectors, without refinement.
func DefaultAlignOptions() AlignOptions {
	return AlignOptions{BuildOptions: model.BuildOptions{Preprocess: []align.Step{align.Unit}}, Map: align.Procrustes, Seed: 1, Threads: parallel.DefaultThreads()}
}

// Check reports what is wrong with the options, if anything.
func (o AlignOptions) Check() error {
	return errors.Join(o.mapping().Check(), parallel.CheckThreads(o.Threads))
}

func (o AlignOptions) mapping() job.Mapping {
	return job.Mapping{Method: o.Map, Refine: o.Refine, Supervision: o.Supervision, Seed: o.Seed}
}

// Align builds a model at path that holds every target's vectors, mapped into the source's space.
func Align(ctx context.Context, path string, source vectors.Files, targets []vectors.Files, opts AlignOptions) (*model.Model, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	loader := &job.Loader{BuildOptions: opts.BuildOptions, Threads: opts.Threads}
	record := func(_ context.Context, language, _ *job.Language) error {
		opts.mapping().Record(&language.Record.Settings)
		return nil
	}
	return loader.Build(ctx, path, job.Method{
		Name: "align", Aligned: true, Settings: opts.mapping().Identity(),
		Source: func(ctx context.Context, source *job.Language) error { return record(ctx, source, source) },
		Prepare: func(ctx context.Context, target, source *job.Language) error {
			return loader.Map(ctx, target, source, opts.mapping())
		},
		Finish: record,
	}, append([]vectors.Files{source}, targets...))
}
