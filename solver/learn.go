package solver

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/sparselex/sparselex/internal/lasso"
	"github.com/sparselex/sparselex/internal/norm"
	"github.com/sparselex/sparselex/matrix"
)

// LearnOptions configure Learn. Start from DefaultLearnOptions.
type LearnOptions struct {
	Options
	Atoms     int
	Batches   int // how many times the dictionary is updated
	BatchSize int // the rows coded for each update, or all of them if there are fewer
	Seed      uint64
	// Initial, if not nil, is the dictionary to start from. It must have Atoms
	// rows, and is not changed. Otherwise the atoms start as random rows.
	Initial *matrix.Dense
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
	return o.Options.Check()
}

const maxAtoms = 1 << 16

// Learned is a dictionary, with figures from learning it.
type Learned struct {
	Dictionary *matrix.Dense // one atom a row, each of length at most 1
	Objective  float64       // the mean over the last batch, before the update that it led to
	NonZeros   float64       // likewise
	Reseeded   int           // how many times an unused atom was replaced
}

// Learn finds a dictionary that minimises the objective over rows, by online
// dictionary learning (Mairal et al. 2009): code a batch, add it to running
// statistics, and update each atom against them. The same seed gives the same
// dictionary at any number of threads.
func Learn(ctx context.Context, rows *matrix.Dense, opts LearnOptions) (*Learned, error) {
	if rows.Rows == 0 || rows.Cols == 0 {
		return nil, errors.New("there are no rows to learn from")
	}
	if err := errors.Join(opts.Check(), checkFinite(rows)); err != nil {
		return nil, err
	}
	rng := rand.New(rand.NewPCG(opts.Seed, 0))
	deck := &deck{order: rng.Perm(rows.Rows), rng: rng}
	dictionary, err := initialDictionary(rows, deck, opts)
	if err != nil {
		return nil, err
	}
	problem := lasso.NewProblem(dictionary, opts.settings())
	engine := lasso.NewEngine(problem, trackers[opts.Method], opts.Threads)
	batch := matrix.NewDense(min(opts.BatchSize, rows.Rows), rows.Cols)
	codes := make([]lasso.Code, batch.Rows)
	stats := newStatistics(dictionary, opts.Threads)
	seeder := newReseeder(dictionary.Rows, rows.Rows)
	learned := &Learned{Dictionary: dictionary}

	for t := 1; t <= opts.Batches; t++ {
		for i := range batch.Rows {
			copy(batch.Row(i), rows.Row(deck.draw()))
		}
		if err := engine.Solve(ctx, batch, codes, nil); err != nil {
			return nil, err
		}
		sparse := lasso.Matrix(codes, dictionary.Rows)
		if err := stats.update(ctx, batch, sparse, keptShare(t)); err != nil {
			return nil, err
		}
		learned.Reseeded += seeder.reseed(stats, batch, codes)
		problem.Refresh()
		learned.Objective, learned.NonZeros = meanObjective(codes), sparse.MeanNonZeros()
		if opts.Progress != nil {
			opts.Progress(t, opts.Batches)
		}
	}
	if dictionary.NonFiniteRow() >= 0 {
		return nil, errors.New("the rows' values are too large or too small for float32; scale them, for example to unit length")
	}
	return learned, nil
}

// keptShare is how much of the past the statistics keep at batch t. Early codes
// come from a poor dictionary, so memory starts short, and lengthens to average out the sampling noise.
func keptShare(t int) float64 { return math.Pow(1-1/float64(t), 16) }

func meanObjective(codes []lasso.Code) (mean float64) {
	for _, code := range codes {
		mean += code.Objective / float64(len(codes))
	}
	return mean
}

// deck deals row numbers, each once before any comes again.
type deck struct {
	order []int
	next  int
	rng   *rand.Rand
}

func (d *deck) draw() int {
	if d.next == len(d.order) {
		d.rng.Shuffle(len(d.order), func(i, j int) { d.order[i], d.order[j] = d.order[j], d.order[i] })
		d.next = 0
	}
	d.next++
	return d.order[d.next-1]
}

func initialDictionary(rows *matrix.Dense, deck *deck, opts LearnOptions) (*matrix.Dense, error) {
	dictionary := matrix.NewDense(opts.Atoms, rows.Cols)
	if opts.Initial != nil {
		if err := lasso.CheckShapes(opts.Initial, rows.Cols); err != nil {
			return nil, err
		}
		copy(dictionary.Data, opts.Initial.Data)
		for j := range dictionary.Rows {
			norm.Project(dictionary.Row(j))
		}
		return dictionary, nil
	}
	for j := range dictionary.Rows {
		atom := dictionary.Row(j)
		if j < rows.Rows {
			copy(atom, rows.Row(deck.draw()))
		}
		for !norm.Unit(atom) {
			for i := range atom {
				atom[i] = float32(deck.rng.NormFloat64())
			}
		}
	}
	return dictionary, nil
}
