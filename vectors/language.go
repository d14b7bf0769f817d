package vectors

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sparselex/sparselex/internal/machine/memory"
)

// Language is one language's input to a method, which does not change it.
type Language struct {
	Name    string
	Set     *Set     // the most frequent words first
	Lexicon *Lexicon // between this language and the source; without one, identical spellings stand in
	// Each of these files is read if its field above is nil.
	SetPath, LexiconPath string
	// Owned hands the Set over after all, so that rows larger than memory need no copy.
	Owned bool
}

// Read returns the caller's own copy of the language's vectors. A Set is treated as its file would be.
// Unless opts.Labels or opts.Words keeps them, rows with a blank word are skipped, and so are the later rows of a repeated one.
func (l Language) Read(ctx context.Context, opts ReadOptions) (*Set, error) {
	opts.distinct = !opts.Labels && opts.Words == ""
	if l.Set == nil {
		return Read(ctx, l.SetPath, opts)
	}
	name := "the vectors of " + l.Name
	if err := l.Set.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	words, rows := l.Set.Words, l.Set.Rows
	if words != nil && opts.distinct {
		return newCollector(rows.Cols, rows.Rows, opts).collect(name, words, rows)
	}
	if opts.MaxWords > 0 && opts.MaxWords < rows.Rows {
		words, rows = words[:min(len(words), opts.MaxWords)], rows.RowRange(0, opts.MaxWords)
	}
	if l.Owned {
		return &Set{words, rows}, nil
	}
	if err := memory.Check(4*float64(len(rows.Data)), "a copy of "+name, tooLargeRemedy); err != nil {
		return nil, err
	}
	return &Set{slices.Clone(words), rows.Clone()}, nil
}

func (s *Set) check() error {
	switch rows := s.Rows; {
	case rows == nil || rows.Rows < 1 || rows.Cols < 1:
		return errors.New("there are none; give a row for each word")
	case len(rows.Data) != rows.Rows*rows.Cols:
		return fmt.Errorf("%d values cannot be %d×%d", len(rows.Data), rows.Rows, rows.Cols)
	case s.Words != nil && len(s.Words) != rows.Rows:
		return fmt.Errorf("there are %d words but %d rows; give one word for each row", len(s.Words), rows.Rows)
	}
	return checkFinite(s.Words, s.Rows, 1)
}
