package pivoting

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/internal/machine/memory"
)

const (
	// Atoms are admitted from up to nearEnough below their limits, and at most mostAdmitted at once.
	nearEnough, mostAdmitted = 64, 4 * Lanes
	// codeUnit stands for a coefficient of 1.
	codeUnit = 1 << 14
	// No limit is above highestLimit, and no correlation near it. The values over it name lanes of the tableau.
	highestLimit = math.MaxInt16 - MaxLanes
)

// Pass estimates the correlations of one row's residual with all atoms, as the row's own less those of
// the atoms in its code. The sums may wrap around, and are right if the residual is shorter than 2.
type Pass struct {
	// For each lane, the most that an atom outside the tableau stands above its limit.
	best [Lanes]int16
	// The highest of those, and the lowest of the wanted highest: each is the higher or lower of a pair.
	highest, lowest [2]int16
	wanted          int16
	floor           int16
	mirror          int32 // all ones if negative correlations count too

	mass, largest float32 // of the coefficients' sizes
	scale         float32 // of the limits
	pricing

	source         *Table
	gram           *gram // the table's, or own
	own            gram
	ownVersion     int
	now            []int16
	limits, barred []int16 // barred has the lanes of the tableau's atoms in place of their limits
	found          []int32
	marks          []uint32
}

// NewPass returns one goroutine's Pass.
func (t *Table) NewPass(signed bool) *Pass {
	p := &Pass{source: t, pricing: pricing{perUnit: 1 / t.unit()}, marks: make([]uint32, t.width/Lanes)}
	p.now, p.limits, p.barred = gatherable(t.width), memory.Aligned[int16](t.width), memory.Aligned[int16](t.width)
	if signed {
		p.mirror = -1
	}
	return p
}

// Start empties the tableau, and begins a row that has the given correlations, and whose penalties are scaled by perLength.
func (p *Pass) Start(t *Tableau, correlations []int16, penalties *Penalties, perLength float32) {
	p.gram = p.chooseGram()
	t.reset(p.gram)
	p.first, p.perLength = correlations[:len(p.now)], perLength
	p.setLimits(penalties)
}

func (p *Pass) setLimits(penalties *Penalties) {
	// Without their last bits, rows of one length have the same scale.
	scale := math.Float32frombits((math.Float32bits(p.perLength) + 1<<5) &^ (1<<6 - 1))
	if p.take(penalties) || scale != p.scale {
		p.scale = scale
		narrow(asPairs(p.limits), penalties.even[:len(p.now)/2], penalties.odd, scale*p.source.unit(), highestLimit)
	}
	copy(p.barred, p.limits)
}

func (p *Pass) chooseGram() *gram {
	table := p.source
	if !table.filled.Load() && table.WorthFilling(0) {
		_ = table.Fill(context.Background(), 1) // only the context could fail it
	}
	if table.filled.Load() {
		return &table.whole
	}
	if p.ownVersion != table.version {
		p.ownVersion = table.version
		p.own.clear(table.count)
	}
	return &p.own
}

// Run rounds the tableau's code to the fixed point, and estimates the correlations for it. It is Unstable if a coefficient is out of range.
func (p *Pass) Run(t *Tableau, _ float32) Status {
	p.wanted = int16(min(12+t.activeCount/4, 24)) // the more a pass costs, the more it should admit
	pass(p, t)
	if p.largest < 2 {
		return Settled
	}
	return Unstable
}

// Error bounds how far the last Run may have misjudged any atom's slack.
func (p *Pass) Error(t *Tableau) float32 {
	// A rounded atom is off by at most this length, and a row, at half the scale, by twice as much.
	off := p.source.atomError
	products := (3*off + 2*off*off) + p.mass*(2*off+off*off)
	// Half a step each: the row's product, the limit, its scale and every term. An entry
	// of the table has half as much, and the mirror of a negative correlation is one short.
	return products + (2.5+float32(t.activeCount)/2+p.mass/4)*p.perUnit
}

// Mass returns the sum of the sizes of the last Run's coefficients.
func (p *Pass) Mass() float32 { return p.mass }

// Violated reports whether the last Run found an atom outside the tableau above its penalty.
func (p *Pass) Violated() bool { return p.top() > 0 }

func (p *Pass) top() int16 { return max(p.highest[0], p.highest[1]) }

// Admit gives the tableau the best atoms of a Run that found some violated. The
// lanes' best only set the bar, in place of a sort: all atoms that reach it are taken.
func (p *Pass) Admit(t *Tableau) bool {
	p.found = p.appendExceeding(p.found[:0], p.barred, max(min(p.lowest[0], p.lowest[1]), -nearEnough)-1)
	if len(p.found) > mostAdmitted { // ties, or good atoms that crowd into a few lanes
		p.found = p.appendExceeding(p.found[:0], p.barred, p.top()-1)
	}
	atoms := p.found[:min(len(p.found), mostAdmitted)]
	if !t.reserve(len(atoms)) {
		return false
	}
	barred, lanes := p.barred, t.atom[t.Size:][:len(atoms)]
	for i, atom := range atoms {
		if barred[atom] >= highestLimit { // only sums that have wrapped around reach so far
			return false
		}
		lanes[i], barred[atom] = atom, int16(highestLimit+1+t.Size+i)
	}
	p.fillLanes(t, t.Size+len(atoms))
	return true
}

// Add gives the tableau one atom, if it has room, and returns its lane.
func (p *Pass) Add(t *Tableau, atom int32) (lane uint, ok bool) {
	if !t.reserve(1) {
		return 0, false
	}
	lane = uint(t.Size)
	t.atom[lane], p.barred[atom] = atom, int16(highestLimit+1+lane)
	p.fillLanes(t, t.Size+1)
	return lane, true
}

func (p *Pass) fillLanes(t *Tableau, end int) {
	first := t.Size
	t.Size = end
	admit(p, t, first)
	t.extendFrom(first)
}

// Lane returns an atom's lane in the tableau, if it has one.
func (p *Pass) Lane(atom int32) (lane uint, ok bool) {
	lane = uint(p.barred[atom]) - highestLimit - 1
	return lane, lane < MaxLanes
}

// AppendNear appends the atoms that the last Run put within a margin, below 1, of their penalties or above them. It may leave out the active ones.
func (p *Pass) AppendNear(atoms []int32, margin float32, t *Tableau) []int32 {
	now := p.now
	for _, lane := range t.Active() {
		now[t.atom[uint(lane)%MaxLanes]] = 0
	}
	return p.appendExceeding(atoms, p.limits, -int16(margin*p.source.unit())-2)
}

func (p *Pass) appendExceeding(atoms []int32, limits []int16, floor int16) []int32 {
	p.floor = floor
	exceeding(p, limits)
	// Two blocks at a time. One loop takes all their bits, as the end of a loop for each would be mispredicted.
	var words [scan.MaxGramAtoms / 64]uint64
	var firsts [len(words)]int32
	n := uint(0)
	for marks, first := p.marks, int32(0); len(marks) >= 2; marks, first = marks[2:], first+2*Lanes {
		word := uint64(marks[0]) | uint64(marks[1])<<Lanes
		words[n%uint(len(words))], firsts[n%uint(len(words))] = word, first
		n += uint((word | -word) >> 63)
	}
	for i := uint(0); i < n; {
		at := i % uint(len(words))
		word := words[at]
		atoms = append(atoms, firsts[at]+int32(bits.TrailingZeros64(word)))
		word &= word - 1
		words[at], i = word, i+1-uint((word|-word)>>63)
	}
	return atoms
}

func (p *Pass) excess(atom int, limits []int16) int16 {
	c := p.now[atom]
	return int16(max(int(max(c, c^int16(p.mirror)))-int(limits[atom]), math.MinInt16))
}

func passGo(p *Pass, t *Tableau) {
	for lane, z := range t.z[:t.Size] {
		t.z[lane] = float32(math.RoundToEven(float64(z)*codeUnit)) / codeUnit
	}
	copy(p.now, p.first)
	p.mass, p.largest = 0, 0
	for _, lane := range t.Active() {
		z := t.z[lane]
		p.mass, p.largest = p.mass+max(z, -z), max(p.largest, z, -z)
		weight, now := int32(int16(int32(z*codeUnit))), p.now
		for j, entry := range p.gram.entries[t.row[lane]:][:len(now)] {
			now[j] -= int16((weight*int32(entry) + 1<<14) >> 15)
		}
	}
	for lane := range Lanes {
		p.best[lane] = math.MinInt16
		for atom := lane; atom < len(p.now); atom += Lanes {
			p.best[lane] = max(p.best[lane], p.excess(atom, p.barred))
		}
	}
	rising := p.best
	slices.Sort(rising[:])
	highest, lowest := rising[Lanes-1], rising[Lanes-p.wanted]
	p.highest, p.lowest = [2]int16{highest, highest}, [2]int16{lowest, lowest}
}

func admitGo(p *Pass, t *Tableau, first int) {
	for lane := first; lane < t.Size; lane++ {
		atom := t.atom[lane]
		t.open(uint(lane), atom, atom, &p.pricing)
		t.row[lane] = p.gram.starts[atom]
		c := int32(p.now[atom])
		t.SetSlack(uint(lane), uint32(c&p.mirror), float32(max(c, (c^p.mirror)-p.mirror))*p.perUnit-t.penalty[lane])
	}
}

func exceedingGo(p *Pass, limits []int16) {
	clear(p.marks)
	for atom := range p.now {
		if p.excess(atom, limits) > p.floor {
			p.marks[atom/Lanes] |= 1 << (atom % Lanes)
		}
	}
}
