package lasso

import (
	"math"

	"github.com/sparselex/sparselex/internal/fixed"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
)

const (
	// A polish measures once before its Newton step and once after, and again for each surprise.
	maxMeasurements = 6
	// Past this margin, nearly every atom would have to be measured.
	maxMargin = 0.25
)

// tabled is the first rung. A row is multiplied by the dictionary once. After that, passes
// over the table find atoms for a tableau, until none is left above its penalty, and a
// polish measures in float32 every atom that the passes' error leaves in doubt.
// The tableau works as if the row had unit length.
type tabled struct {
	Effort
	rows    *fixed.Rows
	pass    *fixed.Pass
	tableau *fixed.Tableau

	*Row
	perLength float32
	atoms     kernels.Block // without their mirror

	doubtful         []int32 // atoms outside the code, and perhaps some in it
	residual, passed []float32
	sorter           sorter
}

func newTabled(p *Problem, rows int) *tabled {
	table, atoms := p.fixedTable(), p.padded(false)
	return &tabled{
		rows: table.NewRows(rows), pass: table.NewPass(p.Signed), tableau: table.NewTableau(),
		atoms: atoms, residual: NewVector(atoms.Cols), passed: NewVector(atoms.Cols), sorter: newSorter(p.Count()),
	}
}

// correlate takes the one product for a block of rows.
func (t *tabled) correlate(rows *matrix.Dense, first, end int) {
	for i := first; i < end; i++ {
		var perLength float32
		if length, safe := safeLength(rows.Row(i)); safe {
			perLength = 1 / length
		}
		t.rows.Set(i-first, rows.Row(i), perLength)
	}
	t.rows.Multiply(end - first)
}

// solve codes row i of the block, which r has loaded. If it fails, r's code is a guess.
func (t *tabled) solve(r *Row, i int) (optimal bool) {
	t.Row, t.perLength = r, 1/r.Length
	t.tableau.Reset()
	t.pass.Start(t.rows.Correlations(i), &r.penalties, t.perLength)
	outcome := Continue
	for passes := 0; outcome == Continue; passes++ {
		t.Passes++
		switch {
		case passes > 10+t.tableau.Size/2 || !t.pass.Run(t.tableau):
			outcome = Stalled
		case !t.pass.Violated():
			outcome = t.polish()
		case !t.pass.Admit(t.tableau, r.Ridge) || t.tableau.Settle() != fixed.Settled:
			outcome = Stalled
		}
	}
	t.Pivots, t.Lanes = t.Pivots+t.tableau.Pivots, t.Lanes+t.tableau.Size
	if outcome == Stalled {
		t.takeCode()
	}
	t.deliver()
	return outcome == Optimal
}

// polish goes on until all doubtful atoms are optimal in float32. No other atom can be violated
// while the residual stays within reach of the one that the pass saw; or else another pass is due.
func (t *tabled) polish() Outcome {
	b := t.tableau
	reach := 1e-3 + 4e-5*float32(len(b.Active()))
	margin := t.pass.RoundCode(b) + reach
	if !(margin < maxMargin) {
		return Stalled
	}
	t.takeCode()
	t.doubtful = t.pass.AppendNear(t.doubtful[:0], margin, t.Support)
	copy(t.passed, t.residual)
	if !(t.squaredError <= 2*t.Length*t.Length) { // the pass's sums may have wrapped around
		return Stalled
	}
	for range maxMeasurements {
		t.Measurements++
		t.measureActive()
		if !t.measureDoubtful() {
			return Stalled
		}
		if t.violation() <= Aim {
			return Optimal
		}
		b.Extend()
		b.Correct()
		first := b.Pivots
		if b.Settle() != fixed.Settled {
			return Stalled
		}
		for p := first; p < b.Pivots; p++ {
			t.doubtful = append(t.doubtful, b.PivotAtom(p))
		}
		t.takeCode()
		if !(t.moved() <= reach) {
			return Continue
		}
	}
	return Stalled
}

// takeCode sets the row's code, with its signs, and the residual.
func (t *tabled) takeCode() {
	b, length := t.tableau, t.Length
	active := b.Active()
	support, coef, negated := Resize(t.Support, len(active)), Resize(t.Coef, len(active)), Resize(t.negated, len(active))
	for i, lane := range active {
		value := b.Coefficient(lane) * length
		support[i], coef[i], negated[i] = b.Atom[uint(lane)%fixed.MaxLanes], value, -value
	}
	t.Support, t.Coef, t.negated = support, coef, negated
	t.subtract(t.residual, &t.atoms)
}

// moved returns how far the residual is from the pass's, relative to the row's length.
func (t *tabled) moved() float32 {
	t.exact = Resize(t.exact, len(t.passed))
	copy(t.exact, t.passed)
	kernels.Axpy(-1, t.residual, t.exact)
	return float32(math.Sqrt(float64(kernels.Dot(t.exact, t.exact)))) * t.perLength
}

// measureActive gives the tableau the drift of each active atom, and the row the worst.
func (t *tabled) measureActive() {
	b, perLength := t.tableau, t.perLength
	b.ClearDrift()
	active := b.Active()
	correlations, support, coef := t.correlations(t.Support)[:len(active)], t.Support[:len(active)], t.Coef[:len(active)]
	penalty, ridge := t.Penalty, t.Ridge[:len(t.Penalty)]
	var worst uint32 // the bits of non-negative floats order like them, with NaN last
	for i, lane := range active {
		drift := correlations[i] - b.Signed(lane, penalty[support[i]]) - ridge[support[i]]*coef[i]
		b.Drift[uint(lane)%fixed.MaxLanes], worst = drift*perLength, max(worst, math.Float32bits(drift)&math.MaxInt32)
	}
	t.WorstDrift = math.Float32frombits(worst)
}

// measureDoubtful gives the tableau the slack of each doubtful atom, and the row
// the highest. It fails if there is no room for an atom that turns out to be violated.
func (t *tabled) measureDoubtful() bool {
	b := t.tableau
	t.TopScore = 0
	for i, correlation := range t.correlations(t.doubtful) {
		atom, sign := t.doubtful[i], uint32(0)
		if t.Signed {
			sign = math.Float32bits(correlation) & (1 << 31)
		}
		slack := math.Float32frombits(math.Float32bits(correlation)^sign) - t.Penalty[atom]
		lane, member := t.pass.Lane(atom)
		if member && b.IsActive(lane) {
			continue
		}
		if slack > t.TopScore {
			t.TopScore = slack
		}
		if !member && slack*t.perLength > fixed.Threshold {
			lane, member = t.pass.Add(b, atom, t.Ridge[atom])
			if !member {
				return false
			}
		}
		if member {
			b.SetSlack(lane, sign, slack*t.perLength)
		}
	}
	return true
}

func (t *tabled) correlations(atoms []int32) []float32 {
	t.exact = Resize(t.exact, len(atoms))
	kernels.DotRows(t.exact, t.residual, &t.atoms, atoms)
	return t.exact
}

// deliver puts the code in order, and turns negative coefficients into positive ones of the mirrored atoms.
func (t *tabled) deliver() {
	t.sorter.sort(t.Support, t.Coef)
	if !t.Signed {
		return
	}
	for i, c := range t.Coef {
		negative := int32(math.Float32bits(c)) >> 31
		t.Support[i] += negative & int32(t.mirror())
		t.Coef[i] = math.Float32frombits(math.Float32bits(c) & math.MaxInt32)
	}
}
