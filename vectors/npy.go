package vectors

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/sparselex/sparselex/internal/files"
	"github.com/sparselex/sparselex/internal/npy"
	"github.com/sparselex/sparselex/matrix"
)

// WordsPath returns where the words of a .npy or .npz file are kept: X.words.txt for X.npy.
func WordsPath(path string) string { return files.Stem(path) + ".words.txt" }

func readNPY(ctx context.Context, source *files.Source, opts ReadOptions) (*Set, error) {
	wordsPath := WordsPath(source.Path)
	words, wordsErr := ReadWords(wordsPath)
	if wordsErr != nil && !errors.Is(wordsErr, fs.ErrNotExist) {
		return nil, wordsErr
	}
	keepsAll := areDistinctWords(words)
	rows, err := readArray(ctx, source, opts.Threads, func(soFar *matrix.Dense) {
		if keepsAll {
			opts.announce(soFar.RowRange(0, min(soFar.Rows, cmp.Or(opts.MaxWords, soFar.Rows))))
		}
	})
	if err != nil {
		return nil, source.Explain(err)
	}
	if wordsErr == nil && len(words) != rows.Rows {
		return nil, fmt.Errorf("%s has %d words but %s has %d rows; give one word a line for each row", wordsPath, len(words), source.Path, rows.Rows)
	}
	if opts.MaxWords > 0 && words == nil {
		rows = rows.RowRange(0, min(rows.Rows, opts.MaxWords))
	}
	if row := rows.NonFiniteRow(); row >= 0 {
		name := ""
		if words != nil {
			name = fmt.Sprintf(", of %q,", words[row])
		}
		return nil, fmt.Errorf("%s: row %d (counting from 0)%s holds NaN or Inf; remove or repair it", source.Path, row, name)
	}
	if words == nil {
		return &Set{Rows: rows}, nil
	}
	if keepsAll {
		n := min(rows.Rows, cmp.Or(opts.MaxWords, rows.Rows))
		return &Set{words[:n], rows.RowRange(0, n)}, nil
	}
	c := newCollector(rows.Cols, 0, opts)
	c.Rows.Data = rows.Data[:0] // rows only ever move up
	for i := 0; i < rows.Rows && !c.full(); i++ {
		c.add(words[i], rows.Row(i))
	}
	return c.finish(source.Path, -1)
}

// readArray tells of the rows so far, where the file holds them one after another.
func readArray(ctx context.Context, source *files.Source, threads int, arrived func(*matrix.Dense)) (*matrix.Dense, error) {
	start, _ := source.Peek(source.Size()) // ReadNPY will meet any error again
	h, err := npy.ReadHeader(bytes.NewReader(start))
	if err == nil && len(h.Shape) > 0 && h.Shape[len(h.Shape)-1] > maxDim {
		return nil, fmt.Errorf("the array has shape %v, but a vector may have at most %d dimensions; save it with one vector a row", h.Shape, maxDim)
	}
	if err != nil || h.Fortran || len(h.Shape) != 2 || h.Shape[1] == 0 {
		return matrix.ReadNPY(source, source.SizeHint)
	}
	asRows := func(values []float32) *matrix.Dense {
		return &matrix.Dense{Rows: len(values) / h.Shape[1], Cols: h.Shape[1], Data: values}
	}
	watch, stored := func(soFar []float32) { arrived(asRows(soFar)) }, source.Stored()
	if _, err := npy.ReadHeader(stored); err == nil { // the file is not packed
		values, whole, err := npy.ReadInParallel(ctx, stored, h, threads, watch)
		if whole {
			return asRows(values), err
		}
	}
	if _, err := npy.ReadHeader(source); err != nil {
		return nil, err
	}
	values, err := npy.WatchValues(source, h, source.SizeHint, watch)
	return asRows(values), err
}

// areDistinctWords reports whether no word is blank or repeated.
func areDistinctWords(words []string) bool {
	seen := make(map[string]struct{}, len(words)+1)
	seen[""] = struct{}{}
	for _, word := range words {
		seen[word] = struct{}{}
	}
	return len(seen) > len(words)
}

// ReadWords reads one word a line, as an editor may have saved it.
func ReadWords(path string) ([]string, error) {
	text, err := files.ReadText(path)
	if text = strings.TrimRight(text, "\r\n"); err != nil || text == "" {
		return nil, err
	}
	words := strings.Split(text, "\n")
	for i, word := range words {
		words[i] = strings.TrimSuffix(word, "\r")
	}
	return words, nil
}
