package engine

import (
	"context"
	"math"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/solver/internal/certificate"
	"github.com/sparselex/sparselex/solver/internal/proximal"
	"github.com/sparselex/sparselex/solver/problem"
)

// solveGroups does a job of the group lasso. It aims at half of what a code must meet, which leaves room for rounding.
func (e *Engine) solveGroups(ctx context.Context, j *job) error {
	d, g := e.problem.Dictionary, &e.goal
	task := proximal.Task{
		Atoms: d.plain.get(func(m *double.Matrix) { m.Set(d.source).Pack() }), Targets: double.Widen(j.rows),
		Loss: problem.Square, Penalty: problem.Penalty{Objective: g.Objective, Norm: problem.GroupL2, Groups: g.Groups.Of},
		Tolerance: float64(g.Excess()) / 2, Violation: certificate.Tolerance / 2, Passes: proximal.Patience, Threads: g.Threads,
	}
	if j.form.Excluded != nil {
		task.Excluded = j.form.Excluded.Atom
	}
	if _, _, err := task.Prepare(); err != nil {
		return err
	}
	e.entries = memory.Resize(e.entries, len(j.codes))
	return task.Solve(ctx, func(o *proximal.Outcome) {
		entries, blur, square := e.entries[o.Problem][:0], 0.0, max(2*o.Empty, math.SmallestNonzeroFloat64)
		for i, value := range o.Values {
			if !g.Wide {
				value = float64(float32(value))
				blur += math.Abs(value-o.Values[i]) * d.norms[o.Atoms[i]]
			}
			if value != 0 {
				entries = append(entries, certificate.Entry{Atom: o.Atoms[i], Value: value})
			}
		}
		slices.SortFunc(entries, func(a, b certificate.Entry) int { return int(a.Atom - b.Atom) })
		gap := o.Gap + blur*(blur+o.Violation*math.Sqrt(square))
		e.entries[o.Problem], j.codes[o.Problem] = entries, certificate.Code{
			Entries: entries, Objective: o.Objective, Error: 2 * o.Loss, Rung: certificate.Float64,
			Violation: float32(o.Violation), Excess: certificate.Excess(gap/square, o.Objective/square),
		}
		j.meter.Add(1)
	})
}
