package engine

import (
	"math"
	"math/bits"

	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/kernels"
)

// Screener is a Tracker whose Probe is the residual, and which can work from estimated correlations.
type Screener interface {
	StepScreened(Estimate) Outcome
}

// Estimate holds a residual's correlations with all atoms, each off by at most Bound.
type Estimate struct {
	Residual, Correlations []float32
	Bound                  float32
}

// estimate is Correlate in integers.
func (p *Problem) estimate(out, probes kernels.Block, room *scan.Probes) {
	p.rounded().Mul(out.ColRange(0, p.mirror()), probes, room)
	p.mirrorRows(out)
}

// ExamineEstimate is Examine for estimated correlations. Estimates only choose
// which atoms to look at: every positive score and every drift is exact, and a code
// is optimal only if the bound rules out all other atoms. While a clear candidate
// is left, the drift goes unmeasured, unless the caller wants it.
func (r *Row) ExamineEstimate(e Estimate, wantDrift bool) bool {
	for _, atom := range r.Support {
		e.Correlations[atom] = -Inf
	}
	leaders := &r.Candidates
	leaders.Excess(e.Correlations, r.Penalty)
	r.looked = r.looked[:0]
	for lanes := leaders.Positive(); lanes != 0; lanes &= lanes - 1 {
		r.looked = append(r.looked, leaders.Position(bits.TrailingZeros32(lanes)))
	}
	var top int32 // the bits of positive floats order like them, and need no branch
	for i, correlation := range r.correlateLooked(e.Residual) {
		atom := uint32(r.looked[i])
		score := correlation - r.Penalty[atom]
		leaders.Value[atom%scan.Lanes], top = score, max(top, int32(math.Float32bits(score)))
	}
	r.TopScore, r.WorstDrift = math.Float32frombits(uint32(top)), 0
	if r.TopScore > r.Aim*r.Length && !wantDrift {
		return false
	}
	r.looked = scan.AppendExceeding(append(r.looked[:0], r.Support...), e.Correlations, r.Penalty, -e.Bound)
	for i, correlation := range r.correlateLooked(e.Residual) {
		e.Correlations[r.looked[i]] = correlation
	}
	return r.Examine(e.Correlations)
}

func (r *Row) correlateLooked(residual []float32) []float32 {
	r.measured = memory.Resize(r.measured, len(r.looked))
	kernels.DotRows(r.measured, residual, &r.Atoms, r.looked)
	return r.measured
}
