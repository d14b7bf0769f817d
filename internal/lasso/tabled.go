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

	doubtful, unused []int32 // atoms; Support has the rest of the doubtful ones
	residual, passed []float32
}

func newTabled(p *Problem, rows int) *tabled {
	table, atoms := p.fixedTable(), p.padded(false)
	return &tabled{
		rows: table.NewRows(rows), pass: table.NewPass(p.Signed), tableau: table.NewTableau(),
		atoms: atoms, residual: NewVector(atoms.Cols), passed: NewVector(atoms.Cols),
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
		t.doubtful = t.pass.AppendMembers(t.doubtful[:0])
		t.split()
	}
	t.orient()
	return outcome == Optimal
}

// polish goes on until all doubtful atoms are optimal in float32. No other atom can be violated
// while the residual stays within reach of the one that the pass saw; or else another pass is due.
func (t *tabled) polish() Outcome {
	reach := 1e-3 + 4e-5*float32(t.tableau.ActiveCount())
	margin := t.pass.Error() + reach
	if !(margin < maxMargin) {
		return Stalled
	}
	t.doubtful = t.pass.AppendNear(t.doubtful[:0], margin)
	t.pass.RoundCode(t.tableau, t.doubtful)
	for round := range maxMeasurements {
		t.Measurements++
		t.split()
		if len(t.Support) != t.tableau.ActiveCount() { // a pivot has brought in an atom that was not in doubt
			return Continue
		}
		t.residualOver(t.residual, &t.atoms)
		if round == 0 {
			copy(t.passed, t.residual)
		} else if !(t.moved() <= reach) {
			return Continue
		}
		if !(t.squaredError <= 2*t.Length*t.Length) { // the pass's sums may have wrapped around
			return Stalled
		}
		if !t.measure() {
			return Stalled
		}
		if t.violation() <= Aim {
			return Optimal
		}
		t.tableau.Extend()
		t.tableau.Correct()
		if t.tableau.Settle() != fixed.Settled {
			return Stalled
		}
	}
	return Stalled
}

// split sorts the doubtful atoms into Support and unused, and sets the first ones' coefficients, with their signs.
func (t *tabled) split() {
	n := len(t.doubtful)
	support, unused, coef := Resize(t.Support, n), Resize(t.unused, n), Resize(t.Coef, n)
	active := 0
	for i, atom := range t.doubtful {
		support[active], unused[i-active] = atom, atom
		value, count := t.tableau.Coefficient(t.pass.Lane(atom))
		coef[active] = value * t.Length
		active += count
	}
	t.Support, t.unused, t.Coef = support[:active], unused[:n-active], coef[:active]
}

// moved returns how far the residual is from the pass's, relative to the row's length.
func (t *tabled) moved() float32 {
	t.exact = Resize(t.exact, len(t.passed))
	copy(t.exact, t.passed)
	kernels.Axpy(-1, t.residual, t.exact)
	return float32(math.Sqrt(float64(kernels.Dot(t.exact, t.exact)))) * t.perLength
}

// measure gives the tableau the drift or slack of every doubtful atom, and the row the worst of each.
// It fails if the tableau has no room for an atom that turns out to be violated.
func (t *tabled) measure() bool {
	b, perLength := t.tableau, t.perLength
	b.ClearDrift()
	var worst uint32 // the bits of non-negative floats order like them, with NaN last
	for i, correlation := range t.correlations(t.Support) {
		atom := t.Support[i]
		lane := t.pass.Lane(atom)
		drift := correlation - b.Sign[lane]*t.Penalty[atom] - t.Ridge[atom]*t.Coef[i]
		b.Drift[lane], worst = drift*perLength, max(worst, math.Float32bits(drift)&math.MaxInt32)
	}
	t.WorstDrift, t.TopScore = math.Float32frombits(worst), 0
	for i, correlation := range t.correlations(t.unused) {
		atom, sign := t.unused[i], float32(1)
		if t.Signed {
			sign = float32(int32(math.Float32bits(correlation))>>31 | 1)
		}
		slack := sign*correlation - t.Penalty[atom]
		if slack > t.TopScore {
			t.TopScore = slack
		}
		if lane := t.pass.Lane(atom); lane != fixed.NoLane {
			b.SetSlack(lane, sign, slack*perLength)
		} else if slack*perLength > fixed.Threshold {
			if !b.Reserve(1) {
				return false
			}
			t.pass.Add(b, atom, sign, slack*perLength, t.Ridge[atom])
		}
	}
	return true
}

func (t *tabled) correlations(atoms []int32) []float32 {
	t.exact = Resize(t.exact, len(atoms))
	kernels.DotRows(t.exact, t.residual, &t.atoms, atoms)
	return t.exact
}

// orient turns negative coefficients into positive ones of the mirrored atoms.
func (t *tabled) orient() {
	if !t.Signed {
		return
	}
	for i, c := range t.Coef {
		negative := int32(math.Float32bits(c)) >> 31
		t.Support[i] += negative & int32(t.mirror())
		t.Coef[i] = math.Float32frombits(math.Float32bits(c) & math.MaxInt32)
	}
}
