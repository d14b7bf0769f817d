package flags

import (
	"errors"
	"fmt"

	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/internal/run/job"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/option"
	"github.com/sparselex/sparselex/solver"
)

// SolverChoice is --solver.
type SolverChoice struct {
	Solver solver.Method `help:"One of ${enum}. The default is the fastest." enum:"${solvers}" default:"${solver}"`
}

// Coding holds the lasso's flags.
type Coding struct {
	Lambda  float64 `help:"Weight of the L1 penalty. More gives sparser codes." default:"${lambda}"`
	Lambda2 float64 `name:"lambda2" help:"Weight of the elastic-net term ½‖α‖²." default:"${lambda2}"`
	Signed  bool    `help:"Allow negative coefficients."`
	SolverChoice
}

// Options does not check them.
func (f Coding) Options(threads int) solver.Options {
	return solver.Options{Lambda: f.Lambda, Lambda2: f.Lambda2, Signed: f.Signed, Method: f.Solver, Threads: threads}
}

// Seeded is --seed.
type Seeded struct {
	Seed uint64 `help:"Seed of the random numbers." default:"${seed}"`
}

// Learning holds the flags of dictionary learning.
type Learning struct {
	Atoms int `help:"Number of atoms in the dictionary." default:"${atoms}"`
	Coding
	Batches   int `help:"How many times the dictionary is updated. By default, learn takes more for more than ${atoms} atoms." default:"${batches}"`
	BatchSize int `help:"Rows coded for each update." default:"${batch_size}"`
	Seeded
}

// Options does not check them.
func (f Learning) Options(threads int) solver.LearnOptions {
	return solver.LearnOptions{Options: f.Coding.Options(threads), Atoms: f.Atoms, Batches: f.Batches, BatchSize: f.BatchSize, Seed: f.Seed}
}

// resumeEarlier lets a run from when there were 100 batches by default go on as it began, and reports whether this is one.
func (f *Learning) resumeEarlier(call Call, resumed checkpoint.Identity) bool {
	earlier := resumed["--batches"] == "100" && resumed[job.LeftBatches] == "" && !call.Given["batches"]
	if earlier {
		f.Batches = 100
	}
	return earlier
}

// checkGivenAtoms refuses the flags of learning where the atoms are given.
func checkGivenAtoms(call Call) error {
	if !call.Given["dictionary"] {
		return nil
	}
	return call.Unused("with {dictionary}, whose atoms are kept as they are", "atoms", "batches", "batch-size", "positive-atoms", "initial", "all-rows")
}

// Preprocessing is --preprocess, for rows of any kind.
type Preprocessing struct {
	Preprocess Steps `help:"none, unit, center, or a list such as unit,center,unit." default:"none"`
}

// Learn holds the settings of learn.
type Learn struct {
	Learning `set:"solvers=active,cd,lars,fista,omp"`
	Form
	PositiveAtoms bool  `help:"Keep the atoms' values from being negative, as for stains or spectra."`
	AllRows       bool  `help:"Learn from every row. Otherwise a few are held out, to measure the dictionary."`
	KeepRows      Count `group:"For a model:" placeholder:"N" help:"Store only the first N rows and their codes. The atoms and means are still those of all rows."`
}

// Options checks them, and leaves out the weights. resumed is the run to go on with, or nil.
func (f Learn) Options(call Call, resumed checkpoint.Identity) (opts solver.LearnOptions, err error) {
	earlier := f.resumeEarlier(call, resumed)
	opts = f.Learning.Options(call.Threads)
	opts.PositiveAtoms, opts.NonZeros, opts.Guarded = f.PositiveAtoms, f.Sought(f.Solver), !call.Given["lambda"]
	opts.MoreBatches = !call.Given["batches"] && !earlier
	opts.Form, err = f.Choose(call, &opts.Options)
	if err != nil {
		return opts, err
	}
	return opts, errors.Join(checkGivenAtoms(call), opts.Check())
}

// StartFrom gives learning its first atoms. They set the number of atoms, unless the call names another, which is then refused.
func StartFrom(call Call, opts *solver.LearnOptions, initial *matrix.Dense) error {
	opts.Initial = initial
	preset(call, "atoms", &opts.Atoms, initial.Rows)
	return opts.Check()
}

// CheckLearned warns of codes that did not converge and, unless they may be, of empty ones. If the default λ left them so, that is an error.
func CheckLearned(opts solver.LearnOptions, learned *solver.Learned, mayBeEmpty bool, warn func(message string)) error {
	if !mayBeEmpty && opts.Batches > 0 && learned.NonZeros < 0.1 {
		problem := option.Errorf("nearly all codes are empty, so little was learned; try a {lambda} below %g, or scale the rows to unit length", opts.Lambda)
		if opts.Form.Kind == solver.Penalised && opts.Guarded {
			return problem
		}
		warn(problem.Error())
	}
	if learned.Unconverged > 0 {
		warn(fmt.Sprintf("the codes of %d rows of the last batch did not reach the optimum; %s", learned.Unconverged, Remedy(opts.Form.IsGreedy(), false)))
	}
	return nil
}
