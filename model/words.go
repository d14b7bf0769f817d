package model

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/internal/formats/files"
	lists "github.com/sparselex/sparselex/internal/formats/labels"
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
	path := record.wordsPath(m.Path, language)
	text, err := os.ReadFile(path)
	if err = cmp.Or(record.verify(path), err); err != nil {
		return nil, err
	}
	words, err := parseWords(path, text)
	if err != nil {
		return nil, damaged(path, err)
	}
	if len(words) != record.Statistics.Words {
		return nil, damaged(path, fmt.Errorf("it has %d words, but %s says %d", len(words), manifestFile, record.Statistics.Words))
	}
	return words, nil
}

// wordsPath goes by the checksums, so that a missing list is called by its own name. They are optional.
func (l *Language) wordsPath(folder, language string) string {
	lines, asJSON := languageFile(folder, language, wordsFile), languageFile(folder, language, lists.AsJSON)
	if l.Checksums[filepath.Base(asJSON)] != "" || len(l.Checksums) == 0 && !files.Exists(lines) && files.Exists(asJSON) {
		return asJSON
	}
	return lines
}

// parseWords takes lines byte for byte, as no editor has been at them.
func parseWords(path string, text []byte) ([]string, error) {
	if strings.HasSuffix(path, lists.AsJSON) {
		return lists.ParseJSON(text)
	}
	words := strings.Split(string(text), "\n")
	return words[:len(words)-1], nil
}
