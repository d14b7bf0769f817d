package vectors

import (
	"cmp"
	"context"
	"fmt"

	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/internal/formats/labels"
	"github.com/sparselex/sparselex/internal/formats/npy"
	"github.com/sparselex/sparselex/internal/formats/safetensors"
	"github.com/sparselex/sparselex/matrix"
)

// array is a matrix of numbers alone, whose source is at its first value.
type array struct {
	source *files.Source
	npy.Header
	list *labels.List // nil if it has no words
}

func readNPY(ctx context.Context, source *files.Source, opts ReadOptions, keep64 bool) ([]string, matrix.Floats, error) {
	list, err := labels.Find(opts.Words, source.Path)
	if err != nil {
		return nil, nil, err
	}
	h, err := npy.ReadHeader(source)
	if err == nil {
		h, err = h.AsMatrix()
	}
	if err != nil {
		return nil, nil, source.Explain(err)
	}
	return array{source, h, list}.read(ctx, opts, keep64)
}

func readTensor(ctx context.Context, source *files.Source, opts ReadOptions, keep64 bool) ([]string, matrix.Floats, error) {
	list, err := labels.ReadNamed(opts.Words)
	if err != nil {
		return nil, nil, err
	}
	h, err := safetensors.Seek(source, opts.Tensor, list.Fits)
	if err != nil {
		return nil, nil, source.Explain(err)
	}
	return array{source, h, list}.read(ctx, opts, keep64)
}

func (a array) read(ctx context.Context, opts ReadOptions, keep64 bool) ([]string, matrix.Floats, error) {
	path := a.source.Path
	if a.Shape[1] > maxDim {
		return nil, nil, fmt.Errorf("%s: the array has shape %v, but a vector may have at most %d dimensions; save it with one vector a row", path, a.Shape, maxDim)
	}
	words, err := a.list.For(path, a.Shape[0], opts.Warn)
	if err != nil {
		return nil, nil, err
	}
	wanted := min(a.Shape[0], cmp.Or(opts.MaxWords, a.Shape[0]))
	needed, keepsAll := wanted, true
	if words != nil && opts.distinct {
		needed, keepsAll = reachDistinct(words, wanted)
	}
	if !keepsAll {
		opts.Arrived = nil // the rows will move
	}
	rows, err := a.firstRows(ctx, needed, opts, keep64)
	if err != nil {
		return nil, nil, a.source.Explain(err)
	}
	if err := checkFinite(words, rows, opts.Threads); err != nil {
		return nil, nil, a.source.Explain(err)
	}
	if keepsAll {
		return words[:min(len(words), wanted)], rows, nil
	}
	dense := rows.(*matrix.Dense) // as only Language.Read asks for distinct words
	c := newCollector(dense.Cols, 0, opts)
	c.Rows.Data = dense.Data[:0] // the rows that are kept move up
	set, err := c.collect(path, words, dense)
	if err != nil {
		return nil, nil, err
	}
	return set.Words, set.Rows, nil
}

func checkFinite(words []string, rows matrix.Floats, threads int) error {
	row, name := matrix.NonFiniteRow(rows, threads), ""
	if row < 0 {
		return nil
	}
	if words != nil {
		name = fmt.Sprintf(", of %q,", words[row])
	}
	return fmt.Errorf("row %d (counting from 0)%s holds %s; remove or repair it", row, name, rows.NonFinite())
}

func (a array) firstRows(ctx context.Context, count int, opts ReadOptions, keep64 bool) (matrix.Floats, error) {
	cols := a.Shape[1]
	if kind, _, _ := a.Kind(); keep64 && kind == "f8" {
		values, err := npy.ReadRows(a.source, a.Header, count, a.source.SizeHint, func([]float64) {})
		return &matrix.Dense64{Rows: count, Cols: cols, Data: values}, err
	}
	asRows := func(values []float32) *matrix.Dense {
		rows := len(values) / cols
		return &matrix.Dense{Rows: rows, Cols: cols, Data: values[:rows*cols]}
	}
	arrived := func(soFar []float32) { opts.announce(asRows(soFar)) }
	values, done, err := npy.ReadInParallel(ctx, a.source.Rest(), a.Header, count, opts.Threads, arrived)
	if !done {
		values, err = npy.ReadRows(a.source, a.Header, count, a.source.SizeHint, arrived)
	}
	return asRows(values), err
}

// reachDistinct returns how many rows it takes to meet the wanted number of distinct words that are not blank, and whether that skips none.
func reachDistinct(words []string, wanted int) (rows int, keepsAll bool) {
	seen := make(map[string]struct{}, wanted+1)
	seen[""] = struct{}{}
	for ; rows < len(words) && len(seen) <= wanted; rows++ {
		seen[words[rows]] = struct{}{}
	}
	return rows, len(seen) > rows
}
