// Package transgram builds a model of aligned dense vectors from parallel text
// (Coulmance et al. 2015). Each language has a skip-gram loss. In each sentence
// pair, every word also predicts all the words of the other side, which ties the
// languages' spaces together without a lexicon. Package sgd does the training.
package transgram

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/sparselex/sparselex/internal/checkpoint"
	tokens "github.com/sparselex/sparselex/internal/corpus"
	"github.com/sparselex/sparselex/internal/job"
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

func header(pivot string) model.Manifest {
	return model.Manifest{Method: Method, Source: pivot, Aligned: true}
}

func check(pivot string, corpus sgd.Corpus, opts Options) error {
	return errors.Join(opts.Check(), corpus.Check(), checkLinked(corpus, pivot))
}

// Fit returns a model in memory. Pairs of texts must link every language to the pivot, directly or through others.
func Fit(ctx context.Context, pivot string, corpus sgd.Corpus, opts Options) (*model.Model, *sgd.Result, error) {
	if err := errors.Join(check(pivot, corpus, opts), model.CheckNames(languages(corpus)...)); err != nil {
		return nil, nil, err
	}
	trained, result, err := train(ctx, languages(corpus), corpus, opts.Options)
	if err != nil {
		return nil, nil, err
	}
	for _, language := range trained { // the result is the caller's own
		language.Words, language.Vectors, language.Contexts = slices.Clone(language.Words), language.Vectors.Clone(), language.Contexts.Clone()
	}
	m, err := job.Hold(header(pivot), trained...)
	return m, result, err
}

// train returns the named languages of the corpus.
func train(ctx context.Context, names []string, corpus sgd.Corpus, opts sgd.Options) (trained []*job.Language, _ *sgd.Result, _ error) {
	tokenizer, err := tokens.ChooseTokenizer(opts.Tokenizer, checkpoint.StoreOf(ctx, opts.Checkpoints))
	if err != nil {
		return nil, nil, err
	}
	start := time.Now()
	result, err := sgd.Train(ctx, corpus, opts)
	if err != nil {
		return nil, nil, err
	}
	seconds := time.Since(start).Seconds() / float64(len(names)) // they were trained together
	for _, name := range names {
		language := job.Trained(name, result.Languages[name], opts, seconds)
		language.Record.Tokenizer, language.Record.Settings.Training.Diagonal = string(tokenizer), opts.Diagonal
		trained = append(trained, language)
	}
	return trained, result, nil
}
