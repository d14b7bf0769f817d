package lasso

import (
	"context"

	"github.com/sparselex/sparselex/internal/fixed"
	"github.com/sparselex/sparselex/internal/fused"
	"github.com/sparselex/sparselex/kernels"
)

const rowsPerReport = 512

// slot is a row in flight. It is empty until first needed.
type slot struct {
	*Row
	tracker  Tracker
	screener Screener // the tracker, if it is to get estimates
	index    int
}

// worker keeps many rows in flight, so that a pass over the dictionary serves all their trackers as one matrix product.
type worker struct {
	*Engine
	tabled               *tabled // nil unless the solver is TableFirst
	slots                []slot
	probes, correlations kernels.Block
	rounded              fused.Probes
	refiner              refiner
	scratch              []Entry
	arena                []Entry // of the codes of this run
	claim                int     // rows are taken so many at a time
	first, next, end     int     // of those that were taken last; next is the first not yet started
	unreported           int
}

func (e *Engine) newWorker(slots, claim int) *worker {
	w := &worker{Engine: e, slots: make([]slot, slots), claim: claim}
	if e.solver.TableFirst {
		w.tabled = newTabled(e.problem, claim)
	}
	return w
}

func (w *worker) run(ctx context.Context, j *job) {
	w.next, w.end, w.arena = 0, 0, w.arena[:0]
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
				w.finish(ctx, j, s, outcome)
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
	j.meter.Add(w.unreported)
	w.unreported = 0
}

func (w *worker) step(i int) Outcome {
	if s := w.slots[i].screener; s != nil {
		return s.StepScreened(Estimate{w.probes.Row(i), w.correlations.Row(i), w.rounded.Bounds[i]})
	}
	return w.slots[i].tracker.Step(w.correlations.Row(i))
}

// refill starts the next row that needs a tracker in s, and reports whether there was one. It finishes the rows before it.
func (w *worker) refill(ctx context.Context, j *job, s *slot) bool {
	if s.Row == nil {
		s.Row = NewRow(w.problem)
	}
	for w.next < w.end || w.takeRows(ctx, j) {
		s.index = w.next
		w.next++
		if !s.Load(j.rows.Row(s.index)) {
			w.finish(ctx, j, s, Stalled)
			continue
		}
		if w.tabled != nil {
			code, solved := w.tabled.solve(s.Row, s.index-w.first, w.scratch[:0])
			if solved {
				w.keep(j, s.index, code)
				continue
			}
		}
		w.equip(s)
		s.tracker.Start()
		return true
	}
	return false
}

func (w *worker) takeRows(ctx context.Context, j *job) bool {
	// Claims shrink towards the end, so that workers finish together.
	tiles := (j.rows.Rows-int(j.next.Load()))/(fixed.TileRows*max(1, 2*j.rivals)) + 1
	claim := min(w.claim, max(1, tiles)*fixed.TileRows)
	first := int(j.next.Add(int64(claim))) - claim
	if first >= j.rows.Rows || ctx.Err() != nil {
		return false
	}
	w.first, w.next, w.end = first, first, min(first+claim, j.rows.Rows)
	if w.tabled != nil {
		w.tabled.correlate(j.rows, w.first, w.end)
	}
	return true
}

// equip makes what a tracker needs, which most calls on a table never do.
func (w *worker) equip(s *slot) {
	if w.probes.Rows == 0 {
		w.probes, w.correlations = kernels.NewBlock(len(w.slots), len(s.X)), kernels.NewBlock(len(w.slots), w.problem.Width())
	}
	if s.tracker == nil {
		s.tracker = w.solver.NewTracker(s.Row)
		if fused.CanScreen() {
			s.screener, _ = s.tracker.(Screener)
		}
	}
}

func (w *worker) finish(ctx context.Context, j *job, s *slot, outcome Outcome) {
	code, trusted := Code{}, false
	if outcome == Optimal {
		code, trusted = s.certify(w.scratch[:0])
	}
	if !trusted {
		code = w.refiner.refine(ctx, s.Row, w.scratch[:0])
	}
	w.keep(j, s.index, code)
}

// keep moves a code's entries from the scratch space to a place of their own.
func (w *worker) keep(j *job, index int, code Code) {
	w.scratch = code.Entries
	start, n := len(w.arena), len(code.Entries)
	if start+n > cap(w.arena) { // earlier codes keep the old one
		start, w.arena = 0, make([]Entry, 0, 2*cap(w.arena)+8*n)
	}
	w.arena = append(w.arena, code.Entries...)
	code.Entries = w.arena[start:]
	j.codes[index] = code
	w.unreported++
	if w.unreported == rowsPerReport {
		j.meter.Add(w.unreported)
		w.unreported = 0
	}
}
