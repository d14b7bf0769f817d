package main

import (
	"context"

	"github.com/sparselex/sparselex/baseline"
	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/model"
)

type alignCommand struct {
	sourceFlags
	modelOutput
	flags.Align
}

func (c *alignCommand) Help() string {
	return "MUSE's supervised method:\n\n\tsparselex align --source en --targets es,da --vectors 'wiki.{lang}.vec' --lexicon '{lang}-en.txt' --refine 5 -o model\n\n" +
		"With no lexicon:\n\n\tsparselex align --source en --targets es,da --vectors 'wiki.{lang}.vec' --unsupervised -o model"
}

func (c *alignCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	opts, optionsErr := c.Options(e.call(), c.BuildOptions(e.call(), c.Replacing))
	inputs, err := c.files(c.Source)
	if err := usage(err, optionsErr); err != nil {
		return nil, err
	}
	m, err := baseline.Align(ctx, c.Output, inputs[0], inputs[1:], opts)
	if err != nil {
		return nil, err
	}
	return e.describeMapped(c.Output, m, m.Names())
}

type multiclusterCommand struct {
	Source  string      `required:"" placeholder:"LANG" help:"The language that every lexicon translates into."`
	Targets []string    `required:"" placeholder:"LANG" help:"The other languages."`
	Mono    flags.Paths `required:"" placeholder:"PATTERN" sep:"none" help:"Each language's text: a pattern with {lang}, or LANG=PATH."`
	Lexicon flags.Paths `required:"" placeholder:"PATTERN" sep:"none" help:"Each target's pairs, its own word first: a pattern with {lang}, or LANG=PATH."`
	modelOutput
	flags.Training
}

func (c *multiclusterCommand) Help() string {
	return "Example:\n\n\tsparselex multicluster --source en --targets es,da --mono '{lang}.txt' --lexicon '{lang}-en.txt' -o model"
}

func (c *multiclusterCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	opts := baseline.ClusterOptions{Options: e.trainingOptions(c.Training), Force: c.Force, Resume: c.Resume}
	names := append([]string{c.Source}, c.Targets...)
	texts, textErr := c.Mono.Resolve("mono", names)
	lexicons, lexiconErr := c.Lexicon.Resolve("lexicon", c.Targets)
	if err := usage(model.CheckNames(names...), textErr, lexiconErr, opts.Check()); err != nil {
		return nil, err
	}
	var inputs []baseline.ClusterInput
	for _, name := range names {
		if texts[name] == "" {
			return nil, usagef("--mono names no text for %s; add --mono %s=PATH", name, name)
		}
		inputs = append(inputs, baseline.ClusterInput{Language: name, Text: texts[name], Lexicon: lexicons[name]})
	}
	m, err := baseline.MultiCluster(ctx, c.Output, inputs[0], inputs[1:], opts)
	if err != nil {
		return nil, err
	}
	return e.describeModel(c.Output, m, m.Names())
}
