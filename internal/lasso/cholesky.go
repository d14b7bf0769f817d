package lasso

import "math"

// Cholesky is the factor L of a Gram matrix L·Lᵀ that gains and loses atoms,
// each at a cost of Size². The zero value is empty.
type Cholesky struct {
	Size  int
	lower []float64 // packed by rows
}

func (c *Cholesky) row(i int) []float64 { return c.lower[i*(i+1)/2:][:i+1] }

// Append adds an atom, given its Gram entries with the others and with itself.
// It reports false, and changes nothing, if less than the fraction floor of the
// atom's square lies outside the others' span.
func (c *Cholesky) Append(others []float64, self, floor float64) bool {
	n := c.Size
	c.lower = Resize(c.lower, (n+1)*(n+2)/2)
	row := c.row(n)
	copy(row, others)
	c.forward(row[:n])
	rest := self - dot64(row[:n], row[:n])
	if !(rest > floor*self) {
		return false
	}
	row[n] = math.Sqrt(rest)
	c.Size++
	return true
}

// Remove deletes atom i. The later ones move down by one.
func (c *Cholesky) Remove(i int) {
	// Without row i, each later row is one too long. Rotations of column pairs shorten them.
	for col := i; col < c.Size-1; col++ {
		pivot := c.row(col + 1)
		length := math.Hypot(pivot[col], pivot[col+1])
		cos, sin := pivot[col]/length, pivot[col+1]/length
		for r := col + 1; r < c.Size; r++ {
			row := c.row(r)
			row[col], row[col+1] = cos*row[col]+sin*row[col+1], cos*row[col+1]-sin*row[col]
		}
	}
	c.Size--
	for r := i; r < c.Size; r++ {
		copy(c.row(r), c.row(r+1))
	}
}

// Solve replaces b with the solution x of L·Lᵀ·x = b.
func (c *Cholesky) Solve(b []float64) {
	c.forward(b)
	for i := len(b) - 1; i >= 0; i-- {
		row := c.row(i)
		b[i] /= row[i]
		addScaled(b, -b[i], row[:i])
	}
}

func (c *Cholesky) forward(b []float64) {
	for i := range b {
		row := c.row(i)
		b[i] = (b[i] - dot64(b[:i], row[:i])) / row[i]
	}
}
