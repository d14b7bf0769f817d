package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/cmd/sparselex/internal/report"
	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/mamus"
)

// largestPageMB keeps a page's text within what browsers allow one string.
const largestPageMB = 500

type reportCommand struct {
	modelArgument
	Output    string      `short:"o" type:"output" required:"" placeholder:"FILE.html" help:"Where to write the page."`
	Top       positive    `help:"Words to show for each atom and language." default:"8"`
	MaxMB     float64     `name:"max-mb" default:"25" help:"The page's largest size, in megabytes. If all words' codes do not fit, it holds those of the most frequent."`
	AtomNames string      `placeholder:"FILE" help:"Names for the atoms, one a line (default: the model's own, if it has any)."`
	Vectors   flags.Paths `placeholder:"PATTERN" sep:"none" help:"The vectors that the model was built from, to draw their lengths: a pattern with {lang}, or LANG=PATH."`
	Tensor    string      `placeholder:"NAME" help:"The matrix of --vectors, if that is a .safetensors file with several."`
	Results   []string    `placeholder:"FILE.json" sep:"none" help:"What an evaluation of this model printed with --json. May be repeated."`
	Sweep     []float64   `placeholder:"λ" help:"Learn and code again at each of these λ, such as 0.1,0.2,0.3,0.4,0.5."`
	Oracle    flags.Paths `placeholder:"PATTERN" sep:"none" help:"Features for the sweep's QVEC-CCA: a pattern with {lang}, or LANG=PATH."`
}

func (c *reportCommand) Help() string {
	return "In the page, any word or atom can be looked up and linked to, and any two words compared. Example:\n\n" +
		"\tsparselex eval translation model --lexicon '{lang}-en.test.txt' --json > translation.json\n" +
		"\tsparselex report model --results translation.json --vectors 'wiki.{lang}.vec' -o report.html"
}

func (c *reportCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	if c.Oracle != nil && c.Sweep == nil || slices.ContainsFunc(c.Sweep, func(lambda float64) bool { return !(lambda > 0) }) {
		return nil, usagef("each λ of --sweep must be positive, and --oracle goes with --sweep")
	}
	if !(c.MaxMB > 0 && c.MaxMB <= largestPageMB) {
		return nil, usagef("--max-mb is %g; it must be above 0 and at most %d, as browsers open no larger page", c.MaxMB, largestPageMB)
	}
	opts, err := c.options(ctx, e)
	if err != nil {
		return nil, err
	}
	page, err := report.New(ctx, c.m, opts)
	if err != nil {
		return nil, err
	}
	if err := files.Write(c.Output, page.Write); err != nil {
		return nil, err
	}
	words, held, text := page.Words(), page.WordsInPage(), "Wrote "+c.Output+"\n"
	switch {
	case c.m.Atoms == 0:
	case held == 0:
		e.Warn(fmt.Sprintf("the atoms and their top words alone take up --max-mb %g, so the page may be larger, and holds no word's code; raise it, or lower --top", c.MaxMB))
	case held < words:
		text += fmt.Sprintf("It holds the codes of the first %d of %d words. A larger --max-mb holds more.\n", held, words)
	}
	if c.m.Atoms > 0 && page.Browser.Top < opts.Top {
		text += fmt.Sprintf("To fit, each atom has %d top words, not %d.\n", page.Browser.Top, opts.Top)
	}
	return &outcome{object{"output": c.Output, "words": words, "words_in_page": held}, text}, nil
}

func (c *reportCommand) options(ctx context.Context, e *environment) (opts report.Options, err error) {
	opts = report.Options{Top: int(c.Top), MaxBytes: int(c.MaxMB * 1e6), Tensor: c.Tensor, Threads: e.threads, Progress: e.Stage("reading codes")}
	for _, path := range c.Results {
		result, err := report.ReadResult(path, c.m)
		if err != nil {
			return opts, err
		}
		if result.Doubt != "" {
			e.Warn(result.Doubt)
		}
		opts.Results = append(opts.Results, result)
	}
	if c.AtomNames != "" {
		c.m.AtomNames, err = report.ReadAtomNames(c.AtomNames, c.m)
		if err != nil {
			return opts, err
		}
	}
	if opts.Vectors, err = languageFiles("vectors", c.Vectors, c.m.Names()); err != nil || c.Sweep == nil {
		return opts, err
	}
	oracles, err := languageFiles("oracle", c.Oracle, c.m.Names())
	if err != nil {
		return opts, err
	}
	learning := mamus.DefaultOptions()
	learning.Solver.Threads, learning.Progress = e.threads, e.reporter().Progress
	table, err := report.Sweep(ctx, c.m, c.Sweep, oracles, learning)
	opts.Tables = []report.Table{table}
	return opts, err
}
