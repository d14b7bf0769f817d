package pivoting

import (
	"cmp"
	"math"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/kernels"
)

const (
	// leastAdmitted is three times what the table admits, as such a pass costs far more than a pivot.
	leastAdmitted = 48
	// Atoms are admitted from so far below their penalties.
	nearSlack = 0.003
	// A list goes so much deeper than it must, and so outlasts the entry of the last few atoms.
	spareDepth = 0.008
)

// ScreenedPass is a Pass over too many atoms for a table. An 8-bit product, which many rows share, shortlists the atoms near their
// penalties, and those are measured in 16 bits. One product serves for as long as the residual stays nearer than its list reaches.
type ScreenedPass struct {
	pricing
	List scan.Shortlist

	source    *Table
	screen    *scan.Screen
	residual  *Residual
	signed    bool
	isFresh   bool      // no Run has seen the list
	values    []float32 // of the residual
	seen      []float32 // and those of the list's
	halves    []float32
	seenScale float32
	highest   float32 // of the penalties, or 0 until it is needed
	mass      float32

	vectors    rounded // the residual and the row
	padding    []float32
	crossing   crossing
	firstLanes int // that have their correlation with the row

	near     []scan.Candidate // what the last Run measured
	chosen   []scan.Candidate
	atoms    []int32
	now      []int16 // the correlations of near
	violated bool
	members  atomSet // of the tableau
	used     atomSet // empty between calls
	tableau  *Tableau
}

// NewScreenedPass returns one row's pass. The screen has the table's atoms, and the residual is that row's.
func (t *Table) NewScreenedPass(screen *scan.Screen, residual *Residual, signed bool) *ScreenedPass {
	p := &ScreenedPass{source: t, screen: screen, residual: residual, signed: signed, crossing: t.newCrossing()}
	p.perUnit, p.first, p.members, p.used = 1/t.unit(), make([]int16, laneRoom), make(atomSet, t.width/64), make(atomSet, t.width/64)
	p.vectors, p.values, p.seen = newRounded(2, t.dim), memory.Aligned[float32](len(residual.Values)), memory.Aligned[float32](len(residual.Values))
	p.padding, p.halves = p.vectors.newPadding(), memory.Aligned[float32](2*p.vectors.stride)
	return p
}

// Start empties the tableau, and begins the residual's row. The penalties are padded like the screen.
func (p *ScreenedPass) Start(t *Tableau, penalties *Penalties, perLength float32) {
	clear(p.members)
	t.reset(&t.own)
	p.tableau, p.perLength, p.seenScale, p.firstLanes, p.isFresh, p.List.Floor = t, perLength, perLength, 0, false, 0
	clear(p.seen)
	p.Relimit(t, penalties)
}

// Relimit is that of Pass.
func (p *ScreenedPass) Relimit(_ *Tableau, penalties *Penalties) {
	if p.take(penalties) {
		p.penalty, p.highest = p.penalty[:scan.Pad(p.source.count)], 0
	}
}

// Run measures the best atoms or, if it finds none of those violated, all that may be within reach of their penalties.
// It is Waiting if List must first be swept.
func (p *ScreenedPass) Run(t *Tableau, reach float32) Status {
	list, isFresh := &p.List, p.isFresh
	if p.isFresh = false; !isFresh && !p.follow(t) {
		return Unstable
	}
	reach += p.blur() + p.distanceFromSeen()
	if isFresh {
		if p.measure(p.bestOf(list.Candidates, wanted(t))); p.violated {
			return Settled
		}
	}
	switch {
	case list.Floor+list.Bound < -reach:
		p.measure(p.unusedAbove(t, -(list.Bound + reach)))
		return Settled
	case isFresh: // atoms that only seemed violated have crowded out the others
		p.ask(reach, p.source.width)
	default:
		p.ask(reach-p.distanceFromSeen(), wanted(t)+t.activeCount)
	}
	return Waiting
}

func wanted(t *Tableau) int { return max(leastAdmitted, t.activeCount) }

// follow works out the code's residual from the rounded atoms, which are at hand. It fails if that is too long for 16 bits.
func (p *ScreenedPass) follow(t *Tableau) bool {
	dim, atoms := p.source.dim, &p.source.atoms
	low, high := p.halves[:atoms.stride], p.halves[atoms.stride:]
	reconstruct(low, high, t)
	clear(p.values)
	kernels.Axpy(p.residual.perLength, p.residual.x, p.values)
	kernels.Axpy(-0x1p-16/p.source.scale, low[:atoms.pairs], p.values[:atoms.pairs])
	kernels.Axpy(-0x1p-16/p.source.scale, high[:dim-atoms.pairs], p.values[atoms.pairs:dim])
	p.vectors.set(0, p.values[:dim], p.source.scale/2, p.padding)
	p.mass = 0
	for _, lane := range t.Active() {
		p.mass += max(t.z[lane], -t.z[lane])
	}
	return kernels.Dot(p.values, p.values) <= 2
}

// blur bounds how far that residual is from the true one.
func (p *ScreenedPass) blur() float32 { return p.mass*p.source.atomError + 1e-5*(1+p.mass) }

// distanceFromSeen bounds how far any slack has risen since the list was made.
func (p *ScreenedPass) distanceFromSeen() float32 {
	difference := append(p.halves[:0], p.seen...)
	kernels.Axpy(-1, p.values, difference)
	distance := float32(math.Sqrt(float64(kernels.Dot(difference, difference))))
	if p.perLength < p.seenScale {
		if p.highest == 0 {
			p.highest = p.penalties.highest()
		}
		distance += (p.seenScale - p.perLength) * p.highest
	}
	return distance
}

func (p *ScreenedPass) ask(reach float32, enough int) {
	copy(p.seen, p.values)
	p.seenScale, p.isFresh = p.perLength, true
	p.List.Ask(p.screen, p.seen, scan.Wish{Penalty: p.penalty, Scale: p.perLength, Signed: p.signed, Depth: reach + spareDepth, Enough: enough})
}

// bestOf returns about so many candidates outside the tableau, of those that are near their penalties.
func (p *ScreenedPass) bestOf(candidates []scan.Candidate, wanted int) []scan.Candidate {
	p.chosen = p.members.without(scan.KeepAbove(p.chosen, candidates, -nearSlack))
	if len(p.chosen) > wanted {
		p.chosen = scan.KeepAbove(p.chosen, p.chosen, scan.Bar(p.chosen, -nearSlack, wanted))
	}
	return p.chosen
}

// unusedAbove returns the candidates outside the code whose slack is above a bar.
func (p *ScreenedPass) unusedAbove(t *Tableau, bar float32) []scan.Candidate {
	for _, lane := range t.Active() {
		p.used.add(t.atom[lane])
	}
	p.chosen = p.used.without(scan.KeepAbove(p.chosen, p.List.Candidates, bar))
	for _, lane := range t.Active() {
		p.used[t.atom[lane]/64] = 0
	}
	return p.chosen
}

// atomSet has a bit for each atom.
type atomSet []uint64

func (s atomSet) add(atom int32)     { s[atom/64] |= 1 << (uint(atom) % 64) }
func (s atomSet) bit(atom int32) int { return int(s[uint(atom)/64] >> (uint(atom) % 64) & 1) }

func (s atomSet) without(candidates []scan.Candidate) []scan.Candidate {
	n := 0
	for _, c := range candidates {
		candidates[n] = c
		n += 1 - s.bit(c.Atom)
	}
	return candidates[:n]
}

// correlate leaves the residual's correlations with some candidates in now.
func (p *ScreenedPass) correlate(candidates []scan.Candidate) {
	n := len(candidates)
	p.atoms, p.now = memory.Resize(p.atoms, n+3), memory.Resize(p.now, n+3)
	for i, c := range candidates {
		p.atoms[i] = c.Atom
	}
	p.crossing.one(p.now, p.vectors.row(0), p.atoms[:n])
}

// measure makes some candidates near, with their slacks in 16 bits.
func (p *ScreenedPass) measure(candidates []scan.Candidate) {
	p.correlate(candidates)
	p.near, p.violated = append(p.near[:0], candidates...), false
	for i := range p.near {
		c := &p.near[i]
		_, c.Slack = p.slackOf(c.Atom, p.now[i])
		p.violated = p.violated || c.Slack > 0 && p.members.bit(c.Atom) == 0
	}
}

func (p *ScreenedPass) slackOf(atom int32, correlation int16) (sign uint32, slack float32) {
	c := int32(correlation)
	if p.signed {
		sign, c = uint32(c), max(c, -c)
	}
	return sign, float32(c)*p.perUnit - p.penalty[atom]*p.perLength
}

// Violated is that of Pass.
func (p *ScreenedPass) Violated() bool { return p.violated }

// Mass is that of Pass.
func (p *ScreenedPass) Mass() float32 { return p.mass }

// Error bounds how far the last Run may have misjudged the slack of an atom that it measured.
func (p *ScreenedPass) Error(*Tableau) float32 {
	off := p.source.atomError // and twice that for the residual, which is no longer than √2
	return 3.5*off + 2*off*off + p.perUnit + p.blur()
}

// AppendNear is that of Pass, for a margin within the last Run's reach and Error.
func (p *ScreenedPass) AppendNear(atoms []int32, margin float32, _ *Tableau) []int32 {
	for _, c := range p.near {
		if c.Slack > -margin {
			atoms = append(atoms, c.Atom)
		}
	}
	return atoms
}

// Admit is that of Pass.
func (p *ScreenedPass) Admit(t *Tableau) bool {
	chosen := p.bestOf(p.near, wanted(t))
	if len(chosen) > 2*wanted(t) { // ties
		slices.SortStableFunc(chosen, func(a, b scan.Candidate) int { return cmp.Compare(b.Slack, a.Slack) })
		chosen = chosen[:2*wanted(t)]
	}
	return p.admit(t, chosen)
}

// Add is that of Pass.
func (p *ScreenedPass) Add(t *Tableau, atom int32) (lane uint, ok bool) {
	return uint(t.Size), p.admit(t, append(p.chosen[:0], scan.Candidate{Atom: atom}))
}

func (p *ScreenedPass) admit(t *Tableau, chosen []scan.Candidate) bool {
	if !t.reserve(len(chosen)) {
		return false
	}
	p.correlate(chosen)
	first := t.Size
	for i, c := range chosen {
		lane := uint(first + i)
		p.members.add(c.Atom)
		t.open(lane, c.Atom, int32(lane), &p.pricing)
		sign, slack := p.slackOf(c.Atom, p.now[i])
		t.SetSlack(lane, sign, slack)
	}
	t.Size += len(chosen)
	for lane := t.Size; lane < t.Size+group; lane++ { // the lanes past the last must never count
		t.side[lane], t.keep[lane], t.column[lane] = 1, 0, 0
	}
	t.extendRows(first)
	t.extendFrom(first)
	return true
}

// Lane is that of Pass.
func (p *ScreenedPass) Lane(atom int32) (lane uint, ok bool) {
	if p.members.bit(atom) == 0 {
		return 0, false
	}
	return uint(slices.Index(p.tableau.atom[:], atom)), true
}

// Stand is that of Pass.
func (p *ScreenedPass) Stand(t *Tableau) Standing {
	if p.firstLanes == 0 {
		p.vectors.set(1, p.residual.x[:p.source.dim], p.source.scale/2*p.residual.perLength, p.padding)
	}
	p.crossing.one(p.first[p.firstLanes:], p.vectors.row(1), t.atom[p.firstLanes:t.Size])
	p.firstLanes = t.Size
	return p.pricing.Stand(t)
}
