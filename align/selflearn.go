package align

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/sparselex/sparselex/internal/parallel"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/vectors"
)

// Supervision says where a map's pairs come from. The empty value is a method's default.
type Supervision string

// The kinds of supervision.
const (
	Supervised   Supervision = "supervised"   // a lexicon, or else identical spellings
	SelfLearning Supervision = "self-learn"   // those, and what SelfLearn finds from them
	Unsupervised Supervision = "unsupervised" // what SelfLearn finds from nothing
)

// Learns reports whether s calls for SelfLearn.
func (s Supervision) Learns() bool { return s == SelfLearning || s == Unsupervised }

// Check rejects an unknown kind.
func (s Supervision) Check() error {
	if s != "" && s != Supervised && !s.Learns() {
		return fmt.Errorf("there is no supervision %q; use supervised, self-learn or unsupervised", s)
	}
	return nil
}

const (
	// Rare words have noisy vectors. So the search uses the first quarter of the smaller
	// vocabulary and the last round three quarters, within these bounds.
	leastWords, mostSearchWords, mostFinalWords = 1000, 4000, 10_000

	refiningRounds   = 2
	reweightedRounds = 5
	settlingRounds   = 20

	enoughAgreement = 0.25 // to end the search
)

// searchSizes scales the number of words in each search, so that no two start alike or have the same false optima.
var searchSizes = []float64{1, 0.6, 1.2, 0.8, 1.4, 0.9}

// SelfLearn pairs the frequent words of two languages (Artetxe et al. 2018), starting from any number of
// given pairs, or from none. Rows are words in order of frequency. It searches from several starts until two
// agree, and returns pairs for Fit. They do not depend on the number of threads.
func SelfLearn(ctx context.Context, from, to *matrix.Dense, given []vectors.Pair, seed uint64, threads int) ([]vectors.Pair, Agreement, error) {
	if err := parallel.CheckThreads(threads); err != nil {
		return nil, Agreement{}, err
	}
	smaller := min(from.Rows, to.Rows)
	finalWords := min(max(3*smaller/4, leastWords), mostFinalWords)
	t := newTask(from, to, finalWords, threads)
	if t.words() < 2 {
		return nil, Agreement{}, errors.New("self-learning needs words that are not zero, two or more in each language; check the vectors")
	}
	s := &searcher{task: t, words: min(max(smaller/4, leastWords), mostSearchWords), given: t.covariance(given), seed: seed}
	if err := s.run(ctx, given); err != nil {
		return nil, Agreement{}, err
	}
	best, agreement := s.best()
	middleWords := (s.words + finalWords) / 2
	l := newLearner(t, middleWords, best.covariance, s.given)
	if err := l.settle(ctx, refiningRounds); err != nil {
		return nil, Agreement{}, err
	}
	pairs := t.located(l.pairs())
	for _, words := range append(slices.Repeat([]int{middleWords}, reweightedRounds-1), finalWords) {
		var err error
		if pairs, err = t.pairReweighted(ctx, slices.Concat(given, pairs), words); err != nil {
			return nil, Agreement{}, err
		}
	}
	return pairs, Agreement{agreement, agreement < leastLearnedAgreement}, nil
}

// searcher makes attempts at an alignment, until another confirms the best.
type searcher struct {
	*task
	words int
	given *matrix.Dense // the covariance of the given pairs
	seed  uint64

	attempts []attempt
}

// run tries the cheapest starts first: each half of the pairs, then all of them with dropout, and then no pairs.
func (s *searcher) run(ctx context.Context, given []vectors.Pair) (err error) {
	if s.attempts, err = s.fitHalves(ctx, given, s.words, settlingRounds/2); err != nil {
		return err
	}
	for n := 0; n < 2 && len(given) > 0 && !s.confirmed(); n++ {
		if err := s.search(ctx, s.size(n), s.given); err != nil {
			return err
		}
	}
	for n := 0; n < len(searchSizes) && !s.confirmed(); n++ {
		words := s.size(n)
		guesses, err := pairByProfiles(ctx, head(s.from.rows, words), head(s.to.rows, words), s.threads)
		if err != nil {
			return err
		}
		if err := s.search(ctx, words, s.covariance(s.located(guesses))); err != nil {
			return err
		}
	}
	return nil
}

// size is the number of words in the n-th search from one kind of start.
func (s *searcher) size(n int) int {
	words, scale := float64(min(s.words, s.task.words())), searchSizes[n]
	if scale*words > float64(s.task.words()) {
		scale = 1 / scale // cut to the vocabulary's size, several searches would start alike, and agree for that reason
	}
	return int(scale * words)
}

func (s *searcher) search(ctx context.Context, words int, start *matrix.Dense) error {
	explorer := newLearner(s.task, words, start, s.given)
	if err := explorer.explore(ctx, rand.New(rand.NewPCG(s.seed, uint64(len(s.attempts))))); err != nil {
		return err
	}
	l := newLearner(s.task, s.words, explorer.w, s.given)
	if err := l.settle(ctx, settlingRounds); err != nil {
		return err
	}
	s.attempts = append(s.attempts, l.attempt())
	return nil
}

// best returns the attempt with the highest objective, and the most that another agrees with it.
func (s *searcher) best() (best attempt, agreement float64) {
	for _, a := range s.attempts {
		if best.covariance == nil || a.objective > best.objective {
			best = a
		}
	}
	for _, a := range s.attempts {
		if a.covariance != best.covariance {
			agreement = max(agreement, best.agreement(a))
		}
	}
	return best, agreement
}

func (s *searcher) confirmed() bool {
	_, agreement := s.best()
	return agreement >= enoughAgreement
}
