package mamus

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/internal/run/job"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/vectors"
)

// Run is Build for inputs that are all files.
func Run(ctx context.Context, path string, source vectors.Files, targets []vectors.Files, opts Options) (*model.Model, error) {
	return Build(ctx, path, job.Inputs(source)[0], job.Inputs(targets...), opts)
}

// Build is Fit for a model at path, which appears whole or not at all. Every input is checked before work
// starts, a run that is stopped can be resumed, and memory does not grow with the number of files. An empty path makes it Fit.
func Build(ctx context.Context, path string, source vectors.Language, targets []vectors.Language, opts Options) (*model.Model, error) {
	return newRun(Method, opts).build(ctx, path, append([]vectors.Language{source}, targets...))
}

// FromAligned gives codes to a model whose dense vectors share one space already, such as Trans-gram's.
// It needs no lexicon, and maps nothing. The new model is built at path or, if that is empty, in memory.
func FromAligned(ctx context.Context, path string, dense *model.Model, opts Options) (*model.Model, error) {
	if !dense.Aligned {
		return nil, fmt.Errorf("the dense vectors of %s are not aligned across languages; run mamus on its inputs, with lexicons", cmp.Or(dense.Path, "the model"))
	}
	var inputs []vectors.Language
	for _, name := range dense.Names() {
		input := vectors.Language{Name: name, SetPath: dense.VectorsPath(name)}
		if input.SetPath == "" { // a resumed run is then compared by the rows themselves
			rows, err := dense.Vectors(name)
			if err != nil {
				return nil, err
			}
			input.Set = &vectors.Set{Rows: rows}
		}
		inputs = append(inputs, input)
	}
	opts.Supervision = ""
	r := newRun(Method, opts)
	r.loader.From = dense
	return r.build(ctx, path, inputs)
}

// build takes the source first.
func (r *run) build(ctx context.Context, path string, inputs []vectors.Language) (*model.Model, error) {
	if path == "" {
		return r.fit(ctx, inputs[0], inputs[1:])
	}
	if err := r.checkOptions(); err != nil {
		return nil, err
	}
	builder, err := r.loader.Create(ctx, path, r.header(inputs[0].Name), r.Options, inputs)
	if err != nil {
		return nil, err
	}
	defer builder.Close()
	return r.complete(ctx, builder, inputs)
}

func (r *run) complete(ctx context.Context, builder *model.Builder, inputs []vectors.Language) (*model.Model, error) {
	r.Solver.Checkpoints = builder.Checkpoints()
	steps := job.Steps{Ahead: r.rotate, Target: r.code}
	steps.Source = func(ctx context.Context, source, _ *job.Language) error {
		if err := r.learn(ctx, source); err != nil {
			return err
		}
		builder.AtomNames = r.AtomNames
		return r.code(ctx, source, source)
	}
	return r.loader.Complete(ctx, builder, inputs, steps)
}

// Add maps and codes more languages into the MAMUS model at path. The objective,
// the preprocessing, the refinement, the blend and the dictionary are the model's, whatever
// opts says, and so are the kind of map and the supervision if those are empty.
// An unsupervised model self-learns if any target has a lexicon. A seed of 0 stands for the model's.
func Add(ctx context.Context, path string, targets []vectors.Files, opts Options) (*model.Model, error) {
	return Extend(ctx, path, job.Inputs(targets...), opts)
}

// Extend is Add for languages that may be in memory.
func Extend(ctx context.Context, path string, inputs []vectors.Language, opts Options) (*model.Model, error) {
	builder, err := model.Extend(ctx, path)
	if err != nil {
		return nil, err
	}
	defer builder.Close()
	settings := builder.Languages[builder.Source].Settings
	if builder.Method != Method && builder.Method != LearnMethod || settings.Coding == nil {
		return nil, fmt.Errorf("%s was built by %s; vectors can be added only to a model that sparselex mamus or learn built", path, builder.Method)
	}
	hasLexicon := slices.ContainsFunc(inputs, func(input vectors.Language) bool { return input.Lexicon != nil || input.LexiconPath != "" })
	r := newRun(Method, opts.following(settings, hasLexicon))
	if err := r.check(inputs); err != nil {
		return nil, err
	}
	for _, input := range inputs {
		if err := builder.CheckNew(input.Name); err != nil {
			return nil, err
		}
	}
	return r.complete(ctx, builder, inputs)
}

// following returns the options that Add describes, for a model whose source has these settings.
func (o Options) following(settings model.Settings, hasLexicon bool) Options {
	o.Solver.Options, o.NonZeros = o.Solver.With(settings.Coding.Objective()), settings.Coding.NonZeros
	o.Preprocess, o.Solver.Form = settings.Preprocess, settings.Coding.SolverForm()
	o.Dictionary, o.GivenAtoms = "", nil
	o.Map, o.Refine = cmp.Or(o.Map, settings.Map), settings.Refine
	o.Solver.Seed, o.Blend = cmp.Or(o.Solver.Seed, settings.Seed, 1), *cmp.Or(settings.Blend, &align.Blend{})
	if o.Supervision == "" && settings.Supervision.Learns() && hasLexicon {
		o.Supervision = align.SelfLearning
	}
	o.Supervision = cmp.Or(o.Supervision, settings.Supervision)
	return o
}
