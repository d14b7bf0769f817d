package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"

	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/cmd/internal/footprint"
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
	More   []string `arg:"" optional:"" help:"More files of rows. All are one input, which may be larger than memory."`
	Output string   `short:"o" type:"output" placeholder:"D.npy" help:"Where to write the dictionary, one atom a row."`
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
		"\tsparselex learn shard-*.npy --atoms 16384 --nonzeros 32 --preprocess center --model model --keep-rows 100000\n" +
		"\tsparselex learn model.safetensors --tensor NAME --words tokenizer.json --preprocess center,unit --model model"
}

func (c *learnCommand) checkOutput(e *environment) error {
	switch {
	case (c.Output == "") == (c.Model == ""):
		return errors.New("give either -o (--output) for a dictionary alone, or --model")
	case c.Model == "" && (e.given["language"] || c.Dictionary != "" || c.Force || e.given["keep-rows"]):
		return errors.New("--language, --dictionary, --keep-rows and --force go with --model")
	}
	if e.given["keep-rows"] && c.KeepRows == 0 {
		return errors.New("--keep-rows must be at least 1")
	}
	return model.CheckNames(c.Language)
}

func (c *learnCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	opts, err := c.Options(e.call(), job.ResumedRun(cmp.Or(c.Output, c.Model), model.BuildOptions{Resume: c.Resume, Force: c.Force}))
	if err := usage(c.checkOutput(e), err); err != nil {
		return nil, err
	}
	space := &mapped.Space{Folder: scratchFolder(cmp.Or(c.Output, c.Model)), Private: c.Model != ""}
	defer space.Close()
	if c.Model != "" {
		return mapped.Guard(space, func() (*outcome, error) { return c.learnModel(ctx, e, space, opts) })
	}
	if err := footprint.WordListOf(c.Output).CheckForAtoms(); err != nil {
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
	run.With("--preprocess", c.Preprocess.List, "--max-words", c.MaxWords, "--tensor", c.Tensor, "--all-rows", c.AllRows)
	for i, path := range c.More {
		err = errors.Join(err, run.AddLargeFile(fmt.Sprintf("file %d of rows", i+2), path, opts.Threads))
	}
	if c.Words == "" {
		err = errors.Join(err, run.AddFile("the word list of the rows", job.ListBeside(c.Rows)))
	}
	return run, errors.Join(err, run.AddLargeFile("the file of rows", c.Rows, opts.Threads), run.AddFile("--words", c.Words), run.AddFile("--initial", c.Initial), run.AddFile("--weights", c.Weights), run.AddFile("--groups", c.Groups))
}

// load returns the rows, and adds what the other files hold to opts.
func (c *learnCommand) load(ctx context.Context, e *environment, space *mapped.Space, opts *solver.LearnOptions) (*vectors.Set, error) {
	words, rows, err := c.readWith(ctx, e, space, c.More)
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
	opts := mamus.DefaultOptions()
	set, err := c.load(ctx, e, space, &learning)
	if err != nil {
		return nil, err
	}
	opts.Solver, opts.Dictionary, opts.AllRows, opts.KeepRows = learning, c.Dictionary, c.AllRows, int(c.KeepRows)
	opts.BuildOptions = model.BuildOptions{
		Preprocess: c.Preprocess.List, MaxWords: int(c.MaxWords), Force: c.Force, Resume: c.Resume, Warn: e.Warn, Progress: e.reporter().Progress,
	}
	if c.Initial != "" {
		opts.AtomNames, err = job.LoadAtomNames(c.Initial, learning.Atoms)
		if err != nil {
			return nil, err
		}
	}
	m, err := mamus.Learn(ctx, c.Model, vectors.Language{Name: c.Language, Set: set, SetPath: c.name(), Owned: true}, opts)
	if err != nil {
		return nil, err
	}
	described, err := e.describeModel(c.Model, m, m.Names())
	s := m.Languages[c.Language].Statistics
	maps.Copy(described.fields, object{
		"output": c.Model, "rows": s.Words, "dim": set.Rows.Cols, "objective": s.Objective, "nonzeros": s.NonZeros,
		"variance_explained": s.VarianceExplained, "excess": s.Excess, "unconverged": len(s.Unconverged),
	})
	described.text += fmt.Sprintf("Its %d atoms explain %.2f%% of the variance of its rows.\n", m.Atoms, 100*s.VarianceExplained)
	found := s.NonZeros
	if s.Optimization != nil && s.Assessment != nil {
		described.addAssessment(s.Assessment, m.Atoms, s.Iterations)
		found = s.Assessment.NonZeros
	}
	described.addLambda(e, learning.NonZeros, m.Languages[c.Language].Settings.Coding.Lambda, found)
	return described, err
}

func (c *learnCommand) learnDictionary(ctx context.Context, e *environment, space *mapped.Space, opts solver.LearnOptions) (*outcome, error) {
	set, err := c.load(ctx, e, space, &opts)
	if err != nil {
		return nil, err
	}
	rows := set.Rows
	c.preprocess(rows, e.threads)
	long := measure.FindLong(rows, e.threads)
	e.reporter().WarnIfLong(c.name(), long)
	opts.Progress, opts.Assess = e.Stage("learning"), solver.AssessOn(c.AllRows)
	learned, err := solver.Learn(ctx, rows, opts)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.name(), err)
	}
	if err := flags.CheckLearned(opts, learned, false, e.Warn); err != nil {
		return nil, fmt.Errorf("%s: %w", c.name(), err)
	}
	if err := space.Check(); err != nil {
		return nil, err
	}
	if err := learned.Dictionary.SaveNPY(c.Output); err != nil {
		return nil, err
	}
	a := learned.Assessment
	described := &outcome{
		e.timed(object{
			"output": c.Output, "rows": rows.Rows, "long_rows": len(long.Rows), "dim": rows.Cols, "atoms": opts.Atoms, "reseeded": learned.Reseeded,
			"objective": a.Objective, "nonzeros": a.NonZeros, "variance_explained": a.VarianceExplained, "excess": learned.Excess, "unconverged": learned.Unconverged,
		}),
		fmt.Sprintf("Wrote %s: %d atoms of %d dimensions, in %.2f s.\n", c.Output, opts.Atoms, rows.Cols, e.seconds()),
	}
	described.addAssessment(a, opts.Atoms, learned.Batches)
	described.addLambda(e, opts.NonZeros, learned.Lambda, a.NonZeros)
	return described, nil
}

// name is that of the input, in messages and in a model.
func (c *learnCommand) name() string {
	if len(c.More) == 0 {
		return c.Rows
	}
	return c.Rows + " to " + filepath.Base(c.More[len(c.More)-1])
}
