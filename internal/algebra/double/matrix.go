package double

import (
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/matrix"
)

// Reset makes the block zeros of a new shape, and allocates only if it has never been as large.
func (b *Block) Reset(rows, cols int) {
	b.Stride = memory.RoundUp(cols, Line)
	b.Data = resize(b.Data, rows*b.Stride, 0)
}

// resize returns so many values. Those from a place on are zeros, and those before it are left for the caller to set.
func resize(data []float64, size, zerosFrom int) []float64 {
	if size > cap(data) {
		return memory.Aligned[float64](max(size, 2*cap(data)))[:size]
	}
	clear(data[zerosFrom:size])
	return data[:size]
}

// From returns the block from a row and a column on.
func (b Block) From(row, col int) Block { return Block{b.Data[row*b.Stride+col:], b.Stride} }

// Matrix is a Block that takes products with many rows at a time. Many goroutines may multiply by it at once.
type Matrix struct {
	Block
	All    []int32 // the numbers of its rows
	cols   int
	panels []float64 // empty until Pack
}

// Reset makes the matrix zeros of a new shape, and keeps its storage.
func (m *Matrix) Reset(rows, cols int) {
	m.Block.Reset(memory.RoundUp(rows, Line), cols)
	m.All, m.cols, m.panels = memory.Resize(m.All, rows), cols, m.panels[:0]
	for i := range m.All {
		m.All[i] = int32(i)
	}
}

// Set makes the matrix a copy of rows, and returns it.
func (m *Matrix) Set(rows matrix.Floats) *Matrix {
	m.Reset(rows.Shape())
	for i := range m.All {
		WidenRow(m.Row(i), rows, i, 1)
	}
	return m
}

// Shape leaves out the padding.
func (m *Matrix) Shape() (rows, cols int) { return len(m.All), m.cols }

// Entries returns the number of values.
func (m *Matrix) Entries() int { return len(m.All) * m.cols }

// Squared returns the square of a row's length.
func (m *Matrix) Squared(row int) float64 { return Squared(m.Row(row)) }

// Pack makes a second copy of the values, with which Mul is several times as fast for TileRows rows or more.
func (m *Matrix) Pack() {
	m.panels = resize(m.panels, memory.RoundUp(len(m.All), Lanes)*m.cols, memory.RoundUp(len(m.All), Line)*m.cols)
	for i := 0; i < len(m.All); i += Line {
		Pack(m.panels[i*m.cols:][:Line*m.cols], m.Data[i*m.Stride:], m.Stride)
	}
}

// Mul is Correlate with all of the matrix. The rows of out need room for a multiple of Lanes.
func (m *Matrix) Mul(out, rows Block, count int) {
	if len(m.panels) == 0 {
		m.Correlate(out, rows, count, m.All)
		return
	}
	for first := 0; first < len(m.All); first += Lanes {
		Multiply(out.From(0, first), rows, count, m.Band(first))
	}
}

// Band follows Pack, and returns the Lanes rows from first on, as Multiply takes them.
func (m *Matrix) Band(first int) []float64 { return m.panels[first*m.cols:][:Lanes*m.cols] }

// band is how many of its rows stay in cache while they serve all others.
func (m *Matrix) band() int { return max(Line, 1<<14/m.Stride&^(Line-1)) }

// Correlate sets each of count rows of out to the dot products of that one of rows with some of the matrix's.
func (m *Matrix) Correlate(out, rows Block, count int, which []int32) {
	for first, band := 0, m.band(); first < len(which); first += band {
		for t := range count {
			m.Dots(out.Data[t*out.Stride+first:], rows.Row(t), which[first:min(first+band, len(which))])
		}
	}
}

// Deduct takes from each of count rows some of the matrix's, times that row of weights.
func (m *Matrix) Deduct(rows, weights Block, count int, which []int32) {
	for first, band := 0, m.band(); first < len(which); first += band {
		for t := range count {
			m.Subtract(rows.Row(t), rows.Row(t), weights.Row(t)[first:], which[first:min(first+band, len(which))])
		}
	}
}

// Widen returns rows in float64: the same ones, or a copy.
func Widen(rows matrix.Floats) *matrix.Dense64 {
	narrow, ok := rows.(*matrix.Dense)
	if !ok {
		return rows.(*matrix.Dense64)
	}
	wide := &matrix.Dense64{Rows: narrow.Rows, Cols: narrow.Cols, Data: memory.Large[float64](len(narrow.Data))}
	WidenRow(wide.Data, &matrix.Dense{Rows: 1, Cols: len(narrow.Data), Data: narrow.Data}, 0, 1)
	return wide
}
