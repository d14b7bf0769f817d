package solver

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/fitting/measure"
)

// reseeder knows which atoms are dead.
type reseeder struct {
	idle      []int // for each atom, the rows coded since one last used it
	patience  int
	worst     []int
	off       bool
	remembers bool // the inertia stands for rows of earlier calls, whose atoms are not dead
}

func newReseeder(atoms, rows int) reseeder {
	// Even at one atom a row, an atom in average use turns up ten times in so many rows.
	return reseeder{idle: make([]int, atoms), patience: min(rows, 10*atoms)}
}

// reseed replaces dead atoms with the rows of the batch that the dictionary serves worst.
func (l *learner) reseed() {
	r, codes, inertia := &l.seeder, l.batch.codes, l.updater.inertia
	for j := range r.idle {
		if r.idle[j] += len(codes); len(l.updater.users[j].indices) > 0 {
			r.idle[j] = 0
		}
	}
	if r.off || slices.Max(r.idle) < r.patience {
		return
	}
	r.worst = r.worst[:0]
	for i := range codes {
		if codes[i].Objective > 0 { // a zero row has no direction
			r.worst = append(r.worst, i)
		}
	}
	slices.SortFunc(r.worst, func(a, b int) int { return cmp.Or(cmp.Compare(codes[b].Objective, codes[a].Objective), a-b) })
	negligible, worst := 1e-4*floats.Sum(inertia)/float64(len(inertia)), r.worst
	for j := range r.idle {
		for ; r.idle[j] >= r.patience && len(worst) > 0 && (!r.remembers || inertia[j] <= negligible); worst = worst[1:] {
			row := l.batch.rows.Row(worst[0]) // it is done with
			l.copyRow(row, l.batch.which[worst[0]])
			// Long rows are always the worst, and would fill the dictionary with twins.
			if !measure.IsLong(norm.Length(row), l.usual) && l.updater.constraint.seed(row) {
				copy(l.Dictionary.Row(j), row)
				l.sums.forget(j)
				r.idle[j], inertia[j] = 0, 0
				l.Reseeded++
			}
		}
	}
}
