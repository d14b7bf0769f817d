package homotopy

import (
	"math"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/solver/internal/activeset64"
)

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

func (c *scout) start(s *Follower) {
	if c.ends == nil {
		c.ends, c.falls, c.weights = memory.Aligned[float32](s.Width), memory.Aligned[float32](s.Width), memory.Aligned[float32](s.Width)
		c.gram = s.SketchGram()
		c.prepare(s.Signed)
	}
	copy(c.ends, s.Sketched())
	clear(c.falls)
	copy(c.weights, s.SketchWeights)
	c.barred = c.barred[:0]
}

// next moves to the segment of the solver's direction, and returns the atom that seems to enter first, above the least level, or −1.
func (c *scout) next(s *Follower, least float64) int32 {
	for _, atom := range c.barred {
		c.weights[atom] = s.SketchWeights[atom]
	}
	c.barred = append(append(c.barred[:0], s.Support...), s.Spanned...)
	for _, atom := range c.barred {
		c.weights[atom] = float32(math.NaN())
	}
	c.direction = memory.Resize(c.direction, len(s.Support))
	norm.Scale(c.direction, s.Direction, 1)
	c.level, c.least = float32(s.Level), float32(least)
	scoutSegment(c, s.Support)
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

func (s *Follower) scoutToCross(least float64) (atom int32, end, rate float64) {
	if len(s.Support) > 0 {
		s.SketchRow(s.Support[len(s.Support)-1])
	}
	atom = s.scout.next(s, least)
	s.scouted += 1 + s.Level*activeset64.SumOfSizes(s.Direction)
	if atom < 0 {
		return atom, 0, 0
	}
	s.Meet(atom)
	for i, entry := range s.Cross {
		rate -= entry * s.Direction[i]
	}
	return atom, s.CorrelationOf(atom) + s.Level*rate, rate
}

// scoutReach is how far a polish may move the residual from the scout's.
const scoutReach = 1e-6

// listScouted puts in doubt every atom that the scout's rounding could hide.
func (s *Follower) listScouted() {
	margin := scoutReach + 0x1p-24*float64(s.Dim+len(s.Support)+4)*(1+s.Mass()) + 0x1p-22*s.scouted
	s.Doubtful = s.scout.appendNear(append(s.Doubtful[:0], s.scout.barred...), float32(s.Level), float32(margin))
	s.Release()
}
