package model

import (
	"context"
	"fmt"

	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/option"
)

// Space chooses which of a model's representations is used.
type Space string

// The spaces.
const (
	DefaultSpace Space = ""
	DenseSpace   Space = "dense"
	CodeSpace    Space = "codes"
)

// Check rejects an unknown space.
func (s Space) Check() error {
	if s != DefaultSpace && s != DenseSpace && s != CodeSpace {
		return option.Errorf("{space} is %q; it must be dense or codes", s)
	}
	return nil
}

// Metric is a measure of closeness.
type Metric string

// The metrics.
const (
	Cosine Metric = "cosine"
	// CSLS discounts words that are close to everything (Conneau et al. 2018).
	// Its cost is quadratic, so it looks at each language's first 200,000 words only.
	CSLS Metric = "csls"
)

// QueryOptions configure Nearest. Start from DefaultQueryOptions.
type QueryOptions struct {
	Space   Space // by default, dense vectors if they are aligned, and otherwise codes
	Metric  Metric
	Top     int
	Threads int
}

// DefaultQueryOptions asks for the five nearest words by cosine.
func DefaultQueryOptions() QueryOptions {
	return QueryOptions{Metric: Cosine, Top: 5, Threads: parallel.DefaultThreads()}
}

// Term is a word in a query, which is a weighted sum of unit-length vectors.
type Term struct {
	Language, Word string
	Weight         float32
}

// Scored is a word with its score or coefficient.
type Scored struct {
	Word  string  `json:"word"`
	Score float32 `json:"score"`
	Row   int32   `json:"row"` // from 0. Where labels repeat, LABEL@ROW names one in a query.
}

// Answer holds the words nearest to one query, or why there are none.
type Answer struct {
	Neighbors []Scored
	Err       error
}

// Translate returns the words of the language to that are nearest to one word of the language from.
func (m *Model) Translate(ctx context.Context, from, word, to string, opts QueryOptions) ([]Scored, error) {
	answers, err := m.Nearest(ctx, [][]Term{{{from, word, 1}}}, to, opts)
	if err != nil {
		return nil, err
	}
	return answers[0].Neighbors, answers[0].Err
}

// Nearest answers each query with the nearest words of the language to, other than the query's own.
func (m *Model) Nearest(ctx context.Context, queries [][]Term, to string, opts QueryOptions) ([]Answer, error) {
	s, err := m.newSearcher(opts)
	if err != nil {
		return nil, err
	}
	target, err := s.load(ctx, to)
	if err != nil {
		return nil, err
	}
	answers, byHome := make([]Answer, len(queries)), map[string][]sum{}
	for i, terms := range queries {
		found, err := s.lookUp(ctx, terms, to, &answers[i])
		if err != nil {
			return nil, err
		}
		if answers[i].Err == nil {
			byHome[terms[0].Language] = append(byHome[terms[0].Language], found)
		}
	}
	for home, sums := range byHome {
		points := target.Like(len(sums), func(dst []float32, i int) {
			for _, word := range sums[i].addends {
				word.AddTo(dst, word.weight, word.row)
			}
		})
		if err := s.answer(ctx, points, sums, home, target); err != nil {
			return nil, err
		}
	}
	return answers, nil
}

// NearestTo is Nearest for queries that are not stored words: rows in the model's space, as Vectors
// returns them, or their codes. One of the two may be nil, and then the default space is the other's.
// from is the language that they belong to. No word is left out of an answer.
func (m *Model) NearestTo(ctx context.Context, rows *matrix.Dense, codes *matrix.CSR, from, to string, opts QueryOptions) ([]Answer, error) {
	switch {
	case opts.Space != DefaultSpace:
	case rows == nil:
		opts.Space = CodeSpace
	case codes == nil:
		opts.Space = DenseSpace
	}
	s, err := m.newSearcher(opts)
	if err != nil {
		return nil, err
	}
	if err := s.checkComparable(from, to); err != nil {
		return nil, err
	}
	target, err := s.load(ctx, to)
	if err != nil {
		return nil, err
	}
	queries, err := s.unitQueries(rows, codes, target.Dim())
	if err != nil {
		return nil, err
	}
	answers, sums := make([]Answer, queries.Len()), make([]sum, queries.Len())
	for i := range sums {
		sums[i] = sum{name: fmt.Sprint("query ", i), answer: &answers[i]}
	}
	return answers, s.answer(ctx, queries, sums, from, target)
}
