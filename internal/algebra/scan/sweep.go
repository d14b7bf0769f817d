package scan

import (
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/kernels"
)

// SweepBand is the most atoms that a Probe is given at a time.
const SweepBand = 512

// Probe is one row of a Sweep, rounded.
type Probe struct {
	// Take gets the row's estimated products with the atoms from first on, in rising order. It may overwrite them.
	Take func(first int, estimates []float32)
	// Length is that of the rounded row, and Loss that of its error.
	Length, Loss float32

	chunks []chunk
}

// TakeAll gives the probe estimates from elsewhere, as a Sweep would.
func (p *Probe) TakeAll(estimates []float32) {
	for first := 0; first < len(estimates); first += SweepBand {
		p.Take(first, estimates[first:min(first+SweepBand, len(estimates))])
	}
}

// Round makes a row the probe's.
func (s *Screen) Round(p *Probe, row []float32) {
	s.check(len(row))
	p.chunks = memory.Resize(p.chunks, s.chunkCount())
	p.Length, p.Loss = s.grid.round(p.chunks, 1, row)
}

// Rounded sets dst to a probe's row as Round has left it.
func (s *Screen) Rounded(dst []float64, p *Probe) {
	offset := uint8(s.grid.offset)
	for c := range p.chunks {
		part, unit := dst[c*s.grid.chunkLength:min((c+1)*s.grid.chunkLength, s.dim)], float64(p.chunks[c].unit)
		for i, value := range p.chunks[c].values[:len(part)] {
			part[i] = unit * float64(int8(value-offset))
		}
	}
}

// Bound returns the most by which one of a probe's estimates can be wrong.
func (s *Screen) Bound(p *Probe) float32 { return s.bound(p.Length, p.Loss, s.mostLoss) }

// Losses returns the lengths of the atoms' rounding errors: their mean, the largest, and how far each is above the mean.
func (s *Screen) Losses() (usual, most float32, extra []float32) {
	return s.usualLoss, s.mostLoss, s.extraLoss
}

// Sweep is Mul a band of atoms at a time, so that the estimates never leave the cache, and take no room that grows with the atoms.
func (s *Screen) Sweep(probes []*Probe, room *Probes) {
	n := len(probes)
	if room.estimates.Rows < n {
		room.estimates = kernels.NewBlock(cap(probes), SweepBand+Lanes/2) // the odd stride spreads a tile over the cache
	}
	room.chunks = memory.Resize(room.chunks, n*s.chunkCount())
	for i, p := range probes {
		for c := range p.chunks {
			dst := &room.chunks[c*n+i]
			copy(dst.values[:4*s.steps(c)], p.chunks[c].values[:])
			dst.unit = p.chunks[c].unit
		}
	}
	for first := 0; first < s.atoms && n > 0; first += SweepBand {
		out := room.estimates.RowRange(0, n).ColRange(0, min(SweepBand, s.atoms-first))
		s.multiply(out, room.chunks, first)
		for i, p := range probes {
			p.Take(first, out.Row(i))
		}
	}
}
