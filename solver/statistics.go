package solver

import (
	"context"
	"math"

	"github.com/sparselex/sparselex/internal/norm"
	"github.com/sparselex/sparselex/internal/parallel"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
)

const (
	atomsPerBlock = 96
	atomsPerTask  = 12
)

// statistics sum up the batches seen so far, as A = Σ w·ααᵀ and B = Σ w·αxᵀ.
// The dictionary D that suits them best minimises ½·tr(DᵀAD) − tr(DᵀB).
type statistics struct {
	dictionary *matrix.Dense
	threads    int
	a, b       kernels.Block
	atoms      kernels.Block // the dictionary, with padded rows
	// weight is w for the newest batch. Raising it forgets the older ones without a pass over A.
	weight float64

	gradient, change kernels.Block // of one block of atoms
	counting         []int32       // 0, 1, 2, …
}

func newStatistics(dictionary *matrix.Dense, threads int) *statistics {
	k, m := dictionary.Rows, dictionary.Cols
	s := &statistics{
		dictionary: dictionary, threads: threads,
		a: kernels.NewBlock(k, k), b: kernels.NewBlock(k, m), atoms: kernels.NewBlock(k, m),
		gradient: kernels.NewBlock(atomsPerBlock, m), change: kernels.NewBlock(atomsPerBlock, m),
	}
	s.copyDictionary()
	for i := range int32(atomsPerBlock) {
		s.counting = append(s.counting, i)
	}
	return s
}

func (s *statistics) copyDictionary() {
	for j := range s.atoms.Rows {
		copy(s.atoms.Row(j), s.dictionary.Row(j))
	}
}

// update keeps the given share of the past, adds a batch, and makes one pass of
// block coordinate descent over the atoms. Each block's gradient is a matrix
// product; within a block, atoms see the changes of those before them.
func (s *statistics) update(ctx context.Context, batch *matrix.Dense, codes *matrix.CSR, keep float64) error {
	s.forget(batch, keep)
	uses, rows := codes.Transposed(), batch.Block()
	for first := 0; first < s.a.Rows; first += atomsPerBlock {
		n := min(atomsPerBlock, s.a.Rows-first)
		err := parallel.Ranges(ctx, s.threads, n, atomsPerTask, func(_, from, to int) {
			for i := from; i < to; i++ {
				s.accumulate(first+i, uses, codes, &rows)
				gradient := s.gradient.Row(i)
				clear(gradient)
				kernels.Axpy(-1, s.b.Row(first+i), gradient)
			}
			kernels.MulAdd(s.gradient.RowRange(from, to), s.a.RowRange(first+from, first+to), s.atoms)
		})
		if err != nil {
			return err
		}
		s.descend(first, n)
	}
	return nil
}

func (s *statistics) forget(batch *matrix.Dense, keep float64) {
	const tooHeavy, negligible = 1e8, 1e-20
	// With this weight a batch's sums are near 1, whatever the scale of the rows.
	base := 1 / max(math.Pow(norm.Length(batch.Data), 2), 1e-30)
	if s.weight > 0 && s.weight/keep < tooHeavy*base {
		s.weight /= keep
		return
	}
	if s.weight > 0 {
		scale := float32(keep * base / s.weight)
		for _, sums := range [][]float32{s.a.Data, s.b.Data} {
			for i, v := range sums {
				if sums[i] = v * scale; sums[i] < negligible && sums[i] > -negligible {
					sums[i] = 0 // subnormal numbers would slow the products
				}
			}
		}
	}
	s.weight = base
}

// accumulate adds the batch to atom j's rows of A and B.
func (s *statistics) accumulate(j int, uses, codes *matrix.CSR, rows *kernels.Block) {
	users, weights := uses.Row(j)
	a := s.a.Row(j)
	for p, user := range users {
		weight := float32(float64(weights[p]) * s.weight)
		weights[p] = weight
		atoms, values := codes.Row(int(user))
		for q, atom := range atoms {
			a[atom] += weight * values[q]
		}
	}
	kernels.AddRows(s.b.Row(j), weights, rows, users)
}

func (s *statistics) descend(first, n int) {
	for i := range n {
		j := first + i
		a, atom, gradient, change := s.a.Row(j), s.atoms.Row(j), s.gradient.Row(i), s.change.Row(i)
		clear(change)
		if a[j] < 1e-18 {
			continue
		}
		kernels.AddRows(gradient, a[first:j], &s.change, s.counting[:i])
		kernels.Axpy(-1, atom, change)
		kernels.Axpy(-1/a[j], gradient, atom)
		norm.Project(atom)
		kernels.Axpy(1, atom, change)
		copy(s.dictionary.Row(j), atom)
	}
}

// replace sets atom j, and forgets how the old one was used.
func (s *statistics) replace(j int, atom []float32) {
	copy(s.atoms.Row(j), atom)
	copy(s.dictionary.Row(j), atom)
	clear(s.a.Row(j))
	clear(s.b.Row(j))
	for i := range s.a.Rows {
		s.a.Row(i)[j] = 0
	}
}
