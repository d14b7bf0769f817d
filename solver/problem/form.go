package problem

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/option"
)

// Kind says what makes a code sparse.
type Kind string

// The kinds. Only Penalised uses Lambda.
const (
	Penalised Kind = ""          // the lasso
	MaxError  Kind = "max-error" // the least ‖α‖₁ with ‖x − Dᵀα‖² + λ₂‖α‖² ≤ Bound
	MaxL1     Kind = "max-l1"    // the least ‖x − Dᵀα‖² + λ₂‖α‖² with ‖α‖₁ ≤ Bound
	Simplex   Kind = "simplex"   // the same with α ≥ 0 and Σα = 1
	// Greedy adds the atom that lowers the error most, as SPAMS's omp does. It stops at NonZeros atoms,
	// once ‖x − Dᵀα‖² ≤ Bound, or when an atom would lower that by no more than LeastGain.
	Greedy Kind = "greedy"
	// GreedyByCorrelation takes the atom with the largest dot product with the residual, as scikit-learn's omp does.
	GreedyByCorrelation Kind = "greedy-by-correlation"
)

// Form is how coding departs from the lasso. The zero value does not.
type Form struct {
	Kind      Kind
	Bound     float64
	NonZeros  int
	LeastGain float64
	// Stop, if not nil, ends each row's LARS path early. A row whose optimum lies well within it gets that optimum.
	Stop *Stop
	// Refit gives a code's atoms their least-squares values. Those are not negative, unless the objective is Signed or FreeRefit is set.
	Refit, FreeRefit bool
	// Weights, if not nil, multiply each atom's share of ‖α‖₁. They have one row, or one for each row.
	// An infinite weight leaves its atom out.
	Weights matrix.Floats
	// Mask, if not nil, is 1 where a row has a value and 0 where it has none, whatever it holds there.
	// Lambda, LeastGain and a bound on the error shrink with the share of values that is left.
	Mask matrix.Floats
	// Groups, if not nil, make it the group lasso: Lambda weighs the sum of the groups' lengths, and not ‖α‖₁.
	Groups *Groups
	// Excluded, if not nil, keeps each row from one atom.
	Excluded *Excluded
}

// Excluded has, for each row, an atom that its code may not use.
type Excluded struct {
	Atom []int32
}

// ExcludeSelf keeps row i from atom i, so that rows can be coded over themselves.
func ExcludeSelf(rows int) *Excluded {
	e := &Excluded{make([]int32, rows)}
	for i := range e.Atom {
		e.Atom[i] = int32(i)
	}
	return e
}

// Groups splits the atoms. Those with one number are a group.
type Groups struct {
	Of []int32 // each atom
}

// Stop ends a path at its last knot with at most so many non-zeros, as SPAMS's L does, or at the last of so many knots,
// of which the first is empty. The code is then the lasso's at a larger λ.
type Stop struct {
	NonZeros, Knots int
	KeepsAtoms      bool    // coefficients pass through zero, as in plain least-angle regression, so that codes are no optima
	RefitError      float64 // if positive, it also ends where least squares on its atoms would leave no more than this
}

// StopAt returns a Stop that limits only the non-zeros.
func StopAt(nonZeros int) *Stop { return &Stop{NonZeros: nonZeros, Knots: math.MaxInt} }

// IsBounded reports whether each row has a λ of its own to find.
func (f *Form) IsBounded() bool { return f.Kind == MaxError || f.Kind == MaxL1 }

// IsGreedy reports whether atoms are added one at a time.
func (f *Form) IsGreedy() bool { return f.Kind == Greedy || f.Kind == GreedyByCorrelation }

// IsLasso reports whether the form is the zero one, but for any Stop.
func (f *Form) IsLasso() bool { return *f == Form{Stop: f.Stop} }

// Check reports what is wrong with the form, if anything, under an objective.
func (f *Form) Check(o Objective) error {
	switch simplex := f.Kind == Simplex; {
	case f.Kind != Penalised && !f.IsBounded() && !f.IsGreedy() && !simplex:
		return fmt.Errorf("there is no kind of code %q", f.Kind)
	case f.IsGreedy() && (f.Weights != nil || o.Lambda2 != 0):
		return option.Errorf("greedy codes take no {weights} and no {lambda2}")
	case f.Stop != nil && (simplex || f.IsGreedy()):
		return errors.New("only the lasso and its bounded forms have a path to stop early")
	case f.Stop != nil && (f.Stop.NonZeros < 0 || f.Stop.Knots < 1):
		return errors.New("a path has at least one knot, and no fewer than zero non-zeros; StopAt makes a Stop")
	case f.Groups != nil && (*f != Form{Groups: f.Groups, NonZeros: f.NonZeros, Excluded: f.Excluded} || len(f.Groups.Of) == 0):
		return option.Errorf("{groups} need a number for each atom, and take a penalty alone: no bound, mask, {weights} or {refit}, and no greedy solver")
	case simplex && (o.Signed || f.Refit || f.Weights != nil || f.Mask != nil):
		return option.Errorf("codes that sum to one take no mask, {signed}, {weights} or {refit}")
	}
	bound := option.Name("max-error")
	if f.Kind == MaxL1 {
		bound = "max-l1"
	}
	return cmp.Or(option.AtLeast(bound, f.Bound, 0), option.AtLeast("least-gain", f.LeastGain, 0), option.AtLeast("nonzeros", f.NonZeros, 0))
}
