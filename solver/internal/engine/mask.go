package engine

import (
	"context"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver/internal/activeset64"
	"github.com/sparselex/sparselex/solver/problem"
)

// masked is one row's problem: the atoms and the row, with zeros where it has no value.
type masked struct {
	activeset64.Problem
	atoms   activeset64.Atoms
	methods *methods
	row     matrix.Dense64
	kept    []float64 // 1 or 0
}

func (w *worker) solveMasked(ctx context.Context, j *job) {
	dim := w.problem.Dim()
	if w.wide.masked == nil {
		w.wide.masked = &masked{row: matrix.Dense64{Rows: 1, Cols: dim, Data: make([]float64, dim)}, kept: make([]float64, dim)}
	}
	m := w.wide.masked
	for w.takeRows(ctx, j) {
		for index := w.first; index < w.end && ctx.Err() == nil; index++ {
			m.load(w, j, index)
			w.solveFrom(ctx, j, index, m.methods, &activeset64.Guess{})
		}
	}
}

func (m *masked) load(w *worker, j *job, index int) {
	double.WidenRow(m.kept, j.form.Mask, index, 1)
	double.WidenRow(m.row.Data, j.rows, index, 1)
	share := 0.0
	for t, kept := range m.kept {
		if kept == 0 {
			m.row.Data[t] = 0
		} else {
			m.kept[t], share = 1, share+1/float64(len(m.kept))
		}
	}
	objective, form := w.goal.Objective, w.problem.form
	objective.Lambda, form.LeastGain = objective.Lambda*share, form.LeastGain*share
	if form.Kind != problem.MaxL1 {
		form.Bound *= share
	}
	m.atoms.SetMasked(w.problem.wideAtoms(), m.kept)
	m.Coherent = true // a sketch would not pay for one row
	m.Set(&m.atoms, objective, form, !w.goal.Wide)
	if m.methods == nil {
		m.methods = w.newMethods(&m.Problem)
	}
	m.methods.Load(&m.row, 0, 1)
}
