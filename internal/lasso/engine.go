package lasso

import (
	"context"
	"sync/atomic"

	"github.com/sparselex/sparselex/internal/fused"
	"github.com/sparselex/sparselex/internal/parallel"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
)

const (
	rowsPerClaim  = 8
	rowsPerReport = 512
	arenaEntries  = 1 << 15
)

// Engine codes rows with one solver. Each worker keeps many rows in flight, so
// that a pass over the dictionary serves them all as one matrix product. A
// row's code depends on nothing but that row. An Engine runs one Solve at a time.
type Engine struct {
	problem    *Problem
	newTracker func(*Row) Tracker
	workers    []*worker
}

// NewEngine returns an engine that uses up to the given number of threads.
func NewEngine(p *Problem, newTracker func(*Row) Tracker, threads int) *Engine {
	return &Engine{p, newTracker, make([]*worker, threads)}
}

// job is one call of Solve.
type job struct {
	rows  *matrix.Dense
	codes []Code
	meter parallel.Meter
	next  atomic.Int64
}

// Solve sets codes[i] to the code of row i. progress may be nil.
func (e *Engine) Solve(ctx context.Context, rows *matrix.Dense, codes []Code, progress func(done, total int)) error {
	j := &job{rows: rows, codes: codes, meter: parallel.Meter{Total: rows.Rows, Report: progress}}
	workers := max(1, min(len(e.workers), rows.Rows/rowsPerClaim))
	slots := min(e.problem.rowsInFlight(), (rows.Rows+workers-1)/workers)
	parallel.Run(workers, func(w int) {
		if e.workers[w] == nil || len(e.workers[w].slots) != slots {
			e.workers[w] = e.newWorker(slots)
		}
		e.workers[w].run(ctx, j)
	})
	return ctx.Err()
}

// rowsInFlight trades the reuse of each pass against the room that the rows' state takes in cache.
func (p *Problem) rowsInFlight() int {
	if 4*p.mirror*p.Dim() <= 1<<19 {
		return 24
	}
	return 48
}

type slot struct {
	*Row
	tracker  Tracker
	screener Screener // the tracker, if it is to get estimates
	index    int
}

type worker struct {
	problem              *Problem
	slots                []slot
	probes, correlations kernels.Block
	rounded              fused.Probes
	refiner              refiner
	scratch, arena       []Entry
	next, end            int // the rows claimed and not yet started
	unreported           int
}

func (e *Engine) newWorker(slots int) *worker {
	p := e.problem
	w := &worker{problem: p, probes: kernels.NewBlock(slots, p.Atoms.Cols), correlations: kernels.NewBlock(slots, p.Width())}
	for range slots {
		row := NewRow(p)
		s := slot{Row: row, tracker: e.newTracker(row)}
		if fused.CanScreen() {
			s.screener, _ = s.tracker.(Screener)
		}
		w.slots = append(w.slots, s)
	}
	return w
}

func (w *worker) run(ctx context.Context, j *job) {
	w.next, w.end = 0, 0
	live := 0
	for live < len(w.slots) && w.refill(ctx, j, &w.slots[live]) {
		w.slots[live].tracker.Probe(w.probes.Row(live))
		live++
	}
	for live > 0 && ctx.Err() == nil {
		if out, probes := w.correlations.RowRange(0, live), w.probes.RowRange(0, live); w.slots[0].screener != nil {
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

// refill starts the next row in s, and reports whether there was one.
func (w *worker) refill(ctx context.Context, j *job, s *slot) bool {
	for {
		if w.next == w.end {
			first := int(j.next.Add(rowsPerClaim)) - rowsPerClaim
			if first >= j.rows.Rows || ctx.Err() != nil {
				return false
			}
			w.next, w.end = first, min(first+rowsPerClaim, j.rows.Rows)
		}
		s.index = w.next
		w.next++
		if s.Load(j.rows.Row(s.index)) {
			s.tracker.Start()
			return true
		}
		w.finish(ctx, j, s, Stalled)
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
	w.scratch = code.Entries
	n := len(code.Entries)
	if len(w.arena) < n {
		w.arena = make([]Entry, max(n, min(arenaEntries, n*j.rows.Rows)))
	}
	copy(w.arena, code.Entries)
	code.Entries, w.arena = w.arena[:n:n], w.arena[n:]
	j.codes[s.index] = code
	if w.unreported++; w.unreported == rowsPerReport {
		j.meter.Add(w.unreported)
		w.unreported = 0
	}
}

// Matrix gathers codes into a sparse matrix with the given number of atoms.
func Matrix(codes []Code, atoms, threads int) *matrix.CSR {
	const rowsPerTask = 4096
	m := &matrix.CSR{Rows: len(codes), Cols: atoms, Offsets: make([]int, len(codes)+1)}
	for i, code := range codes {
		m.Offsets[i+1] = m.Offsets[i] + len(code.Entries)
	}
	m.Indices, m.Values = make([]int32, m.Offsets[m.Rows]), make([]float32, m.Offsets[m.Rows])
	_ = parallel.Ranges(context.Background(), threads, len(codes), rowsPerTask, func(_, from, to int) {
		for i := from; i < to; i++ {
			indices, values := m.Row(i)
			for p, entry := range codes[i].Entries {
				indices[p], values[p] = entry.Atom(), entry.Value()
			}
		}
	})
	return m
}
