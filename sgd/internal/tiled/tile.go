// Package tiled holds the kernels that train a tile of words at once. They follow the rules of package kernels.
package tiled

import (
	"math"

	"github.com/sparselex/sparselex/kernels"
)

// Lanes is the width of a tile: the number of words that are trained together.
const Lanes = 16

// The matrices that tile kernels take come from kernels.NewBlock, and the
// padding of their rows is zero. The kernels read and write that padding.
func checkRows(m *kernels.Block, which []int32) {
	var last uint32
	for _, row := range which {
		last = max(last, uint32(row))
	}
	if m.Stride%Lanes != 0 || len(m.Data) < m.Rows*m.Stride || int(last) >= m.Rows {
		panic("tiled: the rows are not padded, or not in the matrix")
	}
}

// ScoreRows sets row i of the tile out to the dot products of row which[i] of m
// with each column of panel, which has m.Stride rows of Lanes.
func ScoreRows(out, panel []float32, m *kernels.Block, which []int32) {
	checkRows(m, which)
	if len(out) < len(which)*Lanes || len(panel) < m.Stride*Lanes {
		panic("tiled: ScoreRows: an array is too short")
	}
	if len(which) > 0 {
		scoreRows(out, panel, m, which)
	}
}

// Band gives each lane of a tile a weight, and the rows that it applies to:
// those from First to Last, except Skip.
type Band [4][Lanes]float32

// The parts of a Band.
const (
	Weight = iota
	First
	Last
	Skip
)

// Sigmoid replaces each score s of a tile with its lane's weight times
// σ(sign·s) inside the band, and with 0 outside. σ is exact to 1e-6, and stops at 2⁻⁴⁰.
func Sigmoid(scores []float32, band *Band, sign float32) {
	if len(scores) >= Lanes {
		sigmoidRows(scores, band, -sign*math.Log2E)
	}
}

// Scatter adds Σp tile[i][p]·src[from[p]] to dst[to[i]], for each i. A row may be listed twice.
func Scatter(dst *kernels.Block, to []int32, tile []float32, src *kernels.Block, from []int32) {
	scatterChecked(dst, to, tile, src, from, false)
}

// ScatterTransposed is Scatter with tile[p][i] in the place of tile[i][p].
func ScatterTransposed(dst *kernels.Block, to []int32, tile []float32, src *kernels.Block, from []int32) {
	scatterChecked(dst, to, tile, src, from, true)
}

func scatterChecked(dst *kernels.Block, to []int32, tile []float32, src *kernels.Block, from []int32, transposed bool) {
	checkRows(dst, to)
	checkRows(src, from)
	rows, lanes := len(to), len(from)
	if transposed {
		rows, lanes = lanes, rows
	}
	if dst.Cols != src.Cols || dst.Stride != src.Stride || lanes > Lanes || len(tile) < rows*Lanes {
		panic("tiled: Scatter: shapes do not match")
	}
	if rows > 0 && lanes > 0 {
		scatter(dst, to, tile, src, from, transposed)
	}
}

func scoreRowsGo(out, panel []float32, m *kernels.Block, which []int32) {
	for i, row := range which {
		for half := 0; half < Lanes; half += 8 {
			var a, b, c, d, e, f, g, h float32
			for p, v := range m.Row(int(row)) {
				w := (*[8]float32)(panel[p*Lanes+half:])
				a, b, c, d, e, f, g, h = a+v*w[0], b+v*w[1], c+v*w[2], d+v*w[3], e+v*w[4], f+v*w[5], g+v*w[6], h+v*w[7]
			}
			*(*[8]float32)(out[i*Lanes+half:]) = [8]float32{a, b, c, d, e, f, g, h}
		}
	}
}

func sigmoidRowsGo(scores []float32, band *Band, scale float32) {
	for at, score := range scores[:len(scores)/Lanes*Lanes] {
		row, lane := float32(at/Lanes), at%Lanes
		scores[at] = 0
		if row >= band[First][lane] && row <= band[Last][lane] && row != band[Skip][lane] {
			scores[at] = band[Weight][lane] / float32(1+math.Exp(math.Ln2*float64(min(max(scale*score, -40), 40))))
		}
	}
}

func scatterGo(dst *kernels.Block, to []int32, tile []float32, src *kernels.Block, from []int32, transposed bool) {
	rowStep, depthStep := Lanes, 1
	if transposed {
		rowStep, depthStep = 1, Lanes
	}
	for i, target := range to {
		for p, source := range from {
			if weight := tile[i*rowStep+p*depthStep]; weight != 0 {
				kernels.Axpy(weight, src.Row(int(source)), dst.Row(int(target)))
			}
		}
	}
}
