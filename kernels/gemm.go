package kernels

import "github.com/sparselex/sparselex/internal/machine/cpu"

// rowsPerCall keeps a band of A in cache while B streams past it, and keeps
// one assembly call, which cannot be preempted, short.
const rowsPerCall = 96

// MulAdd adds a·b to c. It suits small operands, and a b that changes between
// calls. For a large b that is used again, Packed is faster.
func MulAdd(c, a, b Block) { mulAdd(c, a, b, a.Rows, a.Cols, false) }

// MulAddTransposed adds aᵀ·b to c.
func MulAddTransposed(c, a, b Block) { mulAdd(c, a, b, a.Cols, a.Rows, true) }

// mulAdd takes the shape that a has in the product.
func mulAdd(c, a, b Block, rows, depth int, transposed bool) {
	if rows != c.Rows || depth != b.Rows || b.Cols != c.Cols || !a.valid() || !b.valid() || !c.valid() {
		panic("kernels: MulAdd: shapes do not match")
	}
	for i := 0; i < rows && c.Cols > 0 && depth > 0; i += rowsPerCall {
		end := min(i+rowsPerCall, rows)
		cBand, aBand := c.RowRange(i, end), a.RowRange(i, end)
		if transposed {
			aBand = a.ColRange(i, end)
		}
		multiply(&cBand, &aBand, &b, product{add: 1, transposed: transposed})
	}
}

// product says how C is computed.
type product struct {
	add        int  // 1 to add to C, or 0 to overwrite it, even if it holds NaN
	transposed bool // A is stored with its rows as columns
	ahead      int  // offset from B of data worth prefetching
}

// panelWidth is the width of the micro-kernel's tile.
func panelWidth() int { return max(16, 2*cpu.Active.Lanes()) }

// multiply cuts c into strips as wide as a panel, and what is left into edges of up to one vector.
func multiply(c, a, b *Block, how product) {
	cStrip, bStrip, full := *c, *b, panelWidth()
	for j := 0; j < c.Cols; j += cStrip.Cols {
		if cStrip.Cols = full; c.Cols-j < full {
			cStrip.Cols = min(c.Cols-j, cpu.Active.Lanes())
		}
		cStrip.Data, bStrip.Data = c.Data[j:], b.Data[j:]
		if how.transposed {
			multiplyStripTransposed(&cStrip, a, &bStrip, how.add, how.ahead)
		} else {
			multiplyStrip(&cStrip, a, &bStrip, how.add, how.ahead)
		}
	}
}

func multiplyStripGo(c, a, b *Block, add, _ int) { multiplyGo(c, a, b, a.Stride, 1, add != 0) }

func multiplyStripTransposedGo(c, a, b *Block, add, _ int) {
	multiplyGo(c, a, b, 1, a.Stride, add != 0)
}

// multiplyGo takes 2×4 entries of C at a time, which fit any CPU's registers.
// An odd last row is paired with itself.
func multiplyGo(c, a, b *Block, rowStep, depthStep int, add bool) {
	for i := 0; i < c.Rows; i += 2 {
		second := min(i+1, c.Rows-1)
		upper, lower := a.Data[i*rowStep:], a.Data[second*rowStep:]
		for j := 0; j < c.Cols; j += 4 {
			width := min(4, c.Cols-j)
			var sums [2][4]float32
			if width == 4 {
				sums = tileGo(upper, lower, depthStep, b.Data[j:], b.Stride, b.Rows)
			} else {
				for p := range b.Rows {
					for q, v := range b.Data[p*b.Stride+j:][:width] {
						sums[0][q] += upper[p*depthStep] * v
						sums[1][q] += lower[p*depthStep] * v
					}
				}
			}
			for r := i; r <= second; r++ {
				out := c.Data[r*c.Stride+j:][:width]
				if add {
					axpyGo(1, sums[r-i][:width], out)
				} else {
					copy(out, sums[r-i][:])
				}
			}
		}
	}
}

func tileGo(upper, lower []float32, step int, b []float32, stride, depth int) [2][4]float32 {
	var u0, u1, u2, u3, l0, l1, l2, l3 float32
	for p := range depth {
		u, l, row := upper[p*step], lower[p*step], (*[4]float32)(b[p*stride:])
		u0, u1, u2, u3 = u0+u*row[0], u1+u*row[1], u2+u*row[2], u3+u*row[3]
		l0, l1, l2, l3 = l0+l*row[0], l1+l*row[1], l2+l*row[2], l3+l*row[3]
	}
	return [2][4]float32{{u0, u1, u2, u3}, {l0, l1, l2, l3}}
}
