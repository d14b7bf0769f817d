package main

import (
	"fmt"
	"strings"
)

// block is the number of atoms that kernels take at a time, so that they have no tails.
const block = 32

type isa struct {
	name, chosenIf string
	bytes, vectors int // the size of a vector register, and how many a kernel may take
}

var (
	vnni   = isa{"VNNI", "cpu.Active == cpu.AVX512 && cpu.ByteDot", 64, 31}
	avx512 = isa{"AVX512", "cpu.Active == cpu.AVX512", 64, 31}
	avx2   = isa{"AVX2", "cpu.Active == cpu.AVX2", 32, 15}
	sdot   = isa{"SDOT", "cpu.Active == cpu.NEON && cpu.ByteDot", 16, 30}
	neon   = isa{"NEON", "cpu.Active == cpu.NEON", 16, 30}
)

// Operands are these types, and int for a constant.
type (
	gp     int    // a general register, from 1
	vec    int    // a vector register
	symbol string // a constant from go_asm.h
	label  string
	mem    struct {
		base, index   gp
		scale, offset int
		field         symbol
		argument      string
	}
	operand any
)

func at(base gp) mem                 { return mem{base: base} }
func field(base gp, name symbol) mem { return mem{base: base, field: name} }
func (a mem) by(i gp, scale int) mem { a.index, a.scale = i, scale; return a }
func (a mem) plus(bytes int) mem     { a.offset += bytes; return a }
func (a mem) displacement() (s string) {
	return strings.TrimPrefix(fmt.Sprintf("%s+%d", a.field, a.offset), "+")
}

// A condition compares signed integers. Both assemblers spell them alike.
type condition string

const equal, unequal, less, atLeast, atMost, greater condition = "EQ", "NE", "LT", "GE", "LE", "GT"

// backend is what differs between x86 and Arm. Destinations come first, and a last vector source may be in memory.
type backend interface {
	set(d gp, from operand) // 64 bits
	set32(d gp, from mem)   // with its sign
	put(to mem, from gp)
	put32(to mem, from gp)
	address(d gp, of mem)
	integer(op integerOp, d gp, with operand)
	jumpIf(a gp, c condition, b operand, to label)
	lower(d, limit gp) // d = min(d, limit)
	prefetch(mem)
	prefetchFar(mem) // into the second cache
	claim(line gp)   // prefetches for writing, which takes the line from other cores
	leave()

	load(d vec, from operand)
	store(to mem, from vec)
	storeFirst(to mem, from vec)
	newTail(count gp) *tail
	loadTail(d vec, from mem, t *tail) // the other lanes become zero
	storeTail(to mem, from vec, t *tail)
	storeBytes(to mem, v vec)           // the lowest of each 32-bit lane; v is lost
	loadQuarters(d vec, row, stride gp) // 128 bits from a row, and the next 128 from four rows on
	// putFour16 stores the sum of the 128-bit parts of v, over 2¹⁵ and rounded, as four int16. v is lost.
	putFour16(to mem, v, half vec)
	// putEight stores up to eight values: the sum of the 128-bit parts of low, and then that of high. All three are lost.
	putEight(to mem, low, high vec, count gp)
	splat(d vec, from operand) // 32 bits, from memory, a general register, or a vector's first lane
	splat16(d vec, from mem)
	widen(d vec, from mem)                  // half a vector of float32, to float64
	storeNarrowed(to mem, v vec)            // float64, as half a vector of float32; v is lost
	splat64(d vec, from operand)            // from memory or a general register
	putFolded64(to mem, op vectorOp, v vec) // the combination of its float64 lanes; v is lost
	first(d gp, from vec)                   // the first lane's 32 bits, with their sign
	do(op vectorOp, d, a vec, b operand)
	addScaled(sums, values []vec, factor mem) // adds each of values, times one float32, to its sum
	horner(d, x, term vec)                    // d = d·x + term
	convert(op vectorOp, d, a vec)
	shift(d, a vec, left int) // 32-bit lanes, without sign; negative is to the right
	reciprocal(d, one, a vec) // of a value that fills a
	fold(op vectorOp, v vec)  // combines all lanes into the first
	// where sets the lanes of d to those of value where the comparison of a with b holds.
	where(c comparison, d, a, b, value vec)
	// clearWhere sets the lanes of d to zero where the comparison of floats holds.
	clearWhere(c comparison, d, a vec, b operand)
	// marks sets a bit of d for each lane where the comparison holds, and clears the others.
	marks(c comparison, d gp, a, b vec)
	// gather sets d to an array's values at a vector of int32 positions. The values have 4
	// bytes, or 2 and are then widened with their sign, in which case 2 bytes before the array are read.
	gather(d, spare vec, array gp, size int, positions mem)
	// addPairs adds the products of the 16-bit lanes of a and b, two to each 32-bit lane of a sum.
	// A sum takes sumSize registers, until finishPairs leaves it in the first.
	addPairs(sum []vec, a, b vec)
	finishPairs(sum []vec)
	// addQuads does the same for bytes below 128 and signed bytes, four to a lane. Its sums
	// wrap around, and finishQuads leaves their lower 16 bits in the upper half of each lane.
	startQuads(sum []vec, from mem) // without VNNI or SDOT, each lane has 16 bits, in its lower half
	addQuads(sum []vec, unsigned, signed vec)
	finishQuads(sum []vec)
	sumSize() int
}

// machine emits one function. It returns where its body ends.
type machine struct {
	isa
	backend
	frame
	out           *strings.Builder
	labels        int
	lastGP        gp
	vectorsInHand int
}

func newMachine(set isa, out *strings.Builder, k kernel) *machine {
	m := &machine{isa: set, frame: newFrame(k), out: out}
	m.backend = x86{m}
	if set == neon || set == sdot {
		m.backend = arm{m}
	}
	fmt.Fprintf(out, "\nTEXT ·%s%s(SB), NOSPLIT, $0-%d\n", k.name, set.name, m.size)
	return m
}

func (m *machine) emit(format string, operands ...any) {
	fmt.Fprintf(m.out, "\t"+format+"\n", operands...)
}

func (m *machine) gp() gp {
	m.lastGP++
	if int(m.lastGP) >= len(x86Registers) {
		panic("out of general registers")
	}
	return m.lastGP
}

// gpOf returns a new register that holds a 64-bit value.
func (m *machine) gpOf(value operand) gp {
	r := m.gp()
	m.set(r, value)
	return r
}

func (m *machine) gpAt(place mem) gp {
	r := m.gp()
	m.address(r, place)
	return r
}

// point sets a register to the start of an array, plus so many bytes.
func (m *machine) point(d gp, array mem, off gp) gp {
	m.set(d, array)
	m.integer(add, d, off)
	return d
}

// bytesOf returns a new register with the size of so many 32-bit values.
func (m *machine) bytesOf(count mem) gp {
	r := m.gpOf(count)
	m.integer(shiftLeft, r, 2)
	return r
}

func (m *machine) vec() vec { return m.vecs(1)[0] }

func (m *machine) vecs(n int) (v []vec) {
	for range n {
		v = append(v, vec(m.vectorsInHand))
		m.vectorsInHand++
	}
	if m.vectorsInHand > m.vectors {
		panic("out of vector registers")
	}
	return v
}

// vecOf returns a new register that is filled with a 32-bit value.
func (m *machine) vecOf(value operand) vec {
	v := m.vec()
	m.fill(v, value)
	return v
}

func (m *machine) fill(v vec, value operand) {
	switch value.(type) {
	case int, symbol:
		if value == 0 {
			m.do(xor, v, v, v)
			return
		}
		m.scope(func() { m.splat(v, m.gpOf(value)) })
	default:
		m.splat(v, value)
	}
}

// scope frees the registers that body takes.
func (m *machine) scope(body func()) {
	general, vectors := m.lastGP, m.vectorsInHand
	body()
	m.lastGP, m.vectorsInHand = general, vectors
}

// nth addresses the i-th vector from a place.
func (m *machine) nth(place mem, i int) mem { return place.plus(i * m.bytes) }

func (m *machine) newLabel() label {
	m.labels++
	return label(fmt.Sprint("label", m.labels))
}

func (m *machine) mark(l label) { fmt.Fprintf(m.out, "%s:\n", l) }
func (m *machine) jump(l label) { m.emit("JMP %s", l) }

// unless runs body if the condition does not hold.
func (m *machine) unless(a gp, c condition, b operand, body func()) {
	end := m.newLabel()
	m.jumpIf(a, c, b, end)
	m.scope(body)
	m.mark(end)
}

// countUp repeats body while i < limit, and adds step to i.
func (m *machine) countUp(i gp, limit, step operand, body func()) {
	m.unless(i, atLeast, limit, func() {
		top := m.newLabel()
		m.mark(top)
		m.scope(body)
		m.integer(add, i, step)
		m.jumpIf(i, less, limit, top)
	})
}

// inRuns covers size bytes with runs of as many groups as the registers hold, and passes each its vectors and its byte offset.
func (m *machine) inRuns(size func() gp, run func(n int, off gp)) {
	m.scope(func() {
		most, left, off := max(4, 8/m.perGroup()), size(), m.gpOf(0)
		again, done := m.newLabel(), m.newLabel()
		m.mark(again)
		for groups := 1; groups < most; groups++ {
			m.unless(left, greater, groups*groupBytes, func() {
				run(groups*m.perGroup(), off)
				m.jump(done)
			})
		}
		m.scope(func() { run(most*m.perGroup(), off) })
		m.integer(add, off, most*groupBytes)
		m.integer(subtract, left, most*groupBytes)
		m.jumpIf(left, greater, 0, again)
		m.mark(done)
	})
}

// putFolded stores the combination of a vector's lanes.
func (m *machine) putFolded(to mem, op vectorOp, v vec) {
	m.fold(op, v)
	m.storeFirst(to, v)
}

// putMarks stores a bit for each value of a block, set where the comparison of its vector with other holds.
func (m *machine) putMarks(to mem, c comparison, value func(i int) vec, other vec) {
	m.scope(func() { m.put32(to, m.blockMarks(c, value, other)) })
}

func (m *machine) blockMarks(c comparison, value func(i int) vec, other vec) gp {
	all, lanes := m.gp(), m.bytes/c.laneBytes
	m.marks(c, all, value(0), other)
	for i := 1; i*lanes < block; i++ {
		m.scope(func() {
			some := m.gp()
			m.marks(c, some, value(i), other)
			m.integer(shiftLeft, some, i*lanes)
			m.integer(orBits, all, some)
		})
	}
	return all
}

// whileAtLeast repeats body, and takes step from n, while n ≥ step.
func (m *machine) whileAtLeast(n gp, step int, body func()) {
	m.unless(n, less, step, func() {
		top := m.newLabel()
		m.mark(top)
		m.scope(body)
		m.integer(subtract, n, step)
		m.jumpIf(n, atLeast, step, top)
	})
}
