package model

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/internal/formats/files"
	lists "github.com/sparselex/sparselex/internal/formats/labels"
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

// Builder writes a model. Readers see nothing of its work before Commit, and it
// holds a lock that keeps other builders out until Close.
type Builder struct {
	// Model is what has been written so far. For a new model, its Path is PATH.partial.
	Model
	target    string
	store     *checkpoint.Store // nil unless a new model is unfinished
	ctx       context.Context
	unlock    func()
	changed   bool
	force     bool // a model at the target may be replaced
	extending bool // languages are added to a model in place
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
	b := &Builder{Model: Model{Manifest: header, Path: checkpoint.Folder(target)}, target: target, ctx: ctx}
	b.unlock, err = files.TryLock(target)
	if err != nil {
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
			b.tidy()
			b.Manifest, b.Path = *old, b.target
			if opts.Warn != nil {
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
	b.changed, b.force = true, opts.Force
	if b.store, err = checkpoint.Open(b.Path, maps.Clone(b.Run), checkpoint.Options{Resume: opts.Resume, Force: opts.Force, Warn: opts.Warn}); err != nil {
		return err
	}
	if old, err := os.Stat(b.target); err == nil {
		_ = os.Chmod(b.Path, old.Mode()|0o700) // the unfinished model is as private as the one it replaces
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
	if err := cmp.Or(err, files.CheckOutput(filepath.Join(path, manifestFile))); err != nil {
		unlock()
		return nil, err
	}
	undoAdditions(path)
	return &Builder{Model: Model{Manifest: m.Manifest, Path: m.Path}, extending: true, target: path, ctx: ctx, unlock: unlock}, nil
}

// Checkpoints returns the place, in the unfinished model, for the options of solver.Learn and sgd.Train.
func (b *Builder) Checkpoints() *checkpoint.Store { return b.store }

// HasAllOrNone reports whether a resumed builder has all of some languages that
// are trained together. If not, it forgets those that it has, so that all come from one training.
func (b *Builder) HasAllOrNone(languages []string) (all bool) {
	all = !slices.ContainsFunc(languages, func(name string) bool { return b.Languages[name] == nil })
	if !all {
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
	if err := CheckNames(append(b.Names(), languages...)...); err != nil || !b.extending {
		return err
	}
	return checkRoomFor(b.Path, languages)
}

// Put writes a language's files, and fills in the record's sizes. The record may change until Commit.
func (b *Builder) Put(language string, record *Language, arrays Arrays) error {
	if err := b.CheckNew(language); err != nil {
		return err
	}
	if err := arrays.check(language); err != nil {
		return err
	}
	outputs := []files.Output{lists.Output(filepath.Join(b.Path, language), arrays.Words)}
	for _, kind := range []string{vectorsFile, mapFile, contextsFile, dictionaryFile} {
		if array := arrays.matrix(kind); array != nil {
			outputs = append(outputs, files.Output{Path: b.matrixFile(language, kind), Content: array.WriteNPY})
		}
	}
	if arrays.Codes != nil {
		outputs = append(outputs, files.Output{Path: languageFile(b.Path, language, codesFile), Content: arrays.Codes.WriteNPZ})
	}
	outputs = append(outputs, subwordOutputs(b.Path, language, arrays.Subwords)...)
	if b.extending {
		if err := announceAddition(b.Path, language); err != nil {
			return err
		}
	}
	if err := record.write(outputs); err != nil {
		return err
	}
	for _, output := range outputs {
		b.keepMode(output.Path)
	}
	b.list(language, record, arrays)
	b.changed = true
	if b.store == nil {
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
	if b.Path != b.target {
		if err := b.moveIntoPlace(); err != nil {
			return nil, fmt.Errorf("the model is complete in %s, but could not be moved into place: %w", b.Path, err)
		}
	}
	return &b.Model, nil
}

// moveIntoPlace swaps the finished model with the one at the target. Whichever
// a kill leaves in the run's folder has a record there, which says that it is ours.
func (b *Builder) moveIntoPlace() error {
	b.store = nil // from here on, Close must not discard finished work
	checkpoint.DropState(b.Path)
	if err := checkVacant(b.target, b.force); err != nil { // again, as the run may have been long
		return err
	}
	undoAdditions(b.target)
	b.keepMode(filepath.Join(b.Path, manifestFile))
	_ = checkpoint.Discard(b.target) // there may be no old model, or one that cannot be removed
	err := files.SwapIn(b.Path, b.target)
	checkpoint.Drop(b.target)
	if err != nil {
		return err
	}
	files.CopyMode(b.target, b.Path)
	_ = checkpoint.Remove(b.Path) // the old model; if it stays, the next Create reports why
	b.Path = b.target
	return nil
}

// tidy removes what a kill in moveIntoPlace may have left.
func (b *Builder) tidy() {
	checkpoint.Drop(b.target)
	if !checkpoint.Unfinished(b.Path) {
		_ = checkpoint.Remove(b.Path)
	}
}

// keepMode gives a new file the mode of the one that it replaces, or else of the manifest at the target.
func (b *Builder) keepMode(path string) {
	original := filepath.Join(b.target, filepath.Base(path))
	if b.extending || !files.Exists(original) {
		original = filepath.Join(b.target, manifestFile)
	}
	files.CopyMode(path, original)
}

// Close releases the lock. A new model that was not committed is discarded, unless it is worth resuming.
func (b *Builder) Close() {
	if b.store != nil {
		b.store.Abandon(b.ctx)
	}
	if b.extending {
		undoAdditions(b.Path)
	}
	b.unlock()
}
