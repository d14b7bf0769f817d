package model

import (
	"cmp"
	"context"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/search"
	"github.com/sparselex/sparselex/vectors"
)

// InduceOptions configure Induce.
type InduceOptions struct {
	Space    Space // by default, dense vectors if they are aligned, and otherwise codes
	Mutual   bool  // keep only the words that are each other's nearest
	MaxWords int   // if above 0, only each language's first words count; 200,000 do at most
	Threads  int
}

// Induce pairs each word of from with its nearest word of to by CSLS, and lists the pairs by falling CSLS.
// A pair's weight is its cosine. Pairs at a cosine of 0 or less, as with an empty code, are left out.
func (m *Model) Induce(ctx context.Context, from, to string, opts InduceOptions) ([]vectors.Entry, error) {
	s, err := m.newSearcher(QueryOptions{Space: opts.Space, Metric: CSLS, Top: 1, Threads: opts.Threads})
	if err != nil {
		return nil, err
	}
	if err := s.checkComparable(from, to); err != nil {
		return nil, err
	}
	limit := search.CSLSWords
	if opts.MaxWords > 0 {
		limit = min(limit, opts.MaxWords)
	}
	var sides [2]*side
	var rows [2][]int // that are not zero
	for i, language := range []string{from, to} {
		if sides[i], err = s.load(ctx, language); err != nil {
			return nil, err
		}
		rows[i] = sides[i].NonZero(limit)
	}
	if rows[0] == nil || rows[1] == nil {
		return nil, nil
	}
	links, err := search.Links(ctx, sides[0].Select(rows[0]), sides[1].Select(rows[1]), opts.Mutual, opts.Threads)
	slices.SortStableFunc(links, func(a, b search.Link) int { return cmp.Compare(b.Margin, a.Margin) })
	var entries []vectors.Entry
	for _, l := range links {
		if l.Cosine > 1e-4 { // less is rounding
			entries = append(entries, vectors.Entry{Left: sides[0].labels.words[rows[0][l.From]], Right: sides[1].labels.words[rows[1][l.To]], Weight: l.Cosine})
		}
	}
	return entries, err
}
