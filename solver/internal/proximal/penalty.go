package proximal

import (
	"errors"
	"fmt"
	"math"

	"github.com/sparselex/sparselex/option"
	"github.com/sparselex/sparselex/solver/problem"
)

// penalty is a convex function of one block of coefficients. It may hold scratch space, so each goroutine has its own.
type penalty interface {
	value(w []float64) float64
	// prox replaces w with the v that minimises step·value(v) + ½‖v − w‖².
	prox(w []float64, step float64)
	// dual measures correlations u, after taking out of them what lies in directions that cost nothing.
	// It returns their dual norm, or a bound on it that is tight at 1, and the conjugate at u/max(1, norm).
	dual(u []float64) (norm, conjugate float64)
}

// extent says which atoms a norm takes together, as a block.
type extent int

const (
	eachAtom extent = iota
	eachGroup
	allAtoms
)

// norms has a line for each. A penalty is made of its λ, and of the lasso that is added to it.
var norms = map[problem.Norm]struct {
	extent
	make func(lambda float64, each lasso) penalty
}{
	problem.L1:        {eachAtom, func(lambda float64, each lasso) penalty { return &lasso{lambda + each.lambda, each.signed} }},
	problem.GroupL2:   {eachGroup, func(lambda float64, each lasso) penalty { return &groupL2{each, lambda} }},
	problem.GroupLInf: {eachGroup, func(lambda float64, each lasso) penalty { return &groupLInf{each: each, lambda: lambda} }},
	problem.Fused:     {allAtoms, func(lambda float64, each lasso) penalty { return &fused{each: each, lambda: lambda} }},
	problem.L1Ball:    {allAtoms, func(lambda float64, each lasso) penalty { return &ball{radius: lambda, signed: each.signed} }},
}

// Check reports what is wrong with a penalty, if anything, for so many atoms.
func Check(p *problem.Penalty, atoms int) error {
	if p.Intercept {
		atoms--
	}
	switch line, known := norms[p.Norm]; {
	case !known:
		return fmt.Errorf("there is no norm %q", p.Norm)
	case atoms < 0:
		return errors.New("there is no atom to be the intercept")
	case p.Norm == problem.L1Ball && p.Sparsity+p.Lambda2 > 0:
		return errors.New("a bound on the L1 norm takes no other penalty")
	case p.Groups != nil && line.extent != eachGroup:
		return option.Errorf("the norm %s takes no {groups}", p.Norm)
	case !(p.Sparsity >= 0) || math.IsInf(p.Sparsity, 0):
		return fmt.Errorf("the weight of the added L1 norm is %v; it must be finite and not negative", p.Sparsity)
	}
	return errors.Join(p.Check(), problem.CheckGroups(p.Groups, atoms))
}

// newPenalty leaves out the ridge. A norm that has no weight leaves the lasso alone.
func newPenalty(p *problem.Penalty) penalty {
	each := lasso{p.Sparsity, p.Signed}
	if p.Lambda == 0 && p.Norm != problem.L1Ball {
		return &each
	}
	return norms[p.Norm].make(p.Lambda, each)
}

// proxWithRidge is the proximal step of a penalty plus ½·ridge·‖w‖², at factor·w.
func proxWithRidge(p penalty, w []float64, factor, step, ridge float64) {
	if ridge > 0 {
		factor, step = factor/(1+step*ridge), step/(1+step*ridge)
	}
	if factor != 1 {
		scale(w, factor)
	}
	p.prox(w, step)
}

func scale(w []float64, factor float64) {
	for i := range w {
		w[i] *= factor
	}
}

// above is max(v, 0), with no branch to mispredict.
func above(v float64) float64 { return (v + math.Abs(v)) / 2 }
