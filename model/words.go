package model

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/internal/files"
	"github.com/sparselex/sparselex/vectors"
)

// Words returns a language's words, in row order.
func (m *Model) Words(language string) ([]string, error) {
	record, err := m.Lookup(language)
	if err != nil {
		return nil, err
	}
	if m.held != nil {
		return slices.Clone(m.held[language].Words), nil
	}
	path := languageFile(m.Path, language, wordsFile)
	text, err := os.ReadFile(path)
	if err = cmp.Or(record.verify(path), err); err != nil {
		return nil, err
	}
	words := strings.Split(string(text), "\n")
	words = words[:len(words)-1]
	if len(words) != record.Statistics.Words {
		return nil, damaged(path, fmt.Errorf("it has %d words, but %s says %d", len(words), manifestFile, record.Statistics.Words))
	}
	return words, nil
}

func wordsOutput(folder, language string, words []string) files.Output {
	return files.Output{Path: languageFile(folder, language, wordsFile), Content: func(w io.Writer) error { return vectors.WriteWords(w, words) }}
}
