package model

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/sparselex/sparselex/matrix"
)

const (
	wordsFile      = "words.txt"
	vectorsFile    = "vectors.npy"
	mapFile        = "map.npy"
	contextsFile   = "contexts.npy"
	codesFile      = "codes.npz"
	dictionaryFile = "dictionary.npy"
)

// Model is an open model folder. Each method reads the files that it needs, and
// what it returns is the caller's own. It is safe for concurrent use.
type Model struct {
	Manifest
	Path string // empty if the model is in memory only

	held  map[string]Arrays // nil unless it is
	index *index            // nil in a literal, which keeps nothing between queries
}

// Open reads a model's manifest, and rejects one that contradicts itself.
func Open(path string) (*Model, error) {
	manifest, err := readManifest(path)
	if err != nil {
		return nil, err
	}
	if err := manifest.check(); err != nil {
		return nil, damaged(filepath.Join(path, manifestFile), err)
	}
	return opened(*manifest, path), nil
}

func opened(manifest Manifest, path string) *Model {
	return &Model{Manifest: manifest, Path: path, index: new(index)}
}

func languageFile(folder, language, kind string) string {
	return filepath.Join(folder, language+"."+kind)
}

// Lookup returns a language's record, or an error that lists the languages.
func (m *Model) Lookup(language string) (*Language, error) {
	if record := m.Languages[language]; record != nil {
		return record, nil
	}
	return nil, fmt.Errorf("%s has no language %q; it has %s", m.Path, language, strings.Join(m.Names(), ", "))
}

// Vectors returns a language's dense rows, as they were after preprocessing and mapping.
func (m *Model) Vectors(language string) (*matrix.Dense, error) { return m.rows(language, vectorsFile) }

// VectorsPath returns the file that Vectors reads.
func (m *Model) VectorsPath(language string) string {
	return languageFile(m.Path, language, vectorsFile)
}

// Contexts returns the context vectors of a language that was trained on text.
func (m *Model) Contexts(language string) (*matrix.Dense, error) {
	return m.rows(language, contextsFile)
}

func (m *Model) rows(language, kind string) (*matrix.Dense, error) {
	record, err := m.Lookup(language)
	if err != nil {
		return nil, err
	}
	return record.loadShaped(languageFile(m.Path, language, kind), record.Statistics.Words, record.Dim)
}

// Codes returns a language's codes.
func (m *Model) Codes(language string) (*matrix.CSR, error) {
	record, err := m.Lookup(language)
	if err != nil {
		return nil, err
	}
	if err := m.needCodes(); err != nil {
		return nil, err
	}
	path := languageFile(m.Path, language, codesFile)
	codes, err := matrix.LoadNPZ(path)
	if err = cmp.Or(record.verify(path), err); err != nil {
		return nil, err
	}
	return codes, checkShape(path, codes.Rows, codes.Cols, record.Statistics.Words, m.Atoms)
}

// Dictionary returns the source language's atoms, one a row.
func (m *Model) Dictionary() (*matrix.Dense, error) {
	return m.LanguageDictionary(m.Source)
}

// LanguageDictionary returns the atoms that a language's codes are over. They are the source's, unless the model is not Aligned.
func (m *Model) LanguageDictionary(language string) (*matrix.Dense, error) {
	record, err := m.Lookup(language)
	if err = cmp.Or(err, m.needCodes()); err != nil {
		return nil, err
	}
	path := languageFile(m.Path, language, dictionaryFile)
	if m.Aligned || language == m.Source {
		record, path = m.Languages[m.Source], filepath.Join(m.Path, dictionaryFile)
	}
	return record.loadShaped(path, m.Atoms, record.Dim)
}

func (m *Model) needCodes() error {
	if m.Atoms == 0 {
		return fmt.Errorf("%s has only dense vectors; sparselex mamus --from gives it codes", m.Path)
	}
	return nil
}

func (l *Language) loadShaped(path string, rows, cols int) (*matrix.Dense, error) {
	array, err := matrix.LoadNPY(path)
	if err = cmp.Or(l.verify(path), err); err != nil {
		return nil, err
	}
	return array, checkShape(path, array.Rows, array.Cols, rows, cols)
}

func checkShape(path string, rows, cols, wantRows, wantCols int) error {
	if rows != wantRows || cols != wantCols {
		return damaged(path, fmt.Errorf("it is %d×%d, but %s says %d×%d", rows, cols, manifestFile, wantRows, wantCols))
	}
	return nil
}
