package solver

import (
	"errors"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
)

// Sums are the running means of ααᵀ and αxᵀ, as SPAMS and scikit-learn keep them. They let one call of Learn
// go on from another, on other rows. Learning itself needs only the inertia that they give.
type Sums struct {
	A, B    *matrix.Dense // k×k and k×m, or nil to start afresh
	Batches int           // that went into them
}

// takeSums goes on from the given ones, and leaves their matrices as they are.
func (l *learner) takeSums(given *Sums) error {
	k, m := l.Dictionary.Rows, l.Dictionary.Cols
	if given.A == nil {
		l.sums = &Sums{A: matrix.NewDense(k, k), B: matrix.NewDense(k, m)}
		return nil
	}
	if given.B == nil || given.A.Rows != k || given.A.Cols != k || given.B.Rows != k || given.B.Cols != m || given.Batches < 0 {
		return errors.New("the model's A and B do not fit the dictionary; pass both as one call returned them")
	}
	size := len(l.batch.which)
	l.sums, l.batches, l.deck.drawn = &Sums{A: given.A.Clone(), B: given.B.Clone()}, given.Batches, given.Batches*size
	// A call may bring few rows, and the inertia must still stand for enough to hold every atom in place.
	const rowsPerAtom = 100
	l.schedule.Memory.LeastKept, l.seeder.remembers, l.seeder.off = 1-float64(size)/float64(rowsPerAtom*k), true, l.opts.KeepUnused
	l.schedule.batches += l.batches
	for t := range l.batches {
		l.summed = l.summed*l.schedule.keep(t+1) + float64(size)
	}
	l.updater.setInertia(given.A.Block(), given.B.Block(), l.summed)
	return nil
}

// setInertia gives each atom the curvature that sums of ααᵀ and αxᵀ have for it, times a weight. It is a load's stiffness.
func (u *updater) setInertia(a, b kernels.Block, weight float64) {
	fitted := u.ahead
	clear(fitted.Data)
	kernels.MulAdd(fitted, a, u.dictionary.Block())
	for j := range u.inertia {
		atom := u.dictionary.Row(j)
		u.inertia[j] = weight * (float64(a.Row(j)[j]) + max(norm.Dot(atom, b.Row(j))-norm.Dot(atom, fitted.Row(j)), 0))
	}
}

// addToSums follows an update that kept a share of the past.
func (l *learner) addToSums(keep float64) {
	u, size := l.updater, float64(len(l.batch.which))
	l.summed = l.summed*keep + size
	l.fill(l.batch, l.opts.Threads, func(i int) int { return l.batch.which[i] }) // as the update has moved the rows
	u.eachAtom(false, func(j int, _ *scratch) {
		a, b := l.sums.A.Row(j), l.sums.B.Row(j)
		shrink(a, float32(1-size/l.summed))
		shrink(b, float32(1-size/l.summed))
		for p, i := range u.users[j].indices {
			weight := float64(u.users[j].values[p]) / l.summed
			for _, entry := range l.batch.codes[i].Entries {
				a[entry.Atom] += float32(weight * entry.Value)
			}
			kernels.Axpy(float32(weight), l.batch.rows.Row(int(i)), b)
		}
	})
}

func shrink(sums []float32, scale float32) {
	const negligible = 1e-30
	for i, v := range sums {
		if sums[i] = v * scale; sums[i] < negligible && sums[i] > -negligible {
			sums[i] = 0 // subnormal numbers are slow
		}
	}
}

// forget clears how an atom was used. s may be nil.
func (s *Sums) forget(atom int) {
	if s == nil {
		return
	}
	clear(s.A.Row(atom))
	clear(s.B.Row(atom))
	for i := range s.A.Rows {
		s.A.Row(i)[atom] = 0
	}
}
