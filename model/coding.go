package model

import "github.com/sparselex/sparselex/solver"

// Coding is the objective of the codes, and the solver that found them.
type Coding struct {
	Lambda  float64 `json:"lambda"`
	Lambda2 float64 `json:"lambda2"`
	Signed  bool    `json:"signed"`
	Solver  string  `json:"solver"`
	// NonZeros, if above 0, is the mean number of non-zeros that Lambda was chosen to give.
	NonZeros float64 `json:"nonzeros,omitempty"`
}

// Objective returns what the codes minimise.
func (c *Coding) Objective() solver.Objective {
	return solver.Objective{Lambda: c.Lambda, Lambda2: c.Lambda2, Signed: c.Signed}
}
