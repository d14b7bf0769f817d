package problem

import (
	"errors"
	"fmt"
)

// Loss measures the predictions z = Dᵀα against a row y of m targets.
type Loss string

// The losses.
const (
	Square           Loss = "square"            // ½‖y − z‖²
	SquareMissing    Loss = "square-missing"    // the same over the targets that are not NaN
	Logistic         Loss = "logistic"          // the mean of log(1 + exp(−y·z)), for labels −1 and 1
	WeightedLogistic Loss = "weighted-logistic" // the sum of that mean for each label
	MultiLogistic    Loss = "multi-logistic"    // the mean of log Σc exp(z_c − z_y), for classes from 0, each with a code
)

// Norm is the term of a Penalty that Lambda weighs.
type Norm string

// The norms.
const (
	L1        Norm = "l1"         // ‖α‖₁
	GroupL2   Norm = "group-l2"   // the sum of the groups' lengths
	GroupLInf Norm = "group-linf" // the sum of the groups' largest sizes
	Fused     Norm = "fused"      // Σ|αⱼ₊₁ − αⱼ|
	L1Ball    Norm = "l1-ball"    // no term, but the bound ‖α‖₁ ≤ Lambda
)

// Penalty is λ·Norm(α) + Sparsity·‖α‖₁ + ½λ₂‖α‖², with α ≥ 0 unless it is signed.
type Penalty struct {
	Objective
	Norm     Norm
	Sparsity float64
	// Groups has a number for each atom but an intercept, and atoms with one number are a group. If it is nil, each atom is.
	// Where codes are solved together, a group takes in those atoms' coefficients in all of them.
	Groups []int32
	// Intercept leaves the last atom without a penalty, and free in its sign.
	Intercept bool
}

// CheckGroups rejects groups, which may be nil, unless each of so many atoms is in one.
func CheckGroups(groups []int32, atoms int) error {
	if groups != nil && len(groups) != atoms {
		return fmt.Errorf("there are %d group numbers for %d atoms; give one for each, as groups may neither overlap nor miss an atom", len(groups), atoms)
	}
	for j, group := range groups {
		if group < 0 {
			return fmt.Errorf("atom %d (counting from 0) is in no group, as its number is %d; give it a group of its own", j, group)
		}
	}
	return nil
}

// Runs takes the first of each run of rows that are coded together, and adds where the last ends. With nil, each row is a run.
func Runs(firsts []int, rows int) ([]int, error) {
	if firsts == nil {
		for i := range rows {
			firsts = append(firsts, i)
		}
	}
	bounds := append(firsts[:len(firsts):len(firsts)], rows)
	for i, first := range bounds {
		if i == 0 && first != 0 || i > 0 && first <= bounds[i-1] {
			return nil, fmt.Errorf("each group of signals is given by its first; those must rise from 0, and stay below %d", rows)
		}
	}
	return bounds, nil
}

// ErrSeparable is for a logistic loss that has no minimum.
var ErrSeparable = errors.New("coefficients that have no penalty separate the classes, so they would grow without end; add a penalty, or see that there are two classes")
