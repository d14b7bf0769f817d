package vectors

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/sparselex/sparselex/internal/files"
	"github.com/sparselex/sparselex/internal/parallel"
)

// textBlock is a run of whole lines, and the rows that they hold up to the first fault.
type textBlock struct {
	text []byte
	layout
	final bool

	words  []string
	values []float32
	lines  int
	fault  error
	cut    bool // the faulty line is the file's last, and is too short
}

func readText(ctx context.Context, source *files.Source, h header, opts ReadOptions) (*Set, error) {
	var c *collector
	var detected layout
	blocks, line, started := files.Blocks{Reader: source}, h.lines, false
	fetch := func(b *textBlock) (more bool, err error) {
		b.text, err = blocks.Next(b.text)
		if !started {
			detected, started = detectLayout(b.text, h), len(trimSpace(b.text)) > 0
		}
		b.layout, b.final = detected, blocks.Ended()
		detected.titles = 0
		return len(b.text) > 0, source.Explain(err)
	}
	commit := func(b *textBlock) error {
		if c == nil && len(b.words) > 0 {
			c = newCollector(b.dim, expectedRows(h, source.SizeHint, b), opts)
			c.wordless = b.wordless
			b.warn(source.Path, line, opts)
		}
		for i, word := range b.words {
			c.add(word, b.values[i*b.dim:][:b.dim])
			if c.full() {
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
		if c != nil {
			opts.announce(c.Rows)
		}
		return nil
	}
	if err := parallel.Pipeline(ctx, opts.Threads, fetch, (*textBlock).parse, commit); err != nil {
		return nil, err
	}
	if c == nil {
		c = newCollector(h.dim, 0, opts)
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

func (b *textBlock) parse() {
	b.words, b.values, b.lines, b.fault, b.cut = b.words[:0], b.values[:0], 0, nil, false
	rest := b.text
	for line := range bytes.Lines(b.text) {
		b.lines, rest = b.lines+1, rest[len(line):]
		if b.lines <= b.titles || b.holdsNoRow(line) {
			continue
		}
		if b.refusal != nil {
			b.fault = b.refusal
			return
		}
		b.values = slices.Grow(b.values, b.dim)
		word, err := b.parseRow(b.values[len(b.values):][:b.dim], line)
		if err != nil {
			b.fault, b.cut = err, b.final && len(trimSpace(rest)) == 0 && b.isShort(line)
			return
		}
		b.words, b.values = append(b.words, string(word)), b.values[:len(b.values)+b.dim]
	}
}

// holdsNoRow is true of a blank line, a spreadsheet's empty row, and a comment in a table.
func (l layout) holdsNoRow(line []byte) bool {
	line = trimSpace(line)
	isEmpty := !slices.ContainsFunc(line, func(c byte) bool { return l.separator == 0 || c != l.separator })
	return isEmpty || l.wordless && bytes.HasPrefix(line, []byte("# "))
}

// parseRow fills row from a line that is not blank, and may overwrite the line. A blank word comes back empty.
func (l layout) parseRow(row []float32, line []byte) (word []byte, err error) {
	if l.separator != 0 {
		return l.parseCells(row, line)
	}
	trimmed := trimSpace(line)
	if l.wordless {
		if parseNumbers(row, trimmed) {
			return nil, nil
		}
		return nil, l.explainTableRow(row, trimmed)
	}
	word = trimmed[:max(0, bytes.IndexAny(trimmed, " \t"))]
	if len(word) > 0 && parseNumbers(row, trimmed[len(word):]) {
		return word, nil
	}
	if isSpace(line[0]) && parseNumbers(row, trimmed) {
		return nil, nil
	}
	return parseUnusualRow(row, trimmed)
}

func (l layout) isShort(line []byte) bool {
	fields := len(splitFields(line))
	if l.separator != 0 && !l.wordless { // parseCells has left the separator after the word
		fields++
	}
	return fields < l.dim || fields == l.dim && !l.wordless
}
