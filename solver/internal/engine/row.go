package engine

import (
	"math"

	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/solver/internal/certificate"
)

// Outcome is what a Tracker says of its row after a step.
type Outcome int

// The outcomes.
const (
	Continue Outcome = iota // another pass is needed
	Optimal                 // the last Examine found the code optimal
	Stalled                 // float32 cannot finish; the code is only a starting point
	stopped                 // the code has outgrown the goal's Stop
)

// Tracker is one solver's work on one Row. The engine calls Start, and then
// Probe and Step in turn until the outcome is not Continue.
type Tracker interface {
	// Start begins with the row's new X. Its code is empty, unless the table has left a guess in it.
	Start()
	// Probe writes the vector whose correlations with all atoms the next step needs.
	Probe(dst []float32)
	// Step improves the code. It may overwrite the correlations.
	Step(correlations []float32) Outcome
}

// Row is an input row with its code so far, in terms of the prepared atoms.
type Row struct {
	*Problem
	X       []float32 // padded like the atoms
	Length  float32   // of X
	Aim     float32   // the violation to stop at
	Support []int32
	Coef    []float32

	// Examine sets these.
	Drift      []float32    // how far each atom in use is from optimal
	WorstDrift float32      // the largest of them, in absolute value
	Candidates scan.Leaders // the unused atoms whose correlations most exceed their penalties
	TopScore   float32      // the largest of those excesses, or 0

	Atoms kernels.Block // for a tracker: unit length, or zero; padded with zero columns

	isSafe                      bool     // its scale suits float32 arithmetic
	weighed                     *weighed // nil without weights
	squaredError                float32
	negated, measured, residual []float32
	looked                      []int32
	sorter                      certificate.Sorter
}

func newRow(p *Problem) *Row {
	return &Row{Problem: p, X: memory.Aligned[float32](p.padded(false).Cols)}
}

// Solvers aim for a violation between these, which is low enough to certify the objective if float32 can.
const tightestAim, loosestAim = 8e-7, 1e-5

func (r *Row) load(x []float32, endsInFloat64 bool) {
	copy(r.X, x)
	r.Support, r.Coef = r.Support[:0], r.Coef[:0]
	r.Length, r.isSafe = safeLength(x)
	r.weigh(nil, endsInFloat64)
}

// leastPrice is the least penalty of any atom.
func (r *Row) leastPrice() float64 {
	if r.weighed != nil {
		return float64(r.weighed.least)
	}
	return r.leastPenalty
}

func (r *Row) weigh(weighed *weighed, endsInFloat64 bool) {
	r.weighed = weighed
	r.Aim = min(0.4*certificate.Excess32*float32(r.leastPrice())/r.Length, loosestAim)
	if endsInFloat64 || r.Aim < tightestAim/4 || r.curvature > 1e-4 {
		r.Aim = loosestAim
	}
	r.Aim = max(r.Aim, tightestAim)
}

func safeLength(x []float32) (length float32, safe bool) {
	squared := kernels.Dot(x, x)
	return float32(math.Sqrt(float64(squared))), squared > 1e-30 && squared < 1e30
}

// Residual writes x − Dᵀα. It is computed afresh, so no rounding error builds up in it.
func (r *Row) Residual(dst []float32) {
	r.negated = memory.Resize(r.negated, len(r.Coef))
	for i, c := range r.Coef {
		r.negated[i] = -c
	}
	copy(dst, r.X)
	kernels.AddRows(dst, r.negated, &r.Atoms, r.Support)
	r.squaredError = kernels.Dot(dst, dst)
}

// Gram sets dst[i] to the dot product of atom with others[i].
func (r *Row) Gram(dst []float32, atom int32, others []int32) {
	kernels.DotRows(dst[:len(others)], r.Atoms.Row(int(atom)), &r.Atoms, others)
}

// Examine tests the code against the correlations of its Residual, which it
// overwrites, and reports whether the code is optimal.
func (r *Row) Examine(correlations []float32) bool {
	r.Drift = memory.Resize(r.Drift, len(r.Support))
	var worst, top uint32 // the bits of non-negative floats order like them, with NaN last
	for i, atom := range r.Support {
		drift := correlations[atom] - r.Penalty[atom] - r.Ridge[atom]*r.Coef[i]
		r.Drift[i], correlations[atom] = drift, -Inf
		worst = max(worst, math.Float32bits(drift)&math.MaxInt32)
	}
	r.Candidates.Excess(correlations, r.Penalty)
	for _, score := range &r.Candidates.Value {
		top = uint32(max(int32(top), int32(math.Float32bits(score))))
	}
	r.WorstDrift, r.TopScore = math.Float32frombits(worst), math.Float32frombits(top)
	return r.violation() <= r.Aim
}

// Propose stands in for Examine, without a pass: it makes up to scan.Lanes unused atoms the candidates.
func (r *Row) Propose(atoms []int32) {
	r.residual = memory.Resize(r.residual, len(r.X))
	r.Residual(r.residual)
	r.looked = append(r.looked[:0], atoms...)
	r.Candidates.Reset()
	r.WorstDrift, r.TopScore = 0, 0
	for lane, correlation := range r.correlateLooked(r.residual) {
		score := correlation - r.Penalty[atoms[lane]]
		r.Candidates.Place(lane, atoms[lane], score)
		r.TopScore = max(r.TopScore, score)
	}
}

func (r *Row) violation() float32 { return max(r.WorstDrift, r.TopScore) / r.Length }
