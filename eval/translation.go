package eval

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/search"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/internal/run/job"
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
	// EstimatedRanks counts the words whose rank is known to be past 10, and enters MRR as an estimate. Only large vocabularies have any.
	EstimatedRanks int `json:"estimated_ranks"`
	// Alike are the words that have a translation of the same spelling, and Different the others.
	Alike     Precision `json:"spelled_alike"`
	Different Precision `json:"spelled_differently"`
	// EditDistance is the baseline that ranks by spelling alone. Its MRR counts ranks up to 10.
	EditDistance Precision `json:"edit_distance"`
}

// Translation ranks the words of the language to for each word that the lexicon translates. As in MUSE,
// each language is cut to 200,000 words, and of those that differ only in case, the first stands for all.
// With vectors.FromFirst, its first column is the language from.
func (s *Subject) Translation(ctx context.Context, from, to string, lexicon *vectors.Lexicon, order vectors.Order, metric model.Metric) (*TranslationResult, error) {
	if from == to || s.names == nil || metric != model.Cosine && metric != model.CSLS {
		return nil, fmt.Errorf("translation needs cosine or csls, and two languages of a model or of a file with words such as en:dog; got %s, %s and %s of %s", metric, from, to, s.path)
	}
	left, leftErr := s.language(from)
	right, err := s.language(to)
	if err := cmp.Or(leftErr, err, s.checkShared(from, to)); err != nil {
		return nil, err
	}
	cased := casedWords(lexicon)
	source, target := newWordList(left, cased), newWordList(right, cased)
	matching, err := s.match(lexicon, order, source, target)
	if err != nil {
		return nil, err
	}
	queries, answers := groupByWord(matching.Pairs)
	s.progress(from+"-"+to, 0, 1)
	ranks, estimated, err := s.rank(ctx, source.unitRows(), target.unitRows(), queries, answers, metric)
	if err != nil {
		return nil, err
	}
	bySpelling, err := s.rankSpellings(ctx, source.Words, target.Words[:target.ranked()], queries, answers)

	var alike, different, hits []float64
	for i, query := range queries {
		hits = append(hits, oneIf(ranks[i] == 1))
		if slices.ContainsFunc(answers[i], func(row int) bool { return lowerCase(target.Words[row]) == lowerCase(source.Words[query]) }) {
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
		Precision: precision(ranks), EstimatedRanks: estimated, Coverage: float64(len(queries)) / float64(len(listed)),
		Alike: precision(alike), Different: precision(different), EditDistance: precision(bySpelling),
	}
	_, result.Interval = percentage(s.opts.Seed, hits, nil)
	return result, err
}

// match leaves out the pairs with a word that is not ranked.
func (s *Subject) match(lexicon *vectors.Lexicon, order vectors.Order, from, to wordList) (*vectors.Matching, error) {
	matching, err := (&job.Loader{BuildOptions: model.BuildOptions{Warn: s.opts.Warn, Order: order}}).Match(lexicon, from.Vocabulary, to.Vocabulary)
	if err != nil {
		return nil, err
	}
	found := len(matching.Pairs)
	matching.Pairs = slices.DeleteFunc(matching.Pairs, func(pair vectors.Pair) bool { return pair.From >= from.ranked() || pair.To >= to.ranked() })
	if len(matching.Pairs) == 0 {
		return nil, fmt.Errorf("%s: every pair has a word past the first 200,000 of its language, and only those are ranked; put the most frequent words first", lexicon.Path)
	}
	if left := found - len(matching.Pairs); left > 0 {
		s.warn("%s: left out %d of %d pairs, as MUSE does, for a word past the first 200,000 of its language", lexicon.Path, left, found)
	}
	return matching, nil
}

// groupByWord lists the distinct words that are translated, and the translations of each.
func groupByWord(pairs []vectors.Pair) (queries []int, answers [][]int) {
	places := map[int]int{}
	for _, pair := range pairs {
		if _, known := places[pair.From]; !known {
			places[pair.From], queries, answers = len(queries), append(queries, pair.From), append(answers, nil)
		}
		answers[places[pair.From]] = append(answers[places[pair.From]], pair.To)
	}
	return queries, answers
}

func (s *Subject) rank(ctx context.Context, from, to search.Points, queries []int, answers [][]int, metric model.Metric) (ranks []float64, estimated int, err error) {
	quiz := search.Quiz{Queries: from.Select(queries), Candidates: to, Answers: answers, Threads: s.opts.Threads}
	if metric == model.CSLS {
		return quiz.CSLSRanks(ctx, from)
	}
	ranks, err = quiz.Ranks(ctx, nil)
	return ranks, 0, err
}

func (s *Subject) rankSpellings(ctx context.Context, from, to []string, queries []int, answers [][]int) ([]float64, error) {
	speller, ranks := search.NewSpeller(to), make([]float64, len(queries))
	return ranks, parallel.Ranges(ctx, s.opts.Threads, len(queries), 1, func(_, i, _ int) {
		ranks[i] = speller.Rank(from[queries[i]], answers[i], 10)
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
