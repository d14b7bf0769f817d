package solver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/option"
)

// LearnOptions configure Learn. Start from DefaultLearnOptions.
type LearnOptions struct {
	Options
	Atoms     int
	Batches   int // how many times the dictionary is updated
	BatchSize int // the rows coded for each update, or all of them if there are fewer
	// MoreBatches raises Batches for many atoms, to one for every 15, as far as that takes no more than ten passes over the rows.
	MoreBatches bool
	Seed        uint64
	Seconds     float64 // if positive, no batch starts after this long, and so runs differ
	// Initial, if not nil, is the dictionary to start from. It must have Atoms
	// rows, and is not changed. The better it suits the rows, the less each batch moves it.
	// Otherwise the atoms start as random rows.
	Initial *matrix.Dense

	// NonZeros, if above 0, replaces Lambda with one that leaves a code about so many, and follows it as the atoms improve.
	NonZeros float64
	// Guarded says that nobody chose Lambda for these rows. Learn then fails at once if it is far too small for them.
	Guarded bool
	// Assess, if not empty, says on which rows the dictionary is measured in the end.
	Assess Assessing

	Form          Form    // of the codes; not Simplex
	PositiveAtoms bool    // atoms have no negative values
	AtomL1        float64 // if positive, atoms are sparse, as each keeps ‖d‖² + AtomL1·‖d‖₁ ≤ 1
	AtomFused     float64 // if positive, atoms have flat stretches, as AtomFused·Σ|dᵢ₊₁ − dᵢ| joins that sum
	AtomMixed     bool    // ‖d‖² has the weight 1 − AtomL1 there
	KeepUnused    bool    // atoms that no code uses are not reseeded
	// FullBatches makes each batch all the rows, and forgets the one before.
	FullBatches bool

	// Sums, if not nil, are those to start from, and get those of the end. Initial is then the dictionary that goes with them.
	Sums        *Sums
	Checkpoints *checkpoint.Store // may be nil
}

// DefaultLearnOptions returns the MAMUS paper's 1,200 atoms, and an effort that
// matches its objective. The cost does not depend on the number of rows.
func DefaultLearnOptions() LearnOptions {
	return LearnOptions{Options: DefaultOptions(), Atoms: 1200, Batches: 80, BatchSize: 2048, Seed: 1}
}

// Check reports what is wrong with the options, if anything.
func (o LearnOptions) Check() error {
	err := errors.Join(option.Within("atoms", o.Atoms, 1, math.MaxInt32/2), option.AtLeast("batches", o.Batches, 0),
		option.AtLeast("batch-size", o.BatchSize, 1), option.AtLeast("nonzeros", o.NonZeros, 0))
	if err != nil {
		return err
	}
	if o.NonZeros > 0 && o.Form.Kind != Penalised {
		return option.Errorf("{nonzeros} chooses λ, which only the lasso has")
	}
	if o.Initial != nil && o.Initial.Rows != o.Atoms {
		return fmt.Errorf("the initial dictionary has %d atoms, not %d", o.Initial.Rows, o.Atoms)
	}
	if !(min(o.AtomL1, o.AtomFused) >= 0) || math.IsInf(o.AtomL1+o.AtomFused, 0) || o.AtomMixed && o.AtomL1 > 1 {
		return fmt.Errorf("the weights of the atoms' own L1 norm (%v) and differences (%v) must be finite and not negative, and in a mix the first at most 1", o.AtomL1, o.AtomFused)
	}
	return o.checkForm()
}

// Learned is a dictionary, with figures from learning it.
type Learned struct {
	Dictionary   *matrix.Dense // one atom a row, each of length at most 1
	Objective    float64       // the mean over the last batch, before the update that it led to
	NonZeros     float64       // likewise
	Reseeded     int           // how many times an unused atom was replaced
	Trace        [][2]float64  // the seconds and the objective after each batch
	Excess       float64       // a bound on that of every row of the last batch; see Result
	SquaredError float64       // the mean of ‖x − Dᵀα‖² over the last batch
	Unconverged  int           // how many rows of the last batch did not converge
	Batches      int           // that were taken
	Lambda       float64       // the one given, or that found for NonZeros
	Assessment   *Assessment   // nil unless it was asked for
}

// Learn finds a dictionary that minimises the objective over rows, by online dictionary learning (Mairal et al. 2009):
// code a batch, and move the atoms to suit it and those before it. One number an atom stands for those, so time
// and memory are linear in the atoms. Only if there is memory to spare do large greedy batches take a Gram matrix,
// as a Dictionary's long jobs do. The same seed gives the same dictionary at any number of threads.
func Learn(ctx context.Context, rows *matrix.Dense, opts LearnOptions) (*Learned, error) {
	start, store := time.Now(), opts.Checkpoints
	l, err := newLearner(rows, opts)
	if err != nil {
		return nil, err
	}
	if err := l.begin(ctx, store); err != nil {
		return nil, err
	}
	for l.batches < l.schedule.batches && (opts.Seconds <= 0 || time.Since(start).Seconds() < opts.Seconds) {
		if err := store.Pause(ctx, "learn", l.state); err != nil {
			return nil, err
		}
		if err := l.step(ctx); err != nil {
			return nil, cmp.Or(store.Pause(ctx, "learn", l.state), err)
		}
		l.Trace = append(l.Trace, [2]float64{time.Since(start).Seconds(), l.Objective})
		if opts.Progress != nil {
			opts.Progress(l.batches, l.schedule.batches)
		}
	}
	learned, err := l.finish(ctx)
	if err != nil && ctx.Err() != nil {
		return nil, store.Pause(ctx, "learn", l.state)
	}
	return learned, err
}
