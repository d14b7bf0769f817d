package pivoting

import (
	"math"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/internal/machine/memory"
)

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
	if len(penalty) > scan.MaxGramAtoms {
		return
	}
	if p.even == nil {
		half := memory.RoundUp(len(penalty), bandAtoms) / 2
		p.even, p.odd = memory.Aligned[float32](half), memory.Aligned[float32](half)
		for j := len(penalty) / 2; j < half; j++ {
			p.even[j], p.odd[j] = float32(math.Inf(1)), float32(math.Inf(1))
		}
	}
	even, odd := p.even[:len(penalty)/2], p.odd[:len(penalty)/2]
	for j := range even {
		pair := (*[2]float32)(penalty[2*j:])
		even[j], odd[j] = pair[0], pair[1]
	}
	if len(penalty)%2 == 1 {
		p.even[len(even)] = penalty[len(penalty)-1]
	}
}

// Of returns an atom's penalty.
func (p *Penalties) Of(atom int32) float32 { return p.penalty[atom] }

// highest leaves out the atoms that must not be used.
func (p *Penalties) highest() (most float32) {
	for _, penalty := range p.penalty {
		if penalty > most && penalty < 1e30 {
			most = penalty
		}
	}
	return most
}

// Weigh multiplies weights, a multiple of Lanes of them, by penalties, and returns the least. An atom that must not be used keeps its +Inf.
func Weigh(weights, penalty []float32) float32 {
	return weighPenalties(weights, penalty[:len(weights)])
}

func weighPenaltiesGo(dst, penalty []float32) float32 {
	for j, p := range penalty {
		dst[j] *= p
		if math.IsNaN(float64(dst[j])) {
			dst[j] = float32(math.Inf(1))
		}
	}
	return slices.Min(dst)
}
