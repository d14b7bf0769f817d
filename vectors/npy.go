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

func readNPY(ctx context.Context, source *files.Source, opts ReadOptions, keep64 bool) (words []string, rows matrix.Floats, err error) {
	wordsPath := WordsPath(source.Path)
	words, wordsErr := ReadWords(wordsPath)
	if wordsErr != nil && !errors.Is(wordsErr, fs.ErrNotExist) {
		return nil, nil, wordsErr
	}
	keepsAll := areDistinctWords(words)
	rows, err = readArray(ctx, source, opts.Threads, keep64, func(soFar *matrix.Dense) {
		if keepsAll {
			opts.announce(soFar.RowRange(0, min(soFar.Rows, cmp.Or(opts.MaxWords, soFar.Rows))))
		}
	})
	if err != nil {
		return nil, nil, source.Explain(err)
	}
	count, _ := rows.Shape()
	if wordsErr == nil && len(words) != count {
		return nil, nil, fmt.Errorf("%s has %d words but %s has %d rows; give one word a line for each row", wordsPath, len(words), source.Path, count)
	}
	wanted := min(count, cmp.Or(opts.MaxWords, count))
	if words == nil {
		rows = rows.Part(0, wanted)
	}
	if row := rows.NonFiniteRow(); row >= 0 {
		name := ""
		if words != nil {
			name = fmt.Sprintf(", of %q,", words[row])
		}
		return nil, nil, fmt.Errorf("%s: row %d (counting from 0)%s holds %s; remove or repair it", source.Path, row, name, rows.NonFinite())
	}
	switch {
	case words == nil:
		return nil, rows, nil
	case keepsAll:
		return words[:wanted], rows.Part(0, wanted), nil
	}
	return keepDistinct(source.Path, words, rows, opts)
}

// keepDistinct moves up the rows that a text file would keep. Its collector only picks the words.
func keepDistinct(path string, words []string, rows matrix.Floats, opts ReadOptions) ([]string, matrix.Floats, error) {
	c := newCollector(1, 0, opts)
	for i := 0; i < len(words) && !c.full(); i++ {
		place := len(c.Words)
		c.add(words[i], []float32{0})
		switch rows := rows.(type) {
		case *matrix.Dense:
			copy(rows.Row(place), rows.Row(i))
		case *matrix.Dense64:
			copy(rows.Row(place), rows.Row(i))
		}
	}
	set, err := c.finish(path, -1)
	if err != nil {
		return nil, nil, err
	}
	return set.Words, rows.Part(0, len(set.Words)), nil
}

// readArray tells of the rows so far, where the file holds them one after another.
func readArray(ctx context.Context, source *files.Source, threads int, keep64 bool, arrived func(*matrix.Dense)) (matrix.Floats, error) {
	start, _ := source.Peek(source.Size()) // ReadNPY will meet any error again
	h, err := npy.ReadHeader(bytes.NewReader(start))
	if err == nil && len(h.Shape) > 0 && h.Shape[len(h.Shape)-1] > maxDim {
		return nil, fmt.Errorf("the array has shape %v, but a vector may have at most %d dimensions; save it with one vector a row", h.Shape, maxDim)
	}
	if keep64 && npy.HoldsFloat64(source.Reader) {
		rows, cols, values, err := npy.ReadMatrix[float64](source, source.SizeHint)
		return &matrix.Dense64{Rows: rows, Cols: cols, Data: values}, err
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
