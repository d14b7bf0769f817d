// Package transgram builds a model of aligned dense vectors from parallel text
// (Coulmance et al. 2015). Each language has a skip-gram loss. In each sentence
// pair, every word also predicts all the words of the other side, which ties the
// languages' spaces together without a lexicon. Package sgd does the training.
package transgram

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/sparselex/sparselex/internal/checkpoint"
	tokens "github.com/sparselex/sparselex/internal/corpus"
	"github.com/sparselex/sparselex/internal/job"
	"github.com/sparselex/sparselex/internal/tokenize"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/sgd"
)

// Method is the name of this method in model.json.
const Method = "transgram"

// Options configure a run. Start from DefaultOptions.
type Options struct {
	sgd.Options      // an empty CacheDir means the folder that the model is in
	Force       bool // replace a model that is at the path
	Resume      bool // go on from the checkpoints of the same run, or do nothing if it has finished
}

// DefaultOptions returns the paper's 40 dimensions, and word2vec's usual settings.
func DefaultOptions() Options {
	opts := Options{Options: sgd.DefaultOptions()}
	opts.Dim = 40
	return opts
}

// AlignedOptions returns the preset under which more words find their translations.
// Words count for more where their places in the two sentences are alike, and vectors have 100 dimensions.
func AlignedOptions() Options {
	opts := DefaultOptions()
	opts.Dim, opts.Diagonal = 100, 8
	return opts
}

// Run builds a model at path, where it appears whole or not at all. Pairs of
// texts must link every language to the pivot, directly or through others.
// If a resumed run has nothing left to train, the result is empty.
func Run(ctx context.Context, path, pivot string, corpus sgd.Corpus, opts Options) (*model.Model, *sgd.Result, error) {
	if err := errors.Join(opts.Check(), corpus.Check(), checkLinked(corpus, pivot)); err != nil {
		return nil, nil, err
	}
	run, err := job.TrainingIdentity(corpus, opts.Options)
	if err != nil {
		return nil, nil, err
	}
	if opts.Diagonal != 0 { // checkpoints from before this setting do not name it
		run.With("--diagonal", opts.Diagonal)
	}
	header := model.Manifest{Method: Method, Source: pivot, Aligned: true, Run: run.With("the method", Method, "--pivot", pivot)}
	builder, err := model.Create(ctx, path, header, model.BuildOptions{Force: opts.Force, Resume: opts.Resume, Warn: opts.Warn})
	if err != nil {
		return nil, nil, err
	}
	defer builder.Close()
	return train(builder, corpus, opts.Options)
}

// Add trains the corpus's new languages against those that the model at path
// has, which do not change. The model's settings replace those of opts, except
// for the threads, the cache and the callbacks.
func Add(ctx context.Context, path string, corpus sgd.Corpus, opts Options) (*model.Model, *sgd.Result, error) {
	builder, err := model.Extend(ctx, path)
	if err != nil {
		return nil, nil, err
	}
	defer builder.Close()
	pivot := builder.Languages[builder.Source]
	if builder.Method != Method || pivot.Settings.Training == nil {
		return nil, nil, fmt.Errorf("%s is a %s model; parallel text can be added only to one that sparselex transgram built", path, builder.Method)
	}
	if err := errors.Join(corpus.Check(), checkLinked(corpus, builder.Names()...)); err != nil {
		return nil, nil, err
	}
	corpus.Fixed = map[string]*sgd.Embedding{}
	for _, name := range languages(corpus) {
		if builder.Languages[name] == nil {
			continue
		}
		stored, err := job.Reopen(&builder.Model, name)
		if err == nil {
			stored.Contexts, err = builder.Contexts(name)
		}
		if err != nil {
			return nil, nil, err
		}
		corpus.Fixed[name] = &sgd.Embedding{Words: stored.Words, Vectors: stored.Vectors, Contexts: stored.Contexts}
	}
	o, t := opts.Options, pivot.Settings.Training
	o.Dim, o.Tokenizer, o.Model, o.Update = pivot.Dim, tokenize.Tokenizer(pivot.Tokenizer).Option(), sgd.Model(t.Model), sgd.Update(t.Update)
	o.Window, o.Negative, o.Epochs, o.MinCount, o.Sample, o.Rate = t.Window, t.Negative, t.Epochs, t.MinCount, t.Sample, t.Rate
	o.Subwords, o.MinN, o.MaxN, o.Buckets, o.Seed, o.Diagonal = t.Buckets > 0, t.MinN, t.MaxN, t.Buckets, t.Seed, t.Diagonal
	if len(corpus.Fixed) == len(languages(corpus)) {
		return nil, nil, fmt.Errorf("%s has all these languages already; build the model again to train them further", path)
	}
	return train(builder, corpus, o)
}

func languages(corpus sgd.Corpus) (names []string) {
	for _, text := range corpus.Texts {
		names = append(names, text.Language)
	}
	for _, pair := range corpus.Pairs {
		names = append(names, pair[0].Language, pair[1].Language)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// checkLinked rejects a language that no chain of pairs ties to one of the anchors.
func checkLinked(corpus sgd.Corpus, anchors ...string) error {
	linked := slices.Clone(anchors)
	for i := 0; i < len(linked); i++ {
		for _, pair := range corpus.Pairs {
			for side, text := range pair {
				if other := pair[1-side].Language; text.Language == linked[i] && !slices.Contains(linked, other) {
					linked = append(linked, other)
				}
			}
		}
	}
	for _, name := range languages(corpus) {
		if !slices.Contains(linked, name) {
			return fmt.Errorf("no parallel text links %s to %s, so it would not be aligned; give it a pair of files", name, anchors[0])
		}
	}
	return nil
}

func train(builder *model.Builder, corpus sgd.Corpus, opts sgd.Options) (*model.Model, *sgd.Result, error) {
	names := slices.DeleteFunc(languages(corpus), func(name string) bool { return corpus.Fixed[name] != nil })
	if builder.HasAllOrNone(names) {
		m, err := builder.Commit()
		return m, &sgd.Result{}, err
	}
	if err := builder.CheckNew(names...); err != nil {
		return nil, nil, err
	}
	if opts.CacheDir == "" {
		opts.CacheDir = filepath.Dir(filepath.Clean(builder.Path))
	}
	tokenizer, err := tokens.ChooseTokenizer(opts.Tokenizer, checkpoint.From(builder.Context()))
	if err != nil {
		return nil, nil, err
	}
	start := time.Now()
	result, err := sgd.Train(builder.Context(), corpus, opts)
	if err != nil {
		return nil, nil, err
	}
	for _, name := range names {
		seconds := time.Since(start).Seconds() / float64(len(names)) // they were trained together
		language := job.Trained(name, result.Languages[name], opts, seconds)
		language.Record.Tokenizer, language.Record.Settings.Training.Diagonal = string(tokenizer), opts.Diagonal
		if err := job.Put(builder, language); err != nil {
			return nil, nil, err
		}
	}
	m, err := builder.Commit()
	return m, result, err
}
