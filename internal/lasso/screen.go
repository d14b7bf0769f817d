package lasso

import (
	"github.com/sparselex/sparselex/internal/fused"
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
func (p *Problem) estimate(out, probes kernels.Block, room *fused.Probes) {
	p.screenOnce.Do(func() { p.screen.Set(p.Atoms.RowRange(0, p.mirror), p.Dim()) })
	p.screen.Mul(out.ColRange(0, p.mirror), probes, room)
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
	estimated, n := leaders.Value, 0
	r.looked = Resize(r.looked, fused.Lanes)
	for lane, score := range &estimated {
		if r.looked[n] = leaders.Position(lane); score > 0 {
			n++
		}
	}
	r.looked, r.TopScore, r.WorstDrift = r.looked[:n], 0, 0
	for i, correlation := range r.correlateLooked(e.Residual) {
		score := correlation - r.Penalty[r.looked[i]]
		if leaders.Value[r.looked[i]%fused.Lanes] = score; score > r.TopScore {
			r.TopScore = score
		}
	}
	if r.TopScore > Aim*r.Length && !wantDrift {
		return false
	}
	r.looked = append(r.looked[:0], r.Support...)
	for lane, score := range &estimated {
		for j := lane; score > -e.Bound && j < len(e.Correlations); j += fused.Lanes {
			if e.Correlations[j]-r.Penalty[j] > -e.Bound {
				r.looked = append(r.looked, int32(j))
			}
		}
	}
	for i, correlation := range r.correlateLooked(e.Residual) {
		e.Correlations[r.looked[i]] = correlation
	}
	return r.Examine(e.Correlations)
}

func (r *Row) correlateLooked(residual []float32) []float32 {
	r.exact = Resize(r.exact, len(r.looked))
	kernels.DotRows(r.exact, residual, &r.Atoms, r.looked)
	return r.exact
}
