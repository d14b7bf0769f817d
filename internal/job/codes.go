package job

import (
	"github.com/sparselex/sparselex/internal/norm"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/solver"
)

// CodeStatistics sums up a solver's result.
func CodeStatistics(result *solver.Result) *model.Codes {
	return &model.Codes{
		NonZeros: result.Codes.MeanNonZeros(), Objective: result.Objective,
		Violation: result.Violation, Unconverged: result.Unconverged,
	}
}

// WarnIfEmpty suggests a smaller penalty when nearly all codes are empty. flag names the option that sets it.
func (r Reporter) WarnIfEmpty(name string, codes *matrix.CSR, rows *matrix.Dense, lambda float64, flag string) {
	empty, meanLength := 0, 0.0
	for i := range codes.Rows {
		if indices, _ := codes.Row(i); len(indices) == 0 {
			empty++
		}
	}
	if 10*empty <= 9*codes.Rows {
		return
	}
	for i := range rows.Rows {
		meanLength += norm.Length(rows.Row(i)) / float64(rows.Rows)
	}
	r.Warnf("%s: %d of %d codes are empty, because λ = %g is large for rows of mean length %.3g; try %s %.2g",
		name, empty, codes.Rows, lambda, meanLength, flag, meanLength/10)
}
