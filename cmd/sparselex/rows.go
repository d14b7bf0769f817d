package main

import (
	"context"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/cmd/sparselex/internal/mapped"
	"github.com/sparselex/sparselex/internal/norm"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/vectors"
)

type rowsFlags struct {
	Rows       string `arg:"" help:"A .npy matrix with one vector a row, or any file of word vectors."`
	Preprocess steps  `help:"none, unit, center, or a list such as unit,center,unit." default:"none"`
	maxWordsFlag
}

// read returns the rows preprocessed, in float32.
func (f rowsFlags) read(ctx context.Context, e *environment, space *mapped.Space) (*matrix.Dense, error) {
	_, rows, err := space.Rows(ctx, f.Rows, f.mapping(false))
	if err != nil {
		return nil, err
	}
	if rows == nil {
		set, err := e.readVectors(ctx, f.Rows, f.MaxWords)
		if err != nil {
			return nil, err
		}
		rows = set.Rows
	}
	f.preprocess(rows)
	return rows.(*matrix.Dense), nil
}

// loadAsGiven maps or reads the rows, and keeps float64. arrived may be nil.
func (f rowsFlags) loadAsGiven(ctx context.Context, e *environment, space *mapped.Space, arrived func(matrix.Dense)) ([]string, matrix.Floats, error) {
	words, rows, err := space.Rows(ctx, f.Rows, f.mapping(true))
	if rows != nil || err != nil {
		return words, rows, err
	}
	opts := e.readOptions(f.MaxWords)
	opts.Arrived = arrived
	return vectors.ReadAsGiven(ctx, f.Rows, opts)
}

func (f rowsFlags) mapping(keep64 bool) mapped.Options {
	return mapped.Options{MaxRows: int(f.MaxWords), Writable: len(f.Preprocess.list) > 0, Keep64: keep64}
}

func (f rowsFlags) preprocess(rows matrix.Floats) {
	wide, isWide := rows.(*matrix.Dense64)
	if !isWide {
		_, _ = align.Preprocess(rows.(*matrix.Dense), f.Preprocess.list...) // the flag has checked the steps
		return
	}
	for _, step := range f.Preprocess.list {
		if step == align.Center {
			norm.Center(wide.Data, wide.Cols)
		} else {
			norm.UnitRows(wide.Data, wide.Cols)
		}
	}
}
