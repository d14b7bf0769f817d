package fixed

import (
	"math"

	"github.com/sparselex/sparselex/kernels"
)

const (
	// MaxLanes bounds the atoms of a tableau.
	MaxLanes = 1024
	// Threshold is the least violation that is worth a pivot: 2⁻¹⁹, or leastKey as the bits of a float32.
	Threshold, leastKey = 0x1p-19, (127 - 19) << 23
	// leastPivot is the bits of 2⁻¹⁰. An atom whose squared distance from the active atoms' span is less needs more than 16 bits.
	leastPivot = (127 - 10) << 23

	group = 16 // kernels take so many lanes at a time, and may write past the last
	// extend looks at this many pivots past the last.
	sparePivots = 3
	maxPivots   = 2 * MaxLanes
	// The arrays' odd size keeps them out of each other's places in the cache.
	laneRoom = MaxLanes + 5*group
)

// Status says why a round of pivots ended.
type Status int

// The statuses.
const (
	Settled    Status = iota // no lane is violated
	Full                     // too many pivots; they may be cycling
	Unstable                 // an atom lies almost in the span of the active ones
	missingRow               // the table lacks the row of lane wanted
)

// Tableau solves the lasso on a growing set of atoms, one in each lane, by principal pivots: the
// most violated lane changes sides, be it an unused atom above its penalty or a coefficient of
// the wrong sign. The tableau itself is never stored. Its row j is the Gram matrix's, less
// v·v[j]·inverse for the vector v of each pivot so far, and less 2 at j while j is active.
type Tableau struct {
	// Z has an active lane's coefficient, and another's correlation less its penalty, both with the lane's sign.
	Z     [laneRoom]float32
	Drift [laneRoom]float32 // see Correct
	Atom  [laneRoom]int32

	side  [laneRoom]float32 // −1 while active, or else 1
	extra [laneRoom]float32 // the ridge less 1, which a pivot's vector has at its own lane
	row   [laneRoom]int32   // in the table, or −1
	// A lane's key, (Z ^ flip) & keep | number, orders like its violation and ends in its number.
	flip, keep, number [laneRoom]uint32
	impulse            [2 * MaxLanes]float32 // 1 at MaxLanes

	inverse   [maxPivots]float32
	pivotLane [maxPivots + sparePivots]int32

	// The active lanes, in no order, and where each lane is among them, or −1.
	active, place [MaxLanes]int16
	activeCount   int

	Size, Pivots int
	extended     int // the lanes that the vectors cover
	source       *Table
	table        []int16
	vectors      []float32
	scaled       []float32 // extend's room for a group of each vector
	stride, room int       // of vectors, in lanes and in pivots
	wanted       int
	perUnit      float32 // of the table
	value        float32 // of Z, at the pivot in hand
}

// NewTableau returns one goroutine's Tableau.
func (t *Table) NewTableau() *Tableau {
	b := &Tableau{source: t, table: t.gram, perUnit: 1 / float32(t.one)}
	for lane := range b.number {
		b.number[lane] = uint32(lane)
	}
	b.impulse[MaxLanes] = 1
	b.grow(7 * group)
	return b
}

// Reset empties the tableau.
func (t *Tableau) Reset() {
	clear(t.keep[:t.Size])
	t.Size, t.Pivots, t.activeCount, t.extended = 0, 0, 0, 0
}

// Active returns the lanes whose atoms are in the code.
func (t *Tableau) Active() []int16 { return t.active[:t.activeCount] }

// IsActive reports whether a lane's atom is in the code.
func (t *Tableau) IsActive(lane uint) bool { return t.place[lane] >= 0 }

// Coefficient returns an active lane's. It first clears one of the wrong sign, which was too small for a pivot.
func (t *Tableau) Coefficient(lane int16) float32 {
	z := &t.Z[uint(lane)%MaxLanes]
	if int32(math.Float32bits(*z)^t.flip[uint(lane)%MaxLanes]) >= 0 {
		*z = 0
	}
	return *z
}

// Signed returns a size with the sign that an active lane's coefficient is to have.
func (t *Tableau) Signed(lane int16, size float32) float32 {
	return math.Float32frombits(math.Float32bits(-size) ^ t.flip[uint(lane)%MaxLanes])
}

// PivotAtom returns the atom of a pivot.
func (t *Tableau) PivotAtom(p int) int32 { return t.Atom[t.pivotLane[p]] }

// ClearDrift sets Drift to zero.
func (t *Tableau) ClearDrift() { clear(t.Drift[:t.stride]) }

// Reserve makes room for so many more lanes, and reports whether it could.
func (t *Tableau) Reserve(lanes int) bool {
	needed := t.Size + lanes + group
	if needed > t.stride && needed <= MaxLanes {
		t.grow(min(roundUp(needed*3/2, 2*group), MaxLanes) + group)
	}
	return needed <= MaxLanes
}

func (t *Tableau) grow(stride int) {
	old, oldStride := t.vectors, t.stride
	t.stride, t.vectors = stride, aligned[float32]((pivotBudget(stride)+sparePivots)*stride)
	t.scaled = aligned[float32](pivotBudget(stride) * group)
	for p := range t.Pivots {
		copy(t.vector(p), old[p*oldStride:][:oldStride])
	}
}

// pivotBudget is over twice what rows take, unless they cycle.
func pivotBudget(lanes int) int { return min(2*lanes+group, maxPivots) }

func (t *Tableau) vector(p int) []float32 { return t.vectors[p*t.stride:][:t.stride] }

// add takes an atom's row and its ridge. The caller sets its slack.
func (t *Tableau) add(atom, row int32, ridge float32) (lane uint) {
	lane = uint(t.Size) % MaxLanes
	t.Atom[lane], t.row[lane], t.place[lane] = atom, row, -1
	t.side[lane], t.extra[lane], t.keep[lane] = 1, ridge-1, math.MaxUint32-(MaxLanes-1)
	t.Size++
	return lane
}

// SetSlack says of an unused lane how far its correlation, negated if sign has its top bit set, stands above its penalty.
func (t *Tableau) SetSlack(lane uint, sign uint32, slack float32) {
	sign &= 1 << 31
	t.Z[lane], t.flip[lane] = math.Float32frombits(math.Float32bits(slack)^sign), sign
}

// Extend carries the pivots so far over to the lanes that were added since the last call.
func (t *Tableau) Extend() {
	for first := t.extended; first < t.Size && t.Pivots > 0; first += group {
		extend(t, first)
	}
	t.extended, t.room = t.Size, pivotBudget(t.Size)
}

// Settle pivots until no lane is violated.
func (t *Tableau) Settle() Status {
	first := t.Pivots
	status := pivot(t)
	for ; status == missingRow; status = pivot(t) {
		atom := t.Atom[t.wanted]
		t.source.fillRow(int(atom))
		t.row[t.wanted] = t.source.starts[atom].Load()
	}
	t.listActive(t.pivotLane[first:t.Pivots])
	return status
}

// listActive moves the lanes of some pivots into the list of active ones, or out of it.
func (t *Tableau) listActive(lanes []int32) {
	n := uint(t.activeCount)
	for _, lane := range lanes {
		place := &t.place[uint(lane)%MaxLanes]
		if *place < 0 {
			t.active[n%MaxLanes], *place = int16(lane), int16(n)
			n++
			continue
		}
		n--
		last := t.active[n]
		t.active[*place], t.place[last] = last, *place
		*place = -1
	}
	t.activeCount = int(n)
}

// Correct takes a Newton step. Drift must hold how far each active lane's
// correlation is from optimal, and zero for other lanes. It is overwritten.
func (t *Tableau) Correct() { correct(t) }

func (t *Tableau) gather(dst []float32, lane, first int) {
	row := t.table[t.row[lane]:]
	for i, atom := range t.Atom[first:][:len(dst)] {
		dst[i] = float32(row[atom]) * t.perUnit
	}
}

// eliminate takes the first count pivots out of dst, which is a lane's row of the Gram matrix from lane first on.
func (t *Tableau) eliminate(dst []float32, lane, first, count int) {
	for q := range count {
		earlier := t.vector(q)
		kernels.Axpy(-earlier[lane]*t.inverse[q], earlier[first:][:len(dst)], dst)
	}
}

func pivotGo(t *Tableau) Status {
	for {
		var key int32
		for lane, z := range t.Z[:t.Size] {
			key = max(key, int32((math.Float32bits(z)^t.flip[lane])&t.keep[lane]|t.number[lane]))
		}
		lane := int(key % MaxLanes)
		t.wanted = lane
		switch {
		case key < leastKey:
			return Settled
		case t.row[lane] < 0:
			return missingRow
		case t.Pivots >= t.room:
			return Full
		}
		v := t.vector(t.Pivots)[:t.Size]
		t.gather(v, lane, 0)
		v[lane] += t.extra[lane]
		t.eliminate(v, lane, 0, t.Pivots)
		diagonal := v[lane] + t.side[lane]
		if int32(math.Float32bits(diagonal*t.side[lane])) < leastPivot {
			return Unstable
		}
		kernels.Axpy(-t.Z[lane]/diagonal, v, t.Z[:t.Size])
		t.side[lane], t.flip[lane] = -t.side[lane], t.flip[lane]^1<<31
		t.inverse[t.Pivots], t.pivotLane[t.Pivots] = 1/diagonal, int32(lane)
		t.Pivots++
	}
}

func extendGo(t *Tableau, first int) {
	for p, lane := range t.pivotLane[:t.Pivots] {
		v := t.vector(p)[first:][:group]
		t.gather(v, int(lane), first)
		t.eliminate(v, int(lane), first, p)
	}
}

func correctGo(t *Tableau) {
	drift := t.Drift[:t.Size]
	for p, lane := range t.pivotLane[:t.Pivots] {
		kernels.Axpy(-drift[lane]*t.inverse[p], t.vector(p)[:t.Size], drift)
	}
	kernels.Axpy(1, drift, t.Z[:t.Size])
}
