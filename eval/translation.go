package eval

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sparselex/sparselex/internal/job"
	"github.com/sparselex/sparselex/internal/parallel"
	"github.com/sparselex/sparselex/internal/search"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/vectors"
)

// Precision scores a set of words by the rank of each one's best translation.
type Precision struct {
	Words int     `json:"words"`
	At1   float64 `json:"p_at_1"` // in percent, like the next two
	At5   float64 `json:"p_at_5"`
	At10  float64 `json:"p_at_10"`
	MRR   float64 `json:"mrr"` // the mean of 1/rank
}

// TranslationResult scores the lexicon's distinct words that are in the vocabulary with a translation in it.
type TranslationResult struct {
	Precision
	Interval Interval `json:"p_at_1_interval"`
	Coverage float64  `json:"coverage"` // the share of the lexicon's distinct words that were scored
	// Alike are the words that have a translation of the same spelling, and Different the others.
	Alike     Precision `json:"spelled_alike"`
	Different Precision `json:"spelled_differently"`
	// EditDistance is the baseline that ranks by spelling alone. Its MRR counts ranks up to 10.
	EditDistance Precision `json:"edit_distance"`
}

// Translation ranks the whole vocabulary of the language to for each word that
// the lexicon translates. With vectors.FromFirst, its first column is the language from.
func (s *Subject) Translation(ctx context.Context, from, to string, lexicon *vectors.Lexicon, order vectors.Order, metric model.Metric) (*TranslationResult, error) {
	if from == to || s.names == nil || metric != model.Cosine && metric != model.CSLS {
		return nil, fmt.Errorf("translation needs cosine or csls, and two languages of a model or of a file with words such as en:dog; got %s, %s and %s of %s", metric, from, to, s.path)
	}
	sides, err := s.shared(from, to)
	if err != nil {
		return nil, err
	}
	matching, err := (&job.Loader{BuildOptions: model.BuildOptions{Warn: s.opts.Warn, Order: order}}).Match(lexicon, sides[0].Vocabulary, sides[1].Vocabulary)
	if err != nil {
		return nil, err
	}
	var queries []int
	answers := map[int][]int{}
	for _, pair := range matching.Pairs {
		if answers[pair.From] == nil {
			queries = append(queries, pair.From)
		}
		answers[pair.From] = append(answers[pair.From], pair.To)
	}
	s.progress(from+"-"+to, 0, 1)
	ranks, err := s.rank(ctx, sides[0].rows.Unit(), sides[1].rows.Unit(), queries, answers, metric)
	if err != nil {
		return nil, err
	}
	bySpelling, err := s.rankSpellings(ctx, sides[0].Words, sides[1].Words, queries, answers)

	var alike, different, hits []float64
	for i, query := range queries {
		if hits = append(hits, oneIf(ranks[i] == 1)); slices.ContainsFunc(answers[query], func(row int) bool { return sides[1].Words[row] == sides[0].Words[query] }) {
			alike = append(alike, ranks[i])
		} else {
			different = append(different, ranks[i])
		}
	}
	listed := map[string]bool{}
	for _, entry := range lexicon.Entries {
		listed[map[bool]string{false: entry.Left, true: entry.Right}[matching.Swapped]] = true
	}
	result := &TranslationResult{
		Precision: precision(ranks), Coverage: float64(len(queries)) / float64(len(listed)),
		Alike: precision(alike), Different: precision(different), EditDistance: precision(bySpelling),
	}
	_, result.Interval = percentage(s.opts.Seed, hits, nil)
	return result, err
}

// shared loads languages that must share a space.
func (s *Subject) shared(names ...string) (languages []*language, err error) {
	for _, name := range names {
		l, err := s.language(name)
		if err != nil {
			return nil, err
		}
		languages = append(languages, l)
	}
	return languages, s.checkShared(slices.Clone(names)...)
}

// rank returns the rank, from 1, of each query's best answer. Of equal scores, the earlier row wins.
func (s *Subject) rank(ctx context.Context, from, to search.Points, queries []int, answers map[int][]int, metric model.Metric) (ranks []float64, err error) {
	handicap := make([]float32, to.Len())
	if metric == model.CSLS {
		to = to.Head(search.CSLSWords)
		if handicap, err = search.Handicap(ctx, to, from, s.opts.Threads); err != nil {
			return nil, err
		}
	}
	points, best := from.Select(queries), search.NewBest(len(queries), 1)
	err = search.Scan(ctx, points, to, s.opts.Threads, func(i, first int, cosines []float32) {
		for _, row := range answers[queries[i]] {
			if row >= first && row < first+len(cosines) {
				best[i].Offer(row, cosines[row-first]-handicap[row])
			}
		}
	})
	if err != nil {
		return nil, err
	}
	ranks = slices.Repeat([]float64{1}, len(queries))
	return ranks, search.Scan(ctx, points, to, s.opts.Threads, func(i, first int, cosines []float32) {
		if len(best[i]) == 0 || points.IsZero(i) {
			ranks[i] = math.Inf(1)
			return
		}
		answer, ahead := best[i][0], 0
		for j, cosine := range cosines {
			if score := cosine - handicap[first+j]; score > answer.Score || score == answer.Score && first+j < answer.Row {
				ahead++
			}
		}
		ranks[i] += float64(ahead)
	})
}

func (s *Subject) rankSpellings(ctx context.Context, from, to []string, queries []int, answers map[int][]int) ([]float64, error) {
	speller, ranks := search.NewSpeller(to), slices.Repeat([]float64{math.Inf(1)}, len(queries))
	return ranks, parallel.Ranges(ctx, s.opts.Threads, len(queries), 1, func(_, i, _ int) {
		if at := slices.IndexFunc(speller.Closest(from[queries[i]], 10), func(hit search.Hit) bool { return slices.Contains(answers[queries[i]], hit.Row) }); at >= 0 {
			ranks[i] = float64(at + 1)
		}
	})
}

func precision(ranks []float64) Precision {
	p, n := Precision{Words: len(ranks)}, float64(max(len(ranks), 1))
	for _, rank := range ranks {
		p.At1, p.At5, p.At10, p.MRR = p.At1+oneIf(rank <= 1), p.At5+oneIf(rank <= 5), p.At10+oneIf(rank <= 10), p.MRR+1/rank
	}
	p.At1, p.At5, p.At10, p.MRR = 100*p.At1/n, 100*p.At5/n, 100*p.At10/n, p.MRR/n
	return p
}
