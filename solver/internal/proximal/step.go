package proximal

import (
	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/solver/problem"
)

// Stepper takes a penalty's proximal step by itself. It serves one goroutine.
type Stepper struct {
	terms
	blocks []block
	w      []float64
}

// NewStepper takes a penalty that has passed Check for so many atoms.
func NewStepper(p problem.Penalty, atoms int) *Stepper {
	if p.Norm == problem.L1 {
		p.Norm, p.Sparsity, p.Lambda = problem.Fused, p.Lambda+p.Sparsity, 0 // the same penalty, in one block
	}
	return &Stepper{terms: newTerms(&p), blocks: blocksOf(&p, atoms)}
}

// Step replaces a code with its proximal point, and if asked returns the penalty there.
func (s *Stepper) Step(code []float64, withValue bool) (value float64) {
	for b := range s.blocks {
		atoms := s.blocks[b].atoms
		penalty, ridge := s.of(&s.blocks[b])
		w := code[atoms[0] : atoms[len(atoms)-1]+1]
		isScattered := len(w) > len(atoms)
		if isScattered {
			s.w = gather(s.w, double.Block{Data: code}, 1, atoms)
			w = s.w
		}
		if proxWithRidge(penalty, w, 1, 1, ridge); withValue {
			value += penalty.value(w) + ridge*norm.Dot(w, w)/2
		}
		for i := 0; isScattered && i < len(atoms); i++ {
			code[atoms[i]] = w[i]
		}
	}
	return value
}
