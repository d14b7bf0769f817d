package flags

import (
	"errors"
	"math"

	"github.com/sparselex/sparselex/internal/files"
	"github.com/sparselex/sparselex/internal/npy"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
)

const greedySolver = "omp"

// Form holds the flags of encode and learn that depart from the lasso.
type Form struct {
	MaxError float64 `placeholder:"E" help:"In place of --lambda: the least ‖α‖₁ with ‖x − Dᵀα‖² ≤ E. With --solver omp, stop at that error."`
	MaxL1    float64 `name:"max-l1" placeholder:"B" help:"In place of --lambda: the least error with ‖α‖₁ ≤ B."`
	NonZeros Count   `name:"nonzeros" placeholder:"N" help:"With --solver omp, the most atoms in a code."`
	Weights  string  `placeholder:"W.npy" help:"Multiply each atom's share of ‖α‖₁: one weight an atom, or a row of them for each row."`
	Refit    bool    `help:"Give each code's atoms their least-squares values."`
}

// Choose returns what the flags ask for, but for the weights. It adjusts opts to it.
func (f Form) Choose(call Call, opts *solver.Options) (solver.Form, error) {
	form, greedy := solver.Form{Refit: f.Refit}, opts.Method == greedySolver
	chosen := 0
	for _, flag := range []string{"lambda", "max-error", "max-l1"} {
		if call.Given[flag] {
			chosen++
		}
	}
	switch {
	case chosen > 1:
		return form, errors.New("give only one of --lambda, --max-error and --max-l1")
	case greedy && (call.Given["lambda"] || call.Given["max-l1"] || opts.Lambda2 != 0 || f.Weights != ""):
		return form, errors.New("--solver omp takes no --lambda, --lambda2, --max-l1 or --weights; stop it with --nonzeros or --max-error")
	case greedy && !call.Given["nonzeros"] && !call.Given["max-error"]:
		return form, errors.New("--solver omp needs --nonzeros or --max-error")
	case greedy:
		form.Kind, form.Bound, form.NonZeros, opts.Method = solver.Greedy, f.MaxError, math.MaxInt32, solver.ActiveSet
		if call.Given["nonzeros"] {
			form.NonZeros = int(f.NonZeros)
		}
	case call.Given["nonzeros"]:
		return form, errors.New("--nonzeros needs --solver omp; the lasso's codes get sparser with a larger --lambda")
	case call.Given["max-error"]:
		form.Kind, form.Bound = solver.MaxError, f.MaxError
	case call.Given["max-l1"]:
		form.Kind, form.Bound = solver.MaxL1, f.MaxL1
	}
	return form, form.Check(*opts)
}

// LoadWeights returns nil if there are none.
func (f Form) LoadWeights() (matrix.Floats, error) {
	if f.Weights == "" {
		return nil, nil
	}
	source, err := files.Open(f.Weights)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	rows, cols, values, err := npy.ReadMatrix[float64](source, source.SizeHint)
	if cols == 1 {
		rows, cols = 1, rows
	}
	return &matrix.Dense64{Rows: rows, Cols: cols, Data: values}, source.Explain(err)
}
