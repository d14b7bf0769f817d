package exact

import (
	"sync"

	"github.com/sparselex/sparselex/matrix"
)

const maxGramAtoms = 4096 // 134 MB

// Atoms holds a dictionary at unit length. Its other layouts are worked out, a part at a time,
// when they are first needed, and have the same bits in any order. Many goroutines may use it at once.
type Atoms struct {
	count, dim, width int
	unit              block
	lengths           []float64

	packed sync.Once
	panels []float64 // each holds a line of atoms, dimension by dimension

	made      sync.Once
	gram      block
	groupSize int // of the rows of gram that are worked out together
	groups    []sync.Once
}

// Set takes atoms with their lengths, which it keeps. Later atoms must have the same shape, and reuse the storage.
func (a *Atoms) Set(atoms matrix.Floats, lengths []float64) {
	if a.unit.data == nil {
		a.count, a.dim = atoms.Shape()
		a.width, a.unit = roundUp(a.count, Lanes), newBlock(roundUp(a.count, line), a.dim)
		// A group costs little more than one row, as that waits for the atoms to be read.
		a.groupSize = tileRows
		if len(a.unit.data) > 1<<17 {
			a.groupSize = 4 * tileRows
		}
	}
	a.lengths, a.packed = lengths, sync.Once{}
	clear(a.groups)
	for j, length := range lengths {
		ScaleRow(a.unit.row(j), atoms, j, Reciprocal(length))
	}
}

func (a *Atoms) pack() {
	if a.panels == nil {
		a.panels = aligned(a.width * a.dim)
	}
	for j := 0; j < a.count; j += 4 {
		out, r0 := a.panels[j/line*line*a.dim+j%line:], a.unit.row(j)[:a.dim]
		r1, r2, r3 := a.unit.row(j + 1)[:len(r0)], a.unit.row(j + 2)[:len(r0)], a.unit.row(j + 3)[:len(r0)]
		for t, v := range r0 {
			four := (*[4]float64)(out[t*line:])
			four[0], four[1], four[2], four[3] = v, r1[t], r2[t], r3[t]
		}
	}
}

// correlate sets count rows of out, each width long, to the dot products of rows, laid out like the atoms, with all atoms.
func (a *Atoms) correlate(out, rows []float64, count int) {
	a.packed.Do(a.pack)
	stride, tiled := a.unit.stride, count/tileRows*tileRows
	out, rows = out[:count*a.width], rows[:count*stride]
	for first := 0; first < a.width; first += Lanes {
		band := a.panels[first*a.dim:][:Lanes*a.dim]
		if tiled > 0 {
			multiplyTiles(out[first:], a.width, rows, stride, tiled, band)
		}
		if tiled < count {
			multiplyRow(out[tiled*a.width+first:], a.width, rows[tiled*stride:], stride, count-tiled, band)
		}
	}
}

// useGram makes room for the Gram matrix, unless there are too many atoms.
func (a *Atoms) useGram() bool {
	if a.count > maxGramAtoms {
		return false
	}
	a.made.Do(func() {
		a.gram, a.groups = newBlock(a.count, a.width), make([]sync.Once, a.count/a.groupSize+1)
	})
	return true
}

// needGramRow puts an atom's dot products with all atoms in gram. It follows useGram.
func (a *Atoms) needGramRow(atom int32) {
	group := int(atom) / a.groupSize
	a.groups[group].Do(func() {
		first := group * a.groupSize
		a.correlate(a.gram.data[first*a.width:], a.unit.data[first*a.unit.stride:], min(a.groupSize, a.count-first))
	})
}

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
