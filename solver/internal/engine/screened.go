package engine

import (
	"cmp"
	"context"
	"slices"
)

// stalled is a row that a screened tableau has left to a higher rung.
type stalled struct {
	index int
	guess []int32 // for a tracker
}

// solveScreened is the first rung over too many atoms for a table. Each row in flight has a tableau, and one product serves
// all their passes. The rows that stall come afterwards, so that they too can share their passes.
func (w *worker) solveScreened(ctx context.Context, j *job) {
	for live := 0; ctx.Err() == nil; {
		for live < w.tableausThatFit() && w.startScreened(ctx, j, &w.slots[live]) {
			live++
		}
		if live == 0 {
			break
		}
		w.sweeping = slices.Grow(w.sweeping[:0], len(w.slots))
		for i := range live {
			w.sweeping = append(w.sweeping, &w.slots[i].tabled.screened.List.Probe)
		}
		w.problem.rounded().Sweep(w.sweeping, &w.rounded)
		kept := 0
		for i := range live {
			if s := &w.slots[i]; w.resume(ctx, j, s) {
				w.slots[kept], w.slots[i] = w.slots[i], w.slots[kept]
				kept++
			} else {
				size := s.tabled.tableau.Bytes()
				w.usualTableau = (15*cmp.Or(w.usualTableau, size) + size) / 16
			}
		}
		live = kept
	}
	w.redoing = &w.stalled
	if len(w.stalled) > 0 && (!w.goal.suitsTrackers() || w.goal.Stop != nil) {
		w.solveAsCrew(ctx, j)
	} else {
		w.climb(ctx, j)
	}
	w.redoing, w.stalled, w.hint, w.taken.Data = nil, w.stalled[:0], nil, nil
}

// tableausThatFit is fewer for long codes, whose tableaus are large, and whose passes are a small part of their time.
func (w *worker) tableausThatFit() int {
	const least, mostBytes = 24, 48 << 20
	return min(len(w.slots), max(least, mostBytes/cmp.Or(w.usualTableau, mostBytes)))
}

func (w *worker) takeStalled() bool {
	rows := *w.redoing
	if len(rows) == 0 {
		return false
	}
	row := rows[len(rows)-1]
	w.first, w.next, w.end, w.hint, *w.redoing = row.index, row.index, row.index+1, row.guess, rows[:len(rows)-1]
	return true
}

// startScreened takes the next row that needs a product as far as that, and reports whether there was one.
func (w *worker) startScreened(ctx context.Context, j *job, s *slot) bool {
	if s.tabled == nil {
		s.tabled = w.newTabled()
	}
	for w.load(ctx, j, s) {
		if !s.isSafe || s.isBarelyPenalised() {
			w.stalled = append(w.stalled, stalled{index: s.index})
			continue
		}
		s.tabled.start(s.Row, j, s.index, nil)
		if w.resume(ctx, j, s) {
			return true
		}
	}
	return false
}

// resume reports whether the row needs another product.
func (w *worker) resume(ctx context.Context, j *job, s *slot) bool {
	outcome := s.tabled.solve(s.Row, w.goal.Stop, w.mostActive(), j.wide)
	needsPath := outcome == stopped || len(s.tabled.tableau.Active()) > w.goal.unstopped()
	if outcome != Continue && (needsPath || !w.finishOnTable(ctx, j, s, s.tabled, outcome)) {
		w.stalled = append(w.stalled, stalled{s.index, slices.Clone(s.Support)})
	}
	return outcome == Continue
}
