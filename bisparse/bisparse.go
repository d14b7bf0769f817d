// Package bisparse learns sparse codes that translations share, with a
// dictionary for each language: BiSparse (Vyas and Carpuat 2016), and its
// multilingual form MultiSparse (Berend 2020, equations 4 and 5). Each language pays
//
//	½‖X − A·D‖² + λ‖A‖₁  with A ≥ 0 and atoms in the unit ball,
//
// and each pair of languages ½·λx·Σ Mij‖αi − αj‖², where M holds the lexicon's
// weights. Codes and dictionaries take turns, each by forward-backward splitting.
package bisparse

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/sparselex/sparselex/internal/checkpoint"
	"github.com/sparselex/sparselex/internal/job"
	"github.com/sparselex/sparselex/internal/parallel"
	"github.com/sparselex/sparselex/model"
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
	Mode       solver.Mode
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
	problems := []error{o.Mode.Check(), o.learning().Check()}
	if sum := o.LambdaTarget + o.LambdaCross + o.Tolerance; !(min(o.LambdaTarget, o.LambdaCross, o.Tolerance) >= 0) || math.IsInf(sum, 0) {
		problems = append(problems, fmt.Errorf("lambda-target (%v), lambda-cross (%v) and tolerance (%v) must be finite and not negative", o.LambdaTarget, o.LambdaCross, o.Tolerance))
	}
	if o.Iterations < 1 {
		problems = append(problems, fmt.Errorf("iterations is %d; it must be at least 1", o.Iterations))
	}
	return errors.Join(problems...)
}

// learning makes solver.Learn return its starting dictionary.
func (o Options) learning() solver.LearnOptions {
	return solver.LearnOptions{Options: solver.Options{Lambda: o.Lambda, Method: solver.FISTA, Threads: o.Threads}, Atoms: o.Atoms, BatchSize: 1, Seed: o.Seed}
}

type run struct {
	Options
	loader *job.Loader
}

func newRun(opts Options, name string) (*run, job.Method) {
	return &run{opts, &job.Loader{BuildOptions: opts.BuildOptions, Threads: opts.Threads}}, job.Method{
		Name: name, Settings: checkpoint.Settings("--atoms", opts.Atoms, "--lambda", opts.Lambda, "--lambda-target", opts.LambdaTarget,
			"--lambda-cross", opts.LambdaCross, "--iterations", opts.Iterations, "--tolerance", opts.Tolerance, "--mode", opts.Mode, "--seed", opts.Seed),
	}
}

// RunMulti builds a MultiSparse model at path: the source alone, and then each target against the source's fixed codes.
func RunMulti(ctx context.Context, path string, source vectors.Files, targets []vectors.Files, opts Options) (*model.Model, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	r, method := newRun(opts, MultiMethod)
	method.Source = func(ctx context.Context, source *job.Language) error {
		s, err := r.newSide(ctx, source, r.Lambda)
		if err != nil {
			return err
		}
		return r.optimize(ctx, s)
	}
	method.Finish = func(ctx context.Context, target, source *job.Language) error {
		t, err := r.newTarget(ctx, target, &side{Language: source})
		if err != nil {
			return err
		}
		return r.optimize(ctx, t)
	}
	return r.loader.Build(ctx, path, method, append([]vectors.Files{source}, targets...))
}

// RunPair builds a BiSparse model at path: both dictionaries and both languages' codes, jointly.
func RunPair(ctx context.Context, path string, source, target vectors.Files, opts Options) (*model.Model, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	r, method := newRun(opts, PairMethod)
	builder, err := r.loader.Create(ctx, path, method, []vectors.Files{source, target})
	if err != nil {
		return nil, err
	}
	defer builder.Close()
	if builder.HasAllOrNone([]string{source.Language, target.Language}) {
		return builder.Commit()
	}
	s, t, err := r.loadPair(ctx, source, target)
	if err == nil {
		err = r.optimize(builder.Context(), s, t)
	}
	if err == nil {
		err = errors.Join(job.Put(builder, s.Language), job.Put(builder, t.Language))
	}
	if err != nil {
		return nil, err
	}
	return builder.Commit()
}

func (r *run) loadPair(ctx context.Context, inputs ...vectors.Files) (s, t *side, err error) {
	var languages [2]*job.Language
	for i, input := range inputs {
		if languages[i], err = r.loader.Load(ctx, input); err != nil {
			return nil, nil, err
		}
	}
	if s, err = r.newSide(ctx, languages[0], r.Lambda); err == nil {
		t, err = r.newTarget(ctx, languages[1], s)
	}
	if err == nil {
		s.partner, s.links = t, t.links.Transposed()
	}
	return s, t, err
}
