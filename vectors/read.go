package vectors

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/internal/formats/labels"
	"github.com/sparselex/sparselex/internal/formats/npy"
	"github.com/sparselex/sparselex/internal/formats/safetensors"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/option"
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
	// Arrived, if not nil, is told now and then of the rows so far, from one goroutine at a
	// time. They are the first rows of the result, and others may read them while Read goes on.
	Arrived func(rows matrix.Dense)

	Tensor string // the matrix of a .safetensors file; if empty, its only one
	Words  string // a file that names rows which have no words of their own, in place of X.words.txt
	// Labels says that words may be blank or repeat. Read then does not warn of that, and Language.Read keeps such rows.
	// Words implies it.
	Labels bool

	distinct bool // rows need words, and those with a blank or repeated one are skipped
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

func (o ReadOptions) announce(rows *matrix.Dense) {
	if o.Arrived != nil {
		o.Arrived(*rows)
	}
}

// Read reads word vectors, and tells their format from the content: word2vec or
// fastText text, GloVe text, word2vec binary, a fastText model, .npy or
// .safetensors, each plain or packed with gzip, zstd or zip. X.npy takes its
// words from the list at WordsPath, if that exists. A tensor, and a text table of
// numbers alone, have no words but opts.Words: a tokenizer.json, a vocab.json, a
// JSON array, or a label a line. Each row of the file gives a row, even if its word is
// blank or repeated; Language.Read skips those. Text that can be read in two ways is refused.
func Read(ctx context.Context, path string, opts ReadOptions) (*Set, error) {
	words, rows, err := read(ctx, path, opts, false)
	if err != nil {
		return nil, err
	}
	return &Set{words, rows.(*matrix.Dense)}, nil
}

// ReadAsGiven is Read, but that an array of float64 gives a *matrix.Dense64, and does not tell opts.Arrived.
func ReadAsGiven(ctx context.Context, path string, opts ReadOptions) (words []string, rows matrix.Floats, err error) {
	return read(ctx, path, opts, true)
}

func read(ctx context.Context, path string, opts ReadOptions, keep64 bool) ([]string, matrix.Floats, error) {
	words, rows, err := readAnyFormat(ctx, path, opts, keep64)
	if !opts.distinct && !opts.Labels && opts.Words == "" && opts.Warn != nil {
		warnOfRepeats(path, words, opts)
	}
	return words, rows, err
}

func warnOfRepeats(path string, words []string, opts ReadOptions) {
	seen := make(map[string]struct{}, len(words))
	for row, word := range words {
		if seen[word] = struct{}{}; len(seen) == row {
			opts.warn("%s: row %d (counting from 0) repeats the word %q; every row is kept, so let lookups take the first", path, row, word)
			return
		}
	}
}

func readAnyFormat(ctx context.Context, path string, opts ReadOptions, keep64 bool) ([]string, matrix.Floats, error) {
	if err := errors.Join(parallel.CheckThreads(opts.Threads), option.AtLeast("max-words", opts.MaxWords, 0)); err != nil {
		return nil, nil, err
	}
	source, err := files.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer source.Close()
	isNPY := source.HasPrefix(npy.Magic)
	if !isNPY && safetensors.Is(source) {
		return readTensor(ctx, source, opts, keep64)
	}
	if err := refuseForeign(source, opts.Tensor); err != nil {
		return nil, nil, source.Explain(err)
	}
	if opts.Tensor != "" {
		return nil, nil, fmt.Errorf("%s is not a .safetensors file, so it has no tensor %q; leave that name out", path, opts.Tensor)
	}
	if isNPY {
		return readNPY(ctx, source, opts, keep64)
	}
	list, err := labels.ReadNamed(opts.Words)
	if err != nil {
		return nil, nil, err
	}
	set, err := readWordsAndRows(ctx, source, opts)
	if err != nil {
		return nil, nil, err
	}
	if list != nil {
		set.Words, err = labelTable(path, set, list, opts)
	}
	return set.Words, set.Rows, err
}

// labelTable returns the labels of a table whose rows have no words, or only their own numbers, as pandas writes them.
func labelTable(path string, table *Set, list *labels.List, opts ReadOptions) ([]string, error) {
	for i, word := range table.Words {
		if word != strconv.Itoa(i) {
			return nil, fmt.Errorf("%s has words of its own, such as %q, so %s cannot name its rows; leave that out", path, word, list.Path)
		}
	}
	rows := table.Rows.Rows
	if rows == opts.MaxWords && list.Reaches(rows) { // the rest was not counted
		return list.First(rows), nil
	}
	return list.For(path, rows, opts.Warn)
}

// readWordsAndRows reads the formats that hold both.
func readWordsAndRows(ctx context.Context, source *files.Source, opts ReadOptions) (*Set, error) {
	switch {
	case source.HasPrefix(fastTextMagic):
		return readFastText(ctx, source, opts)
	case isOldFastText(source):
		return nil, source.Explain(errOldFastText)
	}
	source.DecodeText()
	if start, _ := source.Peek(source.Size()); !bytes.Contains(start, []byte("\n")) && bytes.Contains(bytes.TrimRight(start, "\r"), []byte("\r")) {
		source.Reader = bufio.NewReaderSize(lineFeeds{source.Reader}, source.Size()) // as spreadsheets on the Mac save text
	}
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
	rows, dim int   // -1 and 0 if there is no header
	lines     int   // taken by it and the blank lines before it
	doubt     doubt // that the first line is what it is taken for
}

func readHeader(source *files.Source) (header, error) {
	start, err := source.Peek(source.Size())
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
		h.rows, h.dim = int(rows), int(min(dim, maxDim+1))
		switch pairs, whole := arePairs(start[length:]); {
		case pairs && dim == 2 && !whole:
			h.doubt = mayBeRow(h)
		case pairs && (dim == 1 || dim == 2):
			return header{rows: -1, doubt: mayBeHeader(h)}, nil
		case pairs:
			return header{rows: -1}, nil
		}
		if dim == 0 || dim > maxDim {
			return h, fmt.Errorf("%s:%d: the header declares %d dimensions; it must be from 1 to %d", source.Path, h.lines, dim, maxDim)
		}
		_, err := source.Discard(length)
		return h, source.Explain(err)
	}
	return header{rows: -1}, nil
}

// arePairs reports whether text starts with lines of two numbers, above which a header looks like a row, and whether all are whole.
func arePairs(text []byte) (pairs, whole bool) {
	lines := firstLines(text)
	are := func(test func([]byte) bool) bool {
		return len(lines) > 0 && every(lines, func(line sampleLine) bool { return len(line.fields) == 2 && every(line.fields, test) })
	}
	return are(isNumber), are(isWhole)
}
