//go:build !purego

package kernels

import "github.com/sparselex/sparselex/internal/cpu"

func dot(x, y []float32) float32 {
	switch cpu.Active {
	case cpu.AVX512:
		return dotAVX512(&x[0], &y[0], len(x))
	case cpu.AVX2:
		return dotAVX2(&x[0], &y[0], len(x))
	}
	return dotGo(x, y)
}

func axpy(a float32, x, y []float32) {
	switch cpu.Active {
	case cpu.AVX512:
		axpyAVX512(a, &x[0], &y[0], len(x))
	case cpu.AVX2:
		axpyAVX2(a, &x[0], &y[0], len(x))
	default:
		axpyGo(a, x, y)
	}
}

func dotRows(dst, x []float32, m *Block, which []int32) {
	switch cpu.Active {
	case cpu.AVX512:
		dotRowsAVX512(&dst[0], &x[0], len(x), &m.Data[0], m.Stride, &which[0], len(which))
	case cpu.AVX2:
		dotRowsAVX2(&dst[0], &x[0], len(x), &m.Data[0], m.Stride, &which[0], len(which))
	default:
		dotRowsGo(dst, x, m, which)
	}
}

func addRows(y, weights []float32, m *Block, which []int32) {
	switch cpu.Active {
	case cpu.AVX512:
		addRowsAVX512(&y[0], len(y), &weights[0], &m.Data[0], m.Stride, &which[0], len(which))
	case cpu.AVX2:
		addRowsAVX2(&y[0], len(y), &weights[0], &m.Data[0], m.Stride, &which[0], len(which))
	default:
		addRowsGo(y, weights, m, which)
	}
}

// panelWidth is the width of the micro-kernel's tile: two vectors.
func panelWidth() int {
	if cpu.Active == cpu.AVX512 {
		return 32
	}
	return 16
}

// multiply cuts c into strips of two vectors, and what is left into masked edges of one.
func multiply(c, a, b *Block, how product) {
	if cpu.Active == cpu.Go {
		multiplyGo(c, a, b, how)
		return
	}
	add := 0
	if how.add {
		add = 1
	}
	wide, full := cpu.Active == cpu.AVX512, panelWidth()
	for j, cols := 0, 0; j < c.Cols; j += cols {
		cols = full
		edge := c.Cols-j < full
		if edge {
			cols = min(c.Cols-j, full/2)
		}
		pc, pa, pb := &c.Data[j], &a.Data[0], &b.Data[j]
		switch {
		case wide && !edge && !how.transposed:
			stripAVX512(pc, c.Stride, pa, a.Stride, pb, b.Stride, c.Rows, cols, b.Rows, add, how.ahead)
		case wide && !edge:
			stripTAVX512(pc, c.Stride, pa, a.Stride, pb, b.Stride, c.Rows, cols, b.Rows, add, how.ahead)
		case wide && !how.transposed:
			edgeAVX512(pc, c.Stride, pa, a.Stride, pb, b.Stride, c.Rows, cols, b.Rows, add, how.ahead)
		case wide:
			edgeTAVX512(pc, c.Stride, pa, a.Stride, pb, b.Stride, c.Rows, cols, b.Rows, add, how.ahead)
		case !edge && !how.transposed:
			stripAVX2(pc, c.Stride, pa, a.Stride, pb, b.Stride, c.Rows, cols, b.Rows, add, how.ahead)
		case !edge:
			stripTAVX2(pc, c.Stride, pa, a.Stride, pb, b.Stride, c.Rows, cols, b.Rows, add, how.ahead)
		case !how.transposed:
			edgeAVX2(pc, c.Stride, pa, a.Stride, pb, b.Stride, c.Rows, cols, b.Rows, add, how.ahead)
		default:
			edgeTAVX2(pc, c.Stride, pa, a.Stride, pb, b.Stride, c.Rows, cols, b.Rows, add, how.ahead)
		}
	}
}

// transposeBlocks does the corner of src that whole 8×8 blocks cover, and returns its size.
func transposeBlocks(dst, src *Block) (rows, cols int) {
	if cpu.Active == cpu.Go || src.Cols < 8 {
		return 0, 0
	}
	for ; rows+8 <= src.Rows; rows += 8 {
		transposeBandAVX2(&dst.Data[rows], dst.Stride, &src.Data[rows*src.Stride], src.Stride, src.Cols/8)
	}
	return rows, src.Cols &^ 7
}
