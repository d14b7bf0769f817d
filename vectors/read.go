package vectors

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"github.com/sparselex/sparselex/internal/files"
	"github.com/sparselex/sparselex/internal/npy"
	"github.com/sparselex/sparselex/internal/parallel"
	"github.com/sparselex/sparselex/matrix"
)

const (
	maxDim       = npy.MaxDim
	maxWordBytes = 1 << 15
)

// ReadOptions configure Read. Start from DefaultReadOptions.
type ReadOptions struct {
	MaxWords int // if above 0, reading stops after so many words
	Threads  int
	Warn     func(message string)  // may be nil
	Progress func(done, total int) // in bytes; may be nil
}

// DefaultReadOptions reads every word, on all CPUs.
func DefaultReadOptions() ReadOptions { return ReadOptions{Threads: parallel.DefaultThreads()} }

func (o ReadOptions) warn(format string, args ...any) {
	if o.Warn != nil {
		o.Warn(fmt.Sprintf(format, args...))
	}
}

func (o ReadOptions) report(source *files.Source) {
	if o.Progress != nil {
		o.Progress(source.Progress())
	}
}

// Read reads word vectors, and tells their format from the content: word2vec or
// fastText text, GloVe text, word2vec binary, a fastText model, or .npy, each
// plain or packed with gzip, zstd or zip. X.npy takes its words from
// X.words.txt, if that exists. A text table of numbers alone has no words.
// Of a repeated word, the first row is kept. Rows with a blank word are skipped.
func Read(ctx context.Context, path string, opts ReadOptions) (*Set, error) {
	if err := parallel.CheckThreads(opts.Threads); err != nil {
		return nil, err
	}
	if opts.MaxWords < 0 {
		return nil, fmt.Errorf("max words is %d; it must not be negative", opts.MaxWords)
	}
	source, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	switch {
	case source.HasPrefix(npy.Magic):
		return readNPY(source, opts)
	case source.HasPrefix(fastTextMagic):
		return readFastText(ctx, source, opts)
	case isOldFastText(source):
		return nil, source.Explain(errOldFastText)
	}
	source.DecodeText()
	h, err := readHeader(source)
	if err != nil {
		return nil, err
	}
	if h.rows >= 0 && isBinary(source, h.dim) {
		return readBinary(ctx, source, h, opts)
	}
	return readText(ctx, source, h, opts)
}

// header is the line "rows dim" that starts word2vec files.
type header struct {
	rows, dim int // -1 and 0 if there is no header
	lines     int // taken by it and the blank lines before it
}

func readHeader(source *files.Source) (header, error) {
	start, err := source.Peek(512)
	if err != nil && !errors.Is(err, io.EOF) {
		return header{}, source.Explain(err)
	}
	h, length := header{rows: -1}, 0
	for line := range bytes.Lines(start) {
		h.lines, length = h.lines+1, length+len(line)
		fields := splitFields(line)
		if len(fields) == 0 {
			continue
		}
		if len(fields) != 2 {
			break
		}
		rows, rowsErr := strconv.ParseUint(string(fields[0]), 10, 62)
		dim, dimErr := strconv.ParseUint(string(fields[1]), 10, 62)
		if rowsErr != nil || dimErr != nil {
			break
		}
		if dim == 0 || dim > maxDim {
			return h, fmt.Errorf("%s:%d: the header declares %d dimensions; it must be from 1 to %d", source.Path, h.lines, dim, maxDim)
		}
		h.rows, h.dim = int(rows), int(dim)
		_, err := source.Discard(length)
		return h, source.Explain(err)
	}
	return header{rows: -1}, nil
}

// WordsPath returns where the words of a .npy or .npz file are kept: X.words.txt for X.npy.
func WordsPath(path string) string { return files.Stem(path) + ".words.txt" }

func readNPY(source *files.Source, opts ReadOptions) (*Set, error) {
	start, _ := source.Peek(source.Size()) // ReadNPY will meet any error again
	if h, err := npy.ReadHeader(bytes.NewReader(start)); err == nil && len(h.Shape) > 0 && h.Shape[len(h.Shape)-1] > maxDim {
		return nil, fmt.Errorf("%s: the array has shape %v, but a vector may have at most %d dimensions; save it with one vector a row", source.Path, h.Shape, maxDim)
	}
	rows, err := matrix.ReadNPY(source, source.SizeHint)
	if err != nil {
		return nil, source.Explain(err)
	}
	wordsPath := WordsPath(source.Path)
	words, err := ReadWords(wordsPath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err == nil && len(words) != rows.Rows {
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
	c := newCollector(rows.Cols, 0, opts)
	c.Rows.Data = rows.Data[:0] // rows only ever move up
	for i := 0; i < rows.Rows && !c.full(); i++ {
		c.add(words[i], rows.Row(i))
	}
	return c.finish(source.Path, -1)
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
