// Package matrix holds dense and sparse float32 matrices, and reads and writes
// them in the formats of NumPy (.npy) and SciPy (.npz).
package matrix

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/sparselex/sparselex/kernels"
)

// Dense is a row-major matrix: entry (i, j) is Data[i*Cols+j].
type Dense struct {
	Rows, Cols int
	Data       []float32
}

// NewDense returns a matrix of zeros.
func NewDense(rows, cols int) *Dense { return &Dense{rows, cols, make([]float32, rows*cols)} }

// FromRows copies rows into a matrix. It panics if their lengths differ.
func FromRows(rows ...[]float32) *Dense {
	if len(rows) == 0 {
		return &Dense{}
	}
	m := NewDense(len(rows), len(rows[0]))
	for i, row := range rows {
		if len(row) != m.Cols {
			panic("matrix: FromRows: lengths differ")
		}
		copy(m.Row(i), row)
	}
	return m
}

// Row returns row i, sharing its storage.
func (m *Dense) Row(i int) []float32 { return m.Data[i*m.Cols : (i+1)*m.Cols : (i+1)*m.Cols] }

// RowRange returns rows from up to, but not including, to, sharing their storage.
func (m *Dense) RowRange(from, to int) *Dense {
	return &Dense{to - from, m.Cols, m.Data[from*m.Cols : to*m.Cols]}
}

// Clone returns a copy.
func (m *Dense) Clone() *Dense { return &Dense{m.Rows, m.Cols, slices.Clone(m.Data)} }

// Select returns a copy of the given rows, in the given order.
func (m *Dense) Select(rows []int) *Dense {
	out := NewDense(len(rows), m.Cols)
	for i, row := range rows {
		copy(out.Row(i), m.Row(row))
	}
	return out
}

// Transposed returns a transposed copy.
func (m *Dense) Transposed() *Dense {
	out := NewDense(m.Cols, m.Rows)
	kernels.Transpose(out.Block(), m.Block())
	return out
}

// Block returns the view of m that package kernels takes.
func (m *Dense) Block() kernels.Block {
	return kernels.Block{Data: m.Data, Rows: m.Rows, Cols: m.Cols, Stride: m.Cols}
}

// NonFiniteRow returns the first row that holds NaN or an infinity, or -1.
func (m *Dense) NonFiniteRow() int {
	const exponent, stretch = 0x7f800000, 4096
	for from := 0; from < len(m.Data); from += stretch {
		values := m.Data[from:min(from+stretch, len(m.Data))]
		if kernels.Dot(values, values) <= math.MaxFloat32 { // NaN and Inf would spread to the sum
			continue
		}
		for at, v := range values {
			if math.Float32bits(v)&exponent == exponent {
				return (from + at) / m.Cols
			}
		}
	}
	return -1
}

// Gonum returns a float64 copy. Like gonum, it panics if m has no entries.
func (m *Dense) Gonum() *mat.Dense {
	data := make([]float64, len(m.Data))
	for at, v := range m.Data {
		data[at] = float64(v)
	}
	return mat.NewDense(m.Rows, m.Cols, data)
}

// FromGonum returns a copy of a, rounded to float32.
func FromGonum(a mat.Matrix) *Dense {
	m := NewDense(a.Dims())
	for at := range m.Data {
		m.Data[at] = float32(a.At(at/m.Cols, at%m.Cols))
	}
	return m
}
