package align

import (
	"context"
	"math/rand/v2"

	"github.com/sparselex/sparselex/internal/norm"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
)

// keeps are the shares of the candidates that a word sees in each stage. Artetxe et al. (2018)
// go on to 0.4 and 0.8, which cost the most, and by then the search has found what it will.
var keeps = []float64{0.1, 0.2}

const (
	patience  = 50   // rounds without a gain that end a stage
	leastGain = 1e-6 // in the objective
	// surveyParts is how many rounds it takes to measure every neighbourhood again while candidates are dropped.
	surveyParts = 16
	// mostRounds ends a stage whose objective creeps up for ever.
	mostRounds = 2000
)

// learner alternates between the best rotation for its pairs and the best pairs for its rotation.
type learner struct {
	*matcher
	from, to *matrix.Dense
	given    *matrix.Dense // the covariance of the pairs that every fit includes
	w        *matrix.Dense // between rounds, the covariance of those and the matches
	partners *matrix.Dense // for each row of from, the sum of the rows that it is paired with
	polar    polar
}

// newLearner pairs the first words of a task. It starts from the covariance start, and keeps the pairs of given in every fit.
func newLearner(t *task, words int, start, given *matrix.Dense) *learner {
	l := &learner{from: head(t.from.rows, words), to: head(t.to.rows, words), given: given, w: start.Clone(), polar: newPolar(start.Rows, start.Cols)}
	l.partners = matrix.NewDense(l.from.Rows, l.to.Cols)
	l.matcher = newMatcher(matrix.NewDense(l.from.Rows, l.to.Cols), l.to, t.threads)
	return l
}

// explore lets each word see a random share of the candidates, and raises that share whenever the objective stalls.
func (l *learner) explore(ctx context.Context, rng *rand.Rand) error {
	for _, keep := range keeps {
		if err := l.stage(ctx, keep, patience, mostRounds, rng); err != nil {
			return err
		}
	}
	return nil
}

// settle runs at most so many rounds with every candidate. With nothing left to chance, it ends at the first without a gain.
func (l *learner) settle(ctx context.Context, rounds int) error {
	return l.stage(ctx, 1, 1, rounds, nil)
}

func (l *learner) stage(ctx context.Context, keep float64, patience, rounds int, rng *rand.Rand) error {
	best, bestRound := -1.0, 0
	for round := 0; round < rounds && round <= bestRound+patience; round++ {
		l.rotate()
		l.load(rng)
		parts := surveyParts
		if round == 0 || keep == 1 {
			parts = 1
		}
		if err := l.survey(ctx, round%parts, parts); err != nil {
			return err
		}
		if err := l.match(ctx, keep); err != nil {
			return err
		}
		l.gather()
		if objective := l.objective(); objective >= best+leastGain {
			best, bestRound = objective, round
		}
	}
	return nil
}

// rotate turns the covariance in w into a rotation, and maps the rows by it.
func (l *learner) rotate() {
	mapped := l.matcher[0].rows
	l.polar.orthogonalize(l.w)
	clear(mapped.Data)
	kernels.MulAdd(mapped.Block(), l.from.Block(), l.w.Block())
	if l.from.Cols > l.to.Cols {
		norm.UnitRows(mapped.Data, mapped.Cols)
	}
}

// gather sets w to the covariance of the given pairs and the matches.
func (l *learner) gather() {
	for i, hit := range l.matcher[0].best {
		copy(l.partners.Row(i), l.to.Row(hit.Row))
	}
	for j, hit := range l.matcher[1].best {
		kernels.Axpy(1, l.to.Row(j), l.partners.Row(hit.Row))
	}
	copy(l.w.Data, l.given.Data)
	kernels.MulAddTransposed(l.w.Block(), l.from.Block(), l.partners.Block())
}
