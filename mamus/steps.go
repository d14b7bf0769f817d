package mamus

import (
	"cmp"
	"context"
	"fmt"

	"github.com/sparselex/sparselex/internal/fitting/measure"
	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/internal/run/job"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/vectors"
)

type run struct {
	Options
	method string
	loader *job.Loader
	// atoms is the source's dictionary, prepared once for all languages, which are coded one at a time.
	atoms *solver.Dictionary
}

func newRun(method string, opts Options) *run {
	return &run{Options: opts, method: method, loader: &job.Loader{BuildOptions: opts.BuildOptions, Threads: opts.Solver.Threads}}
}

func (r *run) header(source string) model.Manifest {
	return model.Manifest{Method: r.method, Source: source, AtomNames: r.AtomNames, Aligned: true}
}

func (r *run) checkOptions() error {
	if err := r.Check(); err != nil || r.Dictionary == "" {
		return err
	}
	return files.CheckInput(r.Dictionary)
}

func (r *run) check(inputs []vectors.Language) error {
	if err := r.checkOptions(); err != nil {
		return err
	}
	return r.loader.Prepare(inputs...)
}

// learn gives the source its dictionary.
func (r *run) learn(ctx context.Context, source *job.Language) error {
	given, err := r.givenAtoms(source.Vectors.Cols)
	if err != nil {
		return err
	}
	if r.method == LearnMethod {
		r.loader.Reporter().WarnIfLong(source.Name, measure.FindLong(source.Vectors, r.Solver.Threads))
		r.Solver.Assess = solver.AssessOn(r.AllRows)
		defer r.dropRows(source)
	}
	if given != nil {
		r.useAtoms(source, given)
		return r.findLambda(ctx, source)
	}
	record, opts := source.Record, r.Solver
	opts.KeepUnused = opts.KeepUnused || r.AtomNames != nil // a reseeded atom would not be what its name says
	defer job.Time(&record.Statistics, "learn")()
	opts.Progress = r.loader.Reporter().Stage(source.Name, "learning")
	learned, err := solver.Learn(ctx, source.Vectors, opts)
	if err != nil {
		return err
	}
	source.Dictionary, r.Solver.Lambda = learned.Dictionary, learned.Lambda
	record.Settings.Learning = &model.Learning{Batches: learned.Batches, BatchSize: opts.BatchSize, Seed: opts.Seed}
	record.Statistics.Optimization = &model.Optimization{Iterations: learned.Batches, Status: string(solver.IterationLimit), Trace: learned.Trace, Assessment: learned.Assessment}
	return nil
}

// rotate moves a target into the source's space, unless it comes from a model where it is there already.
// It then keeps that model's verdict.
func (r *run) rotate(ctx context.Context, target, source *job.Language) error {
	if from := r.loader.From; from != nil {
		target.Record.Statistics.Mapping = from.Languages[target.Name].Statistics.Mapping
		return nil
	}
	return r.loader.Map(ctx, target, source, r.mapping())
}

// code gives a language that is in the source's space its codes.
func (r *run) code(ctx context.Context, language, source *job.Language) (err error) {
	opts, record := r.Solver.Options, language.Record
	defer job.Time(&record.Statistics, "encode")()
	if r.atoms == nil {
		prepared, err := solver.Prepare(source.Dictionary)
		if err != nil {
			return err
		}
		r.atoms = prepared.With(r.Solver.Form)
	}
	rows, err := r.rowsToCode(ctx, language, source)
	if err != nil {
		return err
	}
	if r.NonZeros > 0 {
		opts.Lambda, err = r.atoms.FindLambda(ctx, rows, opts, r.NonZeros)
		if err != nil {
			return err
		}
	}
	opts.Progress = r.loader.Reporter().Stage(language.Name, "coding")
	result, err := r.atoms.Encode(ctx, rows, opts)
	if err != nil {
		return fmt.Errorf("%s: %w", language.Name, err)
	}
	if r.Solver.Form.Kind == solver.Penalised {
		penalty := job.Penalty{Option: "lambda", Lambda: opts.Lambda, Default: opts.Lambda == solver.DefaultOptions().Lambda}
		if err := r.loader.Reporter().CheckEmpty(language.Name, result.Codes, rows, penalty); err != nil {
			return err
		}
	}
	r.loader.Reporter().WarnIfUnmet(language.Name, result.Unmet, r.Solver.Form.Bound)
	language.Codes, record.Statistics.Codes = result.Codes, job.CodeStatistics(result)
	if r.method == LearnMethod {
		record.Statistics.VarianceExplained, _ = measure.VarianceExplained(rows, result.Errors, opts.Threads)
	}
	return r.recordSettings(&record.Settings, opts)
}

func (r *run) rowsToCode(ctx context.Context, language, source *job.Language) (*matrix.Dense, error) {
	if language == source || r.Blend.Share == 0 {
		return language.Vectors, nil
	}
	return r.Blend.Apply(ctx, language.Vectors, language.Vectors, source.Vectors, r.Solver.Threads)
}

// recordSettings gives the source the targets' settings too, for Add to find.
func (r *run) recordSettings(settings *model.Settings, opts solver.Options) (err error) {
	job.RecordMapping(settings, r.mapping())
	if r.Blend.Share > 0 {
		settings.Blend = new(r.Blend)
	}
	settings.Coding, err = model.NewCoding(opts, r.Solver.Form)
	if err != nil {
		return err
	}
	settings.Coding.NonZeros = cmp.Or(r.NonZeros, r.Solver.NonZeros)
	return nil
}
