package main

import (
	"context"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/cmd/sparselex/internal/ui"
	"github.com/sparselex/sparselex/eval"
	"github.com/sparselex/sparselex/model"
)

type qvecCommand struct {
	subjectFlags
	Oracle flags.Paths `required:"" placeholder:"PATTERN" sep:"none" help:"Words with their linguistic features: a pattern with {lang}, or LANG=PATH."`
}

func (c *qvecCommand) Help() string {
	return "Example:\n\n\tsparselex eval qvec model --oracle en=supersenses.en --oracle da=supersenses.da"
}

func (c *qvecCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	subject, err := eval.Open(ctx, c.Subject, c.options(e))
	if err != nil {
		return nil, err
	}
	oracles, err := c.inputs(subject, "oracle", c.Oracle)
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
	return evaluation("qvec", c.Subject, subject.Space(), object{"languages": figures, "pooled": pooled}, table)
}

type similarityCommand struct {
	subjectFlags
	Pairs []string `required:"" placeholder:"[LANG[,LANG]=]PATH" sep:"none" help:"Rated word pairs, in the source language unless others are named here, or by prefixes as in en:dog. May be repeated."`
}

func (c *similarityCommand) Help() string {
	return "Example:\n\n\tsparselex eval similarity model --pairs simlex-999.txt --pairs en,de=en-de.txt"
}

func (c *similarityCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	subject, err := eval.Open(ctx, c.Subject, c.options(e))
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
	return evaluation("similarity", c.Subject, subject.Space(), object{"files": figures}, table)
}
