package solver

import (
	"context"
	"math"

	"github.com/sparselex/sparselex/internal/fitting/measure"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/option"
	"github.com/sparselex/sparselex/solver/problem"
)

// No search goes below this λ, for rows of length 1.
const leastLambda = 1.0 / 1000

// FindLambda returns a λ that gives a sample of the rows just under so many non-zeros each, in the
// dictionary's form, or a small one if none gives as many.
func (d *Dictionary) FindLambda(ctx context.Context, rows matrix.Floats, opts Options, nonZeros float64) (float64, error) {
	const sampleRows, trialRows = 2000, 128
	n, dim := rows.Shape()
	if err := d.form.CheckRows(n, d.Atoms(), dim); err != nil {
		return 0, err
	}
	if !(nonZeros > 0) || d.form.Kind != Penalised {
		return 0, option.Errorf("{nonzeros} is %v; it must be above 0, and it chooses λ, which only the lasso has", nonZeros)
	}
	usual := measure.UsualLength(rows) * measure.UsualLength(d.atoms)
	if usual == 0 {
		return opts.Lambda, nil
	}
	opts.Progress, opts.Lambda = nil, 0.2*usual
	for _, size := range []int{trialRows, sampleRows} { // a few rows bring it near
		which := measure.Spread(n, size)
		sample, atoms := problem.SelectRows(rows, which), d.With(d.form.Select(which))
		var err error
		opts.Lambda, err = searchLambda(opts.Lambda, leastLambda*usual, nonZeros, func(lambda float64) (float64, error) {
			opts.Lambda = lambda
			return atoms.meanNonZeros(ctx, sample, opts)
		})
		if err != nil || size >= n {
			return opts.Lambda, err
		}
	}
	return opts.Lambda, nil
}

// meanNonZeros leaves out the rows that are not finite.
func (d *Dictionary) meanNonZeros(ctx context.Context, rows matrix.Floats, opts Options) (float64, error) {
	result, err := d.Encode(ctx, rows, opts)
	if err != nil {
		return 0, err
	}
	missing := len(result.Missing)
	return float64(len(result.Codes.Values)-missing) / float64(max(result.Codes.Rows-missing, 1)), nil
}

// searchLambda keeps a λ that gives too many non-zeros and one that gives too few, and bisects where a guess is not between them.
func searchLambda(lambda, least, nonZeros float64, count func(lambda float64) (float64, error)) (float64, error) {
	const mostTries = 40
	dense, sparse := 0.0, math.Inf(1)
	for try := 0; try < mostTries && sparse > 1.001*dense; try++ {
		found, err := count(lambda)
		switch {
		case err != nil:
			return 0, err
		case found > nonZeros:
			dense = lambda
		case found > 0.98*nonZeros || lambda <= least:
			return lambda, nil
		default:
			sparse = lambda
		}
		if lambda *= lambdaFactor(found / (0.99 * nonZeros)); lambda <= dense || lambda >= sparse {
			lambda = math.Sqrt(dense * sparse)
		}
	}
	if math.IsInf(sparse, 1) {
		return lambda, nil
	}
	return sparse, nil
}

// lambdaFactor corrects a λ that gave ratio times the non-zeros that are wanted. They fall as 1/λ or somewhat faster.
func lambdaFactor(ratio float64) float64 { return math.Pow(min(max(ratio, 0.4), 2.5), 0.6) }

// chooseLambda finds the first λ for NonZeros, or checks a guarded one, on a few rows.
func (l *learner) chooseLambda(ctx context.Context) (err error) {
	const trialRows, guardRows, mostNonZeros = 128, 8, 256
	opts := l.opts.Options
	if l.opts.NonZeros > 0 {
		trial := l.upcoming(trialRows)
		l.opts.Lambda, err = l.atoms.With(trial.form).FindLambda(ctx, trial.rows, opts, l.opts.NonZeros)
		return err
	}
	if !l.opts.Guarded || l.form.Kind != Penalised || min(l.opts.Atoms, l.rows.Cols) <= mostNonZeros {
		return nil
	}
	// Coming from above, no try has codes much longer than those that would be refused.
	// The first atoms may fill a narrow cone. Codes that cannot be negative then start short, and grow to the length of signed ones.
	trial := l.upcoming(guardRows)
	opts.Signed = opts.Signed || !l.opts.PositiveAtoms
	for opts.Progress, opts.Lambda = nil, l.usual/20; opts.Lambda > l.opts.Lambda; {
		opts.Lambda = max(opts.Lambda/2, l.opts.Lambda)
		found, err := l.atoms.With(trial.form).meanNonZeros(ctx, trial.rows, opts)
		if err != nil {
			return err
		}
		if found > mostNonZeros {
			return option.Errorf("the default λ of %g is far too small for rows of length %.3g: their codes would come to over %.0f non-zeros, and take very long to find; "+
				"ask for a number of non-zeros, as with {nonzeros=32}, or try {lambda=%.2g}", l.opts.Lambda, l.usual, found, l.usual/20)
		}
	}
	return nil
}

// upcoming returns the next rows of the deck, and leaves them there. Unlike a sample, they have not become atoms.
func (l *learner) upcoming(count int) *batch {
	b := l.newBatch(min(count, l.deck.size()))
	l.fill(b, 1, l.deck.peek)
	return b
}
