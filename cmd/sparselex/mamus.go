package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/mamus"
	"github.com/sparselex/sparselex/model"
)

type mamusCommand struct {
	Source string `placeholder:"LANG" help:"The language that the dictionary is learned on."`
	From   string `placeholder:"MODEL" help:"Take all languages from a model whose vectors are aligned already, such as Trans-gram's."`
	languageFlags
	modelOutput
	flags.Mamus
}

func (c *mamusCommand) Help() string {
	return "Example:\n\n\tsparselex mamus --source en --targets es,da --vectors 'wiki.{lang}.vec' --lexicon '{lang}-en.txt' -o model"
}

func (c *mamusCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	call := e.call()
	call.Given["from"] = c.From != ""
	opts, err := c.Options(call, c.BuildOptions(call, c.Replacing), c.Output)
	if err != nil {
		return nil, usage(err)
	}
	m, err := c.build(ctx, opts)
	if err != nil {
		return nil, err
	}
	return e.describeMapped(c.Output, m, m.Names())
}

func (c *mamusCommand) build(ctx context.Context, opts mamus.Options) (*model.Model, error) {
	if (c.Source == "") == (c.From == "") || c.From != "" && len(c.Targets)+len(c.Vectors)+len(c.Lexicon) > 0 {
		return nil, usagef("give either --source with --targets, --vectors and --lexicon, or --from alone")
	}
	if c.From != "" {
		dense, err := model.Open(c.From)
		if err != nil {
			return nil, err
		}
		return mamus.FromAligned(ctx, c.Output, dense, opts)
	}
	inputs, err := c.files(c.Source)
	if err != nil {
		return nil, err
	}
	return mamus.Run(ctx, c.Output, inputs[0], inputs[1:], opts)
}

// describeMapped is describeModel, and fails if an alignment has, so that a script does not go on with it.
func (e *environment) describeMapped(path string, m *model.Model, languages []string) (*outcome, error) {
	described, err := e.describeModel(path, m, languages)
	failed := slices.DeleteFunc(slices.Clone(languages), func(name string) bool {
		s := m.Languages[name].Statistics
		return s.Mapping == nil || s.Agreement == nil || !s.Failed
	})
	if len(failed) > 0 {
		err = errors.Join(err, fmt.Errorf("%s is written, but the alignment of %s has probably failed; test it with eval translation, or build it again from more or cleaner pairs", path, strings.Join(failed, ", ")))
	}
	return described, err
}

type addCommand struct {
	modelArgument
	languageFlags
	Map align.Method `help:"procrustes or pinv (default: as for the model's other targets)." enum:",procrustes,pinv" default:""`
	flags.SelfLearning
	Seed uint64 `placeholder:"N" help:"Seed of self-learning (default: the model's)."`
	flags.SolverChoice
	addedText `group:"For a Trans-gram model:"`
}

func (c *addCommand) Help() string {
	return "The new languages get the model's dictionary, preprocessing and λ, and self-learn if it did. Example:\n\n\tsparselex add model --targets it --vectors it=it.vec --lexicon it=it-en.txt\n\nA Trans-gram model takes text, and its own vectors stay as they are:\n\n\tsparselex add model --targets it --parallel 'europarl-v7.{lang}-en.{side}'"
}

func (c *addCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	opts := mamus.DefaultOptions()
	opts.BuildOptions, opts.Map, opts.Solver.Method, opts.Solver.Threads = c.BuildOptions(e.call(), flags.Replacing{}), c.Map, c.Solver, e.threads
	opts.Supervision, opts.Solver.Seed = c.Supervision(e.call()), c.Seed
	if len(c.Parallel) > 0 && (opts.Supervision.Learns() || e.given["seed"]) {
		return nil, usagef("--parallel trains aligned vectors; leave out --self-learn, --unsupervised and --seed")
	}
	if len(c.Parallel) > 0 {
		return c.train(ctx, e)
	}
	inputs, err := c.files("")
	if err := usage(err, e.call().Unused("without --parallel", "epochs", "columns"), c.CheckUnused(e.call(), opts.MaxPairs)); err != nil {
		return nil, err
	}
	m, err := mamus.Add(ctx, c.Model, inputs, opts)
	if err != nil {
		return nil, err
	}
	return e.describeMapped(c.Model, m, c.Targets)
}
