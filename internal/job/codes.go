package job

import (
	"github.com/sparselex/sparselex/kernels"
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
	meanLength := MeanLength(rows)
	r.Warnf("%s: %d of %d codes are empty, because λ = %g is large for rows of mean length %.3g; try %s %.2g",
		name, empty, codes.Rows, lambda, meanLength, flag, meanLength/10)
}

// SquaredError returns ‖rows − codes·dictionary‖².
func SquaredError(rows *matrix.Dense, codes *matrix.CSR, dictionary *matrix.Dense) (sum float64) {
	residual, atoms := make([]float32, rows.Cols), dictionary.Block()
	for i := range rows.Rows {
		indices, values := codes.Row(i)
		clear(residual)
		kernels.AddRows(residual, values, &atoms, indices)
		kernels.Axpy(-1, rows.Row(i), residual)
		sum += float64(kernels.Dot(residual, residual))
	}
	return sum
}
