package main

import (
	"context"

	"github.com/sparselex/sparselex/bisparse"
	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/vectors"
)

type couplingFlags struct {
	LambdaCross float64     `help:"Weight of the distance between the codes of translations." default:"${coupled_lambda_cross}"`
	Iterations  int         `help:"The most rounds over the codes and the dictionary." default:"${coupled_iterations}"`
	Tolerance   float64     `help:"Stop when a round lowers the objective by less than this share." default:"${coupled_tolerance}"`
	Mode        solver.Mode `help:"How the codes of translations step: plain, accelerated (FISTA) or adaptive (FASTA)." enum:"plain,accelerated,adaptive" default:"${coupled_mode}"`
}

func (f couplingFlags) options(e *environment, build model.BuildOptions) bisparse.Options {
	return bisparse.Options{BuildOptions: build, LambdaCross: f.LambdaCross, Iterations: f.Iterations, Tolerance: f.Tolerance, Mode: f.Mode, Threads: e.threads}
}

type multisparseCommand struct {
	sourceFlags
	modelOutput
	Preprocess   flags.Steps `help:"none, unit, center, or a list such as unit,center,unit." default:"${coupled_preprocess}"`
	Atoms        int         `help:"Number of atoms in each dictionary." default:"${atoms}"`
	Lambda       float64     `help:"Weight of the source's L1 penalty. The default suits vectors of length 20 or so." default:"${coupled_lambda}"`
	LambdaTarget *float64    `help:"Weight of a target's L1 penalty (default: as --lambda)."`
	couplingFlags
	flags.Seeded
}

func (c *multisparseCommand) Help() string {
	return "Each language gets a dictionary of its own. Example:\n\n\tsparselex multisparse --source en --targets es,da --vectors 'wiki.{lang}.vec' --lexicon '{lang}-en.txt' -o model"
}

func (c *multisparseCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	return c.build(e, func(inputs []vectors.Files, opts bisparse.Options) (*model.Model, error) {
		return bisparse.RunMulti(ctx, c.Output, inputs[0], inputs[1:], opts)
	})
}

func (c *multisparseCommand) build(e *environment, run func([]vectors.Files, bisparse.Options) (*model.Model, error)) (*outcome, error) {
	opts := c.options(e, c.BuildOptions(e.call(), c.Replacing))
	opts.Preprocess, opts.Atoms, opts.Seed = c.Preprocess.List, c.Atoms, c.Seed
	opts.Lambda, opts.LambdaTarget = c.Lambda, c.Lambda
	if c.LambdaTarget != nil {
		opts.LambdaTarget = *c.LambdaTarget
	}
	inputs, err := c.files(c.Source)
	if err := usage(err, opts.Check()); err != nil {
		return nil, err
	}
	m, err := run(inputs, opts)
	if err != nil {
		return nil, err
	}
	return e.describeModel(c.Output, m, m.Names())
}

type bisparseCommand struct{ multisparseCommand }

func (c *bisparseCommand) Help() string {
	return "Example:\n\n\tsparselex bisparse --source en --targets es --vectors 'wiki.{lang}.vec' --lexicon es-en.txt -o model"
}

func (c *bisparseCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	if len(c.Targets) != 1 {
		return nil, usagef("bisparse takes one language in --targets, not %d; multisparse takes any number", len(c.Targets))
	}
	return c.build(e, func(inputs []vectors.Files, opts bisparse.Options) (*model.Model, error) {
		return bisparse.RunPair(ctx, c.Output, inputs[0], inputs[1], opts)
	})
}
