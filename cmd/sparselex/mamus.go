package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/internal/ui"
	"github.com/sparselex/sparselex/mamus"
	"github.com/sparselex/sparselex/model"
)

type mamusCommand struct {
	Source string `required:"" placeholder:"LANG" help:"The language that the dictionary is learned on."`
	languageFlags
	modelOutput
	Preprocess steps        `help:"none, unit, center, or a list such as unit,center,unit." default:"unit"`
	Map        align.Method `help:"How a target is mapped: procrustes (a rotation) or pinv (least squares)." enum:"procrustes,pinv" default:"procrustes"`
	Dictionary string       `placeholder:"D.npy" help:"Use these atoms, and learn none."`
	learningFlags
}

func (c *mamusCommand) Help() string {
	return "Example:\n\n\tsparselex mamus --source en --targets es,da --vectors 'wiki.{lang}.vec' --lexicon '{lang}-en.txt' -o model"
}

func (f languageFlags) mamusOptions(e *environment) mamus.Options {
	opts := mamus.DefaultOptions()
	opts.MaxWords, opts.MaxPairs, opts.Order = int(f.MaxWords), int(f.MaxPairs), f.order()
	opts.Solver.Threads, opts.Warn, opts.Progress = e.threads, e.Warn, e.reporter().Progress
	return opts
}

func (c *mamusCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	start, opts := time.Now(), c.mamusOptions(e)
	opts.Solver, opts.Dictionary, opts.Preprocess = c.options(e.threads), c.Dictionary, c.Preprocess.list
	opts.Map, opts.Force = c.Map, c.Force
	inputs, err := c.files(c.Source)
	if err = usage(err, opts.Solver.Check(), model.CheckNames(c.Source)); err != nil {
		return nil, err
	}
	m, err := mamus.Run(ctx, c.Output, inputs[0], inputs[1:], opts)
	if err != nil {
		return nil, err
	}
	return e.describeModel(start, c.Output, m, m.Names())
}

type addCommand struct {
	modelArgument
	languageFlags
	Map align.Method `help:"procrustes or pinv (default: as for the model's other targets)." enum:",procrustes,pinv" default:""`
	solverFlag
}

func (c *addCommand) Help() string {
	return "The new languages get the model's dictionary, preprocessing and λ. Example:\n\n\tsparselex add model --targets it --vectors it=it.vec --lexicon it=it-en.txt"
}

func (c *addCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	start, opts := time.Now(), c.mamusOptions(e)
	opts.Map, opts.Solver.Method = c.Map, c.Solver
	if len(c.Targets) == 0 {
		return nil, usagef("name the languages to add with --targets")
	}
	inputs, err := c.files("")
	if err != nil {
		return nil, err
	}
	m, err := mamus.Add(ctx, c.Model, inputs, opts)
	if err != nil {
		return nil, err
	}
	return e.describeModel(start, c.Model, m, c.Targets)
}

// describeModel gives the closing table of the languages that a command has written.
func (e *environment) describeModel(start time.Time, path string, m *model.Model, languages []string) (*outcome, error) {
	table := ui.NewTable("language", "words", "pairs", "coverage", "cosine", "non-zeros", "objective", "seconds")
	figures, problems := object{}, []error{}
	for _, language := range languages {
		s := m.Languages[language].Statistics
		row := []any{language, s.Words, "-", "-", "-", "-", "-", ui.Fixed(s.Seconds, 2)}
		if s.Mapping != nil {
			row[2], row[3], row[4] = s.Pairs, ui.Fixed(100*s.Coverage, 1)+"%", ui.Fixed(s.MeanCosine, 5)
		}
		if s.Codes != nil {
			row[5], row[6] = ui.Fixed(s.NonZeros, 1), ui.Fixed(s.Objective, 4)
		}
		if s.Codes != nil && len(s.Unconverged) > 0 {
			words, err := m.Words(language)
			problems = append(problems, err, unconverged(language, s.Unconverged, words))
		}
		table.Add(row...)
		figures[language] = s
	}
	return &outcome{
		e.timed(start, object{"model": path, "method": m.Method, "source": m.Source, "atoms": m.Atoms, "languages": figures}),
		fmt.Sprintf("%s\nWrote %s in %.2f s.\n", table, path, time.Since(start).Seconds()),
	}, errors.Join(problems...)
}
