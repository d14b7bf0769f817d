// Package baseline builds the dense multilingual models that MAMUS and
// Trans-gram are measured against: mapped vectors, and multiCluster.
package baseline

import (
	"context"
	"errors"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/internal/run/job"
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

func (o AlignOptions) mapping() align.Mapping {
	return align.Mapping{Method: o.Map, Refine: o.Refine, Supervision: o.Supervision, Seed: o.Seed}
}

// FitAlign returns a model in memory that holds every target's vectors, mapped into the source's space.
func FitAlign(ctx context.Context, source vectors.Language, targets []vectors.Language, opts AlignOptions) (*model.Model, error) {
	return BuildAlign(ctx, "", source, targets, opts)
}

// Align is BuildAlign for inputs that are all files.
func Align(ctx context.Context, path string, source vectors.Files, targets []vectors.Files, opts AlignOptions) (*model.Model, error) {
	return BuildAlign(ctx, path, job.Inputs(source)[0], job.Inputs(targets...), opts)
}

// BuildAlign is FitAlign for a model at path or, if that is empty, in memory.
func BuildAlign(ctx context.Context, path string, source vectors.Language, targets []vectors.Language, opts AlignOptions) (*model.Model, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	loader := &job.Loader{BuildOptions: opts.BuildOptions, Threads: opts.Threads}
	header, inputs := model.Manifest{Method: "align", Source: source.Name, Aligned: true}, append([]vectors.Language{source}, targets...)
	steps := job.Steps{
		Source: func(_ context.Context, source, _ *job.Language) error {
			job.RecordMapping(&source.Record.Settings, opts.mapping())
			return nil
		},
		Ahead: func(ctx context.Context, target, source *job.Language) error {
			return loader.Map(ctx, target, source, opts.mapping())
		},
	}
	if path == "" {
		return loader.Fit(ctx, header, inputs, steps)
	}
	builder, err := loader.Create(ctx, path, header, opts, inputs)
	if err != nil {
		return nil, err
	}
	defer builder.Close()
	return loader.Complete(ctx, builder, inputs, steps)
}
