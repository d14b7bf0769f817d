package lasso

import (
	"context"

	"github.com/sparselex/sparselex/internal/memory"
	"github.com/sparselex/sparselex/internal/parallel"
	"github.com/sparselex/sparselex/matrix"
)

// Matrix gathers codes into a sparse matrix with the given number of atoms.
func Matrix(codes []Code, atoms, threads int) *matrix.CSR {
	m := &matrix.CSR{Cols: atoms, Offsets: make([]int, 1, len(codes)+1)}
	AppendCodes(m, codes, len(codes), threads)
	return m
}

// AppendCodes adds rows to a matrix that is to have finalRows.
func AppendCodes(m *matrix.CSR, codes []Code, finalRows, threads int) {
	const rowsPerTask = 512
	first, size := m.Rows, m.Offsets[m.Rows]
	for _, code := range codes {
		size += len(code.Entries)
		m.Offsets = append(m.Offsets, size)
	}
	m.Rows += len(codes)
	added := size - m.Offsets[first]
	m.Indices, m.Values = memory.Extend(m.Indices, added, m.Rows, finalRows), memory.Extend(m.Values, added, m.Rows, finalRows)
	_ = parallel.Ranges(context.Background(), threads, len(codes), rowsPerTask, func(_, from, to int) {
		for i := from; i < to; i++ {
			indices, values := m.Row(first + i)
			for p, entry := range codes[i].Entries {
				indices[p], values[p] = entry.Atom(), entry.Value()
			}
		}
	})
}
