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
type Penalties struct {
	even, odd []float32
	version   int
}

// Set takes a penalty for each atom, and +Inf for one that must not be used.
func (p *Penalties) Set(penalties []float32) {
	p.version++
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
	ones [Lanes]int16 // for a kernel that has no register to spare
	// For each lane, the most that an atom outside the tableau stands above its limit, and that atom's block.
	best, block      [Lanes]int16
	violated, chosen uint32 // lanes; the second holds only if the first has any
	floor            int16
	mirror           int32 // all ones if negative correlations count too

	source            *Table
	table, first, now []int16
	limits, barred    []int16 // barred has the lanes of the tableau's atoms in place of their limits
	marks             []uint32
	scale             float32 // of the limits
	version           int     // of their penalties
	termCount         int
	terms             *[MaxLanes]term
}

// NewPass returns one goroutine's Pass.
func (t *Table) NewPass(signed bool) *Pass {
	p := &Pass{source: t, table: t.gram, terms: new([MaxLanes]term), marks: make([]uint32, t.width/Lanes)}
	p.now, p.limits, p.barred = aligned[int16](t.width), aligned[int16](t.width), aligned[int16](t.width)
	for lane := range p.ones {
		p.ones[lane] = 1
	}
	if signed {
		p.mirror = -1
	}
	return p
}

// Start begins a row that has the given correlations, and was scaled by perLength.
func (p *Pass) Start(correlations []int16, penalties *Penalties, perLength float32) {
	p.first = correlations[:len(p.now)]
	// Without their last bits, rows of one length have the same scale.
	scale := math.Float32frombits((math.Float32bits(perLength) + 1<<5) &^ (1<<6 - 1))
	if scale != p.scale || penalties.version != p.version {
		p.scale, p.version = scale, penalties.version
		narrow(asPairs(p.limits), penalties.even[:len(p.now)/2], penalties.odd, scale*p.source.Unit(), highestLimit)
	}
	copy(p.barred, p.limits)
}

// Run estimates the correlations for the tableau's code, as RoundCode leaves it. It fails if a coefficient is out of range.
func (p *Pass) Run(t *Tableau) bool {
	var outside uint32
	active := t.Active()
	terms := p.terms[:len(active)]
	for i, lane := range active {
		weight := toCodeUnits(t.Z[uint(lane)%MaxLanes])
		terms[i] = term{t.row[uint(lane)%MaxLanes], uint32(uint16(weight)) * 0x10001}
		outside |= uint32(weight + 1<<15)
	}
	if outside >= 1<<16 {
		return false
	}
	p.termCount = len(terms)
	pass(p)
	return true
}

// toCodeUnits rounds by adding a number so large that no fraction is left. Anything out of range stays so.
func toCodeUnits(z float32) int32 {
	const large = 1.5 * (1 << 23) / codeUnit
	return int32(math.Float32bits(z+large) - math.Float32bits(large))
}

// RoundCode makes the tableau's coefficients the very ones that the last Run
// used, and bounds how far that Run may have misjudged any atom's slack.
func (p *Pass) RoundCode(t *Tableau) (bound float32) {
	var sizes int32
	for i, lane := range t.Active() {
		weight := int32(p.terms[uint(i)%MaxLanes].weight) >> 16
		t.Z[uint(lane)%MaxLanes], sizes = float32(weight)/codeUnit, sizes+max(weight, -weight)
	}
	// A rounded atom is off by at most this length, and a row, at half the scale, by twice as much.
	off := float32(p.source.roundingLength()) / p.source.scale
	mass, terms := float32(sizes)/codeUnit, float32(p.termCount)
	products := (3*off + 2*off*off) + mass*(2*off+off*off)
	// Half a step each: the row's product, the limit, its scale and every term. An entry
	// of the table has half as much, and the mirror of a negative correlation is one short.
	return products + (2.5+terms/2+mass/4)/p.source.Unit()
}

// Violated reports whether the last Run found an atom outside the tableau above its penalty.
func (p *Pass) Violated() bool { return p.violated != 0 }

// Admit gives the tableau the best atoms of a Run that found some violated.
func (p *Pass) Admit(t *Tableau, ridge []float32) bool {
	if !t.Reserve(Lanes) {
		return false
	}
	perUnit, starts := 1/p.source.Unit(), p.source.starts
	ridge, now, barred := ridge[:len(starts)], p.now[:len(starts)], p.barred[:len(starts)]
	for chosen := p.chosen; chosen != 0; chosen &= chosen - 1 {
		i := uint(bits.TrailingZeros32(chosen)) % Lanes
		atom := uint(p.block[i])*Lanes + i
		if barred[atom] > highestLimit { // only sums that have wrapped around reach a member's mark
			return false
		}
		lane := t.add(int32(atom), starts[atom].Load(), ridge[atom])
		t.SetSlack(lane, uint32(int32(now[atom])&p.mirror), float32(p.best[i])*perUnit)
		barred[atom] = int16(highestLimit + 1 + lane)
	}
	t.Extend()
	return true
}

// Add gives the tableau one atom, if it has room, and returns its lane.
func (p *Pass) Add(t *Tableau, atom int32, ridge float32) (lane uint, ok bool) {
	if !t.Reserve(1) {
		return 0, false
	}
	lane = t.add(atom, p.source.starts[atom].Load(), ridge)
	p.barred[atom], t.Drift[lane] = int16(highestLimit+1+lane), 0
	return lane, true
}

// Lane returns an atom's lane in the tableau, if it has one.
func (p *Pass) Lane(atom int32) (lane uint, ok bool) {
	lane = uint(p.barred[atom]) - highestLimit - 1
	return lane, lane < MaxLanes
}

// AppendNear appends the atoms that the last Run put within a margin, below 1, of their penalties or above them. It may leave out the active ones.
func (p *Pass) AppendNear(atoms []int32, margin float32, active []int32) []int32 {
	for _, atom := range active {
		p.now[atom] = 0
	}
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
	return int16(max(int(max(c, c^int16(p.mirror)))-int(limits[atom]), math.MinInt16))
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
