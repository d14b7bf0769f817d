package solver

import (
	"context"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/fitting/measure"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver/internal/certificate"
)

// source is all the rows to learn from, with their form.
type source struct {
	rows *matrix.Dense
	form Form
}

// copyRow copies row i, with zeros where it has no value.
func (s *source) copyRow(dst []float32, i int) {
	copy(dst, s.rows.Row(i))
	switch mask := s.form.Mask.(type) {
	case *matrix.Dense:
		zeroUnless(dst, mask.Row(i))
	case *matrix.Dense64:
		zeroUnless(dst, mask.Row(i))
	}
}

func zeroUnless[T float32 | float64](row []float32, kept []T) {
	for t := range row {
		if kept[t] == 0 {
			row[t] = 0
		}
	}
}

// batch is a copy of some rows, with their form and their codes.
type batch struct {
	which         []int
	rows          *matrix.Dense
	form          Form
	weights, mask *matrix.Dense // nil unless each row has its own
	codes         []certificate.Code
}

func (s *source) newBatch(size int) *batch {
	b := &batch{which: make([]int, size), rows: matrix.NewDense(size, s.rows.Cols), form: s.form, codes: make([]certificate.Code, size)}
	if s.form.WeighsEachRow() {
		_, atoms := s.form.Weights.Shape()
		b.weights = matrix.NewDense(size, atoms)
		b.form.Weights = b.weights
	}
	if s.form.Mask != nil {
		b.mask = matrix.NewDense(size, s.rows.Cols)
		b.form.Mask = b.mask
	}
	return b
}

// sample returns a batch of at most so many rows, from all over the source.
func (s *source) sample(size int) *batch { return s.pick(measure.Spread(s.rows.Rows, size)) }

func (s *source) pick(rows []int) *batch {
	b := s.newBatch(len(rows))
	s.fill(b, 1, func(i int) int { return rows[i] })
	return b
}

// fill gives each place of the batch the row that pick names.
func (s *source) fill(b *batch, threads int, pick func(i int) int) {
	_ = parallel.Ranges(context.Background(), threads, len(b.which), rowsPerPart, func(_, from, to int) {
		for i := from; i < to; i++ {
			b.which[i] = pick(i)
			s.copyRow(b.rows.Row(i), b.which[i])
			if b.weights != nil {
				double.NarrowRow(b.weights.Row(i), s.form.Weights, b.which[i], 1)
			}
			if b.mask != nil {
				double.NarrowRow(b.mask.Row(i), s.form.Mask, b.which[i], 1)
			}
		}
	})
}

// hide zeroes what stands where row i has no value.
func (b *batch) hide(i int, values []float32) {
	if b.mask != nil {
		zeroUnless(values, b.mask.Row(i))
	}
}
