package main

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/internal/text/corpus/bitext"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/sgd"
	"github.com/sparselex/sparselex/transgram"
)

type parallelFlags struct {
	Parallel flags.Paths `placeholder:"PATTERN" sep:"none" help:"Line-aligned text. {lang} is a target, and {side} is that target or the pivot. One file may hold both sides: columns, TMX, JSON lines or a zip. LANG=PATTERN and A-B=PATTERN name exceptions."`
	Columns  []string    `placeholder:"LANG" help:"The language of each column, or - to skip one, where neither a header nor the file's name tells. {lang} is a target."`
}

type textFlags struct {
	parallelFlags
	Mono  flags.Paths `placeholder:"PATTERN" sep:"none" help:"More text of single languages: a pattern with {lang}, or LANG=PATH."`
	Pairs []string    `placeholder:"A-B" help:"More pairs to train, which leave out the pivot."`
}

// corpus names the files that pair each target with the pivot. Extra pairs may also use the known languages.
func (f textFlags) corpus(pivot string, targets, known []string) (corpus sgd.Corpus, err error) {
	languages := append([]string{pivot}, targets...)
	if err := usage(model.CheckNames(languages...)); err != nil {
		return corpus, err
	}
	if corpus.Pairs, err = f.pairs(pivot, targets, slices.Concat(languages, known)); err != nil {
		return corpus, err
	}
	if known != nil {
		languages = targets
	}
	for _, value := range f.Mono {
		mono, err := flags.Paths{value}.Resolve("mono", languages)
		if err != nil {
			return corpus, usage(err)
		}
		for _, language := range languages {
			if mono[language] != "" {
				corpus.Texts = append(corpus.Texts, sgd.Text{Language: language, Path: mono[language]})
			}
		}
	}
	return corpus, nil
}

func (f textFlags) pairs(pivot string, targets, languages []string) (pairs [][2]sgd.Text, err error) {
	names := slices.Concat(targets, f.Pairs)
	named, pattern, err := f.Parallel.Split("parallel", slices.Concat(languages, f.Pairs))
	if err != nil {
		return nil, usage(err)
	}
	for i, name := range names {
		sides, extra := [2]string{pivot, name}, i >= len(targets)
		if extra {
			if sides, err = splitPair(name, languages); err != nil {
				return nil, err
			}
		}
		paths, err := pairPaths(name, sides, extra, named, pattern)
		if err != nil {
			return nil, err
		}
		var pair [2]sgd.Text
		for s, side := range sides {
			pair[s] = sgd.Text{Language: side, Path: paths[s]}
			for _, column := range f.Columns {
				pair[s].Columns = append(pair[s].Columns, strings.ReplaceAll(column, "{lang}", name))
			}
		}
		pairs = append(pairs, pair)
	}
	return pairs, nil
}

// pairPaths returns the file of each side of the pair that is called name. They may be one.
func pairPaths(name string, sides [2]string, extra bool, named map[string]string, pattern string) (paths [2]string, _ error) {
	for s, side := range sides {
		path := cmp.Or(named[side], pattern, named[name])
		if strings.Contains(named[name], "{side}") || extra && named[name] != "" {
			path = named[name]
		}
		switch bySide := strings.Contains(path, "{side}"); {
		case path == "":
			return paths, usagef("--parallel names no file for %s in the pair %s-%s; give a pattern with {side}", side, sides[1], sides[0])
		case extra && bySide && strings.Contains(path, "{lang}"):
			return paths, usagef("the pair %s has no target for {lang}; add --parallel %s=PATTERN with {side} in it", name, name)
		case bySide:
			paths[s] = strings.NewReplacer("{side}", side, "{lang}", name).Replace(path)
		default:
			paths[s] = strings.ReplaceAll(path, "{lang}", side)
		}
	}
	// {lang}-en.tsv gives the pivot a file that is not there, and pt=pt-en.tsv needs none from the pattern.
	own := cmp.Or(named[name], pattern)
	if !extra && named[sides[0]] == "" && !strings.Contains(own, "{side}") {
		isTable := slices.Contains([]string{".tsv", ".csv", ".tmx", ".jsonl", ".json"}, files.Extension(own))
		namesBoth := bitext.Names(paths[1], sides[0], sides[1])
		if namesBoth && (isTable || strings.HasSuffix(own, ".zip")) || (isTable || namesBoth) && own == pattern && !files.Exists(paths[0]) {
			paths[0] = paths[1]
		}
	}
	return paths, nil
}

// splitPair reads A-B, where the names may hold hyphens of their own.
func splitPair(text string, languages []string) ([2]string, error) {
	for _, first := range languages {
		if second, ok := strings.CutPrefix(text, first+"-"); ok && second != first && slices.Contains(languages, second) {
			return [2]string{first, second}, nil
		}
	}
	return [2]string{}, usagef("%s is not a pair of the languages %s; write two of them as A-B", text, strings.Join(languages, ", "))
}

type transgramCommand struct {
	Pivot   string   `required:"" placeholder:"LANG" help:"The language that every target has parallel text with."`
	Targets []string `required:"" placeholder:"LANG" help:"The other languages."`
	textFlags
	modelOutput
	flags.Transgram
}

func (c *transgramCommand) Help() string {
	return "Examples:\n\n\tsparselex transgram --pivot en --targets de,fr --parallel 'europarl-v7.{lang}-en.{side}' -o model\n" +
		"\tsparselex transgram --pivot en --targets de,fr --parallel 'bible/{side}.txt.gz' --pairs de-fr -o model\n" +
		"\tsparselex transgram --pivot en --targets pt --parallel pt-en.tsv -o model"
}

func (c *transgramCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	opts, optionsErr := c.Options(e.call(), c.Replacing)
	opts.Progress = e.training
	corpus, err := c.corpus(c.Pivot, c.Targets, nil)
	if err := usage(err, optionsErr); err != nil {
		return nil, err
	}
	m, result, err := transgram.Run(ctx, c.Output, c.Pivot, corpus, opts)
	if err != nil {
		return nil, err
	}
	described, err := e.describeMapped(c.Output, m, m.Names())
	return describeTraining(described, result), err
}

// addedText holds the flags of add for a Trans-gram model.
type addedText struct {
	textFlags
	Epochs flags.Count `placeholder:"N" help:"Passes over the text (default: as the model was trained)."`
}

// train is add for a Trans-gram model.
func (c *addCommand) train(ctx context.Context, e *environment) (*outcome, error) {
	corpus, err := c.corpus(c.m.Source, c.Targets, c.m.Names())
	if err != nil {
		return nil, err
	}
	m, result, err := transgram.Add(ctx, c.Model, corpus, transgram.Options{Options: e.trainingOptions(flags.Training{}), AddEpochs: int(c.Epochs)})
	if err != nil {
		return nil, err
	}
	described, err := e.describeMapped(c.Model, m, c.Targets)
	return describeTraining(described, result), err
}
