package job

import (
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/fitting/measure"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/option"
	"github.com/sparselex/sparselex/solver"
)

// CodeStatistics sums up a solver's result.
func CodeStatistics(result *solver.Result) *model.Codes {
	return &model.Codes{
		NonZeros: result.Codes.MeanNonZeros(), Objective: result.Objective,
		Violation: result.Violation, Excess: result.Excess, Unconverged: result.Unconverged,
	}
}

// Penalty is a λ, and how the user sets it.
type Penalty struct {
	Option  option.Name
	Lambda  float64
	Default bool // the user did not choose it
}

// CheckEmpty suggests a smaller penalty when most rows that are not zero have empty codes.
// If the default has left nearly all so, that is an error.
func (r Reporter) CheckEmpty(name string, codes *matrix.CSR, rows matrix.Floats, penalty Penalty) error {
	coded, empty := 0, 0
	for i := range codes.Rows {
		if codes.Offsets[i] < codes.Offsets[i+1] {
			coded++
		} else if !isZero(rows, i) {
			empty++
		}
	}
	if empty <= coded {
		return nil
	}
	meanLength := measure.MeanLength(rows)
	problem := option.Errorf("%s: %d of %d codes are empty, because λ = %g is large for rows of mean length %.3g; try {"+string(penalty.Option)+"=%.2g}",
		name, codes.Rows-coded, codes.Rows, penalty.Lambda, meanLength, meanLength/10)
	if penalty.Default && empty >= 9*coded && empty > fewRows {
		return problem
	}
	r.Warnf("%v", problem)
	return nil
}

// fewRows may all have empty codes by chance.
const fewRows = 10

func isZero(rows matrix.Floats, i int) bool {
	if wide, ok := rows.(*matrix.Dense64); ok {
		return norm.IsZero(wide.Row(i))
	}
	return norm.IsZero(rows.(*matrix.Dense).Row(i))
}

// WarnIfUnmet tells of rows that no code brings within the bound on the error.
func (r Reporter) WarnIfUnmet(name string, rows int, bound float64) {
	if rows > 0 {
		r.Warnf("%s: no code brings %d rows within {max-error=%g}, so they have the nearest; allow more error, {signed=true}, or more atoms", name, rows, bound)
	}
}

// WarnIfLong names the rows that are very long.
func (r Reporter) WarnIfLong(name string, long measure.Long) {
	if long.Rows != nil {
		r.Warnf("%s: %v; the variance explained leaves them out, as they would carry it", name, long)
	}
}
