package exact

import "github.com/sparselex/sparselex/internal/memory"

const (
	// Lanes is the number of atoms that kernels take at a time.
	Lanes = 32
	// line is the values in a cache line. Kernels take vectors of whole lines.
	line = 8
	// tileRows is the number of rows that a product is fastest in multiples of.
	tileRows = 6
)

// block is a matrix whose rows are padded with zeros to whole lines.
type block struct {
	data   []float64
	stride int
}

func newBlock(rows, cols int) block {
	stride := memory.RoundUp(cols, line)
	return block{memory.Aligned[float64](rows * stride), stride}
}

func (b *block) row(i int) []float64 { return b.data[i*b.stride:][:b.stride] }

// subtract sets dst, of one or more lines, to from less each of some rows times its weight.
func (b block) subtract(dst, from, weights []float64, rows []int32) {
	subtractRows(dst, from[:len(dst)], weights[:len(rows)], b.data, rows, b.stride)
}

// dots sets dst to the dot products of x, of whole lines, with the start of some rows.
func (b *block) dots(dst, x []float64, rows []int32) {
	dotRows(dst[:len(rows)], x, b.data, rows, b.stride)
}

// dot returns the dot product of two vectors of whole lines.
func dot(x, y []float64) float64 {
	var sum [1]float64
	var first [1]int32
	dotRows(sum[:], x, y, first[:], 0)
	return sum[0]
}

func squared(x []float64) float64 { return dot(x, x) }

func subtractRowsGo(dst, from, weights, data []float64, rows []int32, stride int) {
	copy(dst, from)
	for i, row := range rows {
		weight := weights[i]
		for j, v := range data[int(row)*stride:][:len(dst)] {
			dst[j] -= weight * v
		}
	}
}

func dotRowsGo(dst, x, data []float64, rows []int32, stride int) {
	for i, row := range rows {
		var a, b, c, d float64
		for x, y := x, data[int(row)*stride:]; len(x) >= 4 && len(y) >= 4; x, y = x[4:], y[4:] {
			a, b, c, d = a+x[0]*y[0], b+x[1]*y[1], c+x[2]*y[2], d+x[3]*y[3]
		}
		dst[i] = (a + b) + (c + d)
	}
}
