package fixed

import "math"

// Penalties are what each of a table's atoms costs.
type Penalties struct {
	penalty, ridge []float32
	even, odd      []float32 // the penalties, in the order that a Pass rounds them in
	version        int
}

// Set takes, and keeps, a penalty and a ridge for each atom. An atom that must not be used has a penalty of +Inf.
func (p *Penalties) Set(penalty, ridge []float32) {
	p.penalty, p.ridge = penalty, ridge[:len(penalty)]
	p.version++
	if p.even == nil {
		half := roundUp(len(penalty), bandAtoms) / 2
		p.even, p.odd = aligned[float32](half), aligned[float32](half)
	}
	for j := range 2 * len(p.even) {
		value := float32(math.Inf(1))
		if j < len(penalty) {
			value = penalty[j]
		}
		[2][]float32{p.even, p.odd}[j%2][j/2] = value
	}
}
