package solver

import (
	"context"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/fitting/measure"
)

// Assessing says which rows measure a dictionary.
type Assessing string

// The choices.
const (
	// OnHeldOutRows keeps a few rows, at most one in 32, out of learning. With under 4,096 rows, it is OnSeenRows.
	OnHeldOutRows Assessing = "held-out"
	// OnSeenRows takes a sample of the rows that were learned from, which flatters a dictionary of many atoms.
	OnSeenRows Assessing = "seen"
)

// AssessOn returns OnHeldOutRows, unless all rows are to be learned from.
func AssessOn(allRows bool) Assessing {
	if allRows {
		return OnSeenRows
	}
	return OnHeldOutRows
}

// Assessment is how a dictionary serves some rows. Very long rows, which would carry every mean, are left out.
type Assessment struct {
	Rows              int     `json:"rows"`
	HeldOut           bool    `json:"held_out"`
	Objective         float64 `json:"objective"`
	NonZeros          float64 `json:"nonzeros"`
	VarianceExplained float64 `json:"variance_explained"`
	DeadAtoms         int     `json:"dead_atoms"` // that none of these rows uses
	// LateGain is the share by which the second half of the batches lowered the objective, or nil if that is not known.
	LateGain *float64 `json:"late_gain,omitempty"`
	// MoreBatches says that twice as many should lower the objective by about half a percent or more.
	MoreBatches bool `json:"more_batches_would_help"`
}

// landmark is the objective of the assessed rows at some λ.
type landmark struct{ Lambda, Objective float64 }

const assessedRows = 1024

// rowsToHoldOut are enough to use most atoms, if that costs a small share of the rows and of the time.
func (l *learner) rowsToHoldOut() int {
	const oneIn, least = 32, 128
	if l.opts.Assess != OnHeldOutRows || l.rows.Rows < oneIn*least {
		return 0
	}
	coded := float64(l.schedule.batches) * float64(l.opts.BatchSize)
	return min(max(l.rows.Rows/(2*oneIn), least), max(assessedRows, int(min(float64(l.opts.Atoms), coded/100))))
}

func (l *learner) assessed() *batch {
	rows, row := slices.Clone(l.deck.held), make([]float32, l.rows.Cols)
	if len(rows) == 0 {
		rows = measure.Spread(l.rows.Rows, 4*assessedRows)
	}
	return l.pick(slices.DeleteFunc(rows, func(i int) bool {
		l.copyRow(row, i)
		return measure.IsLong(norm.Length(row), l.usual)
	}))
}

func (l *learner) encode(ctx context.Context, b *batch, lambda float64) (*Result, error) {
	opts := l.opts.Options
	opts.Lambda, opts.Progress = lambda, nil
	return l.atoms.With(b.form).Encode(ctx, b.rows, opts)
}

func (l *learner) markHalfway(ctx context.Context) error {
	if l.opts.Assess == "" || l.batches != l.schedule.batches/2 {
		return nil
	}
	result, err := l.encode(ctx, l.assessed(), l.opts.Lambda)
	if err == nil {
		l.halfway = landmark{l.opts.Lambda, result.Objective}
	}
	return err
}

// assess also settles the λ for NonZeros, on the same rows.
func (l *learner) assess(ctx context.Context, learned *Learned) (err error) {
	b := l.assessed()
	if l.opts.NonZeros > 0 {
		if learned.Lambda, err = l.atoms.With(b.form).FindLambda(ctx, b.rows, l.opts.Options, l.opts.NonZeros); err != nil {
			return err
		}
	}
	result, err := l.encode(ctx, b, learned.Lambda)
	if err != nil {
		return err
	}
	used := slices.Compact(slices.Sorted(slices.Values(result.Codes.Indices)))
	explained, _ := measure.VarianceExplained(b.rows, result.Errors, l.opts.Threads)
	a := &Assessment{
		Rows: b.rows.Rows, HeldOut: len(l.deck.held) > 0, Objective: result.Objective, NonZeros: result.Codes.MeanNonZeros(),
		VarianceExplained: explained, DeadAtoms: l.opts.Atoms - len(used),
	}
	if learned.Assessment = a; l.halfway.Objective == 0 {
		return nil
	}
	if l.halfway.Lambda != learned.Lambda {
		if result, err = l.encode(ctx, b, l.halfway.Lambda); err != nil {
			return err
		}
	}
	const worthwhile = 0.04 // twice the batches gain under a third of the late gain, most of which is noise that settles
	a.LateGain = new(1 - result.Objective/l.halfway.Objective)
	a.MoreBatches = *a.LateGain > worthwhile
	return nil
}
