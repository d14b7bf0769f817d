// Package bisparse learns sparse codes that translations share, with a
// dictionary for each language: BiSparse (Vyas and Carpuat 2016), and its
// multilingual form MultiSparse (Berend 2020, equations 4 and 5). Each language pays
//
//	½‖X − A·D‖² + λ‖A‖₁  with A ≥ 0 and atoms in the unit ball,
//
// and each pair of languages ½·λx·Σ Mij‖αi − αj‖², where M holds the lexicon's
// weights. Codes and dictionaries take turns.
package bisparse

import (
	"context"
	"errors"

	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/internal/run/job"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/option"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/vectors"
)

// The names of the methods in model.json.
const (
	PairMethod  = "bisparse"
	MultiMethod = "multisparse"
)

// Options configure a run. Start from DefaultOptions.
type Options struct {
	model.BuildOptions
	Atoms                             int
	Lambda, LambdaTarget, LambdaCross float64
	// An iteration improves all codes and then the dictionaries. They stop when one lowers the objective by less than the share Tolerance.
	Iterations int
	Tolerance  float64
	Mode       solver.Mode // of the steps on the codes of words that have translations
	Seed       uint64
	Threads    int
}

// DefaultOptions returns the MAMUS paper's settings, which are for vectors that are not normalised.
func DefaultOptions() Options {
	return Options{
		Atoms: 1200, Lambda: 2, LambdaTarget: 2, LambdaCross: 5, Iterations: 200, Tolerance: 1e-4,
		Mode: solver.Adaptive, Seed: 1, Threads: parallel.DefaultThreads(),
	}
}

// Check reports what is wrong with the options, if anything.
func (o Options) Check() error {
	return errors.Join(o.Mode.Check(), o.learning(o.Lambda).Check(), option.AtLeast("iterations", o.Iterations, 1),
		option.AtLeast("lambda-target", o.LambdaTarget, 0), option.AtLeast("lambda-cross", o.LambdaCross, 0), option.AtLeast("tolerance", o.Tolerance, 0))
}

func (o Options) lasso(lambda float64) solver.Options {
	opts := solver.DefaultOptions()
	opts.Lambda, opts.Threads = lambda, o.Threads
	return opts
}

// startBatches is where more online learning stops saving iterations.
const startBatches = 30

func (o Options) learning(lambda float64) solver.LearnOptions {
	opts := solver.DefaultLearnOptions()
	opts.Options, opts.Atoms, opts.Batches, opts.Seed = o.lasso(lambda), o.Atoms, startBatches, o.Seed
	return opts
}

type run struct {
	Options
	loader      *job.Loader
	checkpoints *checkpoint.Store
}

func newRun(opts Options) *run {
	return &run{Options: opts, loader: &job.Loader{BuildOptions: opts.BuildOptions, Threads: opts.Threads}}
}

// FitMulti is MultiSparse, in memory: the source alone, and then each target against the source's fixed codes.
func FitMulti(ctx context.Context, source vectors.Language, targets []vectors.Language, opts Options) (*model.Model, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	r, inputs := newRun(opts), append([]vectors.Language{source}, targets...)
	return r.loader.Fit(ctx, model.Manifest{Method: MultiMethod, Source: source.Name}, inputs, job.Steps{Source: r.fitAgainst, Target: r.fitAgainst})
}

// fitAgainst solves equation 4 for the source itself, and equation 5 for a target.
func (r *run) fitAgainst(ctx context.Context, language, source *job.Language) (err error) {
	var s *side
	if language == source {
		s, err = r.learnedSide(ctx, source, r.Lambda)
	} else {
		s, err = r.newTarget(ctx, language, &side{Language: source})
	}
	if err != nil {
		return err
	}
	return r.optimize(ctx, s)
}

// FitPair is BiSparse, in memory: both dictionaries and both languages' codes, jointly.
func FitPair(ctx context.Context, source, target vectors.Language, opts Options) (*model.Model, error) {
	r := newRun(opts)
	if err := errors.Join(opts.Check(), r.loader.Prepare(source, target)); err != nil {
		return nil, err
	}
	languages, err := r.fitJointly(ctx, source, target)
	if err != nil {
		return nil, err
	}
	return job.Hold(model.Manifest{Method: PairMethod, Source: source.Name}, languages...)
}

func (r *run) fitJointly(ctx context.Context, source, target vectors.Language) ([]*job.Language, error) {
	s, t, err := r.loadPair(ctx, source, target)
	if err != nil {
		return nil, err
	}
	return []*job.Language{s.Language, t.Language}, r.optimize(ctx, s, t)
}

// loadPair returns two sides that are linked to each other.
func (r *run) loadPair(ctx context.Context, source, target vectors.Language) (s, t *side, _ error) {
	first, err := r.loader.Load(ctx, source)
	if err != nil {
		return nil, nil, err
	}
	second, err := r.loader.Load(ctx, target)
	if err != nil {
		return nil, nil, err
	}
	if s, err = r.learnedSide(ctx, first, r.Lambda); err != nil {
		return nil, nil, err
	}
	if t, err = r.newTarget(ctx, second, s); err != nil {
		return nil, nil, err
	}
	s.partner, s.links = t, t.links.Transposed()
	return s, t, nil
}
