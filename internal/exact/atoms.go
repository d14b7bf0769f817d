package exact

import (
	"math"
	"sync"

	"github.com/sparselex/sparselex/internal/memory"
	"github.com/sparselex/sparselex/matrix"
)

// Atoms holds a dictionary at unit length. Its other layouts are worked out, a part at a time,
// when they are first needed, and have the same bits in any order. Many goroutines may use it at once.
type Atoms struct {
	count, dim, width int
	unit              block
	lengths           []float64
	masked            bool

	packed sync.Once
	panels []float64 // each holds a line of atoms, dimension by dimension

	gram   gram[float64]
	sketch sketch
}

// Set takes atoms with their lengths, which it keeps. Later atoms must have the same shape, and reuse the storage.
func (a *Atoms) Set(atoms matrix.Floats, lengths []float64) {
	if a.unit.data == nil {
		a.count, a.dim = atoms.Shape()
		a.width, a.unit = memory.RoundUp(a.count, Lanes), newBlock(memory.RoundUp(a.count, line), a.dim)
	}
	a.lengths, a.packed, a.sketch.made = lengths, sync.Once{}, sync.Once{}
	clear(a.gram.groups)
	clear(a.sketch.gram.groups)
	for j, length := range lengths {
		WidenRow(a.unit.row(j), atoms, j, Reciprocal(length))
	}
}

// SetMasked is Set for other atoms times a mask of ones and zeros. Such atoms serve one row, and get no Gram matrix.
func (a *Atoms) SetMasked(whole *Atoms, mask []float64) {
	if a.unit.data == nil {
		a.count, a.dim, a.width, a.masked = whole.count, whole.dim, whole.width, true
		a.unit, a.lengths = newBlock(memory.RoundUp(a.count, line), a.dim), make([]float64, a.count)
	}
	var unused [2]float64
	for j := range a.lengths {
		row := a.unit.row(j)
		copy(row, mask)
		weigh(row, whole.unit.row(j), &unused)
		length := math.Sqrt(squared(row))
		scale(row, row, Reciprocal(length))
		a.lengths[j] = length * whole.lengths[j]
	}
	a.packed = sync.Once{}
}

func (a *Atoms) pack() {
	if a.panels == nil {
		a.panels = memory.Aligned[float64](a.width * a.dim)
	}
	for j := 0; j < a.count; j += line {
		transposeLine(a.panels[j*a.dim:][:line*a.dim], a.unit.data[j*a.unit.stride:], a.unit.stride)
	}
}

// transposeLine fills a panel from a line of rows.
func transposeLine(panel, rows []float64, stride int) {
	r0 := rows[:len(panel)/line]
	r1, r2, r3, r4 := rows[stride:][:len(r0)], rows[2*stride:][:len(r0)], rows[3*stride:][:len(r0)], rows[4*stride:][:len(r0)]
	r5, r6, r7 := rows[5*stride:][:len(r0)], rows[6*stride:][:len(r0)], rows[7*stride:][:len(r0)]
	for t, v := range r0 {
		out := (*[line]float64)(panel[t*line:])
		out[0], out[1], out[2], out[3], out[4], out[5], out[6], out[7] = v, r1[t], r2[t], r3[t], r4[t], r5[t], r6[t], r7[t]
	}
}

// correlate sets count rows of out, each width long, to the dot products of rows, laid out like the atoms, with all atoms.
func (a *Atoms) correlate(out, rows []float64, count int) {
	for first := 0; first < a.width; first += Lanes {
		a.correlateBand(out, rows, count, first)
	}
}

// correlateBand is correlate for Lanes atoms.
func (a *Atoms) correlateBand(out, rows []float64, count, first int) {
	a.packed.Do(a.pack)
	stride, tiled, band := a.unit.stride, count/tileRows*tileRows, a.panels[first*a.dim:][:Lanes*a.dim]
	out, rows = out[first:count*a.width], rows[:count*stride]
	if tiled > 0 {
		multiplyTiles(out, a.width, rows, stride, tiled, band)
	}
	if tiled < count {
		multiplyRow(out[tiled*a.width:], a.width, rows[tiled*stride:], stride, count-tiled, band)
	}
}

func (a *Atoms) useGram() bool { return !a.masked && a.gram.use(a) }

// needGramRow follows useGram.
func (a *Atoms) needGramRow(atom int32) {
	a.gram.need(atom, func(out []float64, first, count, band int) {
		a.correlateBand(out, a.unit.data[first*a.unit.stride:], count, band)
	})
}

func (a *Atoms) gramRows() block { return block{a.gram.entries, a.width} }

func multiplyTilesGo(out []float64, stride int, rows []float64, rowStride, count int, band []float64) {
	multiplyRowGo(out, stride, rows, rowStride, count, band)
}

func multiplyRowGo(out []float64, stride int, rows []float64, rowStride, count int, band []float64) {
	dim := len(band) / Lanes
	for i := range count {
		for first := 0; first < Lanes; first += 4 {
			var a, b, c, d float64
			panel := band[first/line*line*dim+first%line:]
			for t, v := range rows[i*rowStride:][:dim] {
				four := (*[4]float64)(panel[t*line:])
				a, b, c, d = a+v*four[0], b+v*four[1], c+v*four[2], d+v*four[3]
			}
			*(*[4]float64)(out[i*stride+first:]) = [4]float64{a, b, c, d}
		}
	}
}
