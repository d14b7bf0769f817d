package engine

import (
	"math"

	"github.com/sparselex/sparselex/internal/machine/cpu"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/solver/internal/activeset64"
	"github.com/sparselex/sparselex/solver/internal/certificate"
	"github.com/sparselex/sparselex/solver/internal/pivoting"
	"github.com/sparselex/sparselex/solver/problem"
)

const (
	// A polish measures once before its Newton step and once after, and again for each surprise.
	maxMeasurements = 6
	// Past this margin, nearly every atom would have to be measured.
	maxMargin = 0.25
	// How far float64 may yet move the residual, with no other atom in doubt.
	spareReach = 1e-4
)

// pass finds the atoms for a tableau. pivoting.Pass says what each method does.
type pass interface {
	Run(t *pivoting.Tableau, reach float32) pivoting.Status
	Violated() bool
	Admit(*pivoting.Tableau) bool
	Error(*pivoting.Tableau) float32
	Mass() float32
	AppendNear(atoms []int32, margin float32, t *pivoting.Tableau) []int32
	Lane(atom int32) (lane uint, ok bool)
	Add(t *pivoting.Tableau, atom int32) (lane uint, ok bool)

	Scale() float32
	Stand(*pivoting.Tableau) pivoting.Standing
	Rescale(t *pivoting.Tableau, factor float32)
	Relimit(*pivoting.Tableau, *pivoting.Penalties)
}

// tabled is one row on the first rung. Passes find atoms for a tableau, until none is left above its
// penalty, and a polish measures in float32 every atom that the passes' error leaves in doubt.
// The tableau works as if the row had unit length.
type tabled struct {
	*Problem
	*certificate.Effort
	pass     pass
	onTable  *pivoting.Pass         // the pass, up to scan.MaxGramAtoms
	screened *pivoting.ScreenedPass // or past them
	tableau  *pivoting.Tableau
	residual *pivoting.Residual
	passes   int
	atBound  bool

	prices  *pivoting.Penalties // the problem's, or weighed
	weighed weighed

	spare                float32 // how far float64 may move the residual
	perLength, violation float32
	atoms                kernels.Block // without their mirror
	doubtful             []int32       // atoms outside the code, and perhaps some in it
	correlations         []float32     // theirs
}

func (w *worker) newTabled() *tabled {
	p := w.problem
	table, atoms := p.fixedTable(), p.padded(false)
	t := &tabled{Problem: p, Effort: w.effort, atoms: atoms, tableau: table.NewTableau(p.Signed), residual: pivoting.NewResidual(atoms)}
	if p.isScreened() {
		t.screened = table.NewScreenedPass(p.rounded(), t.residual, p.Signed)
		t.pass = t.screened
	} else {
		t.onTable = table.NewPass(p.Signed)
		t.pass = t.onTable
	}
	return t
}

// start begins a row of the job, which r has loaded. A table needs its correlations.
func (t *tabled) start(r *Row, j *job, index int, correlations []int16) {
	t.weigh(r, j, index)
	t.perLength, t.passes, t.atBound = 1/r.Length, 0, !t.form.IsBounded()
	scale := t.perLength
	if !t.atBound {
		scale = firstPenalty * float32(t.longest)
	}
	t.residual.Start(r.X, t.perLength)
	if t.screened != nil {
		t.screened.Start(t.tableau, t.prices, scale)
	} else {
		t.onTable.Start(t.tableau, correlations, t.prices, scale)
	}
}

// solve says Continue if a screened pass needs a product. stop may be nil. A row that is to end in float64 gets no polish.
func (t *tabled) solve(r *Row, stop *problem.Stop, mostActive int, endsInFloat64 bool) Outcome {
	if t.form.Kind == problem.MaxError && float64(r.Length)*float64(r.Length) <= t.form.Bound*1.001 {
		return Stalled
	}
	outcome := Continue
	for ; outcome == Continue; t.passes++ {
		if stop != nil && !t.form.IsBounded() && len(t.tableau.Active()) > stop.NonZeros {
			return stopped
		}
		status := pivoting.Unstable
		if len(t.tableau.Active()) <= mostActive && !t.isWandering() {
			status = t.pass.Run(t.tableau, t.reach()+t.spareFor(endsInFloat64))
		}
		if status == pivoting.Waiting || t.screened == nil {
			t.Passes++
		}
		switch {
		case status == pivoting.Waiting:
			return Continue
		case status != pivoting.Settled || t.pass.Violated() && (!t.pass.Admit(t.tableau) || t.tableau.Settle() != pivoting.Settled):
			outcome = Stalled
		case t.form.IsBounded() && (t.pass.Violated() || !t.atBound):
			t.atBound, outcome = t.approachBound(r.Length)
		case t.pass.Violated():
		case endsInFloat64:
			outcome = t.listDoubtful()
		default:
			outcome = t.polish(r.Aim)
		}
	}
	t.Pivots, t.Lanes = t.Pivots+t.tableau.Pivots, t.Lanes+t.tableau.Size
	return outcome
}

// spareFor returns how much further than reach float64 may move the residual.
func (t *tabled) spareFor(endsInFloat64 bool) float32 {
	switch {
	case t.form.IsBounded():
		return boundReach
	case endsInFloat64:
		return 0
	}
	return spareReach
}

// reach is how far a polish may move the residual from the one that the last pass saw.
func (t *tabled) reach() float32 { return 1e-3 + 4e-5*float32(len(t.tableau.Active())) }

// listDoubtful stands in for polish, and leaves all measuring to float64.
func (t *tabled) listDoubtful() Outcome {
	t.spare = t.reach() + t.spareFor(true)
	margin := t.pass.Error(t.tableau) + t.spare
	if !(margin < maxMargin) {
		return Stalled
	}
	t.doubtful = t.pass.AppendNear(t.doubtful[:0], margin, t.tableau)
	return Optimal
}

// isWandering reports whether the next rung would be quicker. Each pivot costs in proportion to all before it, even those since undone.
func (t *tabled) isWandering() bool {
	b := t.tableau
	return t.passes > 10+b.Size/2 || b.Pivots > max(200, 2*len(b.Active()))
}

// polish goes on until all doubtful atoms are optimal in float32. No other atom can be violated
// while the residual stays within reach of the one that the pass saw; or else another pass is due.
func (t *tabled) polish(aim float32) Outcome {
	b := t.tableau
	reach := t.reach()
	t.spare = spareReach
	margin := t.pass.Error(b) + reach + spareReach
	t.residual.Measure(b)
	if !(margin < maxMargin && t.residual.Squared <= 2) { // or the pass's sums may have wrapped around
		return Stalled
	}
	t.residual.Mark()
	t.doubtful = t.pass.AppendNear(t.doubtful[:0], margin, b)
	for measured := range maxMeasurements {
		t.Measurements++
		if !t.measureDoubtful() {
			return Stalled
		}
		if t.violation <= aim || t.violation <= loosestAim && measured >= 2 {
			return Optimal
		}
		b.Correct()
		first := b.Pivots
		if b.Settle() != pivoting.Settled {
			return Stalled
		}
		for p := first; p < b.Pivots; p++ {
			t.doubtful = append(t.doubtful, b.PivotAtom(p))
		}
		t.residual.Measure(b)
		if !t.residual.Within(reach) {
			return Continue
		}
	}
	return Stalled
}

// measureDoubtful gives the tableau the slack of each doubtful atom, and sets the
// violation. It fails if there is no room for an atom that turns out to be violated.
func (t *tabled) measureDoubtful() bool {
	b := t.tableau
	t.violation, t.correlations = t.residual.WorstDrift, memory.Resize(t.correlations, len(t.doubtful))
	kernels.DotRows(t.correlations, t.residual.Values, &t.atoms, t.doubtful)
	for i, correlation := range t.correlations {
		atom, sign := t.doubtful[i], uint32(0)
		if t.Signed {
			sign = math.Float32bits(correlation) & (1 << 31)
		}
		slack := math.Float32frombits(math.Float32bits(correlation)^sign) - t.prices.Of(atom)*t.perLength
		lane, member := t.pass.Lane(atom)
		if member && b.IsActive(lane) {
			continue
		}
		if slack > t.violation {
			t.violation = slack
		}
		if !member && slack > pivoting.Threshold {
			lane, member = t.pass.Add(b, atom)
			if !member {
				return false
			}
		}
		if member {
			b.SetSlack(lane, sign, slack)
		}
	}
	return true
}

// code returns that of a row that solve found optimal, if float32 can vouch for it.
func (t *tabled) code(r *Row, buffer []certificate.Entry) (code certificate.Code, certified bool) {
	norms, b, length := t.norms, t.tableau, float64(r.Length)
	for _, lane := range b.Active() {
		if atom, value := b.Entry(lane); value != 0 {
			buffer = append(buffer, certificate.Entry{Atom: atom, Value: float64(float32(float64(value) * length / norms[atom]))})
		}
	}
	r.sorter.Sort(buffer, t.Count())
	code = certificate.Code{Entries: buffer, Violation: t.violation, Rung: certificate.Table}
	certified = r.certify(&code, t.residual.Squared, t.pass.Mass(), cpu.Active.Lanes())
	return code, certified
}

// handOver makes a code that solve found optimal a guess for float64.
func (t *tabled) handOver(guess *activeset64.Guess) {
	*guess = activeset64.Guess{Entries: guess.Entries[:0], Doubtful: append(guess.Doubtful[:0], t.doubtful...), Reach: float64(t.spare), Level: float64(t.pass.Scale())}
	for _, lane := range t.tableau.Active() {
		if atom, value := t.tableau.Entry(lane); value != 0 {
			guess.Entries = append(guess.Entries, certificate.Entry{Atom: atom, Value: float64(value)})
		} else {
			guess.Doubtful = append(guess.Doubtful, atom)
		}
	}
}

// leaveGuess gives the next rung the active atoms to start from.
func (t *tabled) leaveGuess(r *Row) {
	for _, lane := range t.tableau.Active() {
		atom, value := t.tableau.Entry(lane)
		if value < 0 && t.Signed {
			atom, value = atom+int32(t.mirror()), -value
		}
		if value > 0 {
			r.Support, r.Coef = append(r.Support, atom), append(r.Coef, value*r.Length)
		}
	}
}
