package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/cmd/sparselex/internal/mapped"
	"github.com/sparselex/sparselex/internal/formats/labels"
	"github.com/sparselex/sparselex/internal/formats/safetensors"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/vectors"
)

// tensorFlags pick a matrix and its words out of a model's files.
type tensorFlags struct {
	Tensor string `placeholder:"NAME" help:"The matrix to read from a .safetensors file (default: its only one)."`
	Words  string `placeholder:"FILE" help:"The words of rows that have none: tokenizer.json, vocab.json, vocab.txt, or any list with a label a line."`
}

// labelled returns opts with these flags, so that row i stays label i.
func (f tensorFlags) labelled(opts vectors.ReadOptions) vectors.ReadOptions {
	opts.Tensor, opts.Words, opts.Labels = f.Tensor, f.Words, true
	return opts
}

// withTensorFlag says how to choose from a list of tensors.
func withTensorFlag(err error) error {
	if errors.Is(err, safetensors.ErrChoice) {
		return fmt.Errorf("%w\nPass one of these names with --tensor", err)
	}
	return err
}

type rowsFlags struct {
	Rows string `arg:"" help:"A matrix with one vector a row (.npy, .safetensors or a table of numbers), or any file of word vectors."`
	flags.Preprocessing
	flags.WordLimit
	tensorFlags
}

// read maps or reads the rows in float32, and does not preprocess them. Words may be nil.
func (f rowsFlags) read(ctx context.Context, e *environment, space *mapped.Space) (words []string, rows *matrix.Dense, err error) {
	words, large, err := space.Rows(ctx, f.Rows, f.mapping(e, false))
	if err != nil {
		return nil, nil, err
	}
	if large != nil {
		return words, large.(*matrix.Dense), nil
	}
	set, err := vectors.Read(ctx, f.Rows, f.labelled(e.readOptions(f.MaxWords)))
	if err != nil {
		return nil, nil, withTensorFlag(err)
	}
	return set.Words, set.Rows, nil
}

// readWith is read for the rows of more files too, end to end. --words and --max-words are of them all.
func (f rowsFlags) readWith(ctx context.Context, e *environment, space *mapped.Space, more []string) (words []string, rows *matrix.Dense, err error) {
	if len(more) == 0 {
		return f.read(ctx, e, space)
	}
	joiner, count, dim := mapped.Joiner{Space: space}, 0, 0
	for _, path := range append([]string{f.Rows}, more...) {
		one, own := rowsFlags{Rows: path, tensorFlags: tensorFlags{Tensor: f.Tensor}}, &mapped.Space{Folder: space.Folder}
		if one.MaxWords = max(f.MaxWords-flags.Count(count), 0); f.MaxWords > 0 && one.MaxWords == 0 {
			break
		}
		_, err := mapped.Guard(own, func() (any, error) {
			names, part, err := one.read(ctx, e, own)
			if err != nil {
				return nil, err
			}
			if count > 0 && part.Cols != dim {
				return nil, fmt.Errorf("%s has rows of %d dimensions, but %s has %d; give files of one kind of rows", path, part.Cols, f.Rows, dim)
			}
			words, count, dim = append(words, names...), count+part.Rows, part.Cols
			return nil, cmp.Or(joiner.Append(part), own.Check())
		})
		if own.Close(); err != nil {
			return nil, nil, err
		}
	}
	if words, err = f.labelsOfAll(e, words, count); err != nil {
		return nil, nil, err
	}
	rows, err = joiner.Rows()
	return words, rows, err
}

// labelsOfAll takes those that the files had.
func (f rowsFlags) labelsOfAll(e *environment, own []string, rows int) ([]string, error) {
	list, err := labels.ReadNamed(f.Words)
	switch {
	case err != nil:
		return nil, err
	case list != nil && f.MaxWords > 0 && list.Reaches(rows):
		return list.First(rows), nil
	case list != nil:
		return list.For(f.Rows+" and the other files", rows, e.Warn)
	case own != nil && len(own) < rows:
		e.Warn("only some of the files have labels for their rows, so none are used")
		return nil, nil
	}
	return own, nil
}

// loadAsGiven maps or reads the rows, and keeps float64. arrived may be nil.
func (f rowsFlags) loadAsGiven(ctx context.Context, e *environment, space *mapped.Space, arrived func(matrix.Dense)) ([]string, matrix.Floats, error) {
	words, rows, err := space.Rows(ctx, f.Rows, f.mapping(e, true))
	if rows != nil || err != nil {
		return words, rows, err
	}
	opts := f.labelled(e.readOptions(f.MaxWords))
	opts.Arrived = arrived
	words, rows, err = vectors.ReadAsGiven(ctx, f.Rows, opts)
	return words, rows, withTensorFlag(err)
}

func (f rowsFlags) mapping(e *environment, keep64 bool) mapped.Options {
	return mapped.Options{MaxRows: int(f.MaxWords), Tensor: f.Tensor, Words: f.Words, Warn: e.Warn, Writable: len(f.Preprocess.List) > 0, Keep64: keep64}
}

// preprocess works in place. A zero row stands for one that has no vector.
func (f rowsFlags) preprocess(rows matrix.Floats, threads int) {
	preprocessing := align.Preprocessing{Steps: f.Preprocess.List, KeepZeros: true, Threads: threads}
	_ = preprocessing.Fit(rows) // the flag has checked the steps
}
