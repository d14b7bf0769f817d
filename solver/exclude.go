package solver

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver/internal/certificate"
	"github.com/sparselex/sparselex/solver/internal/engine"
	"github.com/sparselex/sparselex/solver/problem"
)

// solve is the engine's Encode, which knows no exclusions, for a goal that may have them.
func (d *Dictionary) solve(ctx context.Context, rows matrix.Floats, goal engine.Goal, progress func(done, total int), take func([]certificate.Code)) error {
	if goal.Excluded == nil {
		return d.prepared.Encode(ctx, rows, goal, progress, take)
	}
	n, dim := rows.Shape()
	if err := goal.CheckRows(n, d.Atoms(), dim); err != nil {
		return err
	}
	solve := d.solveByWeights
	if goal.Kind == Simplex || goal.Groups != nil || goal.IsGreedy() {
		solve = d.solveWithout
	}
	const weightsInHand, leastRows = 1 << 22, 192
	size := max(weightsInHand/d.Atoms(), leastRows*goal.Threads)
	for first := 0; first < n; first += size {
		end, part := min(first+size, n), goal
		part.Form = goal.Part(first, end)
		excluded := part.Excluded.Atom
		part.Excluded = nil
		if err := solve(ctx, rows.Part(first, end), part, excluded, take); err != nil {
			return err
		}
		if progress != nil {
			progress(end, n)
		}
	}
	return nil
}

// solveByWeights gives each row an infinite weight for its excluded atom.
func (d *Dictionary) solveByWeights(ctx context.Context, rows matrix.Floats, goal engine.Goal, excluded []int32, take func([]certificate.Code)) error {
	if goal.Weights == nil {
		goal.Weights = matrix.FromRows(slices.Repeat([]float32{1}, d.Atoms()))
	}
	if goal.WeighsEachRow() {
		goal.Weights = matrix.Clone(goal.Weights)
	} else {
		goal.Weights = problem.SelectRows(goal.Weights, make([]int, len(excluded)))
	}
	for i, atom := range excluded {
		if narrow, ok := goal.Weights.(*matrix.Dense); ok {
			narrow.Row(i)[atom] = float32(math.Inf(1))
		} else {
			goal.Weights.(*matrix.Dense64).Row(i)[atom] = math.Inf(1)
		}
	}
	return d.prepared.Encode(ctx, rows, goal, nil, take)
}

// solveWithout is for the forms that take no weights. Each row is coded over a copy of the other atoms.
func (d *Dictionary) solveWithout(ctx context.Context, rows matrix.Floats, goal engine.Goal, excluded []int32, take func([]certificate.Code)) error {
	codes, faults, others := make([]certificate.Code, len(excluded)), make([]error, len(excluded)), make([]allButOne, goal.Threads)
	stopped := parallel.Ranges(ctx, goal.Threads, len(excluded), 1, func(worker, i, _ int) {
		own, gap := goal, excluded[i]
		own.Form, own.Threads = goal.Part(i, i+1), 1
		if goal.Groups != nil {
			own.Groups = &Groups{Of: slices.Concat(goal.Groups.Of[:gap], goal.Groups.Of[gap+1:])}
		}
		faults[i] = others[worker].without(d.atoms, int(gap)).Encode(ctx, rows.Part(i, i+1), own, nil, func(one []certificate.Code) {
			codes[i] = one[0]
			codes[i].Entries = slices.Clone(one[0].Entries)
			for p, entry := range one[0].Entries {
				if entry.Atom >= gap {
					codes[i].Entries[p].Atom++
				}
			}
		})
	})
	if err := cmp.Or(stopped, cmp.Or(faults...)); err != nil {
		return err
	}
	take(codes)
	return nil
}

// allButOne is a copy of the atoms, in order, with one left out.
type allButOne struct {
	atoms    matrix.Floats
	prepared *engine.Dictionary
	gap      int
}

func (a *allButOne) without(all matrix.Floats, gap int) *engine.Dictionary {
	if a.prepared == nil {
		count, _ := all.Shape()
		a.atoms = matrix.Clone(all.Part(1, count))
		a.prepared = engine.NewDictionary(a.atoms, 1)
	}
	if gap > a.gap {
		copyRows(a.atoms.Part(a.gap, gap), all.Part(a.gap, gap))
	} else {
		copyRows(a.atoms.Part(gap, a.gap), all.Part(gap+1, a.gap+1))
	}
	a.gap = gap
	a.prepared.Refresh()
	return a.prepared
}

func copyRows(to, from matrix.Floats) {
	if narrow, ok := to.(*matrix.Dense); ok {
		copy(narrow.Data, from.(*matrix.Dense).Data)
	} else {
		copy(to.(*matrix.Dense64).Data, from.(*matrix.Dense64).Data)
	}
}
