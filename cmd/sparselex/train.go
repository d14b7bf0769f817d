package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/cmd/internal/footprint"
	"github.com/sparselex/sparselex/internal/run/job"
	"github.com/sparselex/sparselex/sgd"
	"github.com/sparselex/sparselex/vectors"
)

// trainingOptions reports the speed and the loss too.
func (e *environment) trainingOptions(f flags.Training) sgd.Options {
	opts := f.Options(e.call())
	opts.Progress = e.training
	return opts
}

func (e *environment) training(p sgd.Progress) {
	detail := ""
	if p.Reading+p.Aligning == "" {
		detail = fmt.Sprintf("%.0fk words/s, loss %.3f", p.WordsPerSecond/1000, p.Loss)
	}
	e.Progress(flags.Stage(p), p.Done, p.Total, detail)
}

func describeTraining(o *outcome, result *sgd.Result) *outcome {
	if result.Languages == nil { // a resumed run had nothing left to do
		return o
	}
	o.fields["loss"], o.fields["words_per_second"], o.fields["long_pairs"] = result.Loss, result.WordsPerSecond, result.LongPairs
	o.fields["training_threads"] = result.Threads
	o.text += fmt.Sprintf("Trained at %.0fk words/s, to a loss of %.3f.\n", result.WordsPerSecond/1000, result.Loss)
	for _, trial := range result.Trials {
		if trial.HeldOut && trial.Sentences > 0 {
			o.text += fmt.Sprintf("Of %d held-out sentences of %s, %.0f%% find their translation in %s.\n", trial.Sentences, trial.Languages[1], 100*trial.Found, trial.Languages[0])
		}
	}
	return o
}

type trainCommand struct {
	Corpus   []string `arg:"" help:"Text with one sentence a line, or with no line breaks at all; plain or compressed."`
	Output   string   `short:"o" type:"output" required:"" placeholder:"OUT.vec" help:"Where to write the vectors. The extension sets the format, as for convert; with --subwords, .bin is a fastText model."`
	Language string   `placeholder:"LANG" help:"The language to read from TMX, JSON lines or a zip that holds several."`
	flags.Training
	flags.Resumable
}

func (c *trainCommand) Help() string {
	return "Example:\n\n\tsparselex train wiki.en.txt.gz -o en.vec --model cbow --subwords --rate 0.05"
}

func (c *trainCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	opts := e.trainingOptions(c.Training)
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
	}
	var corpus sgd.Corpus
	for _, path := range c.Corpus {
		corpus.Texts = append(corpus.Texts, sgd.Text{Language: cmp.Or(c.Language, "the corpus"), Path: path})
	}
	identify := func() (checkpoint.Identity, error) { return job.TrainingIdentity(corpus, opts) }
	return checkpointed(ctx, e, c.Resume, receipt, identify, func(checkpoints *checkpoint.Store) (*outcome, error) {
		opts.Checkpoints = checkpoints
		return c.train(ctx, e, corpus, opts, format)
	})
}

func (c *trainCommand) train(ctx context.Context, e *environment, corpus sgd.Corpus, opts sgd.Options, format vectors.Format) (*outcome, error) {
	result, err := sgd.Train(ctx, corpus, opts)
	if err != nil {
		return nil, err
	}
	trained := result.Languages[corpus.Texts[0].Language]
	if format == vectors.NPY {
		if err := footprint.WordListOf(c.Output).Check(e.Warn, trained.Words); err != nil {
			return nil, err
		}
	}
	// Training is done, so a late Ctrl-C must not throw it away.
	if err := job.SaveTrained(context.WithoutCancel(ctx), c.Output, format, trained, opts); err != nil {
		return nil, err
	}
	return describeTraining(&outcome{
		e.timed(object{"output": c.Output, "words": len(trained.Words), "dim": opts.Dim, "tokens": trained.Tokens}),
		fmt.Sprintf("Wrote %s: %d words of %d dimensions, from %d tokens, in %.2f s.\n", c.Output, len(trained.Words), opts.Dim, trained.Tokens, e.seconds()),
	}, result), nil
}
