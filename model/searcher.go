package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/search"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/option"
)

// searcher serves one call. It holds the sides that the call uses, whatever the index drops meanwhile.
type searcher struct {
	QueryOptions
	model *Model
	sides map[string]*side
}

// side is one language in one space, with its rows at unit length.
type side struct {
	*search.Index
	language string
	labels   *labels
}

// sum is a query whose words have been found.
type sum struct {
	name    string // for an error
	addends []addend
	own     []int // the rows of the target that it is made of, which are no answer
	answer  *Answer
}

// addend is a word's row, which may be one that its subwords gave it.
type addend struct {
	search.Points
	row    int
	weight float32
}

func (m *Model) newSearcher(opts QueryOptions) (*searcher, error) {
	switch {
	case opts.Space != DefaultSpace:
	case m.Aligned:
		opts.Space = DenseSpace
	default:
		opts.Space = CodeSpace
	}
	if opts.Metric != Cosine && opts.Metric != CSLS {
		return nil, option.Errorf("{metric} is %q; it must be cosine or csls", opts.Metric)
	}
	return &searcher{opts, m, map[string]*side{}}, errors.Join(opts.Space.Check(), option.AtLeast("top", opts.Top, 1), parallel.CheckThreads(opts.Threads))
}

func (s *searcher) checkComparable(from, to string) error {
	_, err := s.model.Lookup(from)
	return cmp.Or(s.model.CheckComparable(s.Space, from, to), err)
}

// CheckComparable rejects a comparison of languages that do not share the space.
func (m *Manifest) CheckComparable(space Space, languages ...string) error {
	if space == DenseSpace && !m.Aligned && slices.ContainsFunc(languages, func(name string) bool { return name != languages[0] }) {
		return option.Errorf("the dense vectors of a %s model are not aligned across languages; use {space=codes}", m.Method)
	}
	return nil
}

func (s *searcher) load(ctx context.Context, language string) (*side, error) {
	if loaded := s.sides[language]; loaded != nil {
		return loaded, nil
	}
	loaded, err := keep(ctx, &s.model.index, key{kind: "side", language: s.model.version(language), space: s.Space}, (*side).Bytes, func() (*side, error) {
		l, err := s.model.labels(language)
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
		return &side{search.NewIndex(points.Normalized()), language, l}, nil
	})
	s.sides[language] = loaded
	return loaded, err
}

// lookUp finds a query's words. One that is missing spoils only that query's answer.
func (s *searcher) lookUp(ctx context.Context, terms []Term, to string, answer *Answer) (sum, error) {
	if len(terms) == 0 {
		return sum{}, errors.New("a query has no words")
	}
	found := sum{name: terms[0].Language + ":" + terms[0].Word, answer: answer}
	for _, term := range terms {
		if err := s.checkComparable(term.Language, to); err != nil {
			return sum{}, err
		}
		side, err := s.load(ctx, term.Language)
		if err != nil {
			return sum{}, err
		}
		word := addend{side.Points, 0, term.Weight}
		switch made, err := s.model.compose(ctx, side.labels.vocabulary(), term.Word, s.Space); {
		case err != nil:
			return sum{}, err
		case made == nil:
			word.row, err = side.labels.find(term.Word)
			answer.Err = cmp.Or(err, answer.Err)
			if term.Language == to {
				found.own = append(found.own, word.row)
			}
		case s.Space == DenseSpace:
			word.Points = search.Points{Dense: made.Vectors}.Normalized()
		default:
			word.Points = search.Points{Sparse: made.Codes}.Normalized()
		}
		found.addends = append(found.addends, word)
	}
	return found, nil
}

// answer searches for queries of the language home, which has a sum for each.
func (s *searcher) answer(ctx context.Context, queries search.Points, sums []sum, home string, target *side) error {
	top, spare := min(s.Top, target.Len()), 0
	for _, q := range sums {
		spare = max(spare, len(q.own))
	}
	lists, err := s.search(ctx, queries, home, target, top+spare)
	if err != nil {
		return err
	}
	for i, q := range sums {
		if queries.IsZero(i) {
			q.answer.Err = fmt.Errorf("%s has a zero vector or an empty code, so nothing is near it", q.name)
			continue
		}
		hits := slices.DeleteFunc(lists[i], func(hit search.Hit) bool { return slices.Contains(q.own, hit.Row) })
		q.answer.Neighbors = named(hits[:min(len(hits), top)], target.labels.words)
	}
	return nil
}

// search returns the k best rows of target for each query of the language home.
func (s *searcher) search(ctx context.Context, queries search.Points, home string, target *side, k int) ([]search.Best, error) {
	if s.Metric == Cosine {
		return target.Top(ctx, queries, k, nil, s.Threads)
	}
	pair := key{kind: "csls", language: s.model.version(target.language), home: s.model.version(home), space: s.Space}
	csls, err := keep(ctx, &s.model.index, pair, (*search.CSLS).Bytes, func() (*search.CSLS, error) {
		own, err := s.load(ctx, home)
		if err != nil {
			return nil, err
		}
		return search.NewCSLS(own.Points, target.Index), nil
	})
	if err != nil {
		return nil, err
	}
	return csls.Top(ctx, queries, k, s.Threads)
}

// unitQueries checks those of a caller's queries that are in the searcher's space, and copies them at unit length.
func (s *searcher) unitQueries(rows *matrix.Dense, codes *matrix.CSR, dim int) (search.Points, error) {
	var queries search.Points
	switch {
	case s.Space == DenseSpace && rows != nil:
		queries.Dense = rows
	case s.Space == CodeSpace && codes != nil:
		queries.Sparse = codes
	default:
		return search.Points{}, fmt.Errorf("the space is %s, but no queries in it were given", s.Space)
	}
	if queries.Dim() != dim {
		return search.Points{}, fmt.Errorf("the queries have %d columns, but the model's %s space has %d", queries.Dim(), s.Space, dim)
	}
	if queries.NonFiniteRow() >= 0 {
		return search.Points{}, errors.New("a query holds NaN or an infinity")
	}
	return queries.Unit(), nil
}
