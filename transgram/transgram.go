// Package transgram builds a model of aligned dense vectors from parallel text
// (Coulmance et al. 2015). Each language has a skip-gram loss. In each sentence
// pair, every word also predicts all the words of the other side, which ties the
// languages' spaces together without a lexicon. By default a word aligner then moves each word
// towards its translations. Package sgd does the training.
package transgram

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sparselex/sparselex/internal/run/job"
	tokens "github.com/sparselex/sparselex/internal/text/corpus"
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
	AddEpochs   int  // if above 0, Add makes exactly so many passes, whatever the model did
}

// DefaultOptions returns the settings under which most words and sentences find their translations.
func DefaultOptions() Options {
	opts := PaperOptions()
	opts.Dim, opts.Diagonal, opts.Links, opts.ScaleEpochs = 100, 8, 0.7, true
	return opts
}

// PaperOptions returns the method as published: its 40 dimensions, and word2vec's usual settings.
func PaperOptions() Options {
	opts := Options{Options: sgd.DefaultOptions()}
	opts.Dim = 40
	return opts
}

func header(pivot string) model.Manifest {
	return model.Manifest{Method: Method, Source: pivot, Aligned: true}
}

func check(pivot string, corpus sgd.Corpus, opts Options) error {
	return errors.Join(opts.Check(), corpus.Check(), checkLinked(corpus, pivot), model.CheckNames(languages(corpus)...))
}

// Fit returns a model in memory. Pairs of texts must link every language to the pivot, directly or through others.
func Fit(ctx context.Context, pivot string, corpus sgd.Corpus, opts Options) (*model.Model, *sgd.Result, error) {
	if err := check(pivot, corpus, opts); err != nil {
		return nil, nil, err
	}
	return fit(ctx, header(pivot), corpus, opts)
}

// Monolingual builds a model of one language by skip-gram or CBOW alone: at path as Run does, or if that is empty, in memory.
// Its options start from sgd.DefaultOptions.
func Monolingual(ctx context.Context, path string, texts []sgd.Text, opts Options) (*model.Model, *sgd.Result, error) {
	corpus := sgd.Corpus{Texts: texts}
	names := languages(corpus)
	if len(names) != 1 {
		return nil, nil, fmt.Errorf("the texts are of %d languages; give some of exactly one", len(names))
	}
	if err := check(names[0], corpus, opts); err != nil {
		return nil, nil, err
	}
	manifest := model.Manifest{Method: "train", Source: names[0], Aligned: true}
	if path == "" {
		return fit(ctx, manifest, corpus, opts)
	}
	return build(ctx, path, manifest, corpus, opts)
}

func fit(ctx context.Context, manifest model.Manifest, corpus sgd.Corpus, opts Options) (*model.Model, *sgd.Result, error) {
	trained, result, err := train(ctx, manifest.Source, languages(corpus), corpus, opts.Options)
	if err != nil {
		return nil, nil, err
	}
	for _, language := range trained { // the result is the caller's own
		language.Words, language.Vectors, language.Contexts = slices.Clone(language.Words), language.Vectors.Clone(), language.Contexts.Clone()
		language.Subwords = language.Subwords.Clone()
	}
	m, err := job.Hold(manifest, trained...)
	return m, result, err
}

// train returns the named languages of the corpus.
func train(ctx context.Context, pivot string, names []string, corpus sgd.Corpus, opts sgd.Options) (trained []*job.Language, _ *sgd.Result, _ error) {
	tokenizer, err := tokens.ChooseTokenizer(opts.Tokenizer, opts.Checkpoints)
	if err != nil {
		return nil, nil, err
	}
	start := time.Now()
	corpus.Pivot = pivot
	result, err := sgd.Train(ctx, corpus, opts)
	if err != nil {
		return nil, nil, err
	}
	seconds := time.Since(start).Seconds() / float64(len(names)) // they were trained together
	for _, name := range names {
		language := job.Trained(name, result.Languages[name], opts, seconds)
		language.Record.Tokenizer = string(tokenizer)
		if name != pivot {
			language.Record.Statistics.Mapping = verdict(name, result.Trials)
		}
		trained = append(trained, language)
	}
	warnOfFailures(result.Trials, opts.Warn)
	return trained, result, nil
}
