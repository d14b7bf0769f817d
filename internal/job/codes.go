package job

import (
	"github.com/sparselex/sparselex/internal/measure"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/solver"
)

// CodeStatistics sums up a solver's result.
func CodeStatistics(result *solver.Result) *model.Codes {
	return &model.Codes{
		NonZeros: result.Codes.MeanNonZeros(), Objective: result.Objective,
		Violation: result.Violation, Excess: result.Excess, Unconverged: result.Unconverged,
	}
}

// WarnIfEmpty suggests a smaller penalty when most codes are empty. flag names the option that sets it.
func (r Reporter) WarnIfEmpty(name string, codes *matrix.CSR, rows matrix.Floats, lambda float64, flag string) {
	empty := 0
	for i := range codes.Rows {
		if codes.Offsets[i] == codes.Offsets[i+1] {
			empty++
		}
	}
	if 2*empty <= codes.Rows {
		return
	}
	meanLength := measure.MeanLength(rows)
	r.Warnf("%s: %d of %d codes are empty, because λ = %g is large for rows of mean length %.3g; try %s %.2g",
		name, empty, codes.Rows, lambda, meanLength, flag, meanLength/10)
}

// WarnIfUnmet tells of rows that no code brings within the bound on the error.
func (r Reporter) WarnIfUnmet(name string, rows int, bound float64) {
	if rows > 0 {
		r.Warnf("%s: no code brings %d rows within --max-error %g, so they have the nearest; allow more error, --signed, or more atoms", name, rows, bound)
	}
}
