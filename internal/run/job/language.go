package job

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"sync"

	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/internal/formats/labels"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/vectors"
)

// Language is one language on its way into a model.
type Language struct {
	Name string
	model.Arrays
	Record *model.Language

	indexed    sync.Once
	vocabulary *vectors.Vocabulary
}

// Vocabulary indexes the language's words, once.
func (l *Language) Vocabulary() *vectors.Vocabulary {
	l.indexed.Do(func() { l.vocabulary = vectors.NewVocabulary(l.Name, l.Words) })
	return l.vocabulary
}

// Put writes languages into a model's folder.
func Put(builder *model.Builder, languages ...*Language) error {
	for _, language := range languages {
		stop := Time(&language.Record.Statistics, "write")
		err := builder.Put(language.Name, language.Record, language.Arrays)
		stop()
		if err != nil {
			return err
		}
	}
	return nil
}

// Finish writes a model's last languages, and commits it.
func Finish(builder *model.Builder, languages ...*Language) (*model.Model, error) {
	if err := Put(builder, languages...); err != nil {
		return nil, err
	}
	return builder.Commit()
}

// Hold makes a model in memory of a header and its languages.
func Hold(header model.Manifest, languages ...*Language) (*model.Model, error) {
	arrays := map[string]model.Arrays{}
	header.Languages = map[string]*model.Language{}
	for _, language := range languages {
		header.Languages[language.Name], arrays[language.Name] = language.Record, language.Arrays
	}
	return model.InMemory(header, arrays)
}

// Describe records an input, with a checksum of what content writes. One that came from no file has no name.
func Describe(role, path string, content func(io.Writer) error) model.Input {
	input := model.Input{Role: role, Checksum: files.SumOf(content).String()}
	if path != "" {
		input.Name = filepath.Base(path)
	}
	return input
}

// DescribeVectors is Describe for words and their rows.
func DescribeVectors(path string, words []string, rows *matrix.Dense) model.Input {
	return Describe("vectors", path, func(w io.Writer) error {
		return errors.Join(labels.WriteLines(w, words), rows.WriteNPY(w))
	})
}

// DescribeLexicon is Describe for a lexicon.
func DescribeLexicon(lexicon *vectors.Lexicon) model.Input {
	return Describe("lexicon", lexicon.Path, func(w io.Writer) error {
		_, err := fmt.Fprint(w, lexicon.Entries)
		return err
	})
}
