package align

import (
	"context"
	"math/rand/v2"

	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
)

// keeps are the shares of the candidates that a word sees in each stage. Artetxe et al. (2018)
// go on to 0.4 and 0.8, which cost the most, and by then the search has found what it will.
var keeps = []float64{0.1, 0.2}

// surveyParts is how many rounds it takes to measure every neighbourhood again while candidates are dropped.
const surveyParts = 16

// stage is a run of rounds with one share of the candidates.
type stage struct {
	keep      float64
	rounds    int     // at most
	patience  int     // rounds without a gain that end it
	leastGain float64 // in the objective
}

// learner alternates between the best rotation for its pairs and the best pairs for its rotation.
type learner struct {
	*matcher
	from, to *matrix.Dense
	given    *matrix.Dense // the covariance of the pairs that every fit includes
	w        *matrix.Dense // between rounds, the covariance of those and the matches
	mapped   *matrix.Dense // from, in the space of to
	partners *matrix.Dense // for each row of from, the sum of the rows that it is paired with
	polar    polar
}

// newLearner pairs unit rows. It starts from the covariance start, and keeps the pairs of given in every fit.
func newLearner(from, to, start, given *matrix.Dense, how rigor, threads int) *learner {
	return &learner{
		matcher: newMatcher(from.Rows, to, threads), from: from, to: to, given: given, w: start.Clone(),
		mapped: matrix.NewDense(from.Rows, to.Cols), partners: matrix.NewDense(from.Rows, to.Cols), polar: newPolar(from.Cols, to.Cols, how),
	}
}

// newLearner pairs the task's first words.
func (t *task) newLearner(words int, start, given *matrix.Dense, how rigor) *learner {
	return newLearner(head(t.from.rows, words), head(t.to.rows, words), start, given, how, t.threads)
}

// explore lets each word see a random share of the candidates, and raises that share whenever the objective stalls.
func (l *learner) explore(ctx context.Context, rng *rand.Rand) error {
	for _, keep := range keeps {
		// A gain must stand above the noise that dropping candidates adds.
		if err := l.run(ctx, stage{keep: keep, rounds: 2000, patience: 30, leastGain: 1e-3}, rng); err != nil {
			return err
		}
	}
	return nil
}

// settle runs at most so many rounds with every candidate. With nothing left to chance, it ends at the first without a gain.
func (l *learner) settle(ctx context.Context, rounds int) error {
	return l.run(ctx, stage{keep: 1, rounds: rounds, patience: 1, leastGain: 1e-6}, nil)
}

func (l *learner) run(ctx context.Context, s stage, rng *rand.Rand) error {
	best, bestRound := -1.0, 0
	for round := 0; round < s.rounds && round <= bestRound+s.patience; round++ {
		l.rotate()
		parts := surveyParts
		if round == 0 || s.keep == 1 {
			parts = 1
		}
		if err := l.survey(ctx, round%parts, parts); err != nil {
			return err
		}
		if err := l.match(ctx, s.keep, rng); err != nil {
			return err
		}
		l.gather()
		if objective := l.objective(); objective >= best+s.leastGain {
			best, bestRound = objective, round
		}
	}
	return nil
}

// rotate turns the covariance in w into a map, and applies it.
func (l *learner) rotate() {
	l.polar.orthogonalize(l.w)
	clear(l.mapped.Data)
	kernels.MulAdd(l.mapped.Block(), l.from.Block(), l.w.Block())
	l.sides[0].rows.Set(l.mapped.Block())
}

// gather sets w to the covariance of the given pairs and the matches.
func (l *learner) gather() {
	for i, j := range l.sides[0].best {
		copy(l.partners.Row(i), l.to.Row(j))
	}
	for j, i := range l.sides[1].best {
		kernels.Axpy(1, l.to.Row(j), l.partners.Row(i))
	}
	copy(l.w.Data, l.given.Data)
	kernels.MulAddTransposed(l.w.Block(), l.from.Block(), l.partners.Block())
}
