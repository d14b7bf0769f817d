package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/cmd/internal/footprint"
	"github.com/sparselex/sparselex/cmd/sparselex/internal/blockwise"
	"github.com/sparselex/sparselex/cmd/sparselex/internal/mapped"
	"github.com/sparselex/sparselex/internal/fitting/measure"
	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/internal/formats/labels"
	"github.com/sparselex/sparselex/internal/formats/npy"
	"github.com/sparselex/sparselex/internal/run/job"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/solver/problem"
)

type encodeCommand struct {
	rowsFlags
	Dictionary   string `placeholder:"D.npy" help:"The atoms, as rows or as columns."`
	Model        string `placeholder:"MODEL" help:"In place of --dictionary: code as this model does, with its means, map and objective. For a .npy output, stop at the mapped vectors."`
	Language     string `placeholder:"LANG" help:"With --model, the language of the rows (default: its only one)."`
	Output       string `short:"o" type:"output" required:"" placeholder:"CODES.npz" help:"Where to write the codes, for scipy.sparse.load_npz. Words go to CODES.words.txt, or .json if they cannot be lines."`
	flags.Coding `set:"solvers=active,cd,lars,fista,omp"`
	flags.Form
	ExcludeSelf bool `help:"Keep row i from using atom i. With the rows as their own dictionary, that is sparse subspace clustering."`
	Precision   int  `help:"Bits of the codes' values: ${enum}. A .npy of float64 is solved as it is either way." enum:"32,64" default:"32"`

	guess *files.Draft // the indices, which go to disk while rows are coded; may be nil
}

func (c *encodeCommand) Help() string {
	return "Each code α minimises ½‖x − Dᵀα‖² + λ‖α‖₁ with α ≥ 0. Examples:\n\n\tsparselex encode en.vec --dictionary D.npy -o codes.npz --preprocess unit" +
		"\n\tsparselex encode rows.npy --dictionary D.npy -o codes.npz --solver omp --nonzeros 32 --signed" +
		"\n\tsparselex encode rows.npy --dictionary rows.npy -o codes.npz --nonzeros 8 --signed --exclude-self" +
		"\n\tsparselex encode new-es.vec --model model --language es -o codes.npz"
}

func (c *encodeCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	code := c.encode
	switch {
	case (c.Dictionary == "") == (c.Model == ""):
		return nil, usagef("give either --dictionary or --model")
	case c.Model != "":
		code = c.transform
	case c.Language != "":
		return nil, usagef("--language goes with --model")
	}
	space := &mapped.Space{Folder: scratchFolder(c.Output)}
	defer space.Close()
	return mapped.Guard(space, func() (*outcome, error) { return code(ctx, e, space) })
}

// checkSkippedSteps refuses a model's atoms without the steps that its rows go through, unless --preprocess says which are meant.
func (c *encodeCommand) checkSkippedSteps(e *environment) error {
	if slices.Contains(c.Preprocess.List, align.Center) && !c.ExcludeSelf {
		e.Warn(c.Rows + " is centred on its own mean, so each code depends on the other rows; to reuse the mean that the atoms were learned with, run learn --model and encode --model")
	}
	folder := filepath.Dir(files.Resolve(c.Dictionary))
	m, err := model.Open(folder)
	isOwn := func(path string) bool {
		return slices.ContainsFunc(model.Files(folder), func(own string) bool { return files.Same(own, path) })
	}
	if err != nil || !isOwn(c.Dictionary) || isOwn(c.Rows) { // its own vectors have been through them
		return nil
	}
	remedy := fmt.Sprintf("for codes like the model's, give --model %s --language LANG", folder)
	mapped := slices.DeleteFunc(m.Names(), func(name string) bool { return !m.Mapped(name) })
	switch prepares := len(m.Languages[m.Source].Settings.Preprocess) > 0 || len(mapped) > 0; {
	case prepares && !e.given["preprocess"]:
		return fmt.Errorf("%s belongs to a model that preprocesses or maps its rows, and --dictionary skips that; %s, or to code the rows as they are, --preprocess none", c.Dictionary, remedy)
	case len(mapped) > 0:
		e.Warn(fmt.Sprintf("%s belongs to a model that maps %s before coding, and --dictionary skips the maps; %s", c.Dictionary, strings.Join(mapped, ", "), remedy))
	}
	return nil
}

func (c *encodeCommand) encode(ctx context.Context, e *environment, space *mapped.Space) (*outcome, error) {
	if err := c.checkSkippedSteps(e); err != nil {
		return nil, err
	}
	opts := c.Options(e.threads)
	form, err := c.Choose(e.call(), &opts)
	if err != nil {
		return nil, usage(err)
	}
	if c.ExcludeSelf {
		form.Excluded = &problem.Excluded{}
	}
	if err := cmp.Or(usage(opts.CheckForm(form)), c.Load(&form)); err != nil {
		return nil, err
	}
	opts.Progress = e.Stage("coding")
	coderFor := c.coderOnce(e, opts, form)
	words, rows, err := c.readAndStart(ctx, e, space, coderFor)
	if err != nil {
		return nil, err
	}
	count, dim := rows.Shape()
	if c.ExcludeSelf && files.Same(c.Rows, c.Dictionary) { // in any format, and after the same preprocessing
		coderFor = func(int) (*blockwise.Coder, error) {
			return c.newCoder(solver.Borrow(rows, e.threads), opts, form), nil
		}
	}
	coder, err := coderFor(dim)
	if err != nil {
		return nil, err
	}
	if c.ExcludeSelf {
		coder.Form.Excluded = problem.ExcludeSelf(count)
	}
	if err := coder.Form.CheckRows(count, coder.Atoms(), dim); err != nil {
		return nil, fmt.Errorf("%s: %w", cmp.Or(c.Weights, c.Groups, c.Dictionary), err)
	}
	list := footprint.WordListOf(c.Output, c.Rows)
	list.Disregard(c.Dictionary, coder.Atoms())
	if err := list.Check(e.Warn, words); err != nil {
		return nil, err
	}
	if sought := c.Sought(c.Solver); sought > 0 {
		if opts.Lambda, err = coder.FindLambda(ctx, rows, sought); err != nil {
			return nil, fmt.Errorf("%s: %w", c.Dictionary, err)
		}
	}
	if c.guess = files.Guess(c.Output, npy.IndicesAt); c.guess != nil {
		defer c.guess.Discard()
		coder.Ahead = c.guess
	}
	result, err := space.Finish(ctx, coder, rows)
	if c.guess != nil && errors.As(err, new(*fs.PathError)) {
		return nil, files.CannotWrite(c.Output, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Dictionary, err)
	}
	if form.Kind == solver.Penalised {
		if err := e.reporter().CheckEmpty(c.Rows, result.Codes, rows, job.Penalty{Option: "lambda", Lambda: opts.Lambda, Default: !e.given["lambda"] && !e.given["nonzeros"]}); err != nil {
			return nil, err
		}
	}
	e.reporter().WarnIfUnmet(c.Rows, result.Unmet, form.Bound)
	write := result.Codes.WriteNPZ
	if coder.Wide {
		write = func(w io.Writer) error {
			return npy.WriteSparse(w, coder.Atoms(), result.Codes.Offsets, result.Codes.Indices, result.Values64)
		}
	}
	share := c.explained(e, rows, result)
	if err := c.save(space, write, words); err != nil {
		return nil, err
	}
	return c.describe(e, words, dim, opts.Lambda, share, result)
}

func (c *encodeCommand) explained(e *environment, rows matrix.Floats, result *solver.Result) float64 {
	share, long := measure.VarianceExplained(rows, result.Errors, e.threads)
	e.reporter().WarnIfLong(c.Rows, long)
	return share
}

// save comes after the last use of the rows.
func (c *encodeCommand) save(space *mapped.Space, array func(io.Writer) error, words []string) error {
	if err := space.Check(); err != nil {
		return err
	}
	return labels.SaveWith(files.Output{Path: c.Output, Content: array, Guess: c.guess}, words)
}

// describe takes the share of the variance that is explained.
func (c *encodeCommand) describe(e *environment, words []string, dim int, lambda, share float64, result *solver.Result) (*outcome, error) {
	count := result.Codes.Rows
	described := &outcome{
		e.timed(object{
			"output": c.Output, "rows": count, "dim": dim, "atoms": result.Codes.Cols, "solver": c.Solver, "variance_explained": share, "unmet_rows": result.Unmet,
			"objective": result.Objective, "nonzeros": result.Codes.MeanNonZeros(), "violation": result.Violation, "excess": result.Excess, "precision": c.Precision,
			"converged": result.Converged(), "unconverged_rows": append([]int{}, result.Unconverged...), "refined_rows": result.Refined,
		}),
		fmt.Sprintf("Wrote %s: %d codes over %d atoms, in %.2f s.\nObjective %.8f, %.1f non-zeros a row, %.2f%% of the variance explained.\nViolation %.1e, excess at most %.1e.\n",
			c.Output, count, result.Codes.Cols, e.seconds(), result.Objective, result.Codes.MeanNonZeros(), 100*share, result.Violation, result.Excess),
	}
	described.addLambda(e, c.Sought(c.Solver), lambda, result.Codes.MeanNonZeros())
	return described, unconverged(c.Rows, result.Unconverged, words, flags.Remedy(c.Solver == flags.GreedySolver, c.Model == "" && c.Precision == 32))
}

// coderOnce returns a function that loads the dictionary on its first call. It cannot
// do so sooner, as the length of the rows tells whether the atoms are rows or columns.
func (c *encodeCommand) coderOnce(e *environment, opts solver.Options, form solver.Form) func(dim int) (*blockwise.Coder, error) {
	var dim int
	load := sync.OnceValues(func() (*blockwise.Coder, error) {
		atoms, err := e.reporter().LoadAtoms(c.Dictionary, dim, true)
		if err != nil {
			return nil, err
		}
		dictionary, err := solver.Prepare(atoms)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.Dictionary, err)
		}
		return c.newCoder(dictionary, opts, form), nil
	})
	return func(ofRows int) (*blockwise.Coder, error) {
		dim = ofRows
		return load()
	}
}

func (c *encodeCommand) newCoder(atoms *solver.Dictionary, opts solver.Options, form solver.Form) *blockwise.Coder {
	coder := blockwise.NewCoder(atoms, opts)
	coder.Wide, coder.Form = c.Precision == 64, form
	return coder
}

// readAndStart reads the rows, and codes some meanwhile, if it has a thread to spare and needs to know nothing of them all.
func (c *encodeCommand) readAndStart(ctx context.Context, e *environment, space *mapped.Space, coder func(dim int) (*blockwise.Coder, error)) (words []string, rows matrix.Floats, err error) {
	if e.threads == 1 || c.Weights+c.Groups != "" || c.ExcludeSelf || c.Sought(c.Solver) > 0 || slices.Contains(c.Preprocess.List, align.Center) {
		words, rows, err = c.loadAsGiven(ctx, e, space, nil)
	} else {
		var preprocess func(*matrix.Dense)
		if len(c.Preprocess.List) > 0 {
			preprocess = func(block *matrix.Dense) { c.preprocess(block, e.threads) }
		}
		head := blockwise.NewHeadStart(ctx, coder, preprocess)
		words, rows, err = c.loadAsGiven(ctx, e, space, head.Offer)
		head.Stop()
	}
	if err != nil {
		return nil, nil, err
	}
	c.preprocess(rows, e.threads)
	return words, rows, nil
}
