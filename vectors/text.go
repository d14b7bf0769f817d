package vectors

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sparselex/sparselex/internal/files"
	"github.com/sparselex/sparselex/internal/parallel"
)

// textBlock is a run of whole lines, and the rows that they hold up to the first fault.
type textBlock struct {
	text  []byte
	dim   int
	final bool

	words  []string
	values []float32
	lines  int
	fault  error
	cut    bool // the faulty line is the file's last, and is too short
}

func readText(ctx context.Context, source *files.Source, h header, opts ReadOptions) (*Set, error) {
	var c *collector
	blocks, dim, line := files.Blocks{Reader: source}, h.dim, h.lines
	fetch := func(b *textBlock) (more bool, err error) {
		b.text, err = blocks.Next(b.text)
		if dim == 0 {
			dim = firstRowWidth(b.text)
		}
		b.dim, b.final = dim, blocks.Ended()
		return len(b.text) > 0, source.Explain(err)
	}
	commit := func(b *textBlock) error {
		if c == nil && len(b.words) > 0 {
			c = newCollector(b.dim, expectedRows(h, source.SizeHint, b), opts)
		}
		for i, word := range b.words {
			if c.add(word, b.values[i*b.dim:][:b.dim]); c.full() {
				return parallel.ErrStop
			}
		}
		line += b.lines
		switch {
		case b.cut && c != nil && c.found < h.rows:
			return fmt.Errorf("%s:%d: %w", source.Path, line, truncated(h.rows, c.found))
		case b.cut && c != nil:
			return fmt.Errorf("%s:%d: the file may be truncated after %d rows: %w", source.Path, line, c.found, b.fault)
		case b.fault != nil:
			return fmt.Errorf("%s:%d: %w", source.Path, line, b.fault)
		}
		opts.report(source)
		return nil
	}
	if err := parallel.Pipeline(ctx, opts.Threads, fetch, (*textBlock).parse, commit); err != nil {
		return nil, err
	}
	if c == nil {
		c = newCollector(dim, 0, opts)
	}
	return c.finish(source.Path, h.rows)
}

// expectedRows scales the first block up to the file's size, which also keeps a false header harmless.
func expectedRows(h header, size int64, first *textBlock) int {
	expected := len(first.words)
	if !first.final {
		expected = int(1.2 * float64(size) / float64(len(first.text)) * float64(expected))
	}
	if h.rows >= 0 {
		return min(expected, h.rows)
	}
	return expected
}

// firstRowWidth counts the numbers that end the first line. It is 0 if all lines are blank.
func firstRowWidth(text []byte) int {
	for line := range bytes.Lines(text) {
		if fields := splitFields(nil, line); len(fields) > 0 {
			// A word with spaces ends before the first number.
			return max(1, len(fields)-1-max(0, slices.IndexFunc(fields[1:], looksNumeric)))
		}
	}
	return 0
}

func (b *textBlock) parse() {
	b.words, b.values, b.lines, b.fault, b.cut = b.words[:0], b.values[:0], 0, nil, false
	rest := b.text
	for line := range bytes.Lines(b.text) {
		b.lines, rest = b.lines+1, rest[len(line):]
		if line = trimSpace(line); len(line) == 0 {
			continue
		}
		b.values = slices.Grow(b.values, b.dim)
		row := b.values[len(b.values):][:b.dim]
		word := line[:max(0, bytes.IndexAny(line, " \t"))]
		if len(word) == 0 || !parseNumbers(row, line[len(word):]) {
			if word, b.fault = parseUnusualRow(row, line); b.fault != nil {
				b.cut = b.final && len(trimSpace(rest)) == 0 && len(splitFields(nil, line)) <= b.dim
				return
			}
		}
		b.words, b.values = append(b.words, string(word)), b.values[:len(b.values)+b.dim]
	}
}

// parseUnusualRow reads a row whose word holds spaces, or says what is wrong with the line.
func parseUnusualRow(row []float32, line []byte) (word []byte, err error) {
	switch {
	case bytes.IndexByte(line, 0) >= 0:
		return nil, errors.New("the line holds zero bytes, so this is not a known format of vectors; if it is UTF-16 text, save it as UTF-8")
	case bytes.IndexByte(line, '\r') >= 0:
		return nil, errors.New("lines end in a carriage return alone; save the file with Unix or Windows line ends")
	}
	fields := splitFields(nil, line)
	if len(fields) == 1 && bytes.ContainsAny(line, ",;") {
		return nil, errors.New("the fields are separated by commas or semicolons; separate them by spaces or tabs")
	}
	extra := len(fields) - 1 - len(row)
	if extra < 0 || extra > 0 && !slices.ContainsFunc(fields[1:1+extra], func(f []byte) bool { return !looksNumeric(f) }) {
		return nil, fmt.Errorf("%s has %d values where %d are expected; fix this row or export the file again", quote(fields[0]), len(fields)-1, len(row))
	}
	word = trimSpace(line[:cap(line)-cap(fields[1+extra])])
	for i, field := range fields[1+extra:] {
		value, ok := parseNumber(field)
		switch {
		case !ok && looksNumeric(field):
			return nil, fmt.Errorf("%s has the value %s, with a decimal comma; export the file again with decimal points", quote(word), quote(field))
		case !ok:
			return nil, fmt.Errorf("%s has %s where a number is expected; a row is a word and then its numbers, with no title above", quote(word), quote(field))
		case !isFinite(value):
			return nil, fmt.Errorf("%s has the value %s, which is NaN or Inf in float32; remove or repair this row", quote(word), quote(field))
		}
		row[i] = value
	}
	return word, nil
}

// looksNumeric accepts a decimal comma too, so that it can be named as the fault.
func looksNumeric(field []byte) bool {
	_, ok := parseNumber(bytes.Replace(field, []byte(","), []byte("."), 1))
	return ok
}

func quote(field []byte) string { return fmt.Sprintf("%.60q", field) }
