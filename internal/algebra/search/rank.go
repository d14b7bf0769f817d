package search

import (
	"context"
	"math"
	"slices"
)

// Quiz asks how far down each query's list of candidates its best answer stands.
// Of equal scores, the earlier row is ahead. A query of length zero has an infinite rank.
type Quiz struct {
	Queries, Candidates Points
	Answers             [][]int // for each query, one or more rows of Candidates
	Threads             int
}

// Ranks returns each query's rank, from 1, by cosine less handicap[candidate]. handicap may be nil.
func (q Quiz) Ranks(ctx context.Context, handicap []float32) ([]float64, error) {
	if handicap == nil {
		handicap = make([]float32, q.Candidates.Len())
	}
	best, err := q.bestAnswers(ctx, handicap)
	if err != nil {
		return nil, err
	}
	return q.ranksOf(ctx, best, handicap)
}

func (q Quiz) answerRows() []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(q.Answers...))))
}

func (q Quiz) bestAnswers(ctx context.Context, handicap []float32) ([]Hit, error) {
	rows, best := q.answerRows(), slices.Repeat([]Hit{{Score: float32(math.Inf(-1))}}, len(q.Answers))
	return best, scanAll(ctx, q.Queries, q.Candidates.Select(rows), q.Threads, func(query, first int, cosines []float32) {
		for _, row := range q.Answers[query] {
			if at, found := slices.BinarySearch(rows[first:][:len(cosines)], row); found {
				if hit := (Hit{row, cosines[at] - handicap[row]}); hit.isAhead(best[query]) {
					best[query] = hit
				}
			}
		}
	})
}

func (h Hit) isAhead(other Hit) bool {
	return h.Score > other.Score || h.Score == other.Score && h.Row < other.Row
}

func (q Quiz) ranksOf(ctx context.Context, best []Hit, handicap []float32) ([]float64, error) {
	ranks := slices.Repeat([]float64{1}, len(best))
	for query := range ranks {
		if q.Queries.IsZero(query) {
			ranks[query] = math.Inf(1)
		}
	}
	return ranks, scanAll(ctx, q.Queries, q.Candidates, q.Threads, func(query, first int, cosines []float32) {
		answer, less := best[query], handicap[first:]
		before, after := min(max(answer.Row-first, 0), len(cosines)), min(max(answer.Row-first+1, 0), len(cosines))
		justBelow := math.Nextafter32(answer.Score, float32(math.Inf(-1)))
		ranks[query] += float64(countAbove(cosines[:before], less, justBelow) + countAbove(cosines[after:], less[after:], answer.Score))
	})
}

// countAbove counts the j for which cosines[j] − less[j] is above bar.
func countAbove(cosines, less []float32, bar float32) (count int) {
	less = less[:len(cosines)]
	for j, cosine := range cosines {
		above := 0
		if cosine-less[j] > bar { // compiles without a branch
			above = 1
		}
		count += above
	}
	return count
}
