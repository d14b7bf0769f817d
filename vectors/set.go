// Package vectors reads and writes word vectors and lexicons.
//
// Words are byte strings. They are kept exactly as found, valid UTF-8 or not.
package vectors

import (
	"cmp"
	"fmt"
	"math"

	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/matrix"
)

const tooLargeRemedy = "keep the most frequent words with {max-words}"

// Set is a list of words with one row each.
type Set struct {
	Words []string // nil for rows that came without words
	Rows  *matrix.Dense
}

// Files names one language's inputs.
type Files struct {
	Language string
	Vectors  string
	Lexicon  string // between this language and the source; if empty, identical spellings stand in
}

// collector builds a Set from rows in file order.
type collector struct {
	Set
	opts          ReadOptions
	seen          map[string]struct{}
	wordless      bool
	found         int // rows met, skipped ones included
	blank         int
	firstRepeated string
	tooLarge      error
}

// newCollector makes room for about the expected number of rows.
func newCollector(dim, expected int, opts ReadOptions) *collector {
	if opts.MaxWords > 0 {
		expected = min(expected, opts.MaxWords)
	}
	const perWord = 80
	tooLarge := memory.Check(float64(expected)*float64(4*dim+perWord), "reading it", tooLargeRemedy)
	if tooLarge != nil {
		expected = 0
	}
	c := &collector{Set: Set{make([]string, 0, expected), &matrix.Dense{Cols: dim, Data: memory.Large[float32](expected * dim)[:0]}}, opts: opts, tooLarge: tooLarge}
	if opts.distinct {
		const maxPresized = 1 << 18 // unlike a slice's, a map's spare room is touched
		c.seen = make(map[string]struct{}, min(expected, maxPresized))
	}
	return c
}

func (c *collector) full() bool {
	return c.tooLarge != nil || c.opts.MaxWords > 0 && len(c.Words) >= c.opts.MaxWords
}

func (c *collector) add(word string, row []float32) {
	c.found++
	if c.tooLarge != nil || c.opts.distinct && !c.wordless && !c.admit(word) {
		return
	}
	mostRows := min(cmp.Or(c.opts.MaxWords, math.MaxInt), math.MaxInt/len(row))
	c.Rows.Data, c.tooLarge = memory.Grow(c.Rows.Data, len(row), mostRows*len(row), tooLargeRemedy)
	if c.tooLarge != nil {
		return
	}
	c.Words, c.Rows.Data = append(c.Words, word), append(c.Rows.Data, row...)
	c.Rows.Rows++
}

// collect adds rows that are all at hand, and finishes.
func (c *collector) collect(path string, words []string, rows *matrix.Dense) (*Set, error) {
	for i := 0; i < rows.Rows && !c.full(); i++ {
		c.add(words[i], rows.Row(i))
	}
	return c.finish(path, -1)
}

// admit reports whether word is neither blank nor a repeat.
func (c *collector) admit(word string) bool {
	if word == "" {
		c.blank++
		return false
	}
	c.seen[word] = struct{}{}
	isNew := len(c.seen) > len(c.Words)
	if !isNew {
		c.firstRepeated = cmp.Or(c.firstRepeated, word)
	}
	return isNew
}

// finish compares what was found with the count that the file declared, -1 if it did not.
func (c *collector) finish(path string, declared int) (*Set, error) {
	switch {
	case c.tooLarge != nil:
		return nil, fmt.Errorf("%s: %w", path, c.tooLarge)
	case c.found < declared && !c.full():
		return nil, fmt.Errorf("%s: %w", path, truncated(declared, c.found))
	case len(c.Words) == 0:
		return nil, fmt.Errorf("%s holds no vectors; check that it is the right file", path)
	case c.found > declared && declared >= 0:
		c.opts.warn("%s: the header declares %d rows but there are more; read %d", path, declared, c.found)
	}
	if c.blank > 0 {
		c.opts.warn("%s: skipped %d rows whose word is blank", path, c.blank)
	}
	if repeats := c.found - c.blank - len(c.Words); repeats > 0 {
		c.opts.warn("%s: skipped %d rows that repeat an earlier word, such as %q", path, repeats, c.firstRepeated)
	}
	if c.wordless {
		c.Words = nil
	}
	return &Set{c.Words, c.Rows}, nil
}

func truncated(declared, found int) error {
	return fmt.Errorf("the file is truncated: its header declares %d rows but it holds %d; copy or download it again, or correct the header", declared, found)
}
