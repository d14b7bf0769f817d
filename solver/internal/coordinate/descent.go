// Package coordinate is coordinate descent on a working set, in float32.
package coordinate

import (
	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/solver/internal/engine"
)

const (
	// Lanes is the number of scores that a sweep takes at a time.
	Lanes = scan.Lanes
	// Sweeps stop once their largest change is this share of the violation that the pass found.
	sweepShare = 0.03
	maxSweeps  = 2000
)

// descent is cyclic coordinate descent on a working set: the atoms in use and
// the candidates of the last pass, with their own small Gram matrix.
type descent struct {
	*engine.Row
	gram        kernels.Block // rows hold the working set's entries, ridge included
	score, step []float32
	kept        []int
	passes      int
}

// NewTracker returns the solver's work on one row.
func NewTracker(row *engine.Row) engine.Tracker { return &descent{Row: row} }

func (d *descent) Start() {
	clear(d.gram.Data[:d.gram.Rows*d.gram.Stride])
	d.passes, d.gram.Rows = 0, 0
}

func (d *descent) Probe(dst []float32) { d.Residual(dst) }

func (d *descent) Step(correlations []float32) engine.Outcome {
	if d.Examine(correlations) {
		return engine.Optimal
	}
	d.passes++
	if d.passes > 50+len(d.Support) {
		return engine.Stalled
	}
	d.widen()
	enough := max(sweepShare*max(d.TopScore, d.WorstDrift), d.Aim/4*d.Length)
	for sweeps := 0; Sweep(d.Coef, d.score, d.step, &d.gram)*d.stiffest() > enough; sweeps++ {
		if sweeps == maxSweeps {
			return engine.Stalled
		}
	}
	d.narrow()
	return engine.Continue
}

// stiffest bounds how much a change of one moves a score.
func (d *descent) stiffest() float32 {
	stiffest := float32(1)
	if d.Lambda2 > 0 {
		for _, atom := range d.Support {
			stiffest = max(stiffest, 1+d.Ridge[atom])
		}
	}
	return stiffest
}

// widen adds the violating candidates to the working set.
func (d *descent) widen() {
	d.reserve(len(d.Support) + scan.Lanes)
	clear(d.score)
	copy(d.score, d.Drift)
	for lane, score := range &d.Candidates.Value {
		if score <= 0 {
			continue
		}
		n, atom := len(d.Support), d.Candidates.Position(lane)
		d.Support, d.Coef = append(d.Support, atom), append(d.Coef, 0)
		row := d.gram.Row(n)
		d.Gram(row, atom, d.Support)
		row[n] += d.Ridge[atom]
		for i, entry := range row[:n] {
			d.gram.Data[i*d.gram.Stride+n] = entry
		}
		d.score[n], d.step[n] = score, 1/row[n]
	}
	d.gram.Rows = len(d.Support)
}

// narrow removes the atoms that ended at zero.
func (d *descent) narrow() {
	d.kept = d.kept[:0]
	for i, c := range d.Coef {
		if c > 0 {
			d.kept = append(d.kept, i)
		}
	}
	for to, from := range d.kept {
		d.Support[to], d.Coef[to], d.step[to] = d.Support[from], d.Coef[from], d.step[from]
		dst, src := d.gram.Row(to), d.gram.Row(from)
		for i, column := range d.kept {
			dst[i] = src[column]
		}
	}
	d.Support, d.Coef = d.Support[:len(d.kept)], d.Coef[:len(d.kept)]
}

func (d *descent) reserve(size int) {
	if size <= d.gram.Cols {
		return
	}
	old, size := d.gram, scan.Pad(size+size/4)
	d.gram = kernels.NewBlock(size, size)
	for i := range d.Support {
		copy(d.gram.Row(i), old.Row(i))
	}
	d.score, d.step = memory.Aligned[float32](size), memory.Resize(d.step, size)
}
