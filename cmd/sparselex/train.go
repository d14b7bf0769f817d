package main

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/internal/checkpoint"
	"github.com/sparselex/sparselex/internal/job"
	"github.com/sparselex/sparselex/sgd"
	"github.com/sparselex/sparselex/vectors"
)

type trainingFlags struct {
	Model    sgd.Model  `help:"The loss within a language: skipgram or cbow." enum:"skipgram,cbow" default:"${model}"`
	Update   sgd.Update `help:"block, or pairwise, which is the update as published and is slower." enum:"block,pairwise" default:"${update}"`
	Dim      int        `help:"Dimensions of a vector." default:"${dim}"`
	Window   int        `help:"The most neighbours on each side of a word." default:"${window}"`
	Negative int        `help:"Negatives for each positive pair." default:"${negative}"`
	Epochs   int        `help:"Passes over the text." default:"${epochs}"`
	MinCount int        `help:"Leave out words that occur less often." default:"${min_count}"`
	Sample   float64    `help:"Thin out words that are more frequent than this share. 0 keeps all." default:"${sample}"`
	Rate     float64    `help:"The first learning rate." default:"${rate}"`
	Tokenize string     `help:"words: runs of letters, marks and digits, in lower case. space: the text is split already." enum:"words,space" default:"${tokenize}"`
	Subwords bool       `help:"Build each word from its character n-grams, as fastText does."`
	MinN     int        `help:"The shortest n-gram." default:"${min_n}"`
	MaxN     int        `help:"The longest n-gram." default:"${max_n}"`
	Buckets  int        `help:"How many rows the n-grams are hashed into." default:"${buckets}"`
	CacheDir string     `placeholder:"FOLDER" help:"Where to keep the tokens while training, about 2 bytes each (default: beside the output)."`
	flags.Seeded
}

func (f trainingFlags) options(e *environment) sgd.Options {
	return sgd.Options{
		Model: f.Model, Update: f.Update, Dim: f.Dim, Window: f.Window, Negative: f.Negative, Epochs: f.Epochs, MinCount: f.MinCount,
		Sample: f.Sample, Rate: f.Rate, Tokenizer: f.Tokenize, Subwords: f.Subwords, MinN: f.MinN, MaxN: f.MaxN, Buckets: f.Buckets,
		Seed: f.Seed, Threads: e.threads, CacheDir: f.CacheDir, Warn: e.Warn, Progress: e.training,
	}
}

func (e *environment) training(p sgd.Progress) {
	if p.Reading != "" {
		e.Progress("reading "+filepath.Base(p.Reading), p.Done, p.Total, "")
	} else {
		e.Progress("training", p.Done, p.Total, fmt.Sprintf("%.0fk words/s, loss %.3f", p.WordsPerSecond/1000, p.Loss))
	}
}

func describeTraining(o *outcome, result *sgd.Result) *outcome {
	if result.Languages == nil { // a resumed run had nothing left to do
		return o
	}
	o.fields["loss"], o.fields["words_per_second"], o.fields["long_pairs"] = result.Loss, result.WordsPerSecond, result.LongPairs
	o.text += fmt.Sprintf("Trained at %.0fk words/s, to a loss of %.3f.\n", result.WordsPerSecond/1000, result.Loss)
	return o
}

type trainCommand struct {
	Corpus []string `arg:"" help:"Text with one sentence a line, or with no line breaks at all; plain or compressed."`
	Output string   `short:"o" type:"output" required:"" placeholder:"OUT.vec" help:"Where to write the vectors. The extension sets the format, as for convert."`
	trainingFlags
	flags.Resumable
}

func (c *trainCommand) Help() string {
	return "Example:\n\n\tsparselex train wiki.en.txt.gz -o en.vec --model cbow --subwords --rate 0.05"
}

func (c *trainCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	opts := c.options(e)
	format, err := formatOf(c.Output)
	if err := usage(err, opts.Check()); err != nil {
		return nil, err
	}
	if opts.CacheDir == "" {
		opts.CacheDir = scratchFolder(c.Output)
	}
	receipt := checkpoint.Receipt{Output: c.Output}
	if format == vectors.NPY {
		receipt.Words = vectors.WordsPath(c.Output)
		if err := wordListOf(c.Output).checkAhead(); err != nil {
			return nil, err
		}
	}
	var corpus sgd.Corpus
	for _, path := range c.Corpus {
		corpus.Texts = append(corpus.Texts, sgd.Text{Language: "the corpus", Path: path})
	}
	identify := func() (checkpoint.Identity, error) { return job.TrainingIdentity(corpus, opts) }
	return checkpointed(ctx, e, c.Resume, receipt, identify, func(checkpoints sgd.Checkpoints) (*outcome, error) {
		opts.Checkpoints = checkpoints
		return c.train(ctx, e, corpus, opts, format)
	})
}

func (c *trainCommand) train(ctx context.Context, e *environment, corpus sgd.Corpus, opts sgd.Options, format vectors.Format) (*outcome, error) {
	start := time.Now()
	result, err := sgd.Train(ctx, corpus, opts)
	if err != nil {
		return nil, err
	}
	trained := result.Languages[corpus.Texts[0].Language]
	if format == vectors.NPY {
		if err := wordListOf(c.Output).check(e, trained.Words); err != nil {
			return nil, err
		}
	}
	// Training is done, so a late Ctrl-C must not throw it away.
	if err := (&vectors.Set{Words: trained.Words, Rows: trained.Vectors}).Save(context.WithoutCancel(ctx), c.Output, format, e.threads); err != nil {
		return nil, err
	}
	return describeTraining(&outcome{
		e.timed(start, object{"output": c.Output, "words": len(trained.Words), "dim": opts.Dim, "tokens": trained.Tokens}),
		fmt.Sprintf("Wrote %s: %d words of %d dimensions, from %d tokens, in %.2f s.\n", c.Output, len(trained.Words), opts.Dim, trained.Tokens, time.Since(start).Seconds()),
	}, result), nil
}
