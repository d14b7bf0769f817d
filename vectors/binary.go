package vectors

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/sparselex/sparselex/internal/files"
	"github.com/sparselex/sparselex/internal/npy"
)

const rowsPerReport = 4096

// isBinary tells word2vec's two formats apart, after the header that they share.
func isBinary(source *files.Source, dim int) bool {
	start, _ := source.Peek(source.Size())
	line, _, _ := bytes.Cut(trimSpace(start), []byte("\n"))
	word, values, _ := bytes.Cut(line, []byte(" "))
	if parseNumbers(make([]float32, dim), values) {
		return false
	}
	rest := start[min(len(word), len(start)):]
	isControl := func(c byte) bool { return c < ' ' && !isSpace(c) }
	// A tiny file may hold no control byte by chance.
	return slices.ContainsFunc(rest[:min(len(rest), 1024)], isControl) || len(start) < 1024 && !utf8.Valid(values)
}

func readBinary(ctx context.Context, source *files.Source, h header, opts ReadOptions) (*Set, error) {
	c := newCollector(h.dim, min(h.rows, int(source.SizeHint)/(4*h.dim+2)), opts)
	raw, row := make([]byte, 4*h.dim), make([]float32, h.dim)
	for !c.full() {
		field, err := source.ReadSlice(' ')
		word := string(trimSpace(field)) // some writers end each vector with a newline
		if errors.Is(err, io.EOF) && word == "" {
			break
		}
		if errors.Is(err, bufio.ErrBufferFull) || len(word) > maxWordBytes || bytes.ContainsRune(trimSpace(field), '\n') {
			return nil, fmt.Errorf("%s: row %d does not start with a word; the file is damaged, or its vectors are not %d float32 values", source.Path, c.found+1, h.dim)
		}
		if err == nil {
			_, err = io.ReadFull(source, raw)
		}
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			err = truncated(max(h.rows, c.found+1), c.found)
		}
		if err != nil {
			return nil, source.Explain(err)
		}
		npy.Decode(row, raw, "f4")
		if err := c.addDecoded(ctx, source, word, row); err != nil {
			return nil, err
		}
	}
	return c.finish(source.Path, h.rows)
}

// addDecoded adds a row of a binary format, which has not been checked yet.
func (c *collector) addDecoded(ctx context.Context, source *files.Source, word string, row []float32) error {
	for _, v := range row {
		if !isFinite(v) {
			return fmt.Errorf("%s: row %d, of %q, holds NaN or Inf; remove or repair it", source.Path, c.found+1, word)
		}
	}
	if c.add(word, row); c.found%rowsPerReport != 0 {
		return nil
	}
	c.opts.report(source)
	return ctx.Err()
}
