package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/sparselex/sparselex/cmd/sparselex/internal/mapped"
	"github.com/sparselex/sparselex/internal/checkpoint"
	"github.com/sparselex/sparselex/internal/files"
	"github.com/sparselex/sparselex/internal/job"
	"github.com/sparselex/sparselex/internal/memory"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/vectors"
)

func (e *environment) readOptions(maxWords count) vectors.ReadOptions {
	return vectors.ReadOptions{MaxWords: int(maxWords), Threads: e.threads, Warn: e.Warn, Progress: e.Stage("reading")}
}

func (e *environment) readVectors(ctx context.Context, path string, maxWords count) (*vectors.Set, error) {
	return vectors.Read(ctx, path, e.readOptions(maxWords))
}

func (e *environment) reporter() job.Reporter {
	return job.Reporter{Warn: e.Warn, Progress: func(language, stage string, done, total int) {
		e.Progress(language+": "+stage, done, total, "")
	}}
}

// scratchFolder returns where to keep large temporary files: beside the output, if it has a folder.
func scratchFolder(output string) string {
	if files.IsStream(output) {
		return os.TempDir()
	}
	return filepath.Dir(output)
}

// timed adds how and how long the command ran to its fields.
func (e *environment) timed(start time.Time, fields object) object {
	fields["seconds"], fields["threads"], fields["kernels"] = time.Since(start).Seconds(), e.threads, kernels.Level()
	fields["peak_memory_bytes"] = memory.Peak()
	return fields
}

type learnCommand struct {
	rowsFlags
	Output        string `short:"o" type:"output" required:"" placeholder:"D.npy" help:"Where to write the dictionary, one atom a row."`
	learningFlags `set:"solvers=active,cd,lars,fista,omp"`
	formFlags
	PositiveAtoms bool   `help:"Keep the atoms' values from being negative, as for stains or spectra."`
	Initial       string `placeholder:"D.npy" help:"Start from this dictionary, which sets the number of atoms."`
	resumeFlag
}

func (c *learnCommand) Help() string {
	return "Example:\n\n\tsparselex learn en.vec -o D.npy --atoms 1200 --lambda 0.1 --preprocess unit"
}

func (c *learnCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	opts := c.options(e.threads)
	form, err := c.form(e, &opts.Options)
	if err != nil {
		return nil, err
	}
	opts.Form, opts.PositiveAtoms = form, c.PositiveAtoms
	if err := usage(opts.Check()); err != nil {
		return nil, err
	}
	if err := wordListOf(c.Output).checkForAtoms(); err != nil {
		return nil, err
	}
	identify := func() (checkpoint.Identity, error) {
		run := job.LearningIdentity(opts).With("--preprocess", c.Preprocess.list, "--max-words", c.MaxWords)
		return run, errors.Join(run.AddFile("the file of rows", c.Rows), run.AddFile("--initial", c.Initial), run.AddFile("--weights", c.Weights))
	}
	return c.checkpointed(ctx, e, checkpoint.Receipt{Output: c.Output}, identify, func(checkpoints solver.Checkpoints) (*outcome, error) {
		opts.Checkpoints = checkpoints
		return c.learn(ctx, e, opts)
	})
}

func (c *learnCommand) learn(ctx context.Context, e *environment, opts solver.LearnOptions) (*outcome, error) {
	start := time.Now()
	space := &mapped.Space{Folder: scratchFolder(c.Output)}
	defer space.Close()
	_, rows, err := c.read(ctx, e, space)
	if err != nil {
		return nil, err
	}
	c.preprocess(rows)
	if c.Initial != "" {
		if opts.Initial, err = e.reporter().LoadDictionary(c.Initial, rows.Cols); err != nil {
			return nil, err
		}
		opts.Atoms = opts.Initial.Rows
	}
	opts.Form.Weights, err = c.loadWeights()
	if err != nil {
		return nil, err
	}
	opts.Progress = e.Stage("learning")
	learned, err := solver.Learn(ctx, rows, opts)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Rows, err)
	}
	if opts.Batches > 0 && learned.NonZeros < 0.1 {
		e.Warn(fmt.Sprintf("nearly all codes are empty, so little was learned; try a --lambda below %g, or --preprocess unit", opts.Lambda))
	}
	if learned.Unconverged > 0 {
		e.Warn(fmt.Sprintf("the codes of %d rows of the last batch did not converge; try a larger --lambda, or a small --lambda2", learned.Unconverged))
	}
	if err := learned.Dictionary.SaveNPY(c.Output); err != nil {
		return nil, err
	}
	share := explained(rows, learned.SquaredError)
	if opts.Batches == 0 {
		share = 0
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

// unconverged names the first rows that did not converge, by their words if they have any.
func unconverged(name string, rows []int, words []string) error {
	if len(rows) == 0 {
		return nil
	}
	shown := make([]string, min(len(rows), 20))
	for i := range shown {
		if shown[i] = fmt.Sprint(rows[i]); words != nil {
			shown[i] += fmt.Sprintf(" %q", words[rows[i]])
		}
	}
	return fmt.Errorf("%s: %d rows did not converge, and keep the best codes found: %v, counting from 0 (--json lists all); try a larger --lambda, or a small --lambda2", name, len(rows), shown)
}
