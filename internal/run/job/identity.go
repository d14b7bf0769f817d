package job

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/sgd"
	"github.com/sparselex/sparselex/vectors"
)

// inputNames are those of a language's vectors, its words, its lexicon, and what else a lexicon in memory holds.
func inputNames(language string) []string {
	return []string{"--vectors for " + language, "the word list of " + language, "--lexicon for " + language, "the weighting of the lexicon for " + language}
}

// identity describes a run that builds a model of the inputs, for its checkpoints.
func (l *Loader) identity(header model.Manifest, options any, inputs []vectors.Language) (checkpoint.Identity, error) {
	w := newWalk()
	w.fields("", reflect.ValueOf(options))
	w.run.With("the method", header.Method, "--source", header.Source)
	for _, input := range inputs {
		names := inputNames(input.Name)
		l.addVectors(w, input, names[0], names[1])
		if lexicon := input.Lexicon; lexicon != nil {
			w.run.AddContent(names[2], func(to io.Writer) error { return writePairs(to, lexicon.Entries) })
			w.run.AddValue(names[3], []any{lexicon.LeftLanguage, lexicon.RightLanguage, lexicon.Entries})
		} else {
			w.file(names[2], input.LexiconPath)
		}
	}
	return w.run, w.err
}

func (l *Loader) addVectors(w *walk, input vectors.Language, rows, words string) {
	if input.Set != nil && input.Set.Rows != nil {
		w.run.AddContent(rows, input.Set.Rows.WriteNPY)
	} else {
		w.file(rows, input.SetPath)
	}
	switch {
	case l.From != nil:
		list, err := l.From.Words(input.Name)
		w.lines(words, append([]string{l.From.Languages[input.Name].Tokenizer}, list...))
		w.err = errors.Join(w.err, err)
	case input.Set == nil:
		w.file(words, ListBeside(input.SetPath))
	case l.Labelled:
		w.lines("the labels", input.Set.Words)
	default:
		w.lines(words, input.Set.Words)
	}
}

// ListBeside returns the file that names the rows of a .npy file. It is empty if there is none, or for any other input.
func ListBeside(array string) string {
	if list := vectors.WordsPath(array); files.Exists(list) && !files.IsStream(array) && files.IsArray(array) {
		return list
	}
	return ""
}

func writePairs(w io.Writer, entries []vectors.Entry) error {
	for _, entry := range entries {
		if _, err := fmt.Fprintf(w, "%s\t%s\n", entry.Left, entry.Right); err != nil {
			return err
		}
	}
	return nil
}

// TrainingIdentity is Identify for a run of sgd.Train.
func TrainingIdentity(corpus sgd.Corpus, options any) (checkpoint.Identity, error) {
	w, texts := newWalk(), slices.Clone(corpus.Texts)
	w.fields("", reflect.ValueOf(options))
	w.fields("the corpus's", reflect.ValueOf(corpus), "Texts", "Pairs")
	w.run.With("the number of pairs of texts", len(corpus.Pairs))
	for _, pair := range corpus.Pairs {
		texts = append(texts, pair[:]...)
	}
	for i, text := range texts {
		name := fmt.Sprintf("text %d (%s)", i+1, text.Language)
		w.fields(name, reflect.ValueOf(text), "Language", "Path", "Sentences")
		if text.Sentences != nil {
			w.lines(name, text.Sentences)
		} else {
			w.file(name, text.Path)
		}
	}
	return w.run, w.err
}
