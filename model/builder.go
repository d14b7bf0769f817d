package model

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/sparselex/sparselex/internal/files"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/vectors"
)

// Arrays are one language's data. Words and Vectors are required.
type Arrays struct {
	Words      []string
	Vectors    *matrix.Dense
	Map        *matrix.Dense // preprocessed rows × Map = Vectors
	Contexts   *matrix.Dense
	Codes      *matrix.CSR
	Dictionary *matrix.Dense // the source's is the model's; a target has one only if it is its own
}

// Builder writes a model. Readers see nothing of its work before Commit, and it
// holds a lock that keeps other builders out until Close.
type Builder struct {
	Model
	folder string // where files are written: PATH.partial for a new model
	unlock func()
}

// Create starts a new model at path. It fails at once if the model could not be
// put there: if a model is there already, unless replace is set, and if anything else is.
func Create(path, method, source string, replace bool) (*Builder, error) {
	target, err := filepath.Abs(files.Resolve(path))
	if err != nil {
		return nil, err
	}
	unlock, err := files.TryLock(target)
	if err != nil {
		return nil, err
	}
	b := &Builder{Model{Manifest{Format: Format, Method: method, Source: source, Aligned: true, Languages: map[string]*Language{}}, target}, target + ".partial", unlock}
	if err = checkVacant(target, replace); err == nil {
		err = removeModel(b.folder)
	}
	if err == nil {
		err = os.Mkdir(b.folder, 0o777)
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return b, nil
}

// Extend opens the model at path for more languages. It waits for any other builder of it.
func Extend(ctx context.Context, path string) (*Builder, error) {
	if _, err := Open(path); err != nil {
		return nil, err
	}
	target, err := filepath.Abs(files.Resolve(path))
	if err != nil {
		return nil, err
	}
	unlock, err := files.Lock(ctx, target)
	if err != nil {
		return nil, err
	}
	m, err := Open(path) // again, since the lock's last holder may have changed it
	if err == nil {
		err = files.CheckOutput(filepath.Join(path, manifestFile))
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return &Builder{*m, path, unlock}, nil
}

func checkVacant(path string, replace bool) error {
	entries, err := os.ReadDir(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(entries) == 0 {
		return nil
	}
	if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == manifestFile }) {
		return fmt.Errorf("%s exists and is not a model, so it will not be replaced; choose another name", path)
	}
	if !replace {
		return fmt.Errorf("%s is a model already; use --force to replace it, or choose another name", path)
	}
	return checkOnlyOurs(path, entries)
}

var ourFile = regexp.MustCompile(`^(model\.json|dictionary\.npy|\.sparselex-.*\.tmp|\.DS_Store|[\w-]+\.(words\.txt|codes\.npz|(vectors|map|contexts|dictionary)\.npy))$`)

func checkOnlyOurs(folder string, entries []fs.DirEntry) error {
	for _, entry := range entries {
		if entry.IsDir() || !ourFile.MatchString(entry.Name()) {
			return fmt.Errorf("%s is no part of a model, and would be lost; move it out of %s first", filepath.Join(folder, entry.Name()), folder)
		}
	}
	return nil
}

// removeModel deletes a whole or partial model, and refuses a folder that holds anything else.
func removeModel(folder string) error {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err = errors.Join(err, checkOnlyOurs(folder, entries)); err != nil {
		return err
	}
	return os.RemoveAll(folder)
}

// CheckNew rejects names that Put would refuse.
func (b *Builder) CheckNew(languages ...string) error {
	for _, language := range languages {
		if b.Languages[language] != nil {
			return fmt.Errorf("%s has %s already; add it under another name, or build the model again", b.Path, language)
		}
	}
	return CheckNames(append(b.Names(), languages...)...)
}

// Put writes a language's files, and fills in the record's sizes. The record may change until Commit.
func (b *Builder) Put(language string, record *Language, arrays Arrays) error {
	if err := b.CheckNew(language); err != nil {
		return err
	}
	if arrays.Vectors.Rows != len(arrays.Words) || arrays.Codes != nil && arrays.Codes.Rows != len(arrays.Words) {
		return fmt.Errorf("%s: the numbers of words, vectors and codes differ", language)
	}
	path := func(kind string) string { return languageFile(b.folder, language, kind) }
	outputs := []files.Output{{Path: path(wordsFile), Content: func(w io.Writer) error { return vectors.WriteWords(w, arrays.Words) }}}
	dictionaryPath := path(dictionaryFile)
	if language == b.Source {
		dictionaryPath = filepath.Join(b.folder, dictionaryFile)
	}
	for path, array := range map[string]*matrix.Dense{
		path(vectorsFile): arrays.Vectors, path(mapFile): arrays.Map, path(contextsFile): arrays.Contexts, dictionaryPath: arrays.Dictionary,
	} {
		if array != nil {
			outputs = append(outputs, files.Output{Path: path, Content: array.WriteNPY})
		}
	}
	if arrays.Codes != nil {
		outputs, b.Atoms = append(outputs, files.Output{Path: path(codesFile), Content: arrays.Codes.WriteNPZ}), arrays.Codes.Cols
	}
	if err := files.WriteAll(outputs...); err != nil {
		return err
	}
	record.Dim, record.Statistics.Words = arrays.Vectors.Cols, len(arrays.Words)
	b.Languages[language] = record
	return nil
}

// Commit makes the work visible in one step, and returns the model.
func (b *Builder) Commit() (*Model, error) {
	if b.Languages[b.Source] == nil {
		return nil, fmt.Errorf("the model lacks its source language, %s", b.Source)
	}
	if err := b.write(b.folder); err != nil {
		return nil, err
	}
	if partial := b.folder; partial != b.Path {
		b.folder = b.Path // from here on, Close must not discard finished work
		if err := files.SwapIn(partial, b.Path); err != nil {
			return nil, fmt.Errorf("the model is complete in %s, but could not be moved into place: %w", partial, err)
		}
		_ = removeModel(partial) // the old model; if it stays, the next Create reports why
	}
	return &b.Model, nil
}

// Close releases the lock, and discards a new model that was not committed.
func (b *Builder) Close() {
	if b.folder != b.Path {
		_ = removeModel(b.folder)
	}
	b.unlock()
}
