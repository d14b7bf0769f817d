package engine

import (
	"context"
	"errors"
	"math"

	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/option"
	"github.com/sparselex/sparselex/solver/internal/certificate"
	"github.com/sparselex/sparselex/solver/problem"
)

// Solver says how rows are coded.
type Solver struct {
	// NewTracker is nil for rows that follow their LARS paths.
	NewTracker func(*Row) Tracker
	// Shortcuts gives the tracker only the rows that no quicker rung can finish.
	Shortcuts bool
}

// Goal is all that a call asks of a dictionary, but for the rows.
type Goal struct {
	problem.Objective
	problem.Form
	Solver  *Solver
	Threads int
	Wide    bool // codes are float64, and not rounded to float32
}

// Check reports what is wrong with the goal, if anything.
func (g *Goal) Check() error {
	if !g.Solver.Shortcuts && (g.Excluded != nil || !g.IsGreedy() && (g.Kind != problem.Penalised || g.Weights != nil || g.Mask != nil || g.Groups != nil)) {
		return option.Errorf("only the default solver, {solver=active}, takes bounds, masks, {weights}, {groups} and {exclude-self}")
	}
	return errors.Join(g.Objective.Check(), g.Form.Check(g.Objective), parallel.CheckThreads(g.Threads))
}

// suitsTrackers reports false of bounds and weights, which they do not know.
func (g *Goal) suitsTrackers() bool { return !g.IsBounded() && !g.IsWeighed() }

// stop returns where paths end.
func (g *Goal) stop() problem.Stop {
	if g.Stop == nil {
		return *problem.StopAt(math.MaxInt)
	}
	return *g.Stop
}

// Excess returns the most that a code of the goal may have, and still have converged.
func (g *Goal) Excess() float32 {
	if g.Wide {
		return certificate.Excess64
	}
	return certificate.Excess32
}

// blockRows is how many rows are coded at a time. So codes pass through storage that stays in cache, and are not all held twice.
func (g *Goal) blockRows() int {
	const rowsPerThread = 3840
	return rowsPerThread * g.Threads
}

// Encode takes a goal that has passed its Check, and gives take the codes of each block of rows in turn. They are valid until it returns. progress may be nil.
// A row that is not finite gets a Missing code.
func (d *Dictionary) Encode(ctx context.Context, rows matrix.Floats, goal Goal, progress func(done, total int), take func([]certificate.Code)) error {
	n, dim := rows.Shape()
	if err := errors.Join(d.check(dim), goal.CheckRows(n, d.count, dim)); err != nil {
		return err
	}
	e := d.Engine(goal, d.idle.Swap(nil)) // so that a call with a few rows need not make one
	if err := e.tryStop(ctx, rows); err != nil {
		return err
	}
	e.expect(n)
	for first, block := 0, goal.blockRows(); first == 0 || first < n; first += block {
		e.codes = memory.Resize(e.codes, min(block, n-first))
		if err := e.solvePart(ctx, rows, first, progressFrom(first, n, progress)); err != nil {
			return err
		}
		take(e.codes)
	}
	e.goal.Form = problem.Form{} // its matrices are the caller's
	d.idle.Store(e)              // never one that has panicked
	return nil
}

// progressFrom turns the progress of a block that starts at first into that of all n rows. progress may be nil.
func progressFrom(first, n int, progress func(done, total int)) func(done, total int) {
	if progress == nil {
		return nil
	}
	return func(done, _ int) { progress(first+done, n) }
}

// solvePart sets the engine's codes to those of the rows from first on. Solvers get zeros in place of any that are not finite.
func (e *Engine) solvePart(ctx context.Context, rows matrix.Floats, first int, progress func(done, total int)) error {
	rows, form := rows.Part(first, first+len(e.codes)), e.goal.Part(first, first+len(e.codes))
	var missing []int
	if matrix.NonFiniteRow(rows, e.goal.Threads) >= 0 {
		rows = matrix.Clone(rows)
		missing = blankMissing(rows, form.Mask)
	}
	err := e.Solve(ctx, rows, form, e.codes, progress)
	for _, i := range missing {
		e.codes[i] = certificate.Code{Entries: []certificate.Entry{{Value: math.NaN()}}, Missing: true}
	}
	return err
}

// Solve is Encode for finite rows that fit the goal. The codes' entries are valid until d next codes.
func (d *Dictionary) Solve(ctx context.Context, rows *matrix.Dense, goal Goal, codes []certificate.Code) error {
	e := d.Engine(goal, d.idle.Swap(nil))
	e.expect(rows.Rows)
	err := e.Solve(ctx, rows, goal.Form, codes, nil)
	if err == nil {
		d.idle.Store(e)
	}
	return err
}

func (e *Engine) expect(n int) {
	const usualSteps = 32
	d, goal := e.problem.Dictionary, &e.goal
	if goal.IsGreedy() {
		d.ExpectSteps(n * min(goal.NonZeros, usualSteps))
	} else if e.route == byPath {
		d.ExpectSteps(n * min(goal.stop().NonZeros, usualSteps))
	}
}

// ExpectSteps tells of so many more steps, greedy or along a path, for which it may pay to prepare more.
func (d *Dictionary) ExpectSteps(steps int) {
	if d.isScreened() {
		d.wideAtoms().ExpectSteps(steps, d.Reserved)
	}
}

func isWide(m matrix.Floats) bool {
	_, wide := m.(*matrix.Dense64)
	return wide
}
