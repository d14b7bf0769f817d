package solver_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/sparselex/sparselex/internal/testkit"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
)

var methods = []solver.Method{solver.ActiveSet, solver.CoordinateDescent, solver.LARS, solver.FISTA}

func eachMethod(t *testing.T, test func(t *testing.T, opts solver.Options)) {
	for _, method := range methods {
		t.Run(string(method), func(t *testing.T) {
			opts := solver.DefaultOptions()
			opts.Method = method
			test(t, opts)
		})
	}
}

// measure works out the mean objective and each row's violation in float64, with none of the solvers' code.
func measure(rows, dictionary *matrix.Dense, codes *matrix.CSR, opts solver.Options) (objective float64, violations []float64) {
	residuals, atoms := rows.Gonum(), dictionary.Gonum()
	lengths, atomLengths := make([]float64, rows.Rows), make([]float64, dictionary.Rows)
	for j := range atomLengths {
		atomLengths[j] = floats.Norm(atoms.RawRowView(j), 2)
	}
	for i := range rows.Rows {
		residual := residuals.RawRowView(i)
		lengths[i] = floats.Norm(residual, 2)
		indices, values := codes.Row(i)
		for p, j := range indices {
			a := float64(values[p])
			floats.AddScaled(residual, -a, atoms.RawRowView(int(j)))
			objective += opts.Lambda*math.Abs(a) + opts.Lambda2*a*a/2
		}
		objective += floats.Dot(residual, residual) / 2
	}
	var gradients mat.Dense
	gradients.Mul(residuals, atoms.T())
	code, violations := make([]float32, dictionary.Rows), make([]float64, rows.Rows)
	for i := range rows.Rows {
		codes.Expand(code, i)
		for j, g := range gradients.RawRowView(i) {
			a, off := float64(code[j]), g-opts.Lambda
			switch {
			case a < 0 && !opts.Signed:
				off = math.Inf(1)
			case a != 0:
				off = math.Abs(g - opts.Lambda2*a - math.Copysign(opts.Lambda, a))
			case opts.Signed:
				off = math.Abs(g) - opts.Lambda
			}
			if !(off <= 0) {
				violations[i] = max(violations[i], off/(lengths[i]*atomLengths[j]))
			}
		}
	}
	return objective / float64(rows.Rows), violations
}

// encodeOptimally fails the test unless the result is optimal and says so.
func encodeOptimally(t *testing.T, rows, dictionary *matrix.Dense, opts solver.Options) (result *solver.Result, objective float64) {
	t.Helper()
	result = testkit.Must(solver.Encode(t.Context(), rows, dictionary, opts))
	objective, violations := measure(rows, dictionary, result.Codes, opts)
	if worst := floats.Max(violations); !result.Converged() || !(worst <= solver.Tolerance) {
		t.Fatalf("the violation is %g; unconverged rows: %v", worst, result.Unconverged)
	}
	testkit.WantNear(t, "the reported objective", result.Objective, objective, 1e-5*objective)
	return result, objective
}
