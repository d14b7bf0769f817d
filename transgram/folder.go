package transgram

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/internal/run/job"
	"github.com/sparselex/sparselex/internal/text/tokenize"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/sgd"
)

// Run is Fit for a model at path, where it appears whole or not at all.
// If a resumed run has nothing left to train, the result is empty.
func Run(ctx context.Context, path, pivot string, corpus sgd.Corpus, opts Options) (*model.Model, *sgd.Result, error) {
	if err := check(pivot, corpus, opts); err != nil {
		return nil, nil, err
	}
	opts.resumeEarlier(job.ResumedRun(path, opts.building()))
	return build(ctx, path, header(pivot), corpus, opts)
}

// resumeEarlier lets a run from before there were links go on as it began, when the default was the paper's.
func (o *Options) resumeEarlier(run checkpoint.Identity) {
	if len(run) == 0 || run["--links"] != "" {
		return
	}
	now, then := DefaultOptions(), PaperOptions()
	if o.Links == now.Links {
		o.Links, o.ScaleEpochs = 0, false
	}
	if o.Diagonal == now.Diagonal && cmp.Or(run["--diagonal"], "0") == "0" {
		o.Diagonal = 0
	}
	if o.Dim == now.Dim && run["--dim"] == strconv.Itoa(then.Dim) {
		o.Dim = then.Dim
	}
}

func (o Options) building() model.BuildOptions {
	return model.BuildOptions{Force: o.Force, Resume: o.Resume, Warn: o.Warn}
}

func build(ctx context.Context, path string, manifest model.Manifest, corpus sgd.Corpus, opts Options) (*model.Model, *sgd.Result, error) {
	run, err := job.TrainingIdentity(corpus, opts)
	if err != nil {
		return nil, nil, err
	}
	manifest.Run = run.With("the method", manifest.Method, "--pivot", manifest.Source)
	builder, err := model.Create(ctx, path, manifest, opts.building())
	if err != nil {
		return nil, nil, err
	}
	defer builder.Close()
	return complete(ctx, builder, corpus, opts.Options)
}

// Add trains the corpus's new languages against those that the model at path
// has, which do not change. The model's settings replace those of opts, except
// for AddEpochs, the threads, the cache and the callbacks.
func Add(ctx context.Context, path string, corpus sgd.Corpus, opts Options) (*model.Model, *sgd.Result, error) {
	builder, err := model.Extend(ctx, path)
	if err != nil {
		return nil, nil, err
	}
	defer builder.Close()
	pivot := builder.Languages[builder.Source]
	if builder.Method != Method || pivot.Settings.Training == nil {
		return nil, nil, fmt.Errorf("%s was built by %s; parallel text can be added only to a model that sparselex transgram built", path, builder.Method)
	}
	if err := errors.Join(corpus.Check(), checkLinked(corpus, builder.Names()...)); err != nil {
		return nil, nil, err
	}
	corpus.Fixed, err = stored(&builder.Model, languages(corpus))
	if err != nil {
		return nil, nil, err
	}
	if len(corpus.Fixed) == len(languages(corpus)) {
		return nil, nil, fmt.Errorf("%s has all these languages already; build the model again to train them further", path)
	}
	opts.Options = following(pivot, opts.Options)
	if opts.AddEpochs > 0 {
		opts.Epochs, opts.ScaleEpochs = opts.AddEpochs, false
	}
	return complete(ctx, builder, corpus, opts.Options)
}

// stored returns those of the languages that the model has.
func stored(m *model.Model, names []string) (map[string]*sgd.Embedding, error) {
	found := map[string]*sgd.Embedding{}
	for _, name := range names {
		if m.Languages[name] == nil {
			continue
		}
		arrays, err := m.Arrays(name)
		if err != nil {
			return nil, err
		}
		if arrays.Contexts == nil {
			return nil, fmt.Errorf("%s has no context vectors for %s to train against; build the model again", m.Path, name)
		}
		found[name] = &sgd.Embedding{Words: arrays.Words, Vectors: arrays.Vectors, Contexts: arrays.Contexts, Mean: m.Languages[name].Origin}
	}
	return found, nil
}

// following returns the options that a language was trained with.
func following(language *model.Language, o sgd.Options) sgd.Options {
	t := language.Settings.Training
	o.Dim, o.Tokenizer, o.Model, o.Update = language.Dim, tokenize.Tokenizer(language.Tokenizer).Option(), sgd.Model(t.Model), sgd.Update(t.Update)
	o.Window, o.Negative, o.Epochs, o.MinCount, o.Sample, o.Rate = t.Window, t.Negative, t.Epochs, t.MinCount, t.Sample, t.Rate
	o.Subwords, o.MinN, o.MaxN, o.Buckets, o.Seed, o.Diagonal = t.Buckets > 0, t.MinN, t.MaxN, t.Buckets, t.Seed, t.Diagonal
	o.Links, o.ScaleEpochs = t.Links, t.ScaleEpochs
	return o
}

func complete(ctx context.Context, builder *model.Builder, corpus sgd.Corpus, opts sgd.Options) (*model.Model, *sgd.Result, error) {
	names := slices.DeleteFunc(languages(corpus), func(name string) bool { return corpus.Fixed[name] != nil })
	if builder.HasAllOrNone(names) {
		m, err := builder.Commit()
		return m, &sgd.Result{}, err
	}
	if err := builder.CheckNew(names...); err != nil {
		return nil, nil, err
	}
	opts.Checkpoints, opts.CacheDir = builder.Checkpoints(), cmp.Or(opts.CacheDir, filepath.Dir(filepath.Clean(builder.Path)))
	trained, result, err := train(ctx, builder.Source, names, corpus, opts)
	if err != nil {
		return nil, nil, err
	}
	m, err := job.Finish(builder, trained...)
	return m, result, err
}
