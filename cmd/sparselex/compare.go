package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/bisparse"
	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/cmd/sparselex/internal/compare"
	"github.com/sparselex/sparselex/cmd/sparselex/internal/plot"
	"github.com/sparselex/sparselex/cmd/sparselex/internal/ui"
	"github.com/sparselex/sparselex/internal/fitting/measure"
	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/internal/run/job"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/mamus"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/option"
	"github.com/sparselex/sparselex/vectors"
)

type compareCommand struct {
	sourceFlags
	Methods     []string    `help:"Any of mamus, aligned (its preset), multisparse and bisparse." enum:"mamus,aligned,multisparse,bisparse" default:"mamus,multisparse,bisparse"`
	Test        flags.Paths `placeholder:"PATTERN" sep:"none" help:"Test lexicons, for P@1: a pattern with {lang}, or LANG=PATH."`
	Atoms       int         `help:"Number of atoms in each dictionary." default:"${atoms}"`
	Batches     int         `help:"How many times mamus updates its dictionary." default:"${batches}"`
	Lambda      float64     `help:"λ of mamus." default:"${lambda}"`
	RivalLambda float64     `placeholder:"λ" help:"λ of multisparse and bisparse, whose vectors are not normalised. By default it is searched, until their codes are as sparse as the first method's."`
	NonZeros    float64     `name:"nonzeros" placeholder:"N" help:"Search every method's λ, from those values, until a word has about N non-zeros."`
	Within      float64     `placeholder:"PERCENT" help:"Also time each method as if it had stopped so near its final objectives." default:"1"`
	Plot        string      `type:"output" placeholder:"FILE" help:"Draw each method's progress against time, as .svg or .png."`
	couplingFlags
	flags.Seeded
}

func (c *compareCommand) Help() string {
	return "Example:\n\n\tsparselex compare --source en --targets es,da --vectors 'wiki.{lang}.vec' --lexicon '{lang}-en.train.txt' \\\n" +
		"\t\t--test '{lang}-en.test.txt' --plot progress.png"
}

const pilotWords, pilotBatches, pilotIterations = 20000, 20, 8

func (c *compareCommand) buildOptions(e *environment, preprocess []align.Step, pilot bool) model.BuildOptions {
	opts := c.BuildOptions(e.call(), flags.Replacing{})
	opts.Preprocess = preprocess
	if pilot {
		opts.MaxWords, opts.Warn = min(cmp.Or(opts.MaxWords, pilotWords), pilotWords), nil
	}
	return opts
}

// spellForRivals has messages name --rival-lambda for either λ, until restore is called.
func spellForRivals() (restore func()) {
	usual := option.Spelling
	option.Spelling = func(name option.Name, value string) string {
		if name == "lambda" || name == "lambda-target" {
			name = "rival-lambda"
		}
		return usual(name, value)
	}
	return func() { option.Spelling = usual }
}

func (c *compareCommand) rival(e *environment, name string, lambda float64) (compare.Method, error) {
	defer spellForRivals()()
	opts := c.options(e, model.BuildOptions{})
	opts.Atoms, opts.Seed, opts.Lambda, opts.LambdaTarget = c.Atoms, c.Seed, lambda, lambda
	return compare.Method{Name: name, Sparsity: compare.Sparsity{Lambda: lambda}, Pairwise: name == bisparse.PairMethod,
		Build: func(ctx context.Context, path string, inputs []vectors.Files, sparsity compare.Sparsity, pilot bool) (*model.Model, error) {
			defer spellForRivals()()
			opts := opts
			opts.BuildOptions, opts.Lambda, opts.LambdaTarget = c.buildOptions(e, nil, pilot), sparsity.Lambda, sparsity.Lambda
			if pilot {
				opts.Iterations = min(opts.Iterations, pilotIterations)
			}
			if name == bisparse.PairMethod {
				return bisparse.RunPair(ctx, path, inputs[0], inputs[1], opts)
			}
			return bisparse.RunMulti(ctx, path, inputs[0], inputs[1:], opts)
		}}, opts.Check()
}

func isRival(name string) bool { return name == bisparse.MultiMethod || name == bisparse.PairMethod }

func (c *compareCommand) method(e *environment, name string, rivalLambda float64) (compare.Method, error) {
	if isRival(name) {
		return c.rival(e, name, rivalLambda)
	}
	opts := mamus.AlignedOptions()
	if name == "mamus" {
		opts = mamus.DefaultOptions()
		opts.Solver.Lambda, opts.Solver.Batches = c.Lambda, c.Batches
	}
	opts.Solver.Atoms, opts.Solver.Seed, opts.Solver.Threads = c.Atoms, c.Seed, e.threads
	return compare.Method{Name: name, Sparsity: compare.Sparsity{Lambda: opts.Solver.Lambda}, Online: true,
		Build: func(ctx context.Context, path string, inputs []vectors.Files, sparsity compare.Sparsity, pilot bool) (*model.Model, error) {
			opts := opts
			opts.BuildOptions, opts.Solver.Lambda = c.buildOptions(e, opts.Preprocess, pilot), sparsity.Lambda
			if name == "aligned" {
				opts.NonZeros = cmp.Or(sparsity.NonZeros, opts.NonZeros)
			}
			if pilot {
				opts.Solver.Batches = min(opts.Solver.Batches, pilotBatches)
			}
			return mamus.Run(ctx, path, inputs[0], inputs[1:], opts)
		}}, opts.Check()
}

var plotWriters = map[string]func(plot.Chart, io.Writer) error{"": plot.Chart.WriteSVG, ".svg": plot.Chart.WriteSVG, ".png": plot.Chart.WritePNG}

// setup checks every input, and reads the test lexicons.
func (c *compareCommand) setup(e *environment) (setup compare.Setup, err error) {
	if len(c.Targets) == 0 || len(c.Methods) == 0 || !(min(c.NonZeros, c.Within, c.RivalLambda) >= 0) || !(c.Lambda > 0) {
		return setup, usagef("name at least one language in --targets and one method, and keep --nonzeros, --within and each λ positive")
	}
	if c.Plot != "" && plotWriters[strings.ToLower(filepath.Ext(c.Plot))] == nil {
		return setup, usagef("--plot writes .svg and .png files, not %s", c.Plot)
	}
	setup = compare.Setup{Tests: map[string]*vectors.Lexicon{}, Order: c.Order(), Within: c.Within / 100, Threads: e.threads}
	tests, testErr := c.Test.Resolve("test", c.Targets)
	setup.Inputs, err = c.files(c.Source)
	if err != nil || testErr != nil {
		return setup, usage(err, testErr)
	}
	for _, input := range setup.Inputs {
		if path := tests[input.Language]; path != "" {
			if setup.Tests[input.Language], err = vectors.ReadLexicon(path, e.Warn); err != nil {
				return setup, err
			}
		}
	}
	return setup, (&job.Loader{Threads: e.threads}).Prepare(job.Inputs(setup.Inputs...)...)
}

func (c *compareCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	setup, err := c.setup(e)
	if err != nil {
		return nil, err
	}
	results, err := c.race(ctx, e, setup)
	if err != nil {
		return nil, err
	}
	if c.Plot != "" {
		write := plotWriters[strings.ToLower(filepath.Ext(c.Plot))]
		err = files.Write(c.Plot, func(w io.Writer) error { return write(compare.Chart(results), w) })
	}
	fields := object{"methods": results, "within_percent": c.Within, "threads": e.threads, "kernels": kernels.Level()}
	return &outcome{fields, c.describeTotals(results) + "\n" + describeLanguages(results)}, err
}

// race runs the methods in turn. Without --nonzeros, the first sets the sparsity for the others.
func (c *compareCommand) race(ctx context.Context, e *environment, setup compare.Setup) (_ []compare.Result, err error) {
	first, err := job.Inputs(setup.Inputs[0])[0].Read(ctx, vectors.ReadOptions{MaxWords: cmp.Or(int(c.MaxWords), pilotWords), Threads: e.threads})
	if err != nil {
		return nil, err
	}
	rivalLambda := cmp.Or(c.RivalLambda, c.Lambda*measure.MeanLength(first.Rows), c.Lambda)
	methods, results := make([]compare.Method, len(c.Methods)), make([]compare.Result, len(c.Methods))
	for i, name := range c.Methods {
		if methods[i], err = c.method(e, name, rivalLambda); err != nil {
			return nil, usage(err)
		}
	}
	for i, method := range methods {
		given := method.Name == "mamus" && e.given["lambda"] || isRival(method.Name) && c.RivalLambda > 0
		if !given {
			method.NonZeros = results[0].NonZeros
		}
		method.NonZeros = cmp.Or(c.NonZeros, method.NonZeros)
		if method.NonZeros > 0 && method.Name != "aligned" { // the preset finds each language's λ itself
			results[i], err = setup.Match(ctx, method)
		} else {
			results[i], err = setup.Run(ctx, method)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", method.Name, err)
		}
		results[i].Compare(results[0])
	}
	return results, nil
}

func (c *compareCommand) describeTotals(results []compare.Result) string {
	first, notes := results[0], ""
	totals := ui.NewTable("method", "λ", "non-zeros", "seconds", "× "+first.Method, fmt.Sprintf("seconds to within %g%%", c.Within), "× "+first.Method, "peak MB", "search for λ, not counted")
	for i, r := range results {
		ratio, ratioWithin, search := "unmatched", "unmatched", "-"
		if r.Matched {
			ratio, ratioWithin = ui.Fixed(r.Ratio, 1), ui.Fixed(r.RatioWithin, 1)
		} else if i > 0 {
			notes += fmt.Sprintf("%s has %.1f non-zeros a word and %s %.1f, so their times do not compare. %s\n", r.Method, r.NonZeros, first.Method, first.NonZeros, c.remedy(r))
		}
		if r.SearchSeconds > 0 {
			search = ui.Fixed(r.SearchSeconds, 2)
		}
		totals.Add(r.Method, fmt.Sprintf("%.3g", r.Lambda), ui.Fixed(r.NonZeros, 1), ui.Fixed(r.Seconds, 2), ratio, ui.Fixed(r.SecondsWithin, 2), ratioWithin, r.PeakBytes/1e6, search)
	}
	return totals.String() + notes
}

func (c *compareCommand) remedy(r compare.Result) string {
	switch {
	case r.SearchSeconds > 0 || c.NonZeros > 0:
		return "No λ was found that matches them; try another count with --nonzeros."
	case isRival(r.Method):
		return "Leave out --rival-lambda to match them."
	}
	return "Give --nonzeros to match them."
}

func describeLanguages(results []compare.Result) string {
	details := ui.NewTable("method", "language", "iterations", "status", "non-zeros", "relative error", "P@1", "seconds by stage")
	for _, r := range results {
		for _, l := range r.Languages {
			iterations, status, at1 := "-", "exact", "-"
			if l.Optimization != nil {
				iterations, status = strconv.Itoa(l.Iterations), l.Status
			} else if len(l.Unconverged) > 0 {
				status = "unconverged rows"
			}
			if l.Translation != nil {
				at1 = ui.Fixed(l.Translation.At1, 1)
			}
			var stages []string
			for _, stage := range []string{"read", "pair", "map", "learn", "encode", "optimize", "write"} {
				if seconds, ok := l.StageSeconds[stage]; ok {
					stages = append(stages, fmt.Sprintf("%s %.2f", stage, seconds))
				}
			}
			details.Add(strings.TrimSpace(r.Method+" "+l.Pair), l.Name, iterations, status, ui.Fixed(l.NonZeros, 1), ui.Fixed(l.RelativeError, 3), at1, strings.Join(stages, ", "))
		}
	}
	return details.String()
}
