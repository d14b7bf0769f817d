package search

import (
	"context"
	"sync"

	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
)

// scanAll calls visit with the cosines of each query and a run of candidates that
// starts at first. One query's runs come in order, from one goroutine.
func scanAll(ctx context.Context, queries, candidates Points, threads int, visit func(query, first int, cosines []float32)) error {
	if queries.Sparse != nil {
		return scanSparse(ctx, queries.Sparse, strided(0, queries.Len(), 1), candidates.Sparse.Transposed(), threads, visit)
	}
	tiles := make([]kernels.Packed, (candidates.Len()+packedRows-1)/packedRows)
	_ = parallel.Ranges(context.Background(), threads, candidates.Len(), packedRows, func(_, from, to int) {
		tiles[from/packedRows].Set(candidates.Dense.RowRange(from, to).Block())
	})
	scores := kernels.NewBlock(threads*multipliedRows, packedRows+skew)
	return parallel.Ranges(ctx, threads, queries.Len(), multipliedRows, func(worker, from, to int) {
		for t := range tiles {
			first := t * packedRows
			out := scores.RowRange(worker*multipliedRows, worker*multipliedRows+to-from).ColRange(0, min(packedRows, candidates.Len()-first))
			tiles[t].Mul(out, queries.Dense.RowRange(from, to).Block())
			for i := range out.Rows {
				visit(from+i, first, out.Row(i))
			}
		}
	})
}

var cosineRoom = sync.Pool{New: func() any { return new([]float32) }}

// scanSparse takes the candidates transposed, and reads only the postings of a query's own atoms. There is one run.
func scanSparse(ctx context.Context, queries *matrix.CSR, which []int, postings *matrix.CSR, threads int, visit func(query, first int, cosines []float32)) error {
	return parallel.Ranges(ctx, threads, len(which), 4, func(_, from, to int) {
		cosines := cosineRoom.Get().(*[]float32)
		defer cosineRoom.Put(cosines)
		*cosines = memory.Resize(*cosines, postings.Cols)
		for _, query := range which[from:to] {
			clear(*cosines)
			atoms, weights := queries.Row(query)
			for p, atom := range atoms {
				Points{Sparse: postings}.AddTo(*cosines, weights[p], int(atom))
			}
			visit(query, 0, *cosines)
		}
	})
}
