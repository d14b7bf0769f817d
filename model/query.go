package model

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sparselex/sparselex/internal/parallel"
	"github.com/sparselex/sparselex/internal/search"
	"github.com/sparselex/sparselex/vectors"
)

// Space chooses which of a model's representations is used.
type Space string

// The spaces.
const (
	DefaultSpace Space = ""
	DenseSpace   Space = "dense"
	CodeSpace    Space = "codes"
)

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
	target, err := s.load(to)
	if err != nil {
		return nil, err
	}
	answers, byHome := make([]Answer, len(queries)), map[string][]int{}
	for i, terms := range queries {
		if len(terms) == 0 {
			return nil, errors.New("a query has no words")
		}
		for _, term := range terms {
			if s.Space == DenseSpace && !m.Aligned && term.Language != to {
				return nil, fmt.Errorf("the dense vectors of a %s model are not aligned across languages; use --space codes", m.Method)
			}
			side, err := s.load(term.Language)
			if err != nil {
				return nil, err
			}
			if _, err := find(side.Vocabulary, term.Word); err != nil {
				answers[i].Err = err
			}
		}
		if answers[i].Err == nil {
			byHome[terms[0].Language] = append(byHome[terms[0].Language], i)
		}
	}
	for home, members := range byHome {
		if err := s.answer(ctx, answers, queries, members, s.sides[home], target); err != nil {
			return nil, err
		}
	}
	return answers, nil
}

type searcher struct {
	QueryOptions
	model *Model
	sides map[string]*side
}

type side struct {
	*vectors.Vocabulary
	points search.Points
}

func (m *Model) newSearcher(opts QueryOptions) (*searcher, error) {
	if opts.Space == DefaultSpace {
		if opts.Space = DenseSpace; !m.Aligned {
			opts.Space = CodeSpace
		}
	}
	if opts.Space != DenseSpace && opts.Space != CodeSpace || opts.Metric != Cosine && opts.Metric != CSLS || opts.Top < 1 {
		return nil, fmt.Errorf("the space (%q) must be dense or codes, the metric (%q) cosine or csls, and top (%d) at least 1", opts.Space, opts.Metric, opts.Top)
	}
	return &searcher{opts, m, map[string]*side{}}, parallel.CheckThreads(opts.Threads)
}

func (s *searcher) load(language string) (*side, error) {
	if loaded := s.sides[language]; loaded != nil {
		return loaded, nil
	}
	words, err := s.model.Words(language)
	if err != nil {
		return nil, err
	}
	var points search.Points
	if s.Space == DenseSpace {
		points.Dense, err = s.model.Vectors(language)
	} else {
		points.Sparse, err = s.model.Codes(language)
	}
	if err != nil {
		return nil, err
	}
	s.sides[language] = &side{vectors.NewVocabulary(language, words), points.Normalized()}
	return s.sides[language], nil
}

// answer searches for the queries whose first word is in the language home.
func (s *searcher) answer(ctx context.Context, answers []Answer, queries [][]Term, members []int, home, target *side) (err error) {
	own, spare := make([][]int, len(members)), 0
	points := target.points.Like(len(members), func(dst []float32, i int) {
		for _, term := range queries[members[i]] {
			side := s.sides[term.Language]
			row, _ := side.Find(term.Word)
			if side.points.AddTo(dst, term.Weight, row); side == target {
				own[i] = append(own[i], row)
			}
		}
		spare = max(spare, len(own[i]))
	})
	top := min(s.Top, target.points.Len())
	var lists []search.Best
	if s.Metric == CSLS {
		lists, err = search.TopCSLS(ctx, points, home.points, target.points, top+spare, s.Threads)
	} else {
		lists, err = search.Top(ctx, points, target.points, top+spare, nil, s.Threads)
	}
	for i, hits := range lists {
		answer := &answers[members[i]]
		if points.IsZero(i) {
			answer.Err = fmt.Errorf("%s:%s has a zero vector or an empty code, so nothing is near it", home.Language, queries[members[i]][0].Word)
			continue
		}
		hits = slices.DeleteFunc(hits, func(hit search.Hit) bool { return slices.Contains(own[i], hit.Row) })
		answer.Neighbors = named(hits[:min(len(hits), top)], target.Words)
	}
	return err
}

func named(hits search.Best, words []string) []Scored {
	scored := make([]Scored, len(hits))
	for i, hit := range hits {
		scored[i] = Scored{words[hit.Row], hit.Score}
	}
	return scored
}

// find returns a word's row, or an error that suggests near spellings.
func find(vocabulary *vectors.Vocabulary, word string) (int, error) {
	if row, found := vocabulary.Find(word); found {
		return row, nil
	}
	var near []string
	for _, hit := range search.NewSpeller(vocabulary.Words).Closest(word, 3) {
		if int(-hit.Score) <= 1+utf8.RuneCountInString(word)/4 {
			near = append(near, fmt.Sprintf("%q", vocabulary.Words[hit.Row]))
		}
	}
	if near == nil {
		return 0, fmt.Errorf("%s has no word %q", vocabulary.Language, word)
	}
	return 0, fmt.Errorf("%s has no word %q; did you mean %s?", vocabulary.Language, word, strings.Join(near, " or "))
}
