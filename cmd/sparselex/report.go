package main

import (
	"context"
	"slices"

	"github.com/sparselex/sparselex/internal/files"
	"github.com/sparselex/sparselex/internal/report"
	"github.com/sparselex/sparselex/mamus"
	"github.com/sparselex/sparselex/model"
)

type reportCommand struct {
	modelArgument
	Output  string    `short:"o" type:"output" required:"" placeholder:"FILE.html" help:"Where to write the page."`
	Top     positive  `help:"Words to show for each atom and language." default:"8"`
	Results []string  `placeholder:"FILE.json" sep:"none" help:"What an evaluation printed with --json. May be repeated."`
	Sweep   []float64 `placeholder:"λ" help:"Learn and code again at each of these λ, such as 0.1,0.2,0.3,0.4,0.5."`
	Oracle  paths     `placeholder:"PATTERN" sep:"none" help:"Features for the sweep's QVEC-CCA: a pattern with {lang}, or LANG=PATH."`
}

func (c *reportCommand) Help() string {
	return "Example:\n\n\tsparselex eval translation model --lexicon '{lang}-en.test.txt' --json > translation.json\n" +
		"\tsparselex report model --results translation.json -o report.html"
}

func (c *reportCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	if c.Oracle != nil && c.Sweep == nil || slices.ContainsFunc(c.Sweep, func(lambda float64) bool { return !(lambda > 0) }) {
		return nil, usagef("each λ of --sweep must be positive, and --oracle goes with --sweep")
	}
	m, err := model.Open(c.Model)
	if err != nil {
		return nil, err
	}
	oracles, err := languageFiles("--oracle", c.Oracle, m.Names())
	if err != nil {
		return nil, err
	}
	page, err := report.New(m, int(c.Top))
	if err != nil {
		return nil, err
	}
	for _, path := range c.Results {
		table, err := report.ReadResults(path)
		if err != nil {
			return nil, err
		}
		page.Tables = append(page.Tables, table)
	}
	if c.Sweep != nil {
		opts := mamus.DefaultOptions()
		opts.Solver.Threads, opts.Progress = e.threads, e.reporter().Progress
		table, err := report.Sweep(ctx, m, c.Sweep, oracles, opts)
		if err != nil {
			return nil, err
		}
		page.Tables = append(page.Tables, table)
	}
	if err := files.Write(c.Output, page.Write); err != nil {
		return nil, err
	}
	return &outcome{object{"output": c.Output}, "Wrote " + c.Output + "\n"}, nil
}
