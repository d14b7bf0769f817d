package model

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/internal/checkpoint"
	"github.com/sparselex/sparselex/internal/files"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/vectors"
)

// BuildOptions are what the methods that start from word vectors and lexicons have in common.
type BuildOptions struct {
	Preprocess []align.Step
	MaxWords   int           // if above 0, only each language's first words are read
	MaxPairs   int           // if above 0, only each lexicon's first usable pairs count
	Order      vectors.Order // of the lexicons' columns; FromFirst puts the target's word first
	Force      bool          // replace a model that is at the path
	Resume     bool          // go on from the checkpoints of the same run, or do nothing if it has finished

	// Either may be nil, and Warn may be called from several goroutines.
	Warn     func(message string)
	Progress func(language, stage string, done, total int)
}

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
	// Model is what has been written so far. For a new model, its Path is PATH.partial.
	Model
	target  string
	store   *checkpoint.Store // nil unless a new model is unfinished
	ctx     context.Context
	unlock  func()
	changed bool
}

// Create starts a new model at path, with the method, source and run of header.
// It fails at once if the model could not be put there: if a model is there
// already, unless opts.Force is set, and if anything else is. With opts.Resume,
// the builder starts with the languages that the same run has finished, which may be all.
func Create(ctx context.Context, path string, header Manifest, opts BuildOptions) (*Builder, error) {
	target, err := filepath.Abs(files.Resolve(path))
	if err != nil {
		return nil, err
	}
	header.Format, header.Languages = Format, map[string]*Language{}
	b := &Builder{Model: Model{header, target + ".partial"}, target: target, ctx: ctx}
	if b.unlock, err = files.TryLock(target); err != nil {
		return nil, err
	}
	if err := b.begin(opts); err != nil {
		b.unlock()
		return nil, err
	}
	return b, nil
}

func (b *Builder) begin(opts BuildOptions) (err error) {
	if old, err := readManifest(b.target); err == nil && opts.Resume {
		if err := checkpoint.Identity(old.Run).Match(b.Run, b.target); err == nil {
			_ = checkpoint.Remove(b.Path) // a kill may have left the model that this one replaced
			if b.Model = (Model{*old, b.target}); opts.Warn != nil {
				opts.Warn(b.target + " is complete already")
			}
			return nil
		} else if !opts.Force {
			return err
		}
	}
	if err := checkVacant(b.target, opts.Force); err != nil {
		return err
	}
	b.changed = true
	if whole, err := readManifest(b.Path); err == nil && opts.Resume && maps.Equal(whole.Run, b.Run) {
		b.Manifest = *whole // only the last rename is left to do
		return nil
	}
	if b.store, err = checkpoint.Open(b.Path, maps.Clone(b.Run), checkpoint.Options{Resume: opts.Resume, Force: opts.Force, Warn: opts.Warn}); err != nil {
		return err
	}
	run := b.Run
	b.Run = nil
	err, b.Run = b.store.Done(&b.Manifest), run
	return err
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
	return &Builder{Model: *m, target: path, ctx: ctx, unlock: unlock}, nil
}

func checkVacant(path string, replace bool) error {
	entries, err := os.ReadDir(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(entries) == 0 {
		return nil
	}
	if _, err := os.Stat(filepath.Join(path, manifestFile)); err != nil {
		return fmt.Errorf("%s exists and is not a model, so it will not be replaced; choose another name", path)
	}
	if !replace {
		return fmt.Errorf("%s is a model already; use --force to replace it, or choose another name", path)
	}
	return checkpoint.CheckOnlyOurs(path)
}

// Context returns the builder's context. Long loops that get it keep their checkpoints in the unfinished model.
func (b *Builder) Context() context.Context { return checkpoint.With(b.ctx, b.store) }

// HasAllOrNone reports whether a resumed builder has all of some languages that
// are trained together. If not, it forgets those that it has, so that all come from one training.
func (b *Builder) HasAllOrNone(languages []string) (all bool) {
	if all = !slices.ContainsFunc(languages, func(name string) bool { return b.Languages[name] == nil }); !all {
		maps.DeleteFunc(b.Languages, func(name string, _ *Language) bool { return slices.Contains(languages, name) })
	}
	return all
}

// CheckNew rejects names that Put would refuse.
func (b *Builder) CheckNew(languages ...string) error {
	for _, language := range languages {
		if b.Languages[language] != nil {
			return fmt.Errorf("%s has %s already; add it under another name, or build the model again", b.target, language)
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
	path := func(kind string) string { return languageFile(b.Path, language, kind) }
	outputs := []files.Output{{Path: path(wordsFile), Content: func(w io.Writer) error { return vectors.WriteWords(w, arrays.Words) }}}
	dictionaryPath := path(dictionaryFile)
	if language == b.Source {
		dictionaryPath = filepath.Join(b.Path, dictionaryFile)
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
	record.Checksums = map[string]string{}
	for i, output := range outputs {
		outputs[i].Content = record.summing(output)
	}
	if err := files.WriteAll(outputs...); err != nil {
		return err
	}
	record.Dim, record.Statistics.Words = arrays.Vectors.Cols, len(arrays.Words)
	if b.Languages[language], b.changed = record, true; b.store == nil {
		return nil
	}
	return b.store.SetDone(b.Manifest)
}

// Commit makes the work visible in one step, and returns the model.
func (b *Builder) Commit() (*Model, error) {
	if b.Languages[b.Source] == nil {
		return nil, fmt.Errorf("the model lacks its source language, %s", b.Source)
	}
	if !b.changed {
		return &b.Model, nil
	}
	if err := b.write(b.Path); err != nil {
		return nil, err
	}
	files.RemoveTemporary(b.Path)
	if partial := b.Path; partial != b.target {
		b.store, b.Path = nil, b.target // from here on, Close must not discard finished work
		checkpoint.Drop(partial)
		if err := files.SwapIn(partial, b.Path); err != nil {
			return nil, fmt.Errorf("the model is complete in %s, but could not be moved into place: %w", partial, err)
		}
		_ = checkpoint.Remove(partial) // the old model; if it stays, the next Create reports why
	}
	return &b.Model, nil
}

// Close releases the lock. A new model that was not committed is discarded, unless it is worth resuming.
func (b *Builder) Close() {
	if b.store != nil {
		b.store.Abandon(b.ctx)
	}
	b.unlock()
}
