package job

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/sparselex/sparselex/internal/checkpoint"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/sgd"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/vectors"
)

func inputNames(language string) []string {
	return []string{"--vectors for " + language, "--lexicon for " + language}
}

// identity describes a run that builds a model of the inputs, for its checkpoints.
func (l *Loader) identity(header model.Manifest, inputs []vectors.Language) (checkpoint.Identity, error) {
	run := checkpoint.Settings("the method", header.Method, "--source", header.Source,
		"--preprocess", l.Preprocess, "--max-words", l.MaxWords, "--max-pairs", l.MaxPairs, "--lexicon-order", l.Order)
	maps.Copy(run, header.Run)
	for _, input := range inputs {
		names := inputNames(input.Name)
		if input.Set != nil && input.Set.Rows != nil {
			input.SetPath = ""
			run.AddContent(names[0], input.Set.Rows.WriteNPY)
		}
		if input.Set != nil && l.Labelled {
			run.AddContent("the labels", func(w io.Writer) error { return writeLines(w, input.Set.Words) })
		}
		if input.Lexicon != nil {
			input.LexiconPath = ""
			run.AddContent(names[1], func(w io.Writer) error { return writePairs(w, input.Lexicon.Entries) })
		}
		if err := errors.Join(run.AddFile(names[0], input.SetPath), run.AddFile(names[1], input.LexiconPath)); err != nil {
			return nil, err
		}
	}
	return run, nil
}

func writePairs(w io.Writer, entries []vectors.Entry) error {
	for _, entry := range entries {
		if _, err := fmt.Fprintf(w, "%s\t%s\n", entry.Left, entry.Right); err != nil {
			return err
		}
	}
	return nil
}

// TrainingIdentity describes a run of sgd.Train, for its checkpoints.
func TrainingIdentity(corpus sgd.Corpus, o sgd.Options) (checkpoint.Identity, error) {
	run := checkpoint.Settings("--model", o.Model, "--update", o.Update, "--dim", o.Dim, "--window", o.Window, "--negative", o.Negative,
		"--epochs", o.Epochs, "--min-count", o.MinCount, "--sample", o.Sample, "--rate", o.Rate, "--tokenize", o.Tokenizer,
		"--subwords", o.Subwords, "--min-n", o.MinN, "--max-n", o.MaxN, "--buckets", o.Buckets, "--seed", o.Seed)
	texts, known := slices.Clone(corpus.Texts), map[string]string{}
	for _, pair := range corpus.Pairs {
		texts = append(texts, pair[:]...)
	}
	for i, text := range texts {
		name := fmt.Sprintf("text %d (%s)", i+1, text.Language)
		switch {
		case text.Sentences != nil:
			run.AddContent(name, func(w io.Writer) error { return writeLines(w, text.Sentences) })
		case known[text.Path] != "":
			run[name] = known[text.Path]
		default:
			if err := run.AddFile(name, text.Path); err != nil {
				return nil, err
			}
			known[text.Path] = run[name]
		}
	}
	return run, nil
}

// LearningIdentity describes the options of solver.Learn, for its checkpoints.
func LearningIdentity(o solver.LearnOptions) checkpoint.Identity {
	run := checkpoint.Settings("--lambda", o.Lambda, "--lambda2", o.Lambda2, "--signed", o.Signed, "--solver", o.Method,
		"--atoms", o.Atoms, "--batches", o.Batches, "--batch-size", o.BatchSize, "--seed", o.Seed)
	if o.Initial != nil {
		run.With("--initial", Describe("", "", o.Initial.WriteNPY).Checksum)
	}
	if form := o.Form; form != (solver.Form{}) || o.PositiveAtoms { // a plain run keeps the identity that it has always had
		run.With("--positive-atoms", o.PositiveAtoms, "the kind of code", form.Kind, "its bound", form.Bound, "--nonzeros", form.NonZeros, "--refit", form.Refit)
	}
	return run
}
