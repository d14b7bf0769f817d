package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/cmd/sparselex/internal/mapped"
	"github.com/sparselex/sparselex/internal/fitting/measure"
	"github.com/sparselex/sparselex/internal/run/job"
	"github.com/sparselex/sparselex/mamus"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/vectors"
)

type learnCommand struct {
	rowsFlags
	Output string `short:"o" type:"output" placeholder:"D.npy" help:"Where to write the dictionary, one atom a row."`
	flags.Learn
	Initial string `placeholder:"D.npy" help:"Start from this dictionary, which sets the number of atoms."`
	flags.Resumable

	Model      string `group:"For a model:" type:"output" placeholder:"MODEL" help:"In place of -o: write a model, with the rows and their codes, to query, browse and code new rows with."`
	Language   string `group:"For a model:" placeholder:"LANG" default:"${language}" help:"The name of its one language."`
	Dictionary string `group:"For a model:" placeholder:"D.npy" help:"Use these atoms, and learn none. D.words.txt names them, as it does for --initial."`
	Force      bool   `group:"For a model:" help:"Replace a model that is there, once the new one is complete."`
}

func (c *learnCommand) Help() string {
	return "Examples:\n\n\tsparselex learn en.vec -o D.npy --atoms 1200 --lambda 0.1 --preprocess unit\n" +
		"\tsparselex learn model.safetensors --tensor NAME --words tokenizer.json --preprocess center,unit --model model"
}

func (c *learnCommand) checkOutput(e *environment) error {
	switch {
	case (c.Output == "") == (c.Model == ""):
		return errors.New("give either -o (--output) for a dictionary alone, or --model")
	case c.Model == "" && (e.given["language"] || c.Dictionary != "" || c.Force):
		return errors.New("--language, --dictionary and --force go with --model")
	}
	return model.CheckNames(c.Language)
}

func (c *learnCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	opts, err := c.Options(e.call())
	if err := usage(c.checkOutput(e), err); err != nil {
		return nil, err
	}
	space := &mapped.Space{Folder: scratchFolder(cmp.Or(c.Output, c.Model)), Private: c.Model != ""}
	defer space.Close()
	if c.Model != "" {
		return mapped.Guard(space, func() (*outcome, error) { return c.learnModel(ctx, e, space, opts) })
	}
	if err := wordListOf(c.Output).checkForAtoms(); err != nil {
		return nil, err
	}
	identify := func() (checkpoint.Identity, error) { return c.identify(opts) }
	return checkpointed(ctx, e, c.Resume, checkpoint.Receipt{Output: c.Output}, identify, func(checkpoints *checkpoint.Store) (*outcome, error) {
		opts.Checkpoints = checkpoints
		return mapped.Guard(space, func() (*outcome, error) { return c.learnDictionary(ctx, e, space, opts) })
	})
}

func (c *learnCommand) identify(opts solver.LearnOptions) (checkpoint.Identity, error) {
	run, err := job.Identify(opts)
	run.With("--preprocess", c.Preprocess.List, "--max-words", c.MaxWords, "--tensor", c.Tensor)
	if c.Words == "" {
		err = errors.Join(err, run.AddFile("the word list of the rows", job.ListBeside(c.Rows)))
	}
	return run, errors.Join(err, run.AddLargeFile("the file of rows", c.Rows, opts.Threads), run.AddFile("--words", c.Words), run.AddFile("--initial", c.Initial), run.AddFile("--weights", c.Weights), run.AddFile("--groups", c.Groups))
}

// load returns the rows, and adds what the other files hold to opts.
func (c *learnCommand) load(ctx context.Context, e *environment, space *mapped.Space, opts *solver.LearnOptions) (*vectors.Set, error) {
	words, rows, err := c.read(ctx, e, space)
	if err != nil {
		return nil, err
	}
	if c.Initial != "" {
		initial, err := e.reporter().LoadDictionary(c.Initial, rows.Cols)
		if err != nil {
			return nil, err
		}
		if err := flags.StartFrom(e.call(), opts, initial); err != nil {
			return nil, usage(err)
		}
	}
	return &vectors.Set{Words: words, Rows: rows}, c.Load(&opts.Form)
}

func (c *learnCommand) learnModel(ctx context.Context, e *environment, space *mapped.Space, learning solver.LearnOptions) (*outcome, error) {
	start, opts := time.Now(), mamus.DefaultOptions()
	set, err := c.load(ctx, e, space, &learning)
	if err != nil {
		return nil, err
	}
	opts.Solver, opts.Dictionary = learning, c.Dictionary
	opts.BuildOptions = model.BuildOptions{
		Preprocess: c.Preprocess.List, MaxWords: int(c.MaxWords), Force: c.Force, Resume: c.Resume, Warn: e.Warn, Progress: e.reporter().Progress,
	}
	if c.Initial != "" {
		opts.AtomNames, err = job.LoadAtomNames(c.Initial, learning.Atoms)
		if err != nil {
			return nil, err
		}
	}
	m, err := mamus.Learn(ctx, c.Model, vectors.Language{Name: c.Language, Set: set, SetPath: c.Rows}, opts)
	if err != nil {
		return nil, err
	}
	described, err := e.describeModel(start, c.Model, m, m.Names())
	s := m.Languages[c.Language].Statistics
	maps.Copy(described.fields, object{
		"output": c.Model, "rows": s.Words, "dim": set.Rows.Cols, "objective": s.Objective, "nonzeros": s.NonZeros,
		"variance_explained": s.VarianceExplained, "excess": s.Excess, "unconverged": len(s.Unconverged),
	})
	described.text += fmt.Sprintf("Its %d atoms explain %.2f%% of the variance.\n", m.Atoms, 100*s.VarianceExplained)
	return described, err
}

func (c *learnCommand) learnDictionary(ctx context.Context, e *environment, space *mapped.Space, opts solver.LearnOptions) (*outcome, error) {
	start := time.Now()
	set, err := c.load(ctx, e, space, &opts)
	if err != nil {
		return nil, err
	}
	rows := set.Rows
	c.preprocess(rows)
	opts.Progress = e.Stage("learning")
	learned, err := solver.Learn(ctx, rows, opts)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Rows, err)
	}
	if opts.Batches > 0 && learned.NonZeros < 0.1 {
		problem := fmt.Errorf("%s: nearly all codes are empty, so little was learned; try a --lambda below %g, or --preprocess unit", c.Rows, opts.Lambda)
		if opts.Form.Kind == solver.Penalised && !e.given["lambda"] {
			return nil, problem
		}
		e.Warn(problem.Error())
	}
	if learned.Unconverged > 0 {
		e.Warn(fmt.Sprintf("the codes of %d rows of the last batch did not converge; %s", learned.Unconverged, flags.Remedy(opts.Form.IsGreedy(), false)))
	}
	share := measure.VarianceExplained(rows, learned.SquaredError, e.threads)
	if opts.Batches == 0 {
		share = 0
	}
	if err := space.Check(); err != nil {
		return nil, err
	}
	if err := learned.Dictionary.SaveNPY(c.Output); err != nil {
		return nil, err
	}
	return &outcome{
		e.timed(start, object{
			"output": c.Output, "rows": rows.Rows, "dim": rows.Cols, "atoms": opts.Atoms,
			"objective": learned.Objective, "nonzeros": learned.NonZeros, "reseeded": learned.Reseeded,
			"variance_explained": share, "excess": learned.Excess, "unconverged": learned.Unconverged,
		}),
		fmt.Sprintf("Wrote %s: %d atoms of %d dimensions, in %.2f s.\nOn the last batch: objective %.6f, %.1f non-zeros a row, %.2f%% of the variance explained.\n",
			c.Output, opts.Atoms, rows.Cols, time.Since(start).Seconds(), learned.Objective, learned.NonZeros, 100*share),
	}, nil
}
