package activeset64

import (
	"math"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/kernels"
)

// A long job takes its estimates from the sketch's Gram matrix, in place of the screen. The same atoms win, as all in the running are measured.

// ExpectSteps tells of so many more steps, greedy or along a path. Once a sketch would pay several times over, they take it,
// if it fits twice beside the bytes that are reserved for other work.
func (a *Atoms) ExpectSteps(steps int, reserved float64) {
	const mostAtoms, stepsPerAtom = 16384, 8 // 1 GB
	sum, enough := a.sketch.steps.Add(int64(steps)), int64(stepsPerAtom*a.Count)
	if a.Count <= mostAtoms && sum > enough && sum-int64(steps) <= enough {
		if memory.Check(reserved+2*4*float64(a.Count*a.Count), "", "") == nil {
			a.sketch.made.Do(a.makeSketch)
			a.sketch.ranks.Store(true)
		}
	}
}

// RanksOnSketch reports whether they do. It changes no bit of a code.
func (a *Atoms) RanksOnSketch() bool { return a.sketch.ranks.Load() }

// AddSketchRows adds to dst the correlations of a sum of atoms, each times its factor and a scale. It returns the most that those can be off by.
func (s *Solver) AddSketchRows(dst []float32, atoms []int32, factors []float64, scale float64) float64 {
	s.factors = memory.Resize(s.factors, len(atoms))
	norm.Scale(s.factors, factors[:len(atoms)], scale)
	mass := 1.0
	for i, atom := range atoms {
		s.SketchRow(atom)
		mass += math.Abs(float64(s.factors[i]))
	}
	kernels.AddRows(dst, s.factors, &kernels.Block{Data: s.SketchGram(), Rows: s.Count, Cols: s.Width, Stride: s.Width}, atoms)
	return 0x1p-24 * float64(s.Dim+len(atoms)+8) * mass
}

// SketchResidual is AddSketchRows for the residual of a code on the active atoms. It overwrites dst.
func (s *Solver) SketchResidual(dst []float32, code []float64) float64 {
	copy(dst, s.Sketched())
	return s.AddSketchRows(dst, s.Support, code, -1)
}

// shortlistOnSketch reports false if the screen must do it.
func (s *Solver) shortlistOnSketch(code []float64, wish scan.Wish) bool {
	if !s.RanksOnSketch() {
		return false
	}
	s.estimates = memory.Resize(s.estimates, s.Width)
	off := s.SketchResidual(s.estimates, code)
	if off < 0.01 {
		s.list.Fill(s.Screen(), s.estimates, float32(off), wish)
	}
	return off < 0.01
}
