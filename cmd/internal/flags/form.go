package flags

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/internal/formats/npy"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/option"
	"github.com/sparselex/sparselex/solver"
)

// GreedySolver is the value of --solver that asks for greedy codes.
const GreedySolver = "omp"

// Form holds the flags of encode and learn that depart from the lasso.
type Form struct {
	MaxError float64 `placeholder:"E" help:"In place of --lambda: the least ‖α‖₁ with ‖x − Dᵀα‖² ≤ E. With --solver omp, stop at that error."`
	MaxL1    float64 `name:"max-l1" placeholder:"B" help:"In place of --lambda: the least error with ‖α‖₁ ≤ B."`
	NonZeros Count   `name:"nonzeros" placeholder:"N" help:"In place of --lambda: search for the λ that leaves a code about N non-zeros. With --solver omp, the most atoms in a code."`
	Weights  string  `placeholder:"W.npy" help:"Multiply each atom's share of ‖α‖₁: one weight an atom, or a row of them for each row."`
	Groups   string  `placeholder:"GROUPS.npy" help:"A group's number for each atom. --lambda then weighs the sum of the groups' lengths, so that a code takes or leaves each group."`
	Refit    bool    `help:"Give each code's atoms their least-squares values."`
}

// KindOf returns the kind of code that a call asks for, and the solver of it. It refuses any flag that this kind would ignore.
func KindOf(call Call, method solver.Method) (solver.Kind, solver.Method, error) {
	given, greedy := call.named("lambda", "max-error", "max-l1", "simplex"), method == GreedySolver
	if !greedy {
		given = append(given, call.named("nonzeros")...)
	}
	switch {
	case len(given) > 1:
		return "", "", fmt.Errorf("give only one of %s", strings.Join(given, " and "))
	case call.Given["groups"] && method != solver.ActiveSet:
		return "", "", option.Errorf("{groups} needs the default solver")
	case call.Given["groups"]:
		return solver.Penalised, method, call.Unused("with {groups}", "max-error", "max-l1", "simplex", "weights", "refit")
	case greedy && !call.Given["nonzeros"] && !call.Given["max-error"]:
		return "", "", option.Errorf("{solver=omp} needs {nonzeros} or {max-error}")
	case greedy:
		return solver.Greedy, solver.ActiveSet, call.Unused("with {solver=omp}", "lambda", "max-l1", "simplex", "weights")
	case call.Given["max-error"]:
		return solver.MaxError, method, nil
	case call.Given["max-l1"]:
		return solver.MaxL1, method, nil
	case call.Given["simplex"]:
		return solver.Simplex, method, nil
	}
	return solver.Penalised, method, nil
}

// Choose returns what the flags ask for, but for what files hold. It adjusts opts to it.
func (f Form) Choose(call Call, opts *solver.Options) (form solver.Form, err error) {
	form.Bound, form.Refit = cmp.Or(f.MaxError, f.MaxL1), f.Refit
	if form.Kind, opts.Method, err = KindOf(call, opts.Method); err != nil {
		return form, err
	}
	if form.Kind == solver.Greedy {
		form.NonZeros = int(f.NonZeros)
		preset(call, "nonzeros", &form.NonZeros, math.MaxInt32)
	} else if call.Given["nonzeros"] && f.NonZeros == 0 {
		return form, option.Errorf("{nonzeros} must be at least 1")
	}
	return form, opts.CheckForm(form)
}

// Sought returns the non-zeros that λ is to be searched for, or 0.
func (f Form) Sought(method solver.Method) float64 {
	if method == GreedySolver {
		return 0
	}
	return float64(f.NonZeros)
}

// Remedy says what helps rows that did not converge. Their coefficients cancel to more digits than the codes have.
func Remedy(greedy, canWiden bool) string {
	remedy := option.Sprintf("set {lambda2} to 10⁻⁴ of the atoms' squared length")
	if greedy {
		remedy = "allow fewer non-zeros, or more error"
	}
	if canWiden {
		return option.Sprintf("ask for codes in float64, with {precision=64}, or %s", remedy)
	}
	return remedy
}

// RemedyFor is Remedy for a model's codes.
func RemedyFor(coding *model.Coding) string {
	form := coding.SolverForm()
	return Remedy(form.IsGreedy(), false)
}

// Load adds the weights or the groups to a form, if a file has them.
func (f Form) Load(form *solver.Form) (err error) {
	if form.Weights, err = loadRows(f.Weights); err != nil || f.Groups == "" {
		return err
	}
	loaded, err := loadRows(f.Groups)
	if err != nil {
		return err
	}
	numbers := loaded.(*matrix.Dense64)
	form.Groups = &solver.Groups{}
	for _, number := range numbers.Data {
		if numbers.Rows > 1 || number != math.Floor(number) || math.Abs(number) > math.MaxInt32 {
			return fmt.Errorf("%s must have one whole number for each atom, as groups may neither overlap nor miss an atom", f.Groups)
		}
		form.Groups.Of = append(form.Groups.Of, int32(number))
	}
	return nil
}

// loadRows takes a column for a row, and returns nil without a path.
func loadRows(path string) (matrix.Floats, error) {
	if path == "" {
		return nil, nil
	}
	source, err := files.Open(path)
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
