package activeset64

import (
	"math"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/kernels"
)

// sketchRanking gives a long job its estimates from the sketch's Gram matrix, in place of the screen. The same atoms win, as all in the running are measured.
type sketchRanking struct {
	onSketch  bool
	terms     []int32 // the direction is the sum of these atoms, times the factors
	factors   []float32
	estimates []float32
	blur      float64 // the most that a distance is too high
}

// ExpectSteps tells of so many more steps, greedy or along a path. Once a sketch would pay several times over, and fits twice, they take it.
func (a *Atoms) ExpectSteps(steps int) {
	const mostAtoms, stepsPerAtom = 16384, 8 // 1 GB
	sum, enough := a.sketch.steps.Add(int64(steps)), int64(stepsPerAtom*a.count)
	if a.count <= mostAtoms && sum > enough && sum-int64(steps) <= enough {
		if memory.Check(2*4*float64(a.count*a.count), "", "") == nil {
			a.sketch.made.Do(a.makeSketch)
			a.sketch.ranks.Store(true)
		}
	}
}

// RanksOnSketch reports whether they do. It changes no bit of a code.
func (a *Atoms) RanksOnSketch() bool { return a.sketch.ranks.Load() }

func (r *sketchRanking) setTerms(atoms []int32, factors []float64, scale float64) {
	r.terms, r.factors = append(r.terms[:0], atoms...), memory.Resize(r.factors, len(atoms))
	norm.Scale(r.factors, factors[:len(atoms)], scale)
}

// addTerms adds their sum's correlations to dst, and returns the most that those can be off by.
func (s *Solver) addTerms(dst []float32) float64 {
	r, mass := &s.ranker, 1.0
	for i, atom := range r.terms {
		s.sketch.needGramRow(atom)
		mass += math.Abs(float64(r.factors[i]))
	}
	kernels.AddRows(dst, r.factors, &kernels.Block{Data: s.sketch.gram.entries, Rows: s.count, Cols: s.width, Stride: s.width}, r.terms)
	return 0x1p-24 * float64(s.dim+len(r.terms)+8) * mass
}

// shortlistOnSketch reports false if the screen must do it.
func (s *Solver) shortlistOnSketch(code []float64, wish scan.Wish) bool {
	if !s.RanksOnSketch() {
		return false
	}
	r := &s.ranker
	r.estimates = append(r.estimates[:0], s.batch.sketchOf(s.index)...)
	r.setTerms(s.atoms, code, -1)
	off := s.addTerms(r.estimates)
	if off < 0.01 {
		s.list.Fill(s.Screen(), r.estimates, float32(off), wish)
	}
	return off < 0.01
}

// stepOnSketch does the work of sweepDirection and sweepGap.
func (s *Solver) stepOnSketch() {
	const strayed = 1e-5
	r := &s.ranker
	r.estimates, r.step = memory.Resize(r.estimates, s.width), 0
	clear(r.estimates)
	if r.hasDirection {
		off := s.addTerms(r.estimates)
		r.step = float32(double.Dot(r.tracked, s.outside) - double.Dot(s.residual, s.outside))
		double.SubtractScaled(r.tracked, r.tracked, float64(r.step), s.outside)
		r.noise, r.blur = r.noise+math.Abs(float64(r.step))*off+0x1p-22, r.blur+off*(3+off)
	}
	if double.SubtractScaled(r.gap, r.tracked, 1, s.residual); double.Squared(r.gap) > strayed*strayed {
		copy(r.tracked, s.residual)
		copy(r.correlations, s.batch.sketchOf(s.index))
		r.setTerms(s.atoms, s.coef, -1)
		r.step, r.noise = 0, s.addTerms(r.correlations)
	}
	_, _, r.extraLoss = s.Screen().Losses()
	r.share, r.length, r.margin, r.floor, r.slope, r.bar = 1, 0, float32(strayed+r.noise)-r.threshold, -float32(r.blur), 1-1e-6, 0
	for first := 0; first < s.width; first += scan.SweepBand {
		r.take(first, r.estimates[first:min(first+scan.SweepBand, s.width)])
	}
}
