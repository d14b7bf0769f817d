package engine

import (
	"context"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/internal/machine/cpu"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver/internal/activeset64"
	"github.com/sparselex/sparselex/solver/internal/certificate"
	"github.com/sparselex/sparselex/solver/internal/pivoting"
)

// slot is a row in flight. It is empty until first needed.
type slot struct {
	*Row
	tracker  Tracker
	screener Screener // the tracker, if it is to get estimates
	tabled   *tabled  // if passes are screened
	index    int
}

// ladder keeps many rows in flight, so that a pass over the dictionary serves all their trackers as one matrix product.
type ladder struct {
	tabled               *tabled // if passes read a table
	products             *pivoting.Rows
	sweeping             []*scan.Probe
	usualTableau         int          // the bytes of a screened one, once a row has ended
	taken                matrix.Dense // the rows that were taken last, in float32
	narrowed             []float32
	slots                []slot
	probes, correlations kernels.Block
	rounded              scan.Probes
	guess                activeset64.Guess
}

func (w *worker) climb(ctx context.Context, j *job) {
	if w.hasTable && w.tabled == nil && !w.problem.isScreened() {
		w.tabled, w.products = w.newTabled(), w.problem.fixedTable().NewRows(w.room)
	}
	live := 0
	for live < len(w.slots) && w.refill(ctx, j, &w.slots[live]) {
		w.slots[live].tracker.Probe(w.probes.Row(live))
		live++
	}
	for live > 0 && ctx.Err() == nil {
		out, probes := w.correlations.RowRange(0, live), w.probes.RowRange(0, live)
		if w.slots[0].screener != nil {
			w.problem.estimate(out, probes, &w.rounded)
		} else {
			w.problem.Correlate(out, probes)
		}
		kept := 0
		for i := range live {
			s := &w.slots[i]
			if outcome := w.step(i); outcome != Continue {
				w.finish(ctx, j, i, outcome)
				if !w.refill(ctx, j, s) {
					continue
				}
			}
			s.tracker.Probe(w.probes.Row(kept))
			w.slots[kept], w.slots[i] = w.slots[i], w.slots[kept]
			kept++
		}
		live = kept
	}
	w.taken.Data = nil // it may be the caller's
}

func (w *worker) step(i int) Outcome {
	s := &w.slots[i]
	switch {
	case w.goal.Stop != nil && len(s.Support) > w.goal.Stop.NonZeros:
		return stopped
	case len(s.Support) > w.mostActive():
		return Stalled
	case s.screener != nil:
		return s.screener.StepScreened(Estimate{w.probes.Row(i), w.correlations.Row(i), w.rounded.Bounds[i]})
	}
	return s.tracker.Step(w.correlations.Row(i))
}

// load gives s the next row, and reports whether there was one.
func (w *worker) load(ctx context.Context, j *job, s *slot) bool {
	if (w.next >= w.end || ctx.Err() != nil) && !w.takeForLadder(ctx, j) {
		return false
	}
	if s.Row == nil {
		s.Row = newRow(w.problem)
	}
	s.index = w.next
	w.next++
	s.load(w.taken.Row(s.index-w.first), j.wide)
	return true
}

// refill starts the next row that needs a tracker in s, and reports whether there was one. It finishes the rows before it.
func (w *worker) refill(ctx context.Context, j *job, s *slot) bool {
	for w.load(ctx, j, s) {
		if !s.isSafe || w.tabled != nil && s.isBarelyPenalised() {
			w.solveAlone(ctx, j, s.index, &activeset64.Guess{})
			continue
		}
		if t := w.tabled; t != nil {
			t.start(s.Row, j, s.index, w.products.Correlations(s.index-w.first))
			if w.finishOnTable(ctx, j, s, t, t.solve(s.Row, w.goal.Stop, w.mostActive(), j.wide)) {
				continue
			}
		}
		if !w.goal.suitsTrackers() {
			w.solveAlone(ctx, j, s.index, &activeset64.Guess{})
			continue
		}
		w.equip(s)
		s.Support = append(s.Support, w.hint...)
		s.tracker.Start()
		return true
	}
	return false
}

func (w *worker) takeForLadder(ctx context.Context, j *job) bool {
	if !w.takeRows(ctx, j) {
		return false
	}
	dim := w.problem.Dim()
	w.taken = matrix.Dense{Rows: w.end - w.first, Cols: dim}
	switch rows := j.rows.(type) {
	case *matrix.Dense:
		w.taken.Data = rows.Data[w.first*dim : w.end*dim]
	case *matrix.Dense64:
		w.narrowed = memory.Resize(w.narrowed, w.taken.Rows*dim)
		double.NarrowVector(w.narrowed, rows.Data[w.first*dim:w.end*dim], 1)
		w.taken.Data = w.narrowed
	}
	if w.tabled != nil {
		w.correlateTaken()
	}
	return true
}

// correlateTaken is the one product that rows on a table need.
func (w *worker) correlateTaken() {
	for i := range w.taken.Rows {
		var perLength float32
		if length, safe := safeLength(w.taken.Row(i)); safe {
			perLength = 1 / length
		}
		w.products.Set(i, w.taken.Row(i), perLength)
	}
	w.products.Multiply(w.taken.Rows)
}

// finishOnTable reports false if the row has stalled, and then leaves it a guess.
func (w *worker) finishOnTable(ctx context.Context, j *job, s *slot, t *tabled, outcome Outcome) bool {
	switch {
	case outcome == stopped:
		w.solveAlone(ctx, j, s.index, nil)
		return true
	case outcome == Stalled && (!w.goal.suitsTrackers() || len(t.tableau.Active()) <= w.mostActive()):
		t.leaveGuess(s.Row)
		return false
	case outcome == Optimal && !j.wide:
		code, certified := t.code(s.Row, w.scratch[:0])
		if w.scratch = code.Entries; certified {
			w.keepOptimum(ctx, j, s.index, code)
			return true
		}
	}
	if t.handOver(&w.guess); outcome == Stalled {
		w.guess.Reach = 0
	}
	w.guess.Polished, w.guess.Rung = outcome == Optimal && !j.wide, certificate.Table
	w.solveAlone(ctx, j, s.index, &w.guess)
	return true
}

// equip makes what a tracker needs, which most calls on a table never do.
func (w *worker) equip(s *slot) {
	if w.probes.Rows == 0 {
		w.probes, w.correlations = kernels.NewBlock(len(w.slots), len(s.X)), kernels.NewBlock(len(w.slots), w.problem.Width())
	}
	if s.Atoms = w.problem.padded(w.problem.Signed); s.tracker == nil {
		s.tracker = w.goal.Solver.NewTracker(s.Row)
		if scan.CanScreen() {
			s.screener, _ = s.tracker.(Screener)
		}
	}
}

// finish takes slot i from its tracker.
func (w *worker) finish(ctx context.Context, j *job, i int, outcome Outcome) {
	s := &w.slots[i]
	if outcome == stopped {
		w.solveAlone(ctx, j, s.index, nil)
		return
	}
	if outcome == Optimal && !j.wide {
		lanes := 1 // a matrix product sums each value in order
		if s.screener != nil {
			lanes = cpu.Active.Lanes()
		}
		code, certified := s.code(w.scratch[:0], lanes)
		if w.scratch = code.Entries; certified {
			w.keepOptimum(ctx, j, s.index, code)
			return
		}
	}
	s.handOver(&w.guess)
	if outcome == Optimal {
		var bound float32
		if s.screener != nil {
			bound = w.rounded.Bounds[i]
		}
		s.listDoubtful(&w.guess, w.correlations.Row(i), bound)
		w.guess.Polished, w.guess.Rung = !j.wide, certificate.Float32
	}
	w.solveAlone(ctx, j, s.index, &w.guess)
}
