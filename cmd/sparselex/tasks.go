package main

import (
	"context"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/cmd/sparselex/internal/ui"
	"github.com/sparselex/sparselex/eval"
	"github.com/sparselex/sparselex/model"
)

type qvecCommand struct {
	subjectFlags
	Oracle paths `required:"" placeholder:"PATTERN" sep:"none" help:"Words with their linguistic features: a pattern with {lang}, or LANG=PATH."`
}

func (c *qvecCommand) Help() string {
	return "Example:\n\n\tsparselex eval qvec model --oracle en=supersenses.en --oracle da=supersenses.da"
}

func (c *qvecCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	subject, err := c.open(ctx, e)
	if err != nil {
		return nil, err
	}
	oracles, err := c.inputs(subject, "--oracle", c.Oracle)
	if err != nil {
		return nil, err
	}
	figures, pooled, err := subject.QVEC(ctx, oracles)
	if err != nil {
		return nil, err
	}
	table := ui.NewTable("language", "words", "coverage", "QVEC", "QVEC-CCA", "shuffled", "held out", "95% interval")
	add := func(name string, r *eval.QVEC) {
		table.Add(name, r.Words, percent(r.Coverage), ui.Fixed(r.QVEC, 2), ui.Fixed(r.CCA, 4), ui.Fixed(r.Shuffled, 4), ui.Fixed(r.HeldOut, 4), span(r.Interval, 3))
	}
	for _, oracle := range oracles {
		add(oracle.Language, figures[oracle.Language])
	}
	if pooled != nil {
		add("pooled", pooled)
	}
	return c.evaluation("qvec", subject, object{"languages": figures, "pooled": pooled}, table)
}

type similarityCommand struct {
	subjectFlags
	Pairs []string `required:"" placeholder:"[LANG[,LANG]=]PATH" sep:"none" help:"Rated word pairs, in the source language unless others are named here, or by prefixes as in en:dog. May be repeated."`
}

func (c *similarityCommand) Help() string {
	return "Example:\n\n\tsparselex eval similarity model --pairs simlex-999.txt --pairs en,de=en-de.txt"
}

func (c *similarityCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	subject, err := c.open(ctx, e)
	if err != nil {
		return nil, err
	}
	table, figures := ui.NewTable("file", "pairs", "coverage", "Spearman", "95% interval", "by spelling"), object{}
	for _, value := range c.Pairs {
		names, path := append(subject.Languages(), "")[:1], value
		if before, after, named := strings.Cut(value, "="); named && model.CheckNames(slices.Compact(strings.Split(before, ","))...) == nil {
			names, path = strings.Split(before, ","), after
		}
		r, err := subject.Similarity(path, names[0], names[len(names)-1])
		if err != nil {
			return nil, err
		}
		figures[value] = r
		table.Add(value, r.Pairs, percent(r.Coverage), ui.Fixed(r.Spearman, 3), span(r.Interval, 3), ui.Fixed(r.Baseline, 3))
	}
	return c.evaluation("similarity", subject, object{"files": figures}, table)
}

// transferFlags serve the tasks that learn in some languages and are tested in others.
type transferFlags struct {
	subjectFlags
	Train paths `required:"" placeholder:"LANG=PATH" sep:"none" help:"What to learn from. Repeat it, or give a pattern with {lang}, for several languages."`
	Test  paths `required:"" placeholder:"PATTERN" sep:"none" help:"What to test on: a pattern with {lang}, or LANG=PATH."`
}

type transferTask func(s *eval.Subject, ctx context.Context, train, test []eval.File) (map[string]eval.Accuracy, error)

// transfer runs a task. The headings name its items, its score and its baseline.
func (f transferFlags) transfer(ctx context.Context, e *environment, name string, task transferTask, headings [3]string) (*outcome, error) {
	subject, err := f.open(ctx, e)
	if err != nil {
		return nil, err
	}
	train, err := f.inputs(subject, "--train", f.Train)
	if err != nil {
		return nil, err
	}
	test, err := f.inputs(subject, "--test", f.Test)
	if err != nil {
		return nil, err
	}
	figures, err := task(subject, ctx, train, test)
	if err != nil {
		return nil, err
	}
	table := ui.NewTable("language", headings[0], "coverage", headings[1], "95% interval", headings[2])
	for _, file := range test {
		r := figures[file.Language]
		table.Add(file.Language, r.Items, percent(r.Coverage), ui.Fixed(r.Score, 1), span(r.Interval, 1), ui.Fixed(r.Baseline, 1))
	}
	var trainedOn []string
	for _, file := range train {
		trainedOn = append(trainedOn, file.Language)
	}
	return f.evaluation(name, subject, object{"languages": figures, "trained_on": trainedOn}, table)
}

type classifyCommand struct{ transferFlags }

func (c *classifyCommand) Help() string {
	return "Example:\n\n\tsparselex eval classify model --train en=en.train.tsv --test '{lang}.test.tsv'"
}

func (c *classifyCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	return c.transfer(ctx, e, "classify", (*eval.Subject).Classify, [3]string{"documents", "accuracy", "commonest label"})
}

type nliCommand struct{ transferFlags }

func (c *nliCommand) Help() string {
	return "Example:\n\n\tsparselex eval nli model --train en=multinli_1.0_train.txt --test de=xnli.test.tsv"
}

func (c *nliCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	return c.transfer(ctx, e, "nli", (*eval.Subject).NLI, [3]string{"pairs", "accuracy", "commonest label"})
}

type parseCommand struct{ transferFlags }

func (c *parseCommand) Help() string {
	return "Example:\n\n\tsparselex eval parse model --train en=en_ewt-ud-train.conllu --test '{lang}_pud-ud-test.conllu'"
}

func (c *parseCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	return c.transfer(ctx, e, "parse", (*eval.Subject).Parse, [3]string{"words", "UAS", "neighbour as head"})
}
