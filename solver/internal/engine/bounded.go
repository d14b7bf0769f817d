package engine

import (
	"math"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver/internal/pivoting"
	"github.com/sparselex/sparselex/solver/problem"
)

// The table under a bound or weights. A bounded problem has λ = 1, and each row scales the penalties until it meets its bound.

const (
	// A bounded row starts where an atom as long as the longest would have this penalty, and is handed on below the least.
	firstPenalty, leastPenalty = 0.25, 2e-3
	// How far float64 may move the residual and the penalties, to meet the bound exactly.
	boundReach = 3e-3
)

// weighed is the penalties under one row of weights.
type weighed struct {
	pivoting.Penalties
	values []float32
	least  float32
}

func (w *weighed) set(p *Problem, form *problem.Form, i int) {
	w.values = memory.Resize(w.values, p.mirror())
	if weights, row := form.WeightsOf(i); weights == nil {
		copy(w.values, p.Penalty)
		w.least = float32(p.leastPenalty)
	} else {
		if narrow, ok := weights.(*matrix.Dense); ok {
			copy(w.values, narrow.Row(row))
		} else {
			double.NarrowRow(w.values, weights, row, 1)
		}
		w.least = pivoting.Weigh(w.values, p.Penalty)
	}
	if form.Excluded != nil {
		w.values[form.Excluded.Atom[i]] = Inf
	}
	w.Set(w.values[:p.Count()], p.Ridge)
}

// weigh takes the penalties of a row of the job.
func (t *tabled) weigh(r *Row, j *job, index int) {
	if t.prices = &t.penalties; !j.form.IsWeighed() {
		return
	}
	own := &t.weighed
	if j.form.WeighsEachRow() || j.form.Excluded != nil {
		own.set(t.Problem, &j.form, index)
	} else {
		own = j.weighed.get(func(shared *weighed) { shared.set(t.Problem, &j.form, 0) })
	}
	t.prices = &own.Penalties
	r.weigh(own, j.wide)
}

// approachBound scales the penalties of a settled tableau towards the row's bound, by at most half. It reports whether it got there.
func (t *tabled) approachBound(length float32) (there bool, outcome Outcome) {
	const near = 2e-4
	start := t.pass.Scale()
	for range 6 {
		s, scale := t.pass.Stand(t.tableau), t.pass.Scale()
		var factor float32
		if t.form.Kind == problem.MaxL1 {
			factor = 1 + (s.Penalty-float32(t.form.Bound)/length*scale)/s.Slope
		} else {
			factor = float32(math.Sqrt(float64(1 + (float32(t.form.Bound)/length/length-s.Squared)/s.Slope)))
		}
		there = factor > 1-near && factor < 1+near
		if !(factor*scale > start/2) {
			factor = start / 2 / scale
		}
		if there || factor > 1-near && factor < 1+near {
			break
		}
		t.pass.Rescale(t.tableau, min(factor, 2))
		if t.tableau.Settle() != pivoting.Settled {
			return false, Stalled
		}
	}
	t.pass.Relimit(t.tableau, t.prices)
	if t.pass.Scale() < leastPenalty*float32(t.longest) {
		return false, Stalled
	}
	return there, Continue
}
