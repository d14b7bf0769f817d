package kernels

import "unsafe"

// Block is a view of a row-major matrix: row i is Data[i*Stride:][:Cols].
type Block struct {
	Data               []float32
	Rows, Cols, Stride int
}

// NewBlock returns a zeroed block whose rows each start on a cache line, the
// layout on which the kernels are fastest.
func NewBlock(rows, cols int) Block {
	const line = 16
	stride := (cols + line - 1) / line * line
	data := make([]float32, rows*stride+line)
	skip := -int(uintptr(unsafe.Pointer(&data[0]))/4) & (line - 1)
	return Block{data[skip : skip+rows*stride], rows, cols, stride}
}

// Row returns row i, sharing its storage.
func (b Block) Row(i int) []float32 { return b.Data[i*b.Stride:][:b.Cols] }

// RowRange returns rows from up to, but not including, to, sharing their storage.
func (b Block) RowRange(from, to int) Block {
	return Block{b.Data[min(from*b.Stride, len(b.Data)):], to - from, b.Cols, b.Stride}
}

// ColRange returns columns from up to, but not including, to, sharing their storage.
func (b Block) ColRange(from, to int) Block {
	return Block{b.Data[min(from, len(b.Data)):], b.Rows, to - from, b.Stride}
}

func (b *Block) valid() bool {
	return b.Rows >= 0 && b.Cols >= 0 && b.Stride >= b.Cols &&
		(b.Rows == 0 || (b.Rows-1)*b.Stride+b.Cols <= len(b.Data))
}

func (b *Block) has(rows []int32) bool {
	var last uint32
	for _, i := range rows {
		last = max(last, uint32(i))
	}
	return len(rows) == 0 || int64(last) < int64(b.Rows)
}
