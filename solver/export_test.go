package solver

import (
	"context"

	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver/internal/certificate"
)

// Work says how rows were coded. All figures are means over the rows.
type Work struct {
	Rungs                               [5]float64 // the share that each finished
	Passes, Pivots, Lanes, Measurements float64    // on the table
	Passes64, Measurements64            float64
	NonZeros                            float64
}

// ExpectManySteps makes greedy codes and paths take the way of a long job.
func (d *Dictionary) ExpectManySteps() { d.prepared.ExpectSteps(1 << 30) }

func (d *Dictionary) Work(rows matrix.Floats, opts Options) (w Work) {
	count, _ := rows.Shape()
	codes, n := make([]certificate.Code, count), float64(count)
	coder := d.prepared.Engine(opts.goal(d.form), nil)
	_ = coder.Solve(context.Background(), rows, d.form, codes, nil)
	for _, code := range codes {
		w.Rungs[code.Rung]++
		w.NonZeros += float64(len(code.Entries)) / n
	}
	for rung := range w.Rungs {
		w.Rungs[rung] /= n
	}
	e := coder.Effort()
	w.Passes, w.Pivots, w.Lanes, w.Measurements = float64(e.Passes)/n, float64(e.Pivots)/n, float64(e.Lanes)/n, float64(e.Measurements)/n
	w.Passes64, w.Measurements64 = float64(e.Passes64)/n, float64(e.Measurements64)/n
	return w
}
