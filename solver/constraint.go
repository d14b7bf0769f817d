package solver

import (
	"math"

	"github.com/sparselex/sparselex/internal/norm"
)

// constraint is the set that atoms are kept in: ‖d‖² + l1·‖d‖₁ ≤ 1, and perhaps d ≥ 0.
type constraint struct {
	positive bool
	l1       float64
}

func (c constraint) clip(atom []float32) {
	for i := 0; c.positive && i < len(atom); i++ {
		atom[i] = max(atom[i], 0)
	}
}

// project moves an atom to the nearest point of the set.
func (c constraint) project(atom []float32) {
	c.clip(atom)
	if c.l1 == 0 {
		norm.Project(atom)
		return
	}
	// For a multiplier μ, each size shrinks to (size − μ·l1)/(1 + 2μ), or to zero. Those that reach zero only lower the
	// sum below what the others would give, so solving for μ without them, again and again, rises to the answer.
	mu := 0.0
	for last := -1; ; {
		count, sizes, squares := 0, 0.0, 0.0
		for _, v := range atom {
			if size := math.Abs(float64(v)); size > mu*c.l1 {
				count, sizes, squares = count+1, sizes+size, squares+size*size
			}
		}
		if count == last || last < 0 && squares+c.l1*sizes <= 1 {
			break
		}
		last = count
		spread := float64(count) * c.l1 * c.l1 / 4
		mu = max(mu, (math.Sqrt((squares+c.l1*sizes+spread)/(1+spread))-1)/2)
	}
	for i, v := range atom {
		atom[i] = float32(math.Copysign(max(math.Abs(float64(v))-mu*c.l1, 0)/(1+2*mu), float64(v)))
	}
}

// seed turns a row into an atom, and reports false if it has no direction in the set.
func (c constraint) seed(row []float32) bool {
	c.clip(row)
	if !norm.Unit(row) {
		return false
	}
	if c.l1 > 0 {
		c.project(row)
	}
	return true
}
