package pivoting

import (
	"math"

	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/internal/machine/memory"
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

// Status says why a round of pivots, or a pass, ended.
type Status int

// The statuses.
const (
	Settled    Status = iota // no lane is violated
	Full                     // too many pivots; they may be cycling
	Unstable                 // an atom lies almost in the span of the active ones
	missingRow               // the table lacks the row of lane wanted
	Waiting                  // for a product
)

// Tableau solves the lasso on a growing set of atoms, one in each lane, by principal pivots: the
// most violated lane changes sides, be it an unused atom above its penalty or a coefficient of
// the wrong sign. The tableau itself is never stored. Its row j is the Gram matrix's, less
// v·v[j]·inverse for the vector v of each pivot so far, and less 2 at j while j is active.
type Tableau struct {
	// z has an active lane's coefficient, and another's correlation less its penalty, both with the lane's sign.
	z       [laneRoom]float32
	drift   [laneRoom]float32 // how far an active lane's correlation is from optimal
	atom    [laneRoom]int32
	row     [laneRoom]int32   // in the gram, or −1
	column  [laneRoom]int32   // in its rows
	side    [laneRoom]float32 // −1 while active, or else 1
	penalty [laneRoom]float32
	extra   [laneRoom]float32 // the ridge less 1, which a pivot's vector has at its own lane
	weight  [laneRoom]uint32  //nolint:unused // the assembly's: z as the last pass took it, twice over
	// The active lanes, in no order, and where each lane is among them, or −1.
	active, place [laneRoom]int32
	// A lane's key, (z ^ flip) & keep | number, orders like its violation and ends in its number.
	flip, keep, number [laneRoom]uint32
	impulse            [2 * MaxLanes]float32 // 1 at MaxLanes

	inverse   [maxPivots]float32
	pivotLane [maxPivots + sparePivots]int32

	Size, Pivots int
	activeCount  int
	source       *Table
	gram         *gram
	own          gram // past scan.MaxGramAtoms: a row and a column for each lane
	crossing     crossing
	pivoted      []int32
	vectors      []float32
	scaled       []float32 // extend's room for a group of each vector
	stride, room int       // of vectors, in lanes and in pivots
	ahead        int       // the bytes of a pivot's row to prefetch
	signed       bool
	wanted       int
	perUnit      float32 // of the table
	value        float32 //nolint:unused // the assembly's: z at the pivot in hand
}

// NewTableau returns one goroutine's Tableau.
func (t *Table) NewTableau(signed bool) *Tableau {
	b := &Tableau{source: t, signed: signed, crossing: t.newCrossing(), perUnit: 1 / float32(t.one)}
	for lane := range b.number {
		b.number[lane] = uint32(lane)
	}
	if t.width <= 2048 { // a longer row would push out what the pivots need
		b.ahead = 2 * t.width
	}
	b.impulse[MaxLanes] = 1
	b.grow(7 * group)
	return b
}

func (t *Tableau) reset(rows *gram) { t.Size, t.Pivots, t.activeCount, t.gram = 0, 0, 0, rows }

// Active returns the lanes whose atoms are in the code.
func (t *Tableau) Active() []int32 { return t.active[:t.activeCount] }

// Entry returns an active lane's atom and coefficient.
func (t *Tableau) Entry(lane int32) (atom int32, coefficient float32) {
	return t.atom[uint(lane)%MaxLanes], t.z[uint(lane)%MaxLanes]
}

// IsActive reports whether a lane's atom is in the code.
func (t *Tableau) IsActive(lane uint) bool { return t.place[lane] >= 0 }

// PivotAtom returns the atom of a pivot.
func (t *Tableau) PivotAtom(p int) int32 { return t.atom[t.pivotLane[p]] }

// reserve makes room for so many more lanes, and reports whether it could.
func (t *Tableau) reserve(lanes int) bool {
	needed := t.Size + lanes + group
	if needed > t.stride && needed <= MaxLanes {
		t.grow(min(memory.RoundUp(needed*3/2, 2*group), MaxLanes) + group)
	}
	return needed <= MaxLanes
}

func (t *Tableau) grow(stride int) {
	old, oldStride := t.vectors, t.stride
	t.stride, t.vectors = stride, memory.Aligned[float32]((pivotBudget(stride)+sparePivots)*stride)
	t.scaled = memory.Aligned[float32](pivotBudget(stride) * group)
	for p := range t.Pivots {
		copy(t.vector(p), old[p*oldStride:][:oldStride])
	}
	if t.source.count > scan.MaxGramAtoms {
		entries := t.own.entries
		t.own.entries = gatherable(stride * stride)
		for lane := range t.Size {
			copy(t.own.entries[lane*stride:], entries[lane*oldStride:][:oldStride])
		}
	}
}

// Bytes returns the size of what grows with the lanes.
func (t *Tableau) Bytes() int { return 4*len(t.vectors) + 2*len(t.own.entries) }

// pivotBudget is over twice what rows take, unless they cycle.
func pivotBudget(lanes int) int { return min(2*lanes+group, maxPivots) }

func (t *Tableau) vector(p int) []float32 { return t.vectors[p*t.stride:][:t.stride] }

// open readies a lane for an atom, but for its row and its slack.
func (t *Tableau) open(lane uint, atom, column int32, p *pricing) {
	t.atom[lane], t.column[lane], t.extra[lane], t.penalty[lane] = atom, column, p.ridge[atom]-1, p.penalty[atom]*p.perLength
	t.side[lane], t.keep[lane], t.place[lane], t.drift[lane] = 1, math.MaxUint32-(MaxLanes-1), -1, 0
}

func (t *Tableau) key(lane uint) int32 {
	return int32((math.Float32bits(t.z[lane])^t.flip[lane])&t.keep[lane] | t.number[lane])
}

// SetSlack says of an unused lane how far its correlation, negated if sign has its top bit set, stands above its penalty.
func (t *Tableau) SetSlack(lane uint, sign uint32, slack float32) {
	sign &= 1 << 31
	t.z[lane], t.flip[lane] = math.Float32frombits(math.Float32bits(slack)^sign), sign
}

// extendFrom carries the pivots so far over to new lanes.
func (t *Tableau) extendFrom(first int) {
	for ; first < t.Size && t.Pivots > 0; first += group {
		extend(t, first)
	}
	t.room = pivotBudget(t.Size)
}

// Settle pivots until no lane is violated.
func (t *Tableau) Settle() Status {
	for first := t.Pivots; ; {
		switch status := pivot(t); {
		case status == missingRow && t.gram == &t.own:
			t.fillLikelyRows()
		case status == missingRow:
			atom := t.atom[t.wanted]
			t.gram.add(t.source, int(atom))
			t.row[t.wanted] = t.gram.starts[atom]
		case status != Settled || !t.signed || turnOver(t) <= 2*Threshold:
			t.listActive(t.pivotLane[first:t.Pivots])
			return status
		}
	}
}

// listActive moves the lanes of some pivots into the list of active ones, or out of it.
func (t *Tableau) listActive(lanes []int32) {
	n := uint(t.activeCount)
	for _, lane := range lanes {
		place := &t.place[uint(lane)%MaxLanes]
		if *place < 0 {
			t.active[n%MaxLanes], *place = lane, int32(n)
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

// Correct takes a Newton step against the drift that a Residual has just measured.
func (t *Tableau) Correct() { correct(t) }

func (t *Tableau) gather(dst []float32, lane, first int) {
	row := t.gram.entries[t.row[lane]:]
	for i, column := range t.column[first:][:len(dst)] {
		dst[i] = float32(row[column]) * t.perUnit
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
		for lane := range uint(t.Size) {
			key = max(key, t.key(lane))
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
		kernels.Axpy(-t.z[lane]/diagonal, v, t.z[:t.Size])
		t.side[lane], t.flip[lane] = -t.side[lane], t.flip[lane]^1<<31
		t.inverse[t.Pivots], t.pivotLane[t.Pivots] = 1/diagonal, int32(lane)
		t.Pivots++
	}
}

// turnOverGo changes the sign of each unused lane that is violated on its other side, and returns about the most that any is.
func turnOverGo(t *Tableau) (largest float32) {
	for lane := range uint(t.Size) {
		turned := t.flip[lane] ^ 1<<31
		slack := math.Float32frombits(math.Float32bits(t.z[lane])^turned) - t.penalty[lane] - t.penalty[lane]
		if slack > 0 && t.side[lane] > 0 {
			t.SetSlack(lane, turned, slack)
			largest = max(largest, slack)
		}
	}
	return largest
}

func extendGo(t *Tableau, first int) {
	for p, lane := range t.pivotLane[:t.Pivots] {
		v := t.vector(p)[first:][:group]
		t.gather(v, int(lane), first)
		t.eliminate(v, int(lane), first, p)
	}
}

func correctGo(t *Tableau) {
	drift := t.drift[:t.Size]
	for p, lane := range t.pivotLane[:t.Pivots] {
		kernels.Axpy(-drift[lane]*t.inverse[p], t.vector(p)[:t.Size], drift)
	}
	kernels.Axpy(1, drift, t.z[:t.Size])
}
