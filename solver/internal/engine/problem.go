// Package engine holds what the lasso solvers share: the prepared dictionary, the
// test of optimality, and the engine that takes each row only as far up a ladder
// as it must: a 16-bit table, a tracker in float32, and an active set in float64.
//
// Trackers see one form only: unit-length atoms, non-negative coefficients, and a
// penalty and a ridge for each atom. Problem reduces everything else to it.
package engine

import (
	"math"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/solver/internal/activeset64"
	"github.com/sparselex/sparselex/solver/internal/pivoting"
	"github.com/sparselex/sparselex/solver/problem"
)

// Inf is +∞ in float32.
var Inf = float32(math.Inf(1))

// Problem is an objective over a dictionary. For signed codes, the atoms' negations
// follow them, so that a negative coefficient is a positive one of the mirrored atom.
type Problem struct {
	problem.Objective
	*Dictionary
	Penalty []float32 // Lambda/‖dⱼ‖, or +Inf for an atom that cannot be used
	Ridge   []float32 // Lambda2/‖dⱼ‖²

	form                    problem.Form
	wideCodes               bool
	atomsVersion            int
	leastPenalty, curvature float64 // see certificate.Evidence.Gap

	weighed   lazy[bool] // the exported fields, and penalties
	penalties pivoting.Penalties
	precise   lazy[activeset64.Problem]
}

// set leaves each precision to be prepared when it is first needed.
func (p *Problem) set(objective problem.Objective, form problem.Form, wideCodes bool) {
	form.Weights, form.Mask, form.Stop, form.Excluded = nil, nil, nil, nil // they change nothing that is prepared
	if form.IsBounded() {
		objective.Lambda = 1
	}
	if p.atomsVersion == p.version && objective == p.Objective && form == p.form && wideCodes == p.wideCodes {
		return
	}
	p.Objective, p.form, p.wideCodes, p.atomsVersion = objective, form, wideCodes, p.version
	p.weighed.makeStale()
	p.precise.makeStale()
}

func (p *Problem) inFloat64() *activeset64.Problem {
	return p.precise.get(func(precise *activeset64.Problem) {
		precise.Coherent = p.needsFloat64()
		precise.Set(p.wideAtoms(), p.Objective, p.form, !p.wideCodes)
	})
}

// weigh prepares the problem for the table and for trackers.
func (p *Problem) weigh() {
	p.weighed.get(func(*bool) {
		if p.Penalty == nil {
			p.Penalty, p.Ridge = memory.Aligned[float32](p.Width()), memory.Aligned[float32](p.Width())
		}
		for j := range p.mirror() {
			p.Penalty[j], p.Ridge[j] = Inf, 0
		}
		for j, length := range p.norms {
			if length > 0 {
				weight := 1 / length
				p.Penalty[j], p.Ridge[j] = float32(p.Lambda*weight), float32(p.Lambda2*weight*weight)
			}
		}
		copy(p.Penalty[p.mirror():], p.Penalty)
		copy(p.Ridge[p.mirror():], p.Ridge)
		p.penalties.Set(p.Penalty[:p.Count()], p.Ridge)
		least := double.Reciprocal(p.longest)
		p.leastPenalty, p.curvature = p.Lambda*least, p.Lambda2*least*least/float64(p.Count())
	})
}

// Width returns the number of prepared atoms.
func (p *Problem) Width() int {
	if p.Signed {
		return 2 * p.mirror()
	}
	return p.mirror()
}

// Correlate sets each row of out to the dot products of that row of probes with all prepared atoms.
func (p *Problem) Correlate(out, probes kernels.Block) {
	packed := p.packed.get(func(packed *kernels.Packed) { packed.Set(p.unitAtoms()) })
	packed.Mul(out.ColRange(0, p.mirror()), probes.ColRange(0, p.Dim()))
	p.mirrorRows(out)
}

func (p *Problem) mirrorRows(out kernels.Block) {
	if p.Signed {
		for i := range out.Rows {
			fillMirror(out.Row(i))
		}
	}
}
