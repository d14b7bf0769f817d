package pivoting

import (
	"math"

	"github.com/sparselex/sparselex/kernels"
)

// pricing is one row's penalties. On a fixed set of active lanes, a tableau is linear in their scale.
type pricing struct {
	perLength, perUnit float32
	version            int // of the penalties
	penalties          *Penalties
	penalty, ridge     []float32
	first              []int16 // the row's own correlations, by column
	saved              []float32
}

// take reports whether the penalties are new.
func (p *pricing) take(penalties *Penalties) bool {
	if penalties == p.penalties && penalties.version == p.version {
		return false
	}
	p.penalties, p.version, p.penalty, p.ridge = penalties, penalties.version, penalties.penalty, penalties.ridge
	return true
}

// Standing is what a bound on a code needs to know of it.
type Standing struct {
	Penalty float32 // the sum over the code
	Slope   float32 // how much that sum would fall, at today's prices, if all penalties doubled
	Squared float32 // the residual's length, squared, to about 10⁻⁴, if there is no ridge
}

// Stand measures a settled tableau, and readies it for Rescale.
func (p *pricing) Stand(t *Tableau) (s Standing) {
	for lane := range uint(t.Size) % MaxLanes {
		sign := t.flip[lane] ^ math.Float32bits(t.side[lane])&(1<<31)
		t.drift[lane] = math.Float32frombits(math.Float32bits(-t.penalty[lane]) ^ sign)
	}
	z := t.z[:t.Size]
	p.saved = append(p.saved[:0], z...)
	correct(t)
	copy(z, p.saved)
	s.Squared = 1
	for _, lane := range t.Active() {
		price := math.Float32frombits(math.Float32bits(-t.penalty[lane]) ^ t.flip[lane])
		s.Penalty, s.Slope = s.Penalty+price*z[lane], s.Slope-price*t.drift[lane]
		s.Squared -= z[lane] * (float32(p.first[t.column[lane]])*p.perUnit + price)
	}
	return s
}

// Rescale follows Stand, and multiplies all penalties by a factor. The tableau must then be settled again.
func (p *pricing) Rescale(t *Tableau, factor float32) {
	kernels.Axpy(factor-1, t.drift[:t.Size], t.z[:t.Size])
	kernels.Axpy(factor-1, t.penalty[:t.Size], t.penalty[:t.Size])
	p.perLength *= factor
}

// Scale returns that of the penalties.
func (p *pricing) Scale() float32 { return p.perLength }

// Relimit tells the next Run of all calls of Rescale.
func (p *Pass) Relimit(t *Tableau, penalties *Penalties) {
	p.setLimits(penalties)
	for lane, atom := range t.atom[:t.Size] {
		p.barred[atom] = int16(highestLimit + 1 + lane)
	}
}
