package main

import (
	"context"
	"slices"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/cmd/sparselex/internal/ui"
	"github.com/sparselex/sparselex/eval"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/option"
)

// transferTask learns in some languages and is tested in others.
type transferTask struct {
	name                   string
	items, score, baseline string // headings
	onWords                func(s *eval.Subject, ctx context.Context, train, test []eval.File) (map[string]eval.Accuracy, error)
	onSentences            func(ctx context.Context, train, test []eval.Embedded, opts eval.Options) (map[string]eval.Accuracy, error)
}

type transferFlags struct {
	Train flags.Paths `required:"" placeholder:"LANG=PATH" sep:"none" help:"What to learn from. Repeat it, or give a pattern with {lang}, for several languages."`
	Test  flags.Paths `required:"" placeholder:"PATTERN" sep:"none" help:"What to test on: a pattern with {lang}, or LANG=PATH."`
}

func (f transferFlags) runOnWords(ctx context.Context, e *environment, task transferTask, words subjectFlags) (*outcome, error) {
	subject, err := eval.Open(ctx, words.Subject, words.options(e))
	if err != nil {
		return nil, err
	}
	train, err := words.inputs(subject, "train", f.Train)
	if err != nil {
		return nil, err
	}
	test, err := words.inputs(subject, "test", f.Test)
	if err != nil {
		return nil, err
	}
	figures, err := task.onWords(subject, ctx, train, test)
	if err != nil {
		return nil, err
	}
	return task.describe(words.Subject, subject.Space(), figures, train, test)
}

func (t transferTask) describe(path string, space model.Space, figures map[string]eval.Accuracy, train, test []eval.File) (*outcome, error) {
	table := ui.NewTable("language", t.items, "coverage", t.score, "95% interval", t.baseline)
	for _, file := range test {
		r := figures[file.Language]
		table.Add(file.Language, r.Items, percent(r.Coverage), ui.Fixed(r.Score, 1), span(r.Interval, 1), ui.Fixed(r.Baseline, 1))
	}
	return evaluation(t.name, path, space, object{"languages": figures, "trained_on": languagesOf(train)}, table)
}

func languagesOf(inputs []eval.File) (languages []string) {
	for _, file := range inputs {
		languages = append(languages, file.Language)
	}
	return languages
}

// sentenceFlags serve the tasks that take either words' vectors, or a ready vector for each sentence.
type sentenceFlags struct {
	Subject string `arg:"" optional:"" name:"model" help:"A model folder, a file of word vectors, or CODES.npz. Leave it out for --train-vectors and --test-vectors."`
	evalFlags
	transferFlags
	TrainVectors flags.Paths `placeholder:"PATTERN" sep:"none" help:"A ready vector for each sentence of --train, in its order, as .npy or as codes in .npz: a pattern with {lang}, or LANG=PATH."`
	TestVectors  flags.Paths `placeholder:"PATTERN" sep:"none" help:"The same for --test."`
}

func (f sentenceFlags) runTask(ctx context.Context, e *environment, task transferTask) (*outcome, error) {
	ready := len(f.TrainVectors)+len(f.TestVectors) > 0
	switch {
	case f.Subject != "" && !ready:
		return f.runOnWords(ctx, e, task, subjectFlags{f.Subject, f.evalFlags})
	case f.Subject != "" || len(f.TrainVectors) == 0 || len(f.TestVectors) == 0:
		return nil, usagef("give either a model, or both --train-vectors and --test-vectors")
	case f.Space != model.DefaultSpace:
		return nil, usagef("--space goes with a model; ready vectors are dense in .npy, and codes in .npz")
	}
	trainFiles, train, err := f.embedded("train", f.Train, f.TrainVectors)
	if err != nil {
		return nil, err
	}
	testFiles, test, err := f.embedded("test", f.Test, f.TestVectors)
	if err != nil {
		return nil, err
	}
	figures, err := task.onSentences(ctx, train, test, f.options(e))
	if err != nil {
		return nil, err
	}
	return task.describe(train[0].Vectors, train[0].Space(), figures, trainFiles, testFiles)
}

// embedded resolves --train or --test, and joins each of its files with that language's vectors.
func (f sentenceFlags) embedded(flag option.Name, texts, vectors flags.Paths) (plain []eval.File, joined []eval.Embedded, err error) {
	languages := withNamedLanguages(f.Languages, texts)
	if len(languages) == 0 {
		return nil, nil, usagef("%s does not say which languages it is for; write LANG=PATH, or give --languages", flag)
	}
	plain, err = languageFiles(flag, texts, languages)
	if err != nil {
		return nil, nil, err
	}
	rows, err := languageFiles(flag+"-vectors", vectors, languagesOf(plain))
	if err != nil {
		return nil, nil, err
	}
	for _, file := range plain {
		at := slices.Index(languagesOf(rows), file.Language)
		if at < 0 {
			return nil, nil, usagef("%s has no vectors; give %s-vectors %s=PATH", file.Path, flag, file.Language)
		}
		joined = append(joined, eval.Embedded{File: file, Vectors: rows[at].Path})
	}
	return plain, joined, nil
}

type classifyCommand struct{ sentenceFlags }

func (c *classifyCommand) Help() string {
	return "Examples:\n\n\tsparselex eval classify model --train en=en.train.tsv --test '{lang}.test.tsv'\n" +
		"\tsparselex eval classify --train en=en.tsv --train-vectors en.npy --test de=de.tsv --test-vectors de.npy"
}

func (c *classifyCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	return c.runTask(ctx, e, transferTask{"classify", "documents", "accuracy", "commonest label", (*eval.Subject).Classify, eval.ClassifySentences})
}

type nliCommand struct{ sentenceFlags }

func (c *nliCommand) Help() string {
	return "Ready vectors have two rows for each pair: its premise, and then its hypothesis. Examples:\n\n" +
		"\tsparselex eval nli model --train en=multinli_1.0_train.txt --test de=xnli.test.tsv\n" +
		"\tsparselex eval nli --train en=en.tsv --train-vectors en.npy --test de=de.tsv --test-vectors de.npy"
}

func (c *nliCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	return c.runTask(ctx, e, transferTask{"nli", "pairs", "accuracy", "commonest label", (*eval.Subject).NLI, eval.NLISentences})
}

type parseCommand struct {
	subjectFlags
	transferFlags
}

func (c *parseCommand) Help() string {
	return "Example:\n\n\tsparselex eval parse model --train en=en_ewt-ud-train.conllu --test '{lang}_pud-ud-test.conllu'"
}

func (c *parseCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	task := transferTask{name: "parse", items: "words", score: "UAS", baseline: "neighbour as head", onWords: (*eval.Subject).Parse}
	return c.runOnWords(ctx, e, task, c.subjectFlags)
}
