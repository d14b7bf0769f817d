// Package search finds nearest neighbours by cosine or CSLS, among dense
// vectors or sparse codes. It works in blocks, and never holds all scores at once.
package search

import (
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
)

// Points are dense or sparse rows: exactly one of the fields is set. Searches need them at unit length, or zero.
type Points struct {
	Dense  *matrix.Dense
	Sparse *matrix.CSR
}

// Normalized scales the rows to unit length, in place, and returns p.
func (p Points) Normalized() Points {
	for i := range p.Len() {
		norm.Unit(p.values(i))
	}
	return p
}

func (p Points) values(i int) []float32 {
	if p.Dense != nil {
		return p.Dense.Row(i)
	}
	_, values := p.Sparse.Row(i)
	return values
}

// IsZero reports whether row i has no direction.
func (p Points) IsZero(i int) bool { return norm.Length(p.values(i)) == 0 }

// NonZero returns those of the first n rows that have a direction.
func (p Points) NonZero(n int) (rows []int) {
	for i := range min(n, p.Len()) {
		if !p.IsZero(i) {
			rows = append(rows, i)
		}
	}
	return rows
}

// NonFiniteRow returns the first row that holds NaN or an infinity, or -1.
func (p Points) NonFiniteRow() int {
	if p.Dense != nil {
		return p.Dense.NonFiniteRow()
	}
	values := matrix.Dense{Rows: len(p.Sparse.Values), Cols: 1, Data: p.Sparse.Values}
	next, _ := slices.BinarySearch(p.Sparse.Offsets, values.NonFiniteRow()+1)
	return next - 1
}

// Len returns the number of rows.
func (p Points) Len() int {
	if p.Dense != nil {
		return p.Dense.Rows
	}
	return p.Sparse.Rows
}

// Dim returns the number of columns.
func (p Points) Dim() int {
	if p.Dense != nil {
		return p.Dense.Cols
	}
	return p.Sparse.Cols
}

// Head returns the first n rows at most, sharing their storage.
func (p Points) Head(n int) Points {
	n = min(n, p.Len())
	if p.Dense != nil {
		return Points{Dense: p.Dense.RowRange(0, n)}
	}
	head := *p.Sparse
	head.Rows, head.Offsets = n, head.Offsets[:n+1]
	return Points{Sparse: &head}
}

// AddTo adds weight times row i to dst, which has Dim entries.
func (p Points) AddTo(dst []float32, weight float32, i int) {
	if p.Dense != nil {
		kernels.Axpy(weight, p.Dense.Row(i), dst)
		return
	}
	indices, values := p.Sparse.Row(i)
	for q, j := range indices {
		dst[j] += weight * values[q]
	}
}

// Like returns n points of the same kind as p. fill(dst, i) adds point i to a zeroed dst.
func (p Points) Like(n int, fill func(dst []float32, i int)) Points {
	if p.Dense != nil {
		dense := matrix.NewDense(n, p.Dim())
		for i := range n {
			fill(dense.Row(i), i)
		}
		return Points{Dense: dense}.Normalized()
	}
	sparse, row := &matrix.CSR{Cols: p.Dim()}, make([]float32, p.Dim())
	sparse.Offsets = make([]int, 1, n+1)
	for i := range n {
		clear(row)
		fill(row, i)
		sparse.AppendRow(row)
	}
	return Points{Sparse: sparse}.Normalized()
}

// Select returns a copy of the given rows.
func (p Points) Select(rows []int) Points {
	if p.Dense != nil {
		return Points{Dense: p.Dense.Select(rows)}
	}
	return Points{Sparse: p.Sparse.Select(rows)}
}

// Unit returns a copy with rows of unit length.
func (p Points) Unit() Points {
	if p.Dense != nil {
		return Points{Dense: p.Dense.Clone()}.Normalized()
	}
	sparse := *p.Sparse
	sparse.Values = slices.Clone(sparse.Values)
	return Points{Sparse: &sparse}.Normalized()
}

// Bytes is about how much memory the points take, with all that an Index makes of them.
func (p Points) Bytes() int64 {
	if p.Dense != nil {
		return int64(p.Len()) * int64(4*p.Dim()+p.Dim()*3/2+32)
	}
	return 16*int64(p.Sparse.Offsets[p.Len()]) + 16*int64(p.Len())
}
