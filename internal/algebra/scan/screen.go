package scan

import (
	"context"
	"encoding/binary"
	"math"
	"slices"

	"github.com/sparselex/sparselex/internal/machine/cpu"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/kernels"
)

const rowsPerTile = 6

// MaxGramAtoms is the most atoms that a solver keeps a Gram matrix of: 34 MB in 16 bits, or 134 MB in float64.
// With more, passes read a Screen, and many rows should share each.
const MaxGramAtoms = 4096

// Screen is a matrix of atoms in 8-bit integers. It gives their dot products with other rows several
// times faster than float32, with a bound on the error. It serves the kernel level at which it was Set.
type Screen struct {
	// Threads, if more than one, share the work of Set.
	Threads int

	// For each chunk, a panel for every Lanes atoms. A panel has a row of first sums, which
	// cancel the grid's offset, a row of units, and then rows with four bytes of each atom.
	data       []uint32
	grid       grid
	atoms, dim int

	length              float32   // of the longest atom
	usualLoss, mostLoss float32   // the mean and the largest length of an atom's rounding error
	extraLoss           []float32 // how far each atom's is above the mean
}

// CanScreen reports whether a Screen is faster than float32 at the active level.
func CanScreen() bool { return cpu.Active != cpu.Go }

// Probes is one goroutine's room for the rows of Screen.Mul and Screen.Sweep.
type Probes struct {
	// Bounds holds, for each row of Mul, the most by which one of its products can be wrong.
	Bounds []float32

	chunks    []chunk
	estimates kernels.Block
}

func (s *Screen) chunkCount() int { return (s.dim + s.grid.chunkLength - 1) / s.grid.chunkLength }

// steps returns a chunk's number of four-byte steps.
func (s *Screen) steps(c int) int {
	return (min(s.grid.chunkLength, s.dim-c*s.grid.chunkLength) + 3) / 4
}

// panel returns the data from the panel of a chunk and an atom on.
func (s *Screen) panel(c, atom int) []uint32 {
	return s.data[c*s.atoms*(2+s.steps(0))+atom/Lanes*Lanes*(2+s.steps(c)):]
}

func (s *Screen) check(cols int) {
	if cols%8 != 0 || cols < s.dim || cols-s.dim >= 16 || s.dim == 0 || s.atoms%Lanes != 0 || s.grid != activeGrid() {
		panic("scan: Screen: rows or atoms are not padded, or the kernel level has changed")
	}
}

// Set rounds a multiple of Lanes atoms. Here and in all products, rows are padded with zeros from dim to a multiple of 8 or 16.
func (s *Screen) Set(atoms kernels.Block, dim int) {
	s.atoms, s.dim, s.grid = atoms.Rows, dim, activeGrid()
	s.check(atoms.Cols)
	if size := s.chunkCount() * s.atoms * (2 + s.steps(0)); size > len(s.data) {
		s.data = memory.Aligned[uint32](size)
	}
	s.extraLoss = memory.Resize(s.extraLoss, s.atoms)
	lengths, signed := make([]float32, s.atoms), s.grid
	signed.offset = 0
	_ = parallel.Ranges(context.Background(), max(s.Threads, 1), s.atoms, 4*Lanes, func(_, from, to int) {
		chunks := make([]chunk, s.chunkCount())
		for j := from; j < to; j++ {
			length, loss := signed.round(chunks, 1, atoms.Row(j))
			lengths[j], s.extraLoss[j] = length+loss, loss
			for c := range chunks {
				s.place(c, j, &chunks[c])
			}
		}
	})
	s.length, s.mostLoss, s.usualLoss = slices.Max(lengths), slices.Max(s.extraLoss), 0
	for _, loss := range s.extraLoss {
		s.usualLoss += loss / float32(s.atoms)
	}
	for j := range s.extraLoss {
		s.extraLoss[j] -= s.usualLoss
	}
}

func (s *Screen) place(c, atom int, rounded *chunk) {
	column, steps, sum := s.panel(c, atom)[atom%Lanes:], s.steps(c), uint32(0)
	for step := range steps {
		four := binary.LittleEndian.Uint32(rounded.values[4*step:])
		column[(2+step)*Lanes] = four
		four ^= 0x80808080 // each byte plus 128
		sum += (four&0x00ff00ff + four>>8&0x00ff00ff) * 0x10001 >> 16
	}
	column[0], column[Lanes] = uint32(s.grid.offset)*(4*128*uint32(steps)-sum), math.Float32bits(rounded.unit*s.grid.perSum)
	if s.grid.perSum < 1 {
		column[0] &= math.MaxUint16
	}
}

// bound is that of the product of a rounded row with an atom that has lost so much.
func (s *Screen) bound(length, loss, atomLoss float32) float32 {
	const slack = 1e-4 // covers the rounding of float32, here and in the sums
	return loss*s.length + length*(atomLoss+slack*s.length)
}

// Mul sets out to about rows·atomsᵀ, and fills p.Bounds. A row's results depend on that row alone.
func (s *Screen) Mul(out, rows kernels.Block, p *Probes) {
	n := rows.Rows
	s.check(rows.Cols)
	if out.Rows != n || out.Cols != s.atoms || len(out.Data) < (n-1)*out.Stride+out.Cols {
		panic("scan: Screen.Mul: shapes do not match")
	}
	p.chunks, p.Bounds = memory.Resize(p.chunks, n*s.chunkCount()), memory.Resize(p.Bounds, n)
	for i := range n {
		length, loss := s.grid.round(p.chunks[i:], n, rows.Row(i))
		p.Bounds[i] = s.bound(length, loss, s.mostLoss)
	}
	s.multiply(out, p.chunks, 0)
}

// multiply fills out for the atoms from first on. Each chunk of the rows comes for all of them before the next.
func (s *Screen) multiply(out kernels.Block, rows []chunk, first int) {
	const shares = 8                                                      // each of the first tiles prefetches one of the next band
	n, band := out.Rows, max(1, cpu.L1Bytes/2/(Lanes*4*s.steps(0)))*Lanes // its panels stay in L1 for all rows
	for j := 0; j < out.Cols; j += band {
		for c := range s.chunkCount() {
			panel, steps, panels := s.panel(c, first+j), s.steps(c), min(band, out.Cols-j)/Lanes
			i, share := 0, panels*Lanes*4*(2+steps)/shares
			for ; i+rowsPerTile <= n; i += rowsPerTile {
				screenTile(out.Data[i*out.Stride+j:], out.Stride, rows[c*n+i:][:rowsPerTile], panel, panels, steps, c, (shares+i/rowsPerTile%shares)*share)
			}
			for ; i < n; i++ {
				screenRow(out.Data[i*out.Stride+j:], out.Stride, rows[c*n+i:][:1], panel, panels, steps, c, 0)
			}
		}
	}
}

func screenRowGo(out []float32, stride int, rows []chunk, panel []uint32, panels, steps, add, ahead int) {
	screenTileGo(out, stride, rows, panel, panels, steps, add, ahead)
}

// screenTileGo overwrites out if add is 0. It serves only the grid of 16-bit sums.
func screenTileGo(out []float32, stride int, rows []chunk, panel []uint32, panels, steps, add, _ int) {
	for i := range rows {
		for j := range panels * Lanes {
			atom := panel[j/Lanes*Lanes*(2+steps)+j%Lanes:]
			sum := int16(atom[0])
			for d, value := range rows[i].values[:4*steps] {
				sum += int16(value) * int16(int8(atom[(2+d/4)*Lanes]>>(d%4*8)))
			}
			if add == 0 {
				out[i*stride+j] = 0
			}
			out[i*stride+j] += float32(int32(sum)<<16) * math.Float32frombits(atom[Lanes]) * rows[i].unit
		}
	}
}
