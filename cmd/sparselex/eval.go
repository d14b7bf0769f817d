package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/cmd/sparselex/internal/report"
	"github.com/sparselex/sparselex/cmd/sparselex/internal/ui"
	"github.com/sparselex/sparselex/eval"
	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/internal/run/job"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/option"
	"github.com/sparselex/sparselex/vectors"
)

type evalCommands struct {
	Translation translationCommand `cmd:"" help:"Rank each lexicon word's translation among all words."`
	QVEC        qvecCommand        `cmd:"" name:"qvec" help:"Correlate dimensions with linguistic features: QVEC and QVEC-CCA."`
	Similarity  similarityCommand  `cmd:"" help:"Compare cosines with people's ratings of word pairs."`
	Classify    classifyCommand    `cmd:"" help:"Learn topics in one language, and classify documents in others."`
	NLI         nliCommand         `cmd:"" name:"nli" help:"Learn natural language inference in one language, and test it in others."`
	Parse       parseCommand       `cmd:"" help:"Learn a dependency parser in one language, and test it in others."`
}

type subjectFlags struct {
	Subject string `arg:"" name:"model" help:"A model folder, a file of word vectors, or CODES.npz."`
	evalFlags
}

type evalFlags struct {
	Space     model.Space `help:"Evaluate dense vectors or codes (default: codes, if there are any)." enum:",dense,codes" default:""`
	Languages []string    `placeholder:"LANG" help:"The languages that a pattern stands for (default: all of the model's)."`
	flags.Seeded
}

func (f evalFlags) options(e *environment) eval.Options {
	return eval.Options{
		Space: f.Space, Seed: f.Seed, Threads: e.threads, Warn: e.Warn,
		Progress: func(stage string, done, total int) { e.Progress(stage, done, total, "") },
	}
}

// inputs resolves a flag against the subject's languages, less some, and checks that the files can be read.
func (f subjectFlags) inputs(subject *eval.Subject, flag option.Name, values flags.Paths, except ...string) (inputs []eval.File, err error) {
	languages := f.Languages
	if languages == nil {
		languages = slices.DeleteFunc(subject.Languages(), func(name string) bool { return slices.Contains(except, name) })
	}
	if len(subject.Languages()) == 0 { // a plain file stands for any language
		languages = withNamedLanguages(languages, values)
		if len(languages) == 0 {
			return nil, usagef("%s does not say which language it holds; write %s LANG=PATH", f.Subject, flag)
		}
	}
	return languageFiles(flag, values, languages)
}

// withNamedLanguages adds to languages those that values name as in LANG=PATH.
func withNamedLanguages(languages []string, values flags.Paths) []string {
	languages = slices.Clone(languages)
	for _, value := range values {
		if name, _, named := strings.Cut(value, "="); named && model.CheckNames(name) == nil && !slices.Contains(languages, name) {
			languages = append(languages, name)
		}
	}
	return languages
}

func languageFiles(flag option.Name, values flags.Paths, languages []string) (inputs []eval.File, err error) {
	found, err := values.Resolve(flag, languages)
	if err != nil {
		return nil, usage(err)
	}
	for _, language := range languages {
		if path := found[language]; path != "" {
			inputs, err = append(inputs, eval.File{Language: language, Path: path}), errors.Join(err, files.CheckInput(path))
		}
	}
	return inputs, err
}

// evaluation adds to a task's own fields what was measured.
func evaluation(task, path string, space model.Space, fields object, table *ui.Table) (*outcome, error) {
	identity, err := report.Identify(path)
	if err != nil {
		return nil, err
	}
	fields["task"], fields["space"], fields["model"] = task, space, identity
	return &outcome{fields, table.String()}, nil
}

func percent(share float64) string { return ui.Fixed(100*share, 1) + "%" }

func span(interval eval.Interval, decimals int) string {
	return fmt.Sprintf("%.*f to %.*f", decimals, interval[0], decimals, interval[1])
}

type translationCommand struct {
	subjectFlags
	Lexicon flags.Paths  `required:"" placeholder:"PATTERN" sep:"none" help:"Test pairs: a pattern with {lang}, or LANG=PATH, for the language that is translated from."`
	To      string       `placeholder:"LANG" help:"The language to translate into (default: the source)."`
	Metric  model.Metric `help:"csls or cosine." enum:"csls,cosine" default:"csls"`
	flags.ColumnOrder
}

func (c *translationCommand) Help() string {
	return "Example:\n\n\tsparselex eval translation model --lexicon es=es-en.test.txt"
}

func (c *translationCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	subject, err := eval.Open(ctx, c.Subject, c.options(e))
	if err != nil {
		return nil, err
	}
	if names := subject.Languages(); c.To == "" && len(names) > 0 {
		c.To = names[0]
	}
	inputs, err := c.inputs(subject, "lexicon", c.Lexicon, c.To)
	if err != nil {
		return nil, err
	}
	table := ui.NewTable("from", "to", "words", "coverage", "P@1", "95% interval", "P@5", "P@10", "MRR", "spelled alike", "P@1 of others", "P@1 by spelling")
	figures, lexicons := object{}, object{}
	for _, in := range inputs {
		lexicon, err := vectors.ReadLexicon(in.Path, e.Warn)
		if err != nil {
			return nil, err
		}
		r, err := subject.Translation(ctx, in.Language, c.To, lexicon, c.Order(), c.Metric)
		if err != nil {
			return nil, err
		}
		figures[in.Language], lexicons[in.Language] = r, job.DescribeLexicon(lexicon)
		table.Add(in.Language, c.To, r.Words, percent(r.Coverage), ui.Fixed(r.At1, 1), span(r.Interval, 1), ui.Fixed(r.At5, 1), ui.Fixed(r.At10, 1),
			ui.Fixed(r.MRR, 3), r.Alike.Words, ui.Fixed(r.Different.At1, 1), ui.Fixed(r.EditDistance.At1, 1))
	}
	return evaluation("translation", c.Subject, subject.Space(), object{"languages": figures, "to": c.To, "metric": c.Metric, "lexicons": lexicons}, table)
}
