package activeset64

import (
	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/machine/memory"
)

// An atom's slack, squared, over its squared distance from the active atoms' span is twice what it would gain by entering.
// Among atoms that are nearly alike, that is a far better guide than the slack, and worth a pass at each change to keep up.

// StartDistances begins to keep them up, for an empty code.
func (a *active) StartDistances() {
	a.Tracking = true
	for j, ridge := range a.Ridge {
		a.Distances[j] = 1 + ridge
	}
}

// noteEntry follows Project, and comes before the atom is added.
func (a *active) noteEntry(atom int32, rest float64) {
	if a.fromGram {
		a.gramRows().Subtract(a.Change, a.gram.entries[int(atom)*a.Width:], a.Direction, a.Support)
	} else {
		a.Unit.Subtract(a.Outside, a.Unit.Row(int(atom)), a.Direction, a.Support)
		a.correlateOne(a.Change, a.Outside)
	}
	addSquares(a.Distances, a.Change, -1/rest)
}

// noteExit comes before atom i is dropped.
func (a *active) noteExit(i int) {
	a.Row = memory.Resize(a.Row, len(a.Support))
	clear(a.Row)
	a.Row[i] = 1
	a.Factor.Solve(a.Row)
	a.CorrelateSum(a.Change, a.Row)
	addSquares(a.Distances, a.Change, 1/a.Row[i])
}

// CorrelateSum sets dst to the correlations with all atoms of the negated sum of the active ones, each times its weight.
func (a *active) CorrelateSum(dst, weights []float64) {
	if a.fromGram {
		a.gramRows().Subtract(dst, a.zeros, weights, a.Support)
		return
	}
	clear(a.Outside)
	a.Unit.Subtract(a.Outside, a.Outside, weights, a.Support)
	a.correlateOne(dst, a.Outside)
}

// ByGain ranks the atoms whose slack is above a threshold.
func (l *Leaders) ByGain(correlations, weights, distances []float64, level, threshold float64) {
	l.Least = 0x1p-1000
	gain(l, correlations, weights[:len(correlations)], distances[:len(correlations)], level, threshold, SpanFloor)
}

func addSquaresGo(sums, x []float64, factor float64) {
	for j, v := range x[:len(sums)] {
		sums[j] += factor * v * v
	}
}

func gainGo(l *Leaders, correlations, weights, distances []float64, level, threshold, floor float64) {
	l.rank(len(correlations), func(j int) float64 {
		slack := double.AtLeast(l.SignOf(correlations[j])*correlations[j]-level*weights[j]-threshold, 0)
		return double.AtLeast(slack*slack/double.AtLeast(distances[j], floor), l.Least)
	})
}
