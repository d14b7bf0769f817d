package pivoting

import (
	"math"

	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/kernels"
)

const (
	// TileRows is the number of rows that a product is fastest in multiples of.
	TileRows = 6
	// A kernel multiplies rows by two panels of Lanes atoms.
	bandAtoms = 2 * Lanes
	// narrow writes a multiple of so many pairs.
	pairGroup = 16
)

// rounded holds vectors in 16 bits. Word t of one pairs its dimension t with t + pairs.
type rounded struct {
	words         []uint32
	pairs, stride int
}

func newRounded(rows, dim int) rounded {
	pairs := (dim + 1) / 2
	stride := memory.RoundUp(pairs, pairGroup)
	return rounded{memory.Aligned[uint32](rows * stride), pairs, stride}
}

func (r *rounded) row(i int) []uint32 { return r.words[i*r.stride:][:r.stride] }

// newPadding returns the room that set needs.
func (r *rounded) newPadding() []float32 { return memory.Aligned[float32](r.pairs + r.stride) }

func (r *rounded) set(i int, x []float32, scale float32, padding []float32) {
	copy(padding, x)
	narrow(r.row(i), padding, padding[r.pairs:], scale, math.MaxInt16)
	clear(r.row(i)[r.pairs:])
}

// place copies the Lanes vectors from first on to their panel. For each pair of dimensions, a panel has the words
// of its even atoms and then those of its odd ones, so that results join without a shuffle.
func (r *rounded) place(panels []uint32, first int) {
	for odd := range 2 {
		kernels.Transpose(
			kernels.Block{Data: asFloats(panels[first*r.pairs+odd*Lanes/2:]), Rows: r.pairs, Cols: Lanes / 2, Stride: Lanes},
			kernels.Block{Data: asFloats(r.words[(first+odd)*r.stride:]), Rows: Lanes / 2, Cols: r.pairs, Stride: 2 * r.stride})
	}
}

// multiply sets count rows of out, each width long, to the products of the vectors from first on with all atoms, over 2¹⁵.
func (r *rounded) multiply(out []int16, width, first, count int, panels []uint32) {
	for band := 0; band < width; band += bandAtoms {
		r.multiplyBand(out, width, first, count, panels, band)
	}
}

// multiplyBand is multiply for the atoms of one band.
func (r *rounded) multiplyBand(out []int16, width, first, count int, panels []uint32, band int) {
	out, panels = out[band:count*width], panels[band*r.pairs:][:bandAtoms*r.pairs]
	rows, tiled := r.words[first*r.stride:][:count*r.stride], count/TileRows*TileRows
	if tiled > 0 {
		multiplyTiles(out, width, rows, r.stride, tiled, panels)
	}
	if tiled < count {
		multiplyRow(out[tiled*width:], width, rows[tiled*r.stride:], r.stride, count-tiled, panels)
	}
}

// Rows is one goroutine's block of rows, and their correlations with a table's atoms.
type Rows struct {
	table        *Table
	rounded      rounded
	padding      []float32
	correlations []int16
}

// NewRows returns room for so many rows.
func (t *Table) NewRows(count int) *Rows {
	r := &Rows{table: t, rounded: newRounded(count, t.dim), correlations: memory.Aligned[int16](count * t.width)}
	r.padding = r.rounded.newPadding()
	return r
}

// Set makes row i of x times perLength, which must be no longer than 1.
func (r *Rows) Set(i int, x []float32, perLength float32) {
	r.rounded.set(i, x, r.table.scale/2*perLength, r.padding)
}

// Multiply correlates the first count rows with all atoms.
func (r *Rows) Multiply(count int) {
	r.rounded.multiply(r.correlations, r.table.width, 0, count, r.table.panels)
}

// Correlations returns row i's, in the table's unit.
func (r *Rows) Correlations(i int) []int16 { return r.correlations[i*r.table.width:][:r.table.width] }

func narrowGo(pairs []uint32, low, high []float32, scale, most float32) {
	round := func(v float32) uint32 { return uint32(uint16(int32(math.RoundToEven(float64(min(v*scale, most)))))) }
	for i := range pairs {
		pairs[i] = round(low[i]) | round(high[i])<<16
	}
}

func multiplyTilesGo(out []int16, stride int, rows []uint32, rowStride, count int, panels []uint32) {
	multiplyRowGo(out, stride, rows, rowStride, count, panels)
}

func multiplyRowGo(out []int16, stride int, rows []uint32, rowStride, count int, panels []uint32) {
	pairs := len(panels) / bandAtoms
	for i := range count {
		for first := 0; first < bandAtoms; first += Lanes {
			var sums [Lanes]int32
			for t, pair := range rows[i*rowStride:][:pairs] {
				low, high := int32(int16(pair)), int32(pair)>>16
				for j, word := range (*[Lanes]uint32)(panels[first*pairs+t*Lanes:]) {
					sums[j] += low*int32(int16(word)) + high*(int32(word)>>16)
				}
			}
			for j, sum := range sums {
				out[i*stride+first+j%(Lanes/2)*2+j/(Lanes/2)] = int16((sum + 1<<14) >> 15)
			}
		}
	}
}
