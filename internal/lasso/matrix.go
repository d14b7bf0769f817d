package lasso

import (
	"context"

	"github.com/sparselex/sparselex/internal/memory"
	"github.com/sparselex/sparselex/internal/parallel"
	"github.com/sparselex/sparselex/matrix"
)

// Matrix gathers codes into a sparse matrix with the given number of atoms.
func Matrix(codes []Code, atoms, threads int) *matrix.CSR {
	const rowsPerTask = 512
	m := &matrix.CSR{Rows: len(codes), Cols: atoms, Offsets: make([]int, len(codes)+1)}
	for i, code := range codes {
		m.Offsets[i+1] = m.Offsets[i] + len(code.Entries)
	}
	m.Indices, m.Values = memory.Large[int32](m.Offsets[m.Rows]), memory.Large[float32](m.Offsets[m.Rows])
	_ = parallel.Ranges(context.Background(), threads, len(codes), rowsPerTask, func(_, from, to int) {
		for i := from; i < to; i++ {
			indices, values := m.Row(i)
			for p, entry := range codes[i].Entries {
				indices[p], values[p] = entry.Atom(), entry.Value()
			}
		}
	})
	return m
}
