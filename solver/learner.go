package solver

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"

	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/internal/fitting/measure"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver/internal/engine"
)

// learner is one call of Learn.
type learner struct {
	Learned
	source
	opts    LearnOptions // whose Lambda follows NonZeros
	usual   float64      // length of a row
	batches int          // done so far
	halfway landmark

	deck     deck
	batch    *batch
	atoms    *Dictionary
	updater  *updater
	schedule schedule
	seeder   reseeder

	sums   *Sums   // nil unless they were asked for
	summed float64 // the weight of their rows
}

// bytes returns what learning needs beside the rows.
func (o LearnOptions) bytes(rows *matrix.Dense) float64 {
	k, m := float64(o.Atoms), float64(rows.Cols)
	bytes := 4*m*(6*k+2*float64(min(o.BatchSize, rows.Rows))) + engine.GramBytes(o.Atoms, &o.Form)
	if o.Sums != nil {
		bytes += 4 * k * (k + m)
	}
	return bytes
}

func (o LearnOptions) checkRows(rows *matrix.Dense) error {
	if rows.Rows == 0 || rows.Cols == 0 {
		return errors.New("there are no rows to learn from")
	}
	if err := o.Check(); err != nil {
		return err
	}
	if err := errors.Join(memory.Check(o.bytes(rows), fmt.Sprintf("learning %d atoms", o.Atoms), "lower {atoms}"), o.Form.CheckRows(rows.Rows, o.Atoms, rows.Cols)); err != nil {
		return err
	}
	if o.Form.Mask == nil {
		return engine.CheckFinite(rows, o.Threads)
	}
	all, row := source{rows, o.Form}, matrix.NewDense(1, rows.Cols)
	for i := range rows.Rows {
		if all.copyRow(row.Data, i); row.NonFiniteRow() >= 0 {
			return fmt.Errorf("row %d (counting from 0) holds %s where the mask says that it has a value; hide or repair that", i, row.NonFinite())
		}
	}
	return nil
}

func newLearner(rows *matrix.Dense, opts LearnOptions) (_ *learner, err error) {
	if opts.FullBatches {
		opts.BatchSize = max(rows.Rows, 1)
	}
	if err := opts.checkRows(rows); err != nil {
		return nil, err
	}
	l := &learner{source: source{rows, opts.Form}, opts: opts, deck: deck{rows: rows.Rows, seed: opts.Seed}, schedule: newSchedule(opts, rows.Rows, rows.Cols)}
	l.deck.held, l.usual = measure.Spread(rows.Rows, l.rowsToHoldOut()), measure.UsualLength(l.sample(measure.SampleRows).rows)
	if l.Dictionary, err = l.initialDictionary(); err != nil {
		return nil, err
	}
	l.batch, l.atoms = l.newBatch(min(opts.BatchSize, l.deck.size())), Borrow(l.Dictionary, opts.Threads)
	l.atoms.prepared.Reserved = opts.bytes(rows)
	l.updater = newUpdater(l.Dictionary, l.batch, opts.Threads, opts.constraint())
	l.seeder = newReseeder(opts.Atoms, l.deck.size())
	// So few rows cannot show that a given atom is of no use.
	l.seeder.off = opts.KeepUnused || opts.Initial != nil && rows.Rows < opts.Atoms
	if opts.Sums != nil {
		err = l.takeSums(opts.Sums)
	}
	return l, err
}

func (o LearnOptions) constraint() constraint {
	return constraint{o.PositiveAtoms, o.AtomL1, o.AtomFused, o.AtomMixed}
}

func (l *learner) initialDictionary() (*matrix.Dense, error) {
	dictionary, set := matrix.NewDense(l.opts.Atoms, l.rows.Cols), l.opts.constraint()
	if initial := l.opts.Initial; initial != nil {
		if err := engine.CheckShapes(initial, l.rows.Cols); err != nil {
			return nil, err
		}
		copy(dictionary.Data, initial.Data)
		for j := range dictionary.Rows {
			set.project(dictionary.Row(j))
		}
		return dictionary, nil
	}
	rng := rand.New(rand.NewPCG(l.opts.Seed, 0))
	for j := range dictionary.Rows {
		atom := dictionary.Row(j)
		if j < l.deck.size() {
			l.copyRow(atom, l.deck.peek(0))
			l.deck.drawn++
		}
		for !set.seed(atom) {
			for i := range atom {
				atom[i] = float32(rng.NormFloat64())
			}
		}
	}
	return dictionary, nil
}

// begin settles λ and the inertia, or takes them from a run that was stopped.
func (l *learner) begin(ctx context.Context, store *checkpoint.Store) error {
	if l.batches == l.schedule.batches {
		return nil
	}
	if resumed, err := l.resume(store); resumed || err != nil {
		return err
	}
	if err := l.chooseLambda(ctx); err != nil {
		return err
	}
	if o := &l.opts; o.Initial != nil && !o.FullBatches && (o.Sums == nil || o.Sums.A == nil) {
		return l.warmStart(ctx)
	}
	return nil
}

// codeBatch codes the next rows, and leaves them in the deck. It fails only if ctx ends.
func (l *learner) codeBatch(ctx context.Context) error {
	b := l.batch
	l.fill(b, l.opts.Threads, l.deck.peek)
	return l.atoms.prepared.Solve(ctx, b.rows, l.opts.goal(b.form), b.codes)
}

// step fails only if ctx ends, and then leaves the state as it was.
func (l *learner) step(ctx context.Context) error {
	if err := errors.Join(l.markHalfway(ctx), l.codeBatch(ctx)); err != nil {
		return err
	}
	l.batches, l.deck.drawn = l.batches+1, l.deck.drawn+len(l.batch.which)
	keep := l.schedule.keep(l.batches)
	l.updater.update(keep, l.schedule.stretch(l.batches))
	if l.sums != nil {
		l.addToSums(keep)
	}
	l.reseed()
	l.atoms.Refresh()
	l.summarise()
	if l.opts.NonZeros > 0 {
		l.opts.Lambda = max(l.opts.Lambda*lambdaFactor(l.NonZeros/l.opts.NonZeros), leastLambda*l.usual)
	}
	return nil
}

func (l *learner) summarise() {
	coded, nonZeros := summarise(l.batch.codes, l.opts.goal(l.form)), 0
	for _, p := range l.updater.parts {
		nonZeros += len(p.uses)
	}
	l.Objective, l.NonZeros, l.SquaredError = coded.Objective, float64(nonZeros)/float64(len(l.batch.codes)), coded.SquaredError
	l.Excess, l.Unconverged = coded.Excess, len(coded.Unconverged)
}

func (l *learner) finish(ctx context.Context) (*Learned, error) {
	if l.Dictionary.NonFiniteRow() >= 0 || math.IsInf(l.Objective, 0) {
		return nil, errors.New("the rows' values are too large or too small for float32; scale them, for example to unit length")
	}
	learned := l.Learned
	learned.Batches, learned.Lambda = l.batches, l.opts.Lambda
	if l.sums != nil {
		*l.opts.Sums = Sums{l.sums.A, l.sums.B, l.batches}
	}
	if l.opts.Assess == "" {
		return &learned, nil
	}
	return &learned, l.assess(ctx, &learned)
}

func (l *learner) state() checkpoint.State {
	return checkpoint.State{
		"batches": &l.batches, "reseeded": &l.Reseeded, "drawn": &l.deck.drawn, "idle": &l.seeder.idle, "dictionary": l.Dictionary.Data,
		"held": &l.deck.held, "inertia": &l.updater.inertia, "lambda": &l.opts.Lambda, "halfway": &l.halfway, "memory": &l.schedule.Memory,
	}
}

func (l *learner) resume(store *checkpoint.Store) (found bool, err error) {
	found, err = store.Load("learn", l.state())
	if errors.Is(err, fs.ErrNotExist) {
		found, err = l.resumeFromSums(store)
	}
	if found {
		l.atoms.Refresh()
	}
	return found, err
}

// resumeFromSums reads a checkpoint from when learning kept A and B, and held no rows out.
func (l *learner) resumeFromSums(store *checkpoint.Store) (found bool, err error) {
	k, weight, state := l.opts.Atoms, 0.0, l.state()
	a, b := kernels.NewBlock(k, k), kernels.NewBlock(k, l.rows.Cols)
	state["a"], state["b"], state["weight"], l.deck.held = a.Data, b.Data, &weight, nil
	for _, later := range []string{"held", "inertia", "lambda", "halfway", "memory"} {
		delete(state, later)
	}
	if found, err = store.Load("learn", state); found && weight > 0 {
		l.updater.setInertia(a, b, 1/weight)
	}
	return found, err
}
