// Package mamus builds massively multilingual sparse word representations
// (Berend 2020). It learns one dictionary on the source language, rotates each
// target language into the source's space, and codes every word over that dictionary.
package mamus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/internal/files"
	"github.com/sparselex/sparselex/internal/job"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/vectors"
)

// Method is the name of this method in model.json.
const Method = "mamus"

// Options configure a run. Start from DefaultOptions or AlignedOptions.
type Options struct {
	model.BuildOptions
	// Solver holds the objective, the effort of learning and the number of threads. Its Progress is not used.
	Solver solver.LearnOptions
	// Dictionary, if not empty, is a .npy file of atoms to use instead of learning them.
	Dictionary string
	Map        align.Method
	Refine     int // rounds of fitting the map again, to mutual nearest neighbours as well
	// Supervision says whether more pairs are found by self-learning, which takes Solver.Seed.
	Supervision align.Supervision
	// Blend, if its Share is above 0, mixes each target's rows with their neighbours in the source before they are coded.
	Blend align.Blend
	// NonZeros, if above 0, gives each language the λ that leaves a word about so many. Solver.Lambda then serves learning alone.
	NonZeros float64
}

// DefaultOptions returns the settings of the paper.
func DefaultOptions() Options {
	return Options{BuildOptions: model.BuildOptions{Preprocess: []align.Step{align.Unit}}, Solver: solver.DefaultLearnOptions(), Map: align.Procrustes}
}

// AlignedOptions returns settings under which translations share more of their atoms. docs/methods.md and docs/alignment.md say why.
func AlignedOptions() Options {
	opts := DefaultOptions()
	opts.Preprocess, opts.NonZeros = []align.Step{align.Unit, align.Center, align.Unit}, 48
	opts.Supervision = align.SelfLearning
	opts.Solver.Lambda, opts.Solver.Lambda2 = 0.3, 2
	opts.Solver.Atoms, opts.Solver.Batches = 2400, 20
	return opts
}

// Check reports what is wrong with the options, if anything.
func (o Options) Check() error {
	if o.Refine < 0 || !(o.NonZeros >= 0) {
		return fmt.Errorf("refine (%d) and nonzeros (%v) must not be negative", o.Refine, o.NonZeros)
	}
	return errors.Join(o.Solver.Check(), o.mapping().Check(), o.Blend.Check())
}

func (o Options) mapping() job.Mapping {
	return job.Mapping{Method: o.Map, Refine: o.Refine, Supervision: o.Supervision, Seed: o.Solver.Seed}
}

type run struct {
	Options
	loader *job.Loader
	method job.Method
	// atoms is the source's dictionary, prepared once for all languages, which are coded one at a time.
	atoms *solver.Dictionary
}

func newRun(opts Options) (*run, error) {
	r := &run{Options: opts, loader: &job.Loader{BuildOptions: opts.BuildOptions, Threads: opts.Solver.Threads}}
	r.method = job.Method{
		Name: Method, Aligned: true, Source: r.codeSource, Finish: r.code,
		Settings: job.LearningIdentity(opts.Solver).With("--nonzeros", opts.NonZeros),
		Prepare: func(ctx context.Context, target, source *job.Language) error {
			return r.loader.Map(ctx, target, source, r.mapping())
		},
	}
	maps.Copy(r.method.Settings, opts.mapping().Identity())
	if opts.Blend.Share > 0 {
		r.method.Settings.With("--blend", opts.Blend)
	}
	if err := opts.Check(); err != nil || opts.Dictionary == "" {
		return r, err
	}
	return r, cmp.Or(files.CheckInput(opts.Dictionary), r.method.Settings.AddFile("--dictionary", opts.Dictionary))
}

// Run builds a model at path. Every input is checked before work starts, and
// the model appears whole or not at all. Memory does not grow with the number of
// languages. Rows that do not converge are listed in their language's statistics.
func Run(ctx context.Context, path string, source vectors.Files, targets []vectors.Files, opts Options) (*model.Model, error) {
	r, err := newRun(opts)
	if err != nil {
		return nil, err
	}
	return r.loader.Build(ctx, path, r.method, append([]vectors.Files{source}, targets...))
}

// FromAligned builds a model at path with codes for a model whose dense vectors
// share one space already, such as Trans-gram's. It needs no lexicon, and maps nothing.
func FromAligned(ctx context.Context, path string, dense *model.Model, opts Options) (*model.Model, error) {
	if !dense.Aligned {
		return nil, fmt.Errorf("the dense vectors of %s are not aligned across languages; run mamus on its inputs, with lexicons", dense.Path)
	}
	opts.Supervision = ""
	r, err := newRun(opts)
	if err != nil {
		return nil, err
	}
	var inputs []vectors.Files
	for _, name := range dense.Names() {
		inputs = append(inputs, vectors.Files{Language: name, Vectors: dense.VectorsPath(name)})
	}
	r.loader.From, r.method.Prepare = dense, nil
	return r.loader.Build(ctx, path, r.method, inputs)
}

// Add maps and codes more languages into the MAMUS model at path. The objective,
// the preprocessing, the refinement, the blend and the dictionary are the model's, whatever
// opts says, and so are the kind of map and the supervision if those are empty.
// An unsupervised model self-learns if any target has a lexicon. A seed of 0 stands for the model's.
func Add(ctx context.Context, path string, targets []vectors.Files, opts Options) (*model.Model, error) {
	builder, err := model.Extend(ctx, path)
	if err != nil {
		return nil, err
	}
	defer builder.Close()
	settings := builder.Languages[builder.Source].Settings
	coding := settings.Coding
	if builder.Method != Method || coding == nil {
		return nil, fmt.Errorf("%s is a %s model; vectors can be added only to one that sparselex mamus built", path, builder.Method)
	}
	opts.Solver.Options, opts.NonZeros = opts.Solver.With(job.Objective(coding)), coding.NonZeros
	opts.Preprocess, opts.Dictionary, opts.Map, opts.Refine = settings.Preprocess, "", cmp.Or(opts.Map, settings.Map), settings.Refine
	opts.Solver.Seed, opts.Blend = cmp.Or(opts.Solver.Seed, settings.Seed, 1), *cmp.Or(settings.Blend, &align.Blend{})
	if opts.Supervision == "" {
		opts.Supervision = settings.Supervision
		if settings.Supervision.Learns() && slices.ContainsFunc(targets, func(target vectors.Files) bool { return target.Lexicon != "" }) {
			opts.Supervision = align.SelfLearning
		}
	}
	r, err := newRun(opts)
	err = cmp.Or(err, r.loader.Prepare(targets...))
	for _, target := range targets {
		err = cmp.Or(err, builder.CheckNew(target.Language))
	}
	if err != nil {
		return nil, err
	}
	return r.loader.Complete(builder, r.method, targets)
}

// codeSource solves equation 1 of the paper.
func (r *run) codeSource(ctx context.Context, source *job.Language) (err error) {
	record, opts := source.Record, r.Solver
	if r.Dictionary != "" {
		if source.Dictionary, err = r.loader.Reporter().LoadDictionary(r.Dictionary, source.Vectors.Cols); err != nil {
			return err
		}
		record.Inputs = append(record.Inputs, job.Describe("dictionary", r.Dictionary, source.Dictionary.WriteNPY))
		return r.code(ctx, source, source)
	}
	stop := job.Time(&record.Statistics, "learn")
	opts.Progress = r.loader.Reporter().Stage(source.Name, "learning")
	learned, err := solver.Learn(ctx, source.Vectors, opts)
	if err != nil {
		return err
	}
	stop()
	source.Dictionary = learned.Dictionary
	record.Settings.Learning = &model.Learning{Batches: opts.Batches, BatchSize: opts.BatchSize, Seed: opts.Seed}
	record.Statistics.Optimization = &model.Optimization{Iterations: opts.Batches, Status: string(solver.IterationLimit), Trace: learned.Trace}
	return r.code(ctx, source, source)
}

func (r *run) rowsToCode(ctx context.Context, language, source *job.Language) (*matrix.Dense, error) {
	if language == source || r.Blend.Share == 0 {
		return language.Vectors, nil
	}
	return r.Blend.Apply(ctx, language.Vectors, language.Vectors, source.Vectors, r.Solver.Threads)
}

// code solves equation 2 of the paper.
func (r *run) code(ctx context.Context, language, source *job.Language) (err error) {
	opts, record := r.Solver.Options, language.Record
	defer job.Time(&record.Statistics, "encode")()
	if r.atoms == nil {
		r.atoms, err = solver.Prepare(source.Dictionary)
		if err != nil {
			return err
		}
	}
	rows, err := r.rowsToCode(ctx, language, source)
	if err != nil {
		return err
	}
	opts.Progress = r.loader.Reporter().Stage(language.Name, "coding")
	if r.NonZeros > 0 {
		if opts.Lambda = 0.2 * job.MeanLength(rows); opts.Lambda > 0 {
			opts.Lambda, err = job.FindLambda(ctx, rows, r.atoms, opts, r.NonZeros)
		}
		if err != nil {
			return err
		}
	}
	result, err := r.atoms.Encode(ctx, rows, opts)
	if err != nil {
		return fmt.Errorf("%s: %w", language.Name, err)
	}
	r.loader.Reporter().WarnIfEmpty(language.Name, result.Codes, rows, opts.Lambda, "--lambda")
	r.mapping().Record(&record.Settings)
	if r.Blend.Share > 0 {
		record.Settings.Blend = &r.Blend
	}
	record.Settings.Coding = job.Coding(opts, r.NonZeros)
	language.Codes, record.Statistics.Codes = result.Codes, job.CodeStatistics(result)
	return nil
}
