package solver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver/internal/certificate"
	"github.com/sparselex/sparselex/solver/internal/engine"
)

// LearnOptions configure Learn. Start from DefaultLearnOptions.
type LearnOptions struct {
	Options
	Atoms     int
	Batches   int // how many times the dictionary is updated
	BatchSize int // the rows coded for each update, or all of them if there are fewer
	Seed      uint64
	Seconds   float64 // if positive, no batch starts after this long, and so runs differ
	// Initial, if not nil, is the dictionary to start from. It must have Atoms
	// rows, and is not changed. The better it suits the rows, the less each batch moves it.
	// Otherwise the atoms start as random rows.
	Initial *matrix.Dense

	Form          Form    // of the codes; not Simplex, and without a Mask
	PositiveAtoms bool    // atoms have no negative values
	AtomL1        float64 // if positive, atoms are sparse, as each keeps ‖d‖² + AtomL1·‖d‖₁ ≤ 1
	AtomFused     float64 // if positive, atoms have flat stretches, as AtomFused·Σ|dᵢ₊₁ − dᵢ| joins that sum
	AtomMixed     bool    // ‖d‖² has the weight 1 − AtomL1 there
	KeepUnused    bool    // atoms that no code uses are not reseeded
	// FullBatches makes each batch all the rows, and has it replace the statistics of the one before.
	FullBatches bool

	// Sums, if not nil, are the statistics to start from, and get those of the end. Initial is then the dictionary that goes with them.
	Sums        *Sums
	Checkpoints *checkpoint.Store // may be nil
}

// DefaultLearnOptions returns the MAMUS paper's 1,200 atoms, and an effort that
// matches its objective. The cost does not depend on the number of rows.
func DefaultLearnOptions() LearnOptions {
	return LearnOptions{Options: DefaultOptions(), Atoms: 1200, Batches: 100, BatchSize: 2048, Seed: 1}
}

// Check reports what is wrong with the options, if anything.
func (o LearnOptions) Check() error {
	if o.Atoms < 1 || o.Batches < 0 || o.BatchSize < 1 {
		return fmt.Errorf("atoms (%d) and batch size (%d) must be at least 1, and batches (%d) at least 0", o.Atoms, o.BatchSize, o.Batches)
	}
	if o.Atoms > maxAtoms {
		return fmt.Errorf("%d atoms are too many: learning keeps a table of atoms × atoms; use at most %d", o.Atoms, maxAtoms)
	}
	if o.Initial != nil && o.Initial.Rows != o.Atoms {
		return fmt.Errorf("the initial dictionary has %d atoms, not %d", o.Initial.Rows, o.Atoms)
	}
	if !(min(o.AtomL1, o.AtomFused) >= 0) || math.IsInf(o.AtomL1+o.AtomFused, 0) || o.AtomMixed && o.AtomL1 > 1 {
		return fmt.Errorf("the weights of the atoms' own L1 norm (%v) and differences (%v) must be finite and not negative, and in a mix the first at most 1", o.AtomL1, o.AtomFused)
	}
	return o.checkForm()
}

const maxAtoms = 1 << 16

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
}

// Learn finds a dictionary that minimises the objective over rows, by online
// dictionary learning (Mairal et al. 2009): code a batch, add it to running
// statistics, and update each atom against them. The same seed gives the same
// dictionary at any number of threads.
func Learn(ctx context.Context, rows *matrix.Dense, opts LearnOptions) (*Learned, error) {
	if rows.Rows == 0 || rows.Cols == 0 {
		return nil, errors.New("there are no rows to learn from")
	}
	if err := errors.Join(opts.Check(), engine.CheckFinite(rows, opts.Threads)); err != nil {
		return nil, err
	}
	if opts.FullBatches {
		opts.BatchSize = rows.Rows
	}
	k, m := float64(opts.Atoms), float64(rows.Cols)
	err := memory.Check(4*(k*k+6*k*m+m*float64(min(opts.BatchSize, rows.Rows)))+engine.TableBytes(opts.Atoms), fmt.Sprintf("learning %d atoms", opts.Atoms), "lower {atoms}")
	if err != nil {
		return nil, err
	}
	l, err := newLearner(rows, opts)
	if err != nil {
		return nil, err
	}
	store, sums, start := opts.Checkpoints, opts.Sums, time.Now()
	if opts.Initial != nil && opts.Batches > 0 && !opts.FullBatches && (sums == nil || sums.A == nil) {
		if err := l.warmStart(ctx); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(l.takeSums(sums), l.resume(store)); err != nil {
		return nil, err
	}
	if sums != nil {
		opts.Batches += sums.Batches
	}
	for l.batches < opts.Batches && (opts.Seconds <= 0 || time.Since(start).Seconds() < opts.Seconds) {
		if err := store.Pause(ctx, "learn", l.state); err != nil {
			return nil, err
		}
		if l.step(ctx) != nil {
			return nil, store.Pause(ctx, "learn", l.state)
		}
		l.Trace = append(l.Trace, [2]float64{time.Since(start).Seconds(), l.Objective})
		if opts.Progress != nil {
			opts.Progress(l.batches, opts.Batches)
		}
	}
	if l.Dictionary.NonFiniteRow() >= 0 {
		return nil, errors.New("the rows' values are too large or too small for float32; scale them, for example to unit length")
	}
	l.leaveSums(sums)
	learned := l.Learned
	return &learned, nil
}

type learner struct {
	Learned
	rows, batch *matrix.Dense
	drawn       []int // the batch's rows
	codes       []certificate.Code
	batches     int // done so far

	weights                 matrix.Floats
	batchWeights            *matrix.Dense // nil unless each row has its own
	forgetsAll, keepsUnused bool
	leastKept               float64 // see keptShare
	startedWith             float64 // the batches that a warm start stands for

	deck   *deck
	atoms  *engine.Dictionary
	goal   engine.Goal
	engine *engine.Engine
	stats  *statistics
	seeder *reseeder
}

func newLearner(rows *matrix.Dense, opts LearnOptions) (*learner, error) {
	l := &learner{rows: rows, deck: newDeck(rows.Rows, opts.Seed), batch: matrix.NewDense(min(opts.BatchSize, rows.Rows), rows.Cols)}
	dictionary, err := initialDictionary(rows, l.deck, opts)
	if err != nil {
		return nil, err
	}
	l.Dictionary, l.drawn, l.codes = dictionary, make([]int, l.batch.Rows), make([]certificate.Code, l.batch.Rows)
	l.atoms, l.weights, l.forgetsAll = engine.NewDictionary(dictionary, opts.Threads), opts.Form.Weights, opts.FullBatches
	l.goal = opts.goal(opts.Form)
	if err := l.goal.CheckRows(rows.Rows, opts.Atoms, rows.Cols); err != nil {
		return nil, err
	}
	l.makeBatchWeights()
	if l.goal.IsGreedy() { // nothing shrinks such codes, so atoms would follow the noise of a few batches
		const rowsPerAtom = 10
		l.leastKept = 1 - float64(l.batch.Rows)/float64(rowsPerAtom*opts.Atoms)
	}
	l.engine = engine.NewEngine(l.atoms, l.goal)
	l.stats, l.seeder = newStatistics(dictionary, opts.Threads, opts.constraint()), newReseeder(dictionary.Rows, rows.Rows)
	l.keepsUnused = opts.KeepUnused
	// So few rows cannot show that a given atom is of no use.
	l.seeder.off = opts.KeepUnused || opts.Initial != nil && rows.Rows < opts.Atoms
	return l, nil
}

func (o LearnOptions) constraint() constraint {
	return constraint{o.PositiveAtoms, o.AtomL1, o.AtomFused, o.AtomMixed}
}

func (l *learner) makeBatchWeights() {
	if l.weights == nil {
		return
	}
	if rows, atoms := l.weights.Shape(); rows > 1 {
		l.batchWeights = matrix.NewDense(l.batch.Rows, atoms)
		l.goal.Weights = l.batchWeights
	}
}

// step fails only if ctx ends while the batch is coded, and then leaves the state as it was.
func (l *learner) step(ctx context.Context) error {
	squares := l.drawBatch()
	if err := l.engine.Solve(ctx, l.batch, l.codes, nil); err != nil {
		l.deck.drawn -= l.batch.Rows
		return err
	}
	l.batches++
	l.stats.forget(l.keptShare(l.batches), squares)
	l.stats.update(l.batch, l.codes)
	l.Reseeded += l.seeder.reseed(l.stats, l.batch, l.codes)
	l.refresh()
	var summary engine.Summary
	summary.Add(l.codes, l.goal.Excess())
	l.Objective, l.NonZeros = summary.Objectives/float64(summary.Rows), float64(l.stats.nonZeros())/float64(summary.Rows)
	l.SquaredError, l.Excess, l.Unconverged = summary.Errors/float64(summary.Rows), float64(summary.Excess), len(summary.Unconverged)
	return nil
}

func (l *learner) refresh() {
	l.atoms.Refresh()
	l.engine.Retarget(l.goal)
}

// drawBatch fills the batch, and returns the sum of the squares of its values.
func (l *learner) drawBatch() (squares float64) {
	for i := range l.drawn {
		l.drawn[i] = l.deck.draw()
	}
	lengths := make([]float64, (len(l.drawn)+rowsPerPart-1)/rowsPerPart)
	_ = parallel.Ranges(context.Background(), l.stats.threads, len(l.drawn), rowsPerPart, func(_, from, to int) {
		for i := from; i < to; i++ {
			copy(l.batch.Row(i), l.rows.Row(l.drawn[i]))
			if l.batchWeights != nil {
				double.NarrowRow(l.batchWeights.Row(i), l.weights, l.drawn[i], 1)
			}
		}
		lengths[from/rowsPerPart] = norm.Length(l.batch.RowRange(from, to).Data)
	})
	for _, length := range lengths {
		squares += length * length
	}
	return squares
}

func (l *learner) state() checkpoint.State {
	return checkpoint.State{
		"batches": &l.batches, "reseeded": &l.Reseeded, "drawn": &l.deck.drawn, "idle": &l.seeder.idle,
		"dictionary": l.Dictionary.Data, "a": l.stats.a.Data, "b": l.stats.b.Data, "weight": &l.stats.weight,
	}
}

func (l *learner) resume(store *checkpoint.Store) error {
	found, err := store.Load("learn", l.state())
	if found {
		l.stats.copyDictionary()
		l.refresh()
	}
	return err
}

// keptShare is how much of the past the statistics keep at batch t. Early codes
// come from a poor dictionary, so memory starts short, and lengthens to average out the sampling noise.
func (l *learner) keptShare(t int) float64 {
	if l.forgetsAll {
		return 0
	}
	return max(math.Pow(1-1/float64(t), 16), min(1-1/(float64(t)+l.startedWith), l.leastKept))
}

func initialDictionary(rows *matrix.Dense, deck *deck, opts LearnOptions) (*matrix.Dense, error) {
	dictionary := matrix.NewDense(opts.Atoms, rows.Cols)
	if opts.Initial != nil {
		if err := engine.CheckShapes(opts.Initial, rows.Cols); err != nil {
			return nil, err
		}
		copy(dictionary.Data, opts.Initial.Data)
		for j := range dictionary.Rows {
			opts.constraint().project(dictionary.Row(j))
		}
		return dictionary, nil
	}
	rng := rand.New(rand.NewPCG(opts.Seed, 0))
	for j := range dictionary.Rows {
		atom := dictionary.Row(j)
		if j < rows.Rows {
			copy(atom, rows.Row(deck.draw()))
		}
		for !opts.constraint().seed(atom) {
			for i := range atom {
				atom[i] = float32(rng.NormFloat64())
			}
		}
	}
	return dictionary, nil
}
