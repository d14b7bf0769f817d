// Package mamus builds massively multilingual sparse word representations
// (Berend 2020). It learns one dictionary on the source language, rotates each
// target language into the source's space, and codes every word over that dictionary.
package mamus

import (
	"context"
	"errors"
	"fmt"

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

// Options configure a run. Start from DefaultOptions.
type Options struct {
	// Solver holds the objective, the effort of learning and the number of threads. Its Progress is not used.
	Solver solver.LearnOptions
	// Dictionary, if not empty, is a .npy file of atoms to use instead of learning them.
	Dictionary string
	Preprocess []align.Step
	Map        align.Method
	MaxWords   int           // if above 0, only each language's first words are read
	MaxPairs   int           // if above 0, only each lexicon's first usable pairs fit the map
	Order      vectors.Order // of the lexicons' columns; FromFirst puts the target's word first
	Force      bool          // replace a model that is at the path

	Warn     func(message string)                          // may be nil
	Progress func(language, stage string, done, total int) // may be nil
}

// DefaultOptions returns the settings of the paper.
func DefaultOptions() Options {
	return Options{Solver: solver.DefaultLearnOptions(), Preprocess: []align.Step{align.Unit}, Map: align.Procrustes}
}

type run struct {
	opts       Options
	loader     *job.Loader
	builder    *model.Builder
	source     *job.Language
	dictionary *matrix.Dense
}

func newRun(opts Options, inputs ...vectors.Files) (*run, error) {
	r := &run{opts: opts, loader: &job.Loader{
		Reporter:   job.Reporter{Warn: opts.Warn, Progress: opts.Progress},
		Preprocess: opts.Preprocess, MaxWords: opts.MaxWords, MaxPairs: opts.MaxPairs, Order: opts.Order, Threads: opts.Solver.Threads,
	}}
	err := errors.Join(opts.Solver.Check(), opts.Map.Check(), r.loader.Prepare(inputs...))
	if opts.Dictionary != "" {
		err = errors.Join(err, files.CheckInput(opts.Dictionary))
	}
	return r, err
}

// Run builds a model at path. Every input is checked before work starts, and
// the model appears whole or not at all. Only the source and one target are in
// memory at a time. Rows that do not converge are listed in their language's statistics.
func Run(ctx context.Context, path string, source vectors.Files, targets []vectors.Files, opts Options) (*model.Model, error) {
	r, err := newRun(opts, append([]vectors.Files{source}, targets...)...)
	if err != nil {
		return nil, err
	}
	if r.builder, err = model.Create(path, Method, source.Language, opts.Force); err != nil {
		return nil, err
	}
	defer r.builder.Close()
	if r.source, err = r.loader.Load(ctx, source); err != nil {
		return nil, err
	}
	if err := r.codeSource(ctx); err != nil {
		return nil, err
	}
	return r.addTargets(ctx, targets)
}

// FromAligned builds a model at path with codes for a model whose dense vectors
// share one space already, such as Trans-gram's. It needs no lexicon, and maps nothing.
func FromAligned(ctx context.Context, path string, dense *model.Model, opts Options) (*model.Model, error) {
	if !dense.Aligned {
		return nil, fmt.Errorf("the dense vectors of %s are not aligned across languages; run mamus on its inputs, with lexicons", dense.Path)
	}
	r, err := newRun(opts)
	if err != nil {
		return nil, err
	}
	if r.builder, err = model.Create(path, Method, dense.Source, opts.Force); err != nil {
		return nil, err
	}
	defer r.builder.Close()
	for _, name := range dense.Names() {
		language, err := r.loader.Borrow(dense, name)
		if err != nil {
			return nil, err
		}
		if name == dense.Source {
			r.source = language
			err = r.codeSource(ctx)
		} else {
			err = r.code(ctx, language)
		}
		if err != nil {
			return nil, err
		}
	}
	return r.builder.Commit()
}

// Add maps and codes more languages into the MAMUS model at path. The
// objective, the preprocessing and the dictionary are the model's, whatever
// opts says, and so is the kind of map if opts.Map is empty.
func Add(ctx context.Context, path string, targets []vectors.Files, opts Options) (*model.Model, error) {
	builder, err := model.Extend(ctx, path)
	if err != nil {
		return nil, err
	}
	defer builder.Close()
	settings := builder.Languages[builder.Source].Settings
	if builder.Method != Method || settings.Coding == nil {
		return nil, fmt.Errorf("%s is a %s model; languages can be added only to one that sparselex mamus built", path, builder.Method)
	}
	opts.Solver.Lambda, opts.Solver.Lambda2, opts.Solver.Signed = settings.Coding.Lambda, settings.Coding.Lambda2, settings.Coding.Signed
	opts.Preprocess, opts.Dictionary = settings.Preprocess, ""
	if opts.Map == "" {
		opts.Map = settings.Map
	}
	r, err := newRun(opts, targets...)
	for _, target := range targets {
		if err == nil {
			err = builder.CheckNew(target.Language)
		}
	}
	if err != nil {
		return nil, err
	}
	r.builder = builder
	if r.source, err = job.Reopen(&builder.Model, builder.Source); err != nil {
		return nil, err
	}
	if r.dictionary, err = builder.Dictionary(); err != nil {
		return nil, err
	}
	return r.addTargets(ctx, targets)
}

// codeSource solves equation 1 of the paper.
func (r *run) codeSource(ctx context.Context) (err error) {
	source, opts := r.source, r.opts.Solver
	if r.opts.Dictionary != "" {
		if r.dictionary, err = r.loader.LoadDictionary(r.opts.Dictionary, source.Vectors.Cols); err != nil {
			return err
		}
		source.Record.Inputs = append(source.Record.Inputs, job.Describe("dictionary", r.opts.Dictionary, r.dictionary.WriteNPY))
	} else {
		stop := job.Time(&source.Record.Statistics, "learn")
		opts.Progress = r.loader.Stage(source.Name, "learning")
		learned, err := solver.Learn(ctx, source.Vectors, opts)
		if err != nil {
			return err
		}
		stop()
		r.dictionary = learned.Dictionary
		source.Record.Settings.Learning = &model.Learning{Batches: opts.Batches, BatchSize: opts.BatchSize, Seed: opts.Seed}
	}
	source.Dictionary = r.dictionary
	return r.code(ctx, source)
}

// addTargets solves equation 2 of the paper for each target, and completes the model.
func (r *run) addTargets(ctx context.Context, targets []vectors.Files) (*model.Model, error) {
	for _, input := range targets {
		target, err := r.loader.Load(ctx, input)
		if err == nil {
			err = r.loader.Map(ctx, target, r.source, r.opts.Map)
		}
		if err == nil {
			err = r.code(ctx, target)
		}
		if err != nil {
			return nil, err
		}
	}
	return r.builder.Commit()
}

// code encodes a language and stores it.
func (r *run) code(ctx context.Context, language *job.Language) error {
	opts, record := r.opts.Solver.Options, language.Record
	opts.Progress = r.loader.Stage(language.Name, "coding")
	stop := job.Time(&record.Statistics, "encode")
	result, err := solver.Encode(ctx, language.Vectors, r.dictionary, opts)
	if err != nil {
		return fmt.Errorf("%s: %w", language.Name, err)
	}
	stop()
	r.loader.WarnIfEmpty(language.Name, result.Codes, language.Vectors, opts.Lambda, "--lambda")
	record.Settings.Map = r.opts.Map
	record.Settings.Coding = &model.Coding{Lambda: opts.Lambda, Lambda2: opts.Lambda2, Signed: opts.Signed, Solver: string(opts.Method)}
	record.Statistics.Codes = job.CodeStatistics(result)
	arrays := language.Arrays
	arrays.Codes = result.Codes
	defer job.Time(&record.Statistics, "write")()
	return r.builder.Put(language.Name, record, arrays)
}
