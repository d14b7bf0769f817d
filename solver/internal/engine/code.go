package engine

import (
	"math"

	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/solver/internal/activeset64"
	"github.com/sparselex/sparselex/solver/internal/certificate"
)

// signedAtom maps a prepared atom back to the caller's dictionary.
func (p *Problem) signedAtom(atom int32) (_ int32, sign float64) {
	if int(atom) >= p.mirror() {
		return atom - int32(p.mirror()), -1
	}
	return atom, 1
}

// code returns that of a row that Examine found optimal, if float32 can vouch for it.
func (r *Row) code(buffer []certificate.Entry, lanes int) (code certificate.Code, certified bool) {
	var mass float32
	for i, atom := range r.Support {
		if r.Coef[i] > 0 {
			atom, sign := r.signedAtom(atom)
			buffer, mass = append(buffer, certificate.Entry{Atom: atom, Value: float64(float32(sign * float64(r.Coef[i]) / r.norms[atom]))}), mass+r.Coef[i]
		}
	}
	r.sorter.Sort(buffer, r.Count())
	code = certificate.Code{Entries: buffer, Violation: r.violation(), Rung: certificate.Float32}
	certified = r.certify(&code, r.squaredError/r.Length/r.Length, mass/r.Length, lanes)
	return code, certified
}

// certify sets the objective and the excess of a code that was measured in float32, given the residual's square and
// the code's mass for the row at unit length. It also fails if large coefficients cancel, or if one is out of range.
// The allowance for rounding is a worst case, for correlations that were each summed in so many lanes.
func (r *Row) certify(code *certificate.Code, squared, mass float32, lanes int) bool {
	const (
		maxCancellation, rounding = 30, 0x1p-24
		otherRoundings            = 12 // the sum of the lanes, the atom, its penalty, its weight and its ridge
	)
	var penalty, squares float64
	for _, entry := range code.Entries {
		size := math.Abs(entry.Value)
		if !(size > 1e-36 && size < 1e38) {
			return false
		}
		price := r.Lambda
		if r.weighed != nil {
			price = float64(r.weighed.Of(entry.Atom)) * r.norms[entry.Atom]
		}
		penalty, squares = penalty+price*size, squares+size*size
	}
	length := float64(r.Length)
	perSquare := 1 / (length * length)
	e := certificate.Evidence{Squares: float64(squared) + r.Lambda2*squares*perSquare, Penalty: penalty * perSquare, Mass: float64(mass)}
	residual := math.Sqrt(e.Squares)
	e.Violation = float64(code.Violation) + rounding*(float64(r.Dim()/lanes+otherRoundings)*residual+e.Mass)
	e.Blur = rounding * float64(len(code.Entries)+4) * (1 + e.Mass)
	code.Objective, code.Error = e.Objective()*length*length, float64(squared)*length*length
	code.Excess = certificate.Excess(e.Gap(r.leastPrice()*length*perSquare, r.curvature), e.Objective()-e.Blur*residual)
	return mass <= maxCancellation && code.Converged(certificate.Excess32)
}

// handOver makes the row's code a guess for float64.
func (r *Row) handOver(guess *activeset64.Guess) {
	*guess = activeset64.Guess{Entries: guess.Entries[:0], Doubtful: guess.Doubtful[:0]}
	for i, atom := range r.Support {
		atom, sign := r.signedAtom(atom)
		if r.Coef[i] > 0 {
			guess.Entries = append(guess.Entries, certificate.Entry{Atom: atom, Value: sign * float64(r.Coef[i]/r.Length)})
		} else {
			guess.Doubtful = append(guess.Doubtful, atom)
		}
	}
}

// listDoubtful follows handOver, given the correlations that Examine found optimal and the bound on those that are estimates.
func (r *Row) listDoubtful(guess *activeset64.Guess, correlations []float32, bound float32) {
	const reach = 1e-4
	var mass float32
	for _, c := range r.Coef {
		mass += c
	}
	rounding := 0x1p-24 * (float32(r.Dim())*r.Length + float32(len(r.Coef)+2)*(r.Length+mass))
	guess.Doubtful, guess.Reach = scan.AppendExceeding(guess.Doubtful, correlations, r.Penalty, -(bound+rounding+reach*r.Length)), reach
	for i, atom := range guess.Doubtful {
		guess.Doubtful[i], _ = r.signedAtom(atom)
	}
}
