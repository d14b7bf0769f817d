package solver

import (
	"cmp"
	"slices"

	"github.com/sparselex/sparselex/internal/lasso"
	"github.com/sparselex/sparselex/internal/norm"
	"github.com/sparselex/sparselex/matrix"
)

// reseeder replaces dead atoms with the rows that the dictionary serves worst.
type reseeder struct {
	idle     []int // for each atom, the rows coded since one last used it
	patience int
	worst    []int
}

func newReseeder(atoms, rows int) *reseeder {
	// Even at one atom a row, an atom in average use turns up ten times in so many rows.
	return &reseeder{idle: make([]int, atoms), patience: min(rows, 10*atoms)}
}

// reseed notes which atoms a batch used, and returns how many it replaced.
func (r *reseeder) reseed(stats *statistics, batch *matrix.Dense, codes []lasso.Code) (replaced int) {
	for j := range r.idle {
		r.idle[j] += batch.Rows
	}
	for _, code := range codes {
		for _, entry := range code.Entries {
			r.idle[entry.Atom] = 0
		}
	}
	if slices.Max(r.idle) < r.patience {
		return 0
	}
	r.worst = r.worst[:0]
	for i, code := range codes {
		if code.Objective > 0 { // a zero row has no direction
			r.worst = append(r.worst, i)
		}
	}
	slices.SortStableFunc(r.worst, func(a, b int) int { return cmp.Compare(codes[b].Objective, codes[a].Objective) })
	for j, idle := range r.idle {
		if idle >= r.patience && replaced < len(r.worst) {
			row := batch.Row(r.worst[replaced])
			norm.Unit(row) // the batch is a copy, and is done with
			stats.replace(j, row)
			r.idle[j] = 0
			replaced++
		}
	}
	return replaced
}
