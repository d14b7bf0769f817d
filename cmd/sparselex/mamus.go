package main

import (
	"context"
	"time"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/internal/checkpoint"
	"github.com/sparselex/sparselex/mamus"
	"github.com/sparselex/sparselex/model"
)

type mamusCommand struct {
	Source string `placeholder:"LANG" help:"The language that the dictionary is learned on."`
	From   string `placeholder:"MODEL" help:"Take all languages from a model whose vectors are aligned already, such as Trans-gram's."`
	languageFlags
	modelOutput
	Preprocess steps        `help:"none, unit, center, or a list such as unit,center,unit." default:"unit"`
	Map        align.Method `help:"How a target is mapped: procrustes (a rotation) or pinv (least squares)." enum:"procrustes,pinv" default:"procrustes"`
	Dictionary string       `placeholder:"D.npy" help:"Use these atoms, and learn none."`
	refineFlag
	supervisionFlags
	Preset   string  `help:"paper, or aligned, under which translations share far more of their atoms. Other flags override it." enum:"paper,aligned" default:"paper"`
	NonZeros float64 `name:"nonzeros" placeholder:"N" help:"Give each language the λ that leaves a word about N non-zeros. --lambda then serves learning alone."`
	Blend    float64 `placeholder:"SHARE" help:"Code each target word mixed with its nearest source words, which get this share, from 0 to 1."`
	learningFlags
}

func (c *mamusCommand) Help() string {
	return "Example:\n\n\tsparselex mamus --source en --targets es,da --vectors 'wiki.{lang}.vec' --lexicon '{lang}-en.txt' -o model"
}

// presetRefine is the preset's refinement of a map that is not self-learned.
const presetRefine = 5

// applyPreset gives the preset's values to the flags that the command line leaves out.
func (c *mamusCommand) applyPreset(e *environment) {
	preset := mamus.AlignedOptions()
	if c.Resume && c.beganWithoutSelfLearningOrBlend() {
		preset.Supervision = ""
	}
	if c.From == "" && !e.given["self-learn"] {
		c.SelfLearn = preset.Supervision.Learns()
	}
	if !c.supervision(e).Learns() {
		preset.Refine = presetRefine
	}
	for flag, apply := range map[string]func(){
		"preprocess": func() { c.Preprocess.list = preset.Preprocess },
		"refine":     func() { c.Refine = count(preset.Refine) },
		"nonzeros":   func() { c.NonZeros = preset.NonZeros },
		"atoms":      func() { c.Atoms = preset.Solver.Atoms },
		"batches":    func() { c.Batches = preset.Solver.Batches },
		"lambda":     func() { c.Lambda = preset.Solver.Lambda },
		"lambda2":    func() { c.Lambda2 = preset.Solver.Lambda2 },
	} {
		if !e.given[flag] {
			apply()
		}
	}
}

// beganWithoutSelfLearningOrBlend lets a run go on that an older version began, whose preset had neither.
func (c *mamusCommand) beganWithoutSelfLearningOrBlend() bool {
	run := checkpoint.RunIn(checkpoint.Folder(c.Output))
	if finished, err := model.Open(c.Output); err == nil && run == nil && !c.Force {
		run = finished.Run
	}
	return run != nil && run["--blend"]+run["--self-learn"]+run["--unsupervised"] == ""
}

func (c *mamusCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	if c.From != "" && c.supervision(e).Learns() {
		return nil, usagef("--from takes vectors that are aligned already; leave out --self-learn and --unsupervised")
	}
	if c.Preset == "aligned" {
		c.applyPreset(e)
	}
	c.centerByDefault(e, &c.Preprocess)
	start, opts := time.Now(), mamus.Options{
		BuildOptions: c.buildOptions(e, c.Preprocess, c.modelOutput), Solver: c.options(e.threads),
		Dictionary: c.Dictionary, Map: c.Map, Refine: int(c.Refine), NonZeros: c.NonZeros,
		Supervision: c.supervision(e), Blend: align.NewBlend(c.Blend),
	}
	if err := usage(c.checkAgainst(c.languageFlags), opts.Check()); err != nil {
		return nil, err
	}
	m, err := c.build(ctx, opts)
	if err != nil {
		return nil, err
	}
	return e.describeModel(start, c.Output, m, m.Names())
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

type addCommand struct {
	modelArgument
	languageFlags
	Map align.Method `help:"procrustes or pinv (default: as for the model's other targets)." enum:",procrustes,pinv" default:""`
	supervisionFlags
	Seed uint64 `placeholder:"N" help:"Seed of self-learning (default: the model's)."`
	solverFlag
	textFlags `group:"For a Trans-gram model:"`
}

func (c *addCommand) Help() string {
	return "The new languages get the model's dictionary, preprocessing and λ, and self-learn if it did. Example:\n\n\tsparselex add model --targets it --vectors it=it.vec --lexicon it=it-en.txt\n\nA Trans-gram model takes text, and its own vectors stay as they are:\n\n\tsparselex add model --targets it --parallel 'europarl-v7.{lang}-en.{side}'"
}

func (c *addCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	start, opts := time.Now(), mamus.DefaultOptions()
	opts.BuildOptions, opts.Map, opts.Solver.Method, opts.Solver.Threads = c.buildOptions(e, steps{}, modelOutput{}), c.Map, c.Solver, e.threads
	opts.Supervision, opts.Solver.Seed = c.supervision(e), c.Seed
	if len(c.Parallel) > 0 && (opts.Supervision.Learns() || e.given["seed"]) {
		return nil, usagef("--parallel trains aligned vectors; leave out --self-learn, --unsupervised and --seed")
	}
	if len(c.Parallel) > 0 {
		return c.train(ctx, e)
	}
	inputs, err := c.files("")
	if err = usage(err, c.checkAgainst(c.languageFlags)); err != nil {
		return nil, err
	}
	m, err := mamus.Add(ctx, c.Model, inputs, opts)
	if err != nil {
		return nil, err
	}
	return e.describeModel(start, c.Model, m, c.Targets)
}
