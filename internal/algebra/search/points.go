// Package search finds nearest neighbours by cosine or CSLS, among dense
// vectors or sparse codes. It works in blocks, and never holds all scores at once.
package search

import (
	"context"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
)

// Points are dense or sparse rows: exactly one of the fields is set. Searches need them at unit length, or zero.
type Points struct {
	Dense  *matrix.Dense
	Sparse *matrix.CSR

	tiles []kernels.Packed // see Packed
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

// Scan calls visit with the cosines of each query and a run of candidates that
// starts at first. One query's runs come in order, from one goroutine.
func Scan(ctx context.Context, queries, candidates Points, threads int, visit func(query, first int, cosines []float32)) error {
	if queries.Dense != nil {
		return scanDense(ctx, queries.Dense, candidates, threads, visit)
	}
	return scanSparse(ctx, queries.Sparse, candidates.Sparse.Transposed(), threads, visit)
}

// scanSparse takes the candidates transposed.
func scanSparse(ctx context.Context, queries, postings *matrix.CSR, threads int, visit func(query, first int, cosines []float32)) error {
	scores := matrix.NewDense(threads, postings.Cols)
	return parallel.Ranges(ctx, threads, queries.Rows, 16, func(worker, from, to int) {
		for query := from; query < to; query++ {
			sparseCosines(scores.Row(worker), queries, query, postings)
			visit(query, 0, scores.Row(worker))
		}
	})
}

// sparseCosines reads only the postings of the query's own atoms.
func sparseCosines(cosines []float32, queries *matrix.CSR, query int, postings *matrix.CSR) {
	clear(cosines)
	atoms, weights := queries.Row(query)
	for p, atom := range atoms {
		Points{Sparse: postings}.AddTo(cosines, weights[p], int(atom))
	}
}

const packedRows, blockRows = 512, 96 // their scores stay in L2

// Packed returns dense points, which must not change afterwards, in the layout that each Scan of them would make.
func (p Points) Packed(threads int) Points {
	if p.tiles == nil {
		p.tiles = make([]kernels.Packed, (p.Len()+packedRows-1)/packedRows)
		_ = parallel.Ranges(context.Background(), threads, p.Len(), packedRows, func(_, from, to int) {
			p.tiles[from/packedRows].Set(p.Dense.RowRange(from, to).Block())
		})
	}
	return p
}

func scanDense(ctx context.Context, queries *matrix.Dense, candidates Points, threads int, visit func(query, first int, cosines []float32)) error {
	tiles := candidates.Packed(threads).tiles
	scores := kernels.NewBlock(threads*blockRows, packedRows+16) // a stride of 2 KB would share cache sets
	return parallel.Ranges(ctx, threads, queries.Rows, blockRows, func(worker, from, to int) {
		for t := range tiles {
			first := t * packedRows
			out := scores.RowRange(worker*blockRows, worker*blockRows+to-from).ColRange(0, min(packedRows, candidates.Len()-first))
			tiles[t].Mul(out, queries.RowRange(from, to).Block())
			for i := range out.Rows {
				visit(from+i, first, out.Row(i))
			}
		}
	})
}
