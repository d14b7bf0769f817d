package align

import (
	"context"
	"math/rand/v2"

	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/vectors"
)

const (
	settlingRounds  = 5
	halvesRounds    = 10
	enoughAgreement = 0.25 // to end the search
)

// plan is the size of one search: a factor on the number of words, and a number of principal axes.
type plan struct {
	words float64
	axes  int
}

// plans differ, so that no two searches start alike or have the same false optima.
var plans = []plan{{1, 48}, {0.6, 48}, {1.2, 64}, {0.8, 48}, {1.4, 48}, {0.9, 64}, {1.1, 96}, {0.7, 96}}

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
	if s.attempts, err = s.fitHalves(ctx, given, s.words, halvesRounds, loosely); err != nil {
		return err
	}
	for n := 0; n < 2 && len(given) > 0 && !s.confirmed(); n++ {
		if err := s.search(ctx, plans[n], false); err != nil {
			return err
		}
	}
	for n := 0; n < len(plans) && !s.confirmed(); n++ {
		if err := s.search(ctx, plans[n], true); err != nil {
			return err
		}
	}
	return nil
}

// size is the number of words in a search.
func (s *searcher) size(p plan) int {
	words, scale := float64(min(s.words, s.task.words())), p.words
	if scale*words > float64(s.task.words()) {
		scale = 1 / scale // cut to the vocabulary's size, several searches would start alike, and agree for that reason
	}
	return int(scale * words)
}

// search adds an attempt, from a guess or else from the given pairs.
func (s *searcher) search(ctx context.Context, p plan, guess bool) error {
	pairs, err := s.explore(ctx, p, guess)
	if err != nil {
		return err
	}
	start := crossProduct(PairedRows(pairs, s.from.rows, s.to.rows))
	kernels.Axpy(1, s.given.Data, start.Data)
	l := s.newLearner(s.words, start, s.given, loosely)
	if err := l.settle(ctx, settlingRounds); err != nil {
		return err
	}
	s.attempts = append(s.attempts, l.attempt())
	return nil
}

// explore pairs words on each language's principal axes. Those decide whether a search succeeds, and a round's cost falls with their square.
func (s *searcher) explore(ctx context.Context, p plan, guess bool) ([]vectors.Pair, error) {
	var axes, projected, profiled [2]*matrix.Dense
	for side, all := range []*matrix.Dense{s.from.rows, s.to.rows} {
		rows := head(all, s.size(p))
		principal, err := spectrumOf(rows)
		if err != nil {
			return nil, err
		}
		axes[side] = head(principal.axes, p.axes).Transposed()
		projected[side] = unit(product(rows, axes[side]))
		if guess {
			if profiled[side], err = profiles(ctx, rows, principal, s.threads); err != nil {
				return nil, err
			}
		}
	}
	given := product(crossProduct(axes[0], s.given), axes[1])
	start := given
	if guess {
		m, err := matched(ctx, profiled[0], profiled[1], s.threads)
		if err != nil {
			return nil, err
		}
		start = crossProduct(PairedRows(m.pairs(), projected[0], projected[1]))
	}
	l := newLearner(projected[0], projected[1], start, given, loosely, s.threads)
	if err := l.explore(ctx, rand.New(rand.NewPCG(s.seed, uint64(len(s.attempts))))); err != nil {
		return nil, err
	}
	return l.pairs(), nil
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
