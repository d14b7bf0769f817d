package search

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

const (
	// exactDepth is the rank down to which CSLSRanks is always exact.
	exactDepth = 10
	// Up to so many pairs of words, all neighbourhoods take a few seconds.
	affordablePairs = 1 << 31
	// Deeper ranks are made exact, the shallowest first, until all exact ranks sum to this share of the candidates.
	deepShare = 1.0 / 40
	// So many complete neighbourhoods show how a handicap follows from its first floor.
	calibrationWords = 512
	// rounding covers the difference between two float32 sums of one cosine.
	rounding = 1e-4
)

// CSLSRanks returns each query's rank by CSLS. home is the queries' own language.
//
// A deep rank depends on nearly every candidate's neighbourhood. So in large vocabularies, some
// ranks are only proved to be past 10, and then estimated from a sample of home. It says how many.
func (q Quiz) CSLSRanks(ctx context.Context, home Points) (ranks []float64, estimated int, err error) {
	home = home.Head(CSLSWords)
	if int64(home.Len())*int64(q.Candidates.Len()) <= affordablePairs {
		handicap, err := NewIndex(home).Handicap(ctx, q.Candidates, q.Threads)
		if err != nil {
			return nil, 0, err
		}
		ranks, err = q.Ranks(ctx, handicap)
		return ranks, 0, err
	}
	r, err := newRanker(ctx, q, home)
	if err != nil {
		return nil, 0, err
	}
	return r.rank(ctx, deepShare*float64(q.Candidates.Len()))
}

// ranker ranks by CSLS, and completes only the neighbourhoods that can change a rank.
type ranker struct {
	Quiz
	near  *neighborhoods
	guess []float32 // at each candidate's handicap
	best  []Hit     // each query's best answer, with its true score
}

func newRanker(ctx context.Context, q Quiz, home Points) (*ranker, error) {
	near, err := newNeighborhoods(ctx, q.Candidates, home, q.Threads)
	if err != nil {
		return nil, err
	}
	r := &ranker{Quiz: q, near: near, guess: near.floors()}
	sample := slices.DeleteFunc(strided(0, len(r.guess), len(r.guess)/calibrationWords+1), near.isComplete)
	if err := near.complete(ctx, slices.Concat(sample, q.answerRows()), q.Threads); err != nil {
		return nil, err
	}
	r.calibrate(sample)
	r.best, err = q.bestAnswers(ctx, r.handicaps())
	return r, err
}

// calibrate turns first floors into guesses, by the line that fits a complete sample.
func (r *ranker) calibrate(sample []int) {
	floors, handicaps := make([]float64, len(sample)), make([]float64, len(sample))
	for i, row := range sample {
		floors[i], handicaps[i] = float64(r.guess[row]), float64(r.near.floor(row))
	}
	intercept, slope := stat.LinearRegression(floors, handicaps, nil, false)
	if math.IsNaN(slope) || math.IsInf(slope, 0) { // the floors are all equal
		return
	}
	for row, floor := range r.guess {
		r.guess[row] = float32(intercept + slope*float64(floor))
	}
}

// handicaps are true for complete candidates. For the others they are guesses, and never below the floor.
func (r *ranker) handicaps() []float32 {
	handicaps := r.near.floors()
	for row, guess := range r.guess {
		if !r.near.isComplete(row) {
			handicaps[row] = max(handicaps[row], guess)
		}
	}
	return handicaps
}

// rank makes ranks past exactDepth exact too, as long as the exact ranks sum to no more than budget.
func (r *ranker) rank(ctx context.Context, budget float64) (ranks []float64, estimated int, err error) {
	guessed, err := r.ranksOf(ctx, r.best, r.handicaps())
	if err != nil {
		return nil, 0, err
	}
	shallow, deep := splitByDepth(guessed, budget)
	if err := r.settle(ctx, shallow); err != nil {
		return nil, 0, err
	}
	unproved, err := r.proveDeep(ctx, deep)
	if err != nil {
		return nil, 0, err
	}
	if err := r.settle(ctx, unproved); err != nil {
		return nil, 0, err
	}
	ranks, err = r.ranksOf(ctx, r.best, r.handicaps())
	return ranks, len(deep) - len(unproved), err
}

// splitByDepth leaves out the queries with an infinite rank.
func splitByDepth(ranks []float64, budget float64) (shallow, deep []int) {
	order := strided(0, len(ranks), 1)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(ranks[a], ranks[b]) })
	for _, query := range order {
		switch rank := ranks[query]; {
		case math.IsInf(rank, 1):
		case rank <= max(budget, 2*exactDepth): // so near the depth, a proof would cost as much
			shallow, budget = append(shallow, query), budget-rank
		default:
			deep = append(deep, query)
		}
	}
	return shallow, deep
}

// settle makes the queries' ranks exact. It pursues each candidate until its floor puts it behind all their answers.
func (r *ranker) settle(ctx context.Context, queries []int) error {
	if len(queries) == 0 {
		return nil
	}
	scores := make([]float32, len(queries))
	for i, query := range queries {
		scores[i] = r.best[query].Score
	}
	leads, err := Top(ctx, r.Candidates, r.Queries.Select(queries), 1, scores, r.Threads) // the most by which a cosine exceeds an answer's score
	if err != nil {
		return err
	}
	return r.near.pursue(ctx, strided(0, len(leads), 1), r.Threads, func(row int) bool { return r.near.floor(row) > leads[row].bar()+rounding })
}

// proveDeep looks for exactDepth complete candidates ahead of each query's answer, and returns the queries that lack them.
func (r *ranker) proveDeep(ctx context.Context, queries []int) ([]int, error) {
	queries, err := r.withoutProof(ctx, queries)
	if err != nil || len(queries) == 0 {
		return nil, err
	}
	const spare = 2
	lists, err := Top(ctx, r.Queries.Select(queries), r.Candidates, exactDepth+spare, r.handicaps(), r.Threads)
	if err != nil {
		return nil, err
	}
	var leaders []int
	for _, hit := range slices.Concat(lists...) {
		leaders = append(leaders, hit.Row)
	}
	if err := r.near.complete(ctx, leaders, r.Threads); err != nil {
		return nil, err
	}
	return r.withoutProof(ctx, queries)
}

func (r *ranker) withoutProof(ctx context.Context, queries []int) (unproved []int, err error) {
	var rows []int
	var handicaps []float32
	for row := range r.guess {
		if r.near.isComplete(row) {
			rows, handicaps = append(rows, row), append(handicaps, r.near.floor(row))
		}
	}
	ahead := make([]int, len(queries))
	err = scanAll(ctx, r.Queries.Select(queries), r.Candidates.Select(rows), r.Threads, func(i, first int, cosines []float32) {
		ahead[i] += countAbove(cosines, handicaps[first:], r.best[queries[i]].Score+rounding)
	})
	for i, query := range queries {
		if ahead[i] < exactDepth {
			unproved = append(unproved, query)
		}
	}
	return unproved, err
}
