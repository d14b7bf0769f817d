package fixed

import (
	"math"
	"math/bits"
)

const (
	// A pass admits about so many atoms, which may be up to nearEnough below their limits.
	admitted, nearEnough = 16, 64
	// codeUnit stands for a coefficient of 1.
	codeUnit = 1 << 14
	// No limit is above highestLimit, and no correlation near it. The values over it name lanes of the tableau.
	highestLimit = math.MaxInt16 - MaxLanes
)

// Penalties are those of a table's atoms, in the order that a Pass rounds them in.
type Penalties struct{ even, odd []float32 }

// Set takes a penalty for each atom, and +Inf for one that must not be used.
func (p *Penalties) Set(penalties []float32) {
	if p.even == nil {
		half := roundUp(len(penalties), bandAtoms) / 2
		p.even, p.odd = aligned[float32](half), aligned[float32](half)
	}
	for j := range 2 * len(p.even) {
		penalty := float32(math.Inf(1))
		if j < len(penalties) {
			penalty = penalties[j]
		}
		[2][]float32{p.even, p.odd}[j%2][j/2] = penalty
	}
}

// term is an active atom: where its row is in the table, and its coefficient, twice over.
type term struct {
	row    int32
	weight uint32
}

// Pass estimates the correlations of one row's residual with all atoms, as the row's own less those of
// the atoms in its code. The sums may wrap around, and are right if the residual is shorter than 2.
type Pass struct {
	mirror [Lanes]int16 // all ones if negative correlations count too
	// For each lane, the most that an atom outside the tableau stands above its limit, and that atom's block.
	best, block      [Lanes]int16
	violated, chosen uint32 // lanes; the second holds only if the first has any
	floor            int16

	source            *Table
	table, first, now []int16
	limits, barred    []int16 // barred has the lanes of the tableau's atoms in place of their limits
	marks             []uint32
	mass              float32 // of the terms
	termCount         int
	terms             [MaxLanes]term
}

// NewPass returns one goroutine's Pass.
func (t *Table) NewPass(signed bool) *Pass {
	p := &Pass{source: t, table: t.gram, marks: make([]uint32, t.width/Lanes)}
	p.now, p.limits, p.barred = aligned[int16](t.width), aligned[int16](t.width), aligned[int16](t.width)
	for lane := 0; lane < Lanes && signed; lane++ {
		p.mirror[lane] = -1
	}
	return p
}

// Start begins a row that has the given correlations, and was scaled by perLength.
func (p *Pass) Start(correlations []int16, penalties *Penalties, perLength float32) {
	p.first = correlations[:len(p.now)]
	narrow(asPairs(p.limits), penalties.even[:len(p.now)/2], penalties.odd, perLength*p.source.Unit(), highestLimit)
	copy(p.barred, p.limits)
}

// Run estimates the correlations for the tableau's code, as RoundCode leaves it. It fails if a coefficient is out of range.
func (p *Pass) Run(t *Tableau) bool {
	var n, mass, outside uint32
	for lane, z := range t.Z[:t.Size] {
		active := int32(math.Float32bits(t.side[lane])) >> 31
		weight := toCodeUnits(z) & active
		p.terms[n%MaxLanes] = term{t.row[lane], uint32(uint16(weight)) * 0x10001}
		size := uint32(max(weight, -weight))
		n, mass, outside = n-uint32(active), mass+size, outside|size
	}
	if outside > math.MaxInt16 {
		return false
	}
	p.termCount, p.mass = int(n), float32(mass)/codeUnit
	pass(p)
	return true
}

// toCodeUnits rounds by adding a number so large that no fraction is left. Anything out of range stays so.
func toCodeUnits(z float32) int32 {
	const large = 1.5 * (1 << 23) / codeUnit
	return int32(math.Float32bits(z+large) - math.Float32bits(large))
}

// RoundCode makes the coefficients of some atoms the very ones that Run used.
func (p *Pass) RoundCode(t *Tableau, atoms []int32) {
	for _, atom := range atoms {
		z := &t.Z[p.Lane(atom)]
		*z = float32(toCodeUnits(*z)) / codeUnit
	}
}

// Error bounds how far the last Run may have misjudged any atom's slack.
func (p *Pass) Error() float32 {
	// A rounded atom is off by at most this length, and a row, at half the scale, by twice as much.
	off := float32(p.source.roundingLength()) / p.source.scale
	mass, terms := p.mass, float32(p.termCount)
	products := (3*off + 2*off*off) + mass*(2*off+off*off)
	// Half a step each: the row's product, the limit and every term. An entry of the
	// table has half as much, and the mirror of a negative correlation is one short.
	return products + (2+terms/2+mass/4)/p.source.Unit()
}

// Violated reports whether the last Run found an atom outside the tableau above its penalty.
func (p *Pass) Violated() bool { return p.violated != 0 }

// Admit gives the tableau the best atoms of a Run that found some violated.
func (p *Pass) Admit(t *Tableau, ridge []float32) bool {
	perUnit, most := 1/p.source.Unit(), admitted
	if !t.Reserve(most) {
		return false
	}
	for lanes := p.chosen; lanes != 0 && most > 0; lanes, most = lanes&(lanes-1), most-1 {
		lane := bits.TrailingZeros32(lanes) % Lanes
		atom := int32(p.block[lane])*Lanes + int32(lane)
		sign := float32(p.now[atom]&p.mirror[0]>>15 | 1)
		p.Add(t, atom, sign, float32(p.best[lane])*perUnit, ridge[atom])
	}
	t.Extend()
	return true
}

// Add gives the tableau one atom, for which it has room.
func (p *Pass) Add(t *Tableau, atom int32, sign, slack, ridge float32) {
	p.barred[atom] = int16(highestLimit + 1 + t.Size)
	t.add(atom, sign, slack, ridge)
}

// Lane returns an atom's lane in the tableau, or NoLane.
func (p *Pass) Lane(atom int32) int { return int(min(uint(p.barred[atom])-highestLimit-1, NoLane)) }

// AppendMembers appends the atoms of the tableau, in rising order.
func (p *Pass) AppendMembers(atoms []int32) []int32 {
	for atom := range int32(len(p.barred)) {
		if p.Lane(atom) != NoLane {
			atoms = append(atoms, atom)
		}
	}
	return atoms
}

// AppendNear appends, in rising order, all atoms that the last Run put within a margin, below 1, of their penalties or above them.
func (p *Pass) AppendNear(atoms []int32, margin float32) []int32 {
	p.floor = -int16(margin*p.source.Unit()) - 2
	near(p)
	// Two blocks at a time, as the end of each inner loop is a mispredicted branch.
	for i := 0; i < len(p.marks); i += 2 {
		for pair := uint64(p.marks[i]) | uint64(p.marks[i+1])<<Lanes; pair != 0; pair &= pair - 1 {
			atoms = append(atoms, int32(i*Lanes+bits.TrailingZeros64(pair)))
		}
	}
	return atoms
}

func (p *Pass) excess(atom int, limits []int16) int16 {
	c := p.now[atom]
	return int16(max(int(max(c, c^p.mirror[0]))-int(limits[atom]), math.MinInt16))
}

func passGo(p *Pass) {
	copy(p.now, p.first)
	for _, t := range p.terms[:p.termCount] {
		weight, now := int32(int16(t.weight)), p.now
		for j, entry := range p.table[t.row:][:len(now)] {
			now[j] -= int16((weight*int32(entry) + 1<<14) >> 15)
		}
	}
	p.violated, p.chosen = 0, 0
	for lane := range Lanes {
		p.best[lane], p.block[lane] = math.MinInt16, 0
		for atom := lane; atom < len(p.now); atom += Lanes {
			if excess := p.excess(atom, p.barred); excess > p.best[lane] {
				p.best[lane], p.block[lane] = excess, int16(atom/Lanes)
			}
		}
	}
	for lane, best := range &p.best {
		better := 0
		for _, other := range &p.best {
			better += int(uint32(int32(best)-int32(other)) >> 31)
		}
		if best > 0 {
			p.violated |= 1 << lane
		}
		if best > -nearEnough && better < admitted {
			p.chosen |= 1 << lane
		}
	}
}

func nearGo(p *Pass) {
	clear(p.marks)
	for atom := range p.now {
		if p.excess(atom, p.limits) > p.floor {
			p.marks[atom/Lanes] |= 1 << (atom % Lanes)
		}
	}
}
