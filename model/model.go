package model

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/option"
)

const (
	wordsFile      = "words.txt"
	vectorsFile    = "vectors.npy"
	mapFile        = "map.npy"
	contextsFile   = "contexts.npy"
	codesFile      = "codes.npz"
	dictionaryFile = "dictionary.npy"
)

// Model is an open model folder, or a model in memory. Files are read when they are needed,
// and what a method returns is the caller's own. It is safe for concurrent use.
type Model struct {
	Manifest
	Path string // empty if the model is in memory only

	held  map[string]Arrays // nil unless it is
	index index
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
	return &Model{Manifest: *manifest, Path: path}, nil
}

func languageFile(folder, language, kind string) string {
	return filepath.Join(folder, language+"."+kind)
}

// name is what messages call the model.
func (m *Model) name() string { return cmp.Or(m.Path, "the model") }

// Lookup returns a language's record, or an error that lists the languages.
func (m *Model) Lookup(language string) (*Language, error) {
	if record := m.Languages[language]; record != nil {
		return record, nil
	}
	return nil, fmt.Errorf("%s has no language %q; it has %s", m.name(), language, strings.Join(m.Names(), ", "))
}

// Vectors returns a language's dense rows, as they were after preprocessing and mapping.
func (m *Model) Vectors(language string) (*matrix.Dense, error) { return m.rows(language, vectorsFile) }

// VectorsPath returns the file that Vectors reads, which is empty for a model in memory.
func (m *Model) VectorsPath(language string) string {
	if m.held != nil {
		return ""
	}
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
	return m.load(language, kind, record.Statistics.Words, record.Dim)
}

// Mapped reports whether the model has a Map for a language.
func (m *Model) Mapped(language string) bool {
	return m.Languages[language] != nil && m.has(language, mapFile)
}

// Map returns the matrix that takes a language's preprocessed rows to its Vectors, or nil if they were not mapped.
func (m *Model) Map(language string) (*matrix.Dense, error) {
	record, err := m.Lookup(language)
	if err != nil || !m.Mapped(language) {
		return nil, err
	}
	return m.load(language, mapFile, anyRows, record.Dim)
}

// Codes returns a language's codes.
func (m *Model) Codes(language string) (*matrix.CSR, error) {
	record, err := m.Lookup(language)
	if err := cmp.Or(err, m.needCodes()); err != nil {
		return nil, err
	}
	if m.held != nil {
		codes := *m.held[language].Codes
		codes.Offsets, codes.Indices, codes.Values = slices.Clone(codes.Offsets), slices.Clone(codes.Indices), slices.Clone(codes.Values)
		return &codes, nil
	}
	path := languageFile(m.Path, language, codesFile)
	codes, err := matrix.LoadNPZ(path)
	if err := cmp.Or(record.verify(path), err); err != nil {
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
	if err := cmp.Or(err, m.needCodes()); err != nil {
		return nil, err
	}
	return m.load(m.dictionaryOwner(language), dictionaryFile, m.Atoms, record.Dim)
}

func (m *Model) dictionaryOwner(language string) string {
	if m.Aligned {
		return m.Source
	}
	return language
}

func (m *Model) needCodes() error {
	if m.Atoms == 0 {
		return option.Errorf("%s has only dense vectors; mamus {from} gives it codes", m.name())
	}
	return nil
}

// matrixFile returns where one of a language's matrices lies.
func (m *Model) matrixFile(language, kind string) string {
	if kind == dictionaryFile && language == m.Source {
		return filepath.Join(m.Path, dictionaryFile)
	}
	return languageFile(m.Path, language, kind)
}

const anyRows = -1

// load returns one of a language's matrices, which must have the given shape.
func (m *Model) load(language, kind string, rows, cols int) (*matrix.Dense, error) {
	if m.held != nil {
		if !m.has(language, kind) {
			return nil, fmt.Errorf("the model has no %s for %s", strings.TrimSuffix(kind, ".npy"), language)
		}
		return m.held[language].matrix(kind).Clone(), nil
	}
	path := m.matrixFile(language, kind)
	array, err := matrix.LoadNPY(path)
	if err := cmp.Or(m.Languages[language].verify(path), err); err != nil {
		return nil, err
	}
	if rows == anyRows {
		rows = array.Rows
	}
	return array, checkShape(path, array.Rows, array.Cols, rows, cols)
}

func checkShape(path string, rows, cols, wantRows, wantCols int) error {
	if rows != wantRows || cols != wantCols {
		return damaged(path, fmt.Errorf("it is %d×%d, but %s says %d×%d", rows, cols, manifestFile, wantRows, wantCols))
	}
	return nil
}
