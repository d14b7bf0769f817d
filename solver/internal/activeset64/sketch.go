package activeset64

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/kernels"
)

// sketch is atoms in float32. Passes over it read half as much, and serve to choose atoms, which are then measured in float64.
type sketch struct {
	made  sync.Once
	unit  kernels.Block
	bands []kernels.Packed // of Lanes atoms
	gram  gram[float32]

	// Past MaxGramAtoms:
	steps atomic.Int64 // so far
	ranks atomic.Bool
}

func (a *Atoms) makeSketch() {
	s := &a.sketch
	s.gram.reserve(a)
	if s.bands == nil {
		s.unit, s.bands = kernels.NewBlock(a.width, a.dim), make([]kernels.Packed, a.width/Lanes)
	}
	for j := range a.count {
		double.NarrowVector(s.unit.Row(j), a.unit.Row(j)[:a.dim], 1)
	}
	for i := range s.bands {
		s.bands[i].Set(s.unit.RowRange(i*Lanes, (i+1)*Lanes))
	}
}

// useSketch reports false if there are too many atoms for its Gram matrix.
func (a *Atoms) useSketch() bool {
	if a.count <= MaxGramAtoms {
		a.sketch.made.Do(a.makeSketch)
	}
	return a.count <= MaxGramAtoms
}

func (s *sketch) correlateBand(out []float32, rows kernels.Block, band int) {
	s.bands[band/Lanes].Mul(kernels.Block{Data: out[band:], Rows: rows.Rows, Cols: Lanes, Stride: s.gram.width}, rows)
}

func (s *sketch) needGramRow(atom int32) {
	s.gram.need(atom, func(out []float32, first, count, band int) {
		s.correlateBand(out, s.unit.RowRange(first, first+count), band)
	})
}

// sketchOf is correlationsOf in float32.
func (b *Batch) sketchOf(i int) []float32 {
	a := b.atoms
	if b.sketched == nil {
		room := len(b.unit.Data) / b.unit.Stride
		b.narrow, b.sketched = kernels.NewBlock(room, a.dim), memory.Aligned[float32](room*a.width)
	}
	if !b.isSketched {
		for row := range b.lengths {
			double.NarrowVector(b.narrow.Row(row), b.unit.Row(row)[:a.dim], 1)
		}
		for band := 0; band < a.width; band += Lanes {
			a.sketch.correlateBand(b.sketched, b.narrow.RowRange(0, len(b.lengths)), band)
		}
		b.isSketched = true
	}
	return b.sketched[i*a.width:][:a.width]
}

// scout follows a path's correlations on a sketch. On a segment, they are ends − level·falls.
type scout struct {
	ends, falls, weights, direction []float32
	gram                            []float32
	barred                          []int32 // atoms whose weights are NaN for now
	level, least                    float32
	mirror                          uint32 // the sign bit, if negative correlations count too
	number                          [Lanes]int32
	best                            int32
}

func (c *scout) prepare(signed bool) {
	for i := range c.number {
		c.number[i] = int32(i)
	}
	if signed {
		c.mirror = 1 << 31
	}
}

func (c *scout) start(s *Solver) {
	if c.ends == nil {
		c.ends, c.falls, c.weights = memory.Aligned[float32](s.width), memory.Aligned[float32](s.width), memory.Aligned[float32](s.width)
		c.gram = s.sketch.gram.entries
		c.prepare(s.Signed)
	}
	copy(c.ends, s.batch.sketchOf(s.index))
	clear(c.falls)
	copy(c.weights, s.sketchWeights)
	c.barred = c.barred[:0]
}

// next moves to the segment of the solver's direction, and returns the atom that seems to enter first, above the least level, or −1.
func (c *scout) next(s *Solver, least float64) int32 {
	for _, atom := range c.barred {
		c.weights[atom] = s.sketchWeights[atom]
	}
	c.barred = append(append(c.barred[:0], s.atoms...), s.spanned...)
	for _, atom := range c.barred {
		c.weights[atom] = float32(math.NaN())
	}
	c.direction = memory.Resize(c.direction, len(s.atoms))
	norm.Scale(c.direction, s.direction, 1)
	c.level, c.least = float32(s.level), float32(least)
	scoutSegment(c, s.atoms)
	return c.best
}

// appendNear ends the path. It appends the atoms whose slack at a level on the last segment may be above −margin.
func (c *scout) appendNear(atoms []int32, level, margin float32) []int32 {
	kernels.Axpy(-level, c.falls, c.ends)
	limits, negated := c.falls, c.weights
	clear(limits)
	kernels.Axpy(level, c.weights, limits)
	atoms = scan.AppendExceeding(atoms, c.ends, limits, -margin)
	if c.mirror == 0 {
		return atoms
	}
	clear(negated)
	kernels.Axpy(-1, c.ends, negated)
	return scan.AppendExceeding(atoms, negated, limits, -margin)
}

func scoutSegmentGo(c *scout, atoms []int32) {
	highest := c.least
	c.best = -1
	for j := range c.ends {
		var fall float32
		for i, atom := range atoms {
			fall -= c.direction[i] * c.gram[int(atom)*len(c.ends)+j]
		}
		c.ends[j] += c.level * (fall - c.falls[j])
		c.falls[j] = fall
		sign := math.Float32frombits(math.Float32bits(1) | math.Float32bits(c.ends[j])&c.mirror)
		if level := max(sign*c.ends[j], 0) / (c.weights[j] + sign*fall); level > highest {
			highest, c.best = level, int32(j)
		}
	}
}
