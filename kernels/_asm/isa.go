package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// isa hides what differs between the two vector widths. Vector registers are
// numbered by hand: avo's allocator would hand Y16–Y31 to AVX2 code.
type isa struct {
	name  string
	lanes int
}

var (
	avx2   = isa{"AVX2", 8}
	avx512 = isa{"AVX512", 16}
)

// maskRegister holds the tail mask under AVX2. AVX-512 uses K1.
const maskRegister = 15

func (s isa) wide() bool { return s == avx512 }
func (s isa) bytes() int { return 4 * s.lanes }

func xmm(i int) Register { return Vector.Lookup(Index(i), S128) }
func ymm(i int) Register { return Vector.Lookup(Index(i), S256) }

func (s isa) v(i int) Register {
	if s.wide() {
		return Vector.Lookup(Index(i), S512)
	}
	if i > 15 {
		panic("AVX2 has 16 vector registers")
	}
	return ymm(i)
}

func (s isa) function(name, signature string) {
	TEXT(name+s.name, NOSPLIT, "func"+signature)
	Pragma("noescape")
	labels = 0
}

func finish() {
	VZEROUPPER()
	RET()
}

func argument(name string) GPVirtual {
	r := GP64()
	Load(Param(name), r)
	return r
}

// argumentBytes loads a count of float32 values as a count of bytes.
func argumentBytes(name string) GPVirtual {
	r := argument(name)
	SHLQ(U8(2), r)
	return r
}

func address(name string) Mem {
	resolved, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

func copyOf(from Register) GPVirtual {
	r := GP64()
	MOVQ(from, r)
	return r
}

func counter() GPVirtual {
	r := GP64()
	XORL(r.As32(), r.As32())
	return r
}

func at(base Register) Mem           { return Mem{Base: base} }
func indexed(base, off Register) Mem { return Mem{Base: base, Index: off, Scale: 1} }

// nth addresses the i-th vector from m.
func (s isa) nth(m Mem, i int) Mem { return m.Offset(i * s.bytes()) }

var labels int

func newLabel(name string) string {
	labels++
	return fmt.Sprintf("%s%d", name, labels)
}

// whileAtLeast repeats body, and takes step from n, while n ≥ step.
func whileAtLeast(n Register, step int, body func()) {
	top, end := newLabel("loop"), newLabel("done")
	CMPQ(n, U32(step))
	JLT(LabelRef(end))
	Label(top)
	body()
	SUBQ(U32(step), n)
	CMPQ(n, U32(step))
	JGE(LabelRef(top))
	Label(end)
}

// countUp repeats body while i < limit, adding step to i.
func countUp(i Register, limit Op, step int, body func()) {
	top, end := newLabel("loop"), newLabel("done")
	CMPQ(i, limit)
	JGE(LabelRef(end))
	Label(top)
	body()
	ADDQ(U32(step), i)
	CMPQ(i, limit)
	JLT(LabelRef(top))
	Label(end)
}

// repeat runs body n times, counting n down to zero.
func repeat(n Register, body func()) {
	top, end := newLabel("loop"), newLabel("done")
	TESTQ(n, n)
	JZ(LabelRef(end))
	Label(top)
	body()
	DECQ(n)
	JNZ(LabelRef(top))
	Label(end)
}

func unlessZero(n Op, body func()) {
	end := newLabel("skip")
	CMPQ(n, U8(0))
	JEQ(LabelRef(end))
	body()
	Label(end)
}

func (s isa) zero(i int) {
	if i > 15 {
		VPXORD(s.v(i), s.v(i), s.v(i))
		return
	}
	VXORPS(xmm(i), xmm(i), xmm(i))
}

var tables = map[string]Mem{}

// table declares a constant array of 32-bit words, once a file.
func table(name string, words ...uint32) Mem {
	if _, ok := tables[name]; !ok {
		tables[name] = GLOBL(name, RODATA|NOPTR)
		for i, w := range words {
			DATA(4*i, U32(w))
		}
	}
	return tables[name]
}

// setMask selects the first n lanes, 0 ≤ n ≤ s.lanes.
func (s isa) setMask(n Register) {
	t := GP64()
	if s.wide() {
		MOVQ(I32(-1), t)
		BZHIQ(n, t, t)
		KMOVW(t.As32(), K1)
		return
	}
	const on = 0xffffffff
	LEAQ(table("laneMasks", on, on, on, on, on, on, on, on, 0, 0, 0, 0, 0, 0, 0, 0).Offset(32), t)
	back := copyOf(n)
	NEGQ(back)
	VMOVUPS(Mem{Base: t, Index: back, Scale: 4}, ymm(maskRegister))
}

// load reads a vector. With masked set, it touches only the selected lanes and zeroes the rest.
func (s isa) load(from Mem, to int, masked bool) {
	switch {
	case !masked:
		VMOVUPS(from, s.v(to))
	case s.wide():
		VMOVUPS_Z(from, K1, s.v(to))
	default:
		VMASKMOVPS(from, ymm(maskRegister), s.v(to))
	}
}

func (s isa) store(from int, to Mem, masked bool) {
	switch {
	case !masked:
		VMOVUPS(s.v(from), to)
	case s.wide():
		VMOVUPS(s.v(from), K1, to)
	default:
		VMASKMOVPS(s.v(from), ymm(maskRegister), to)
	}
}

// multiplyAdd adds register x times memory to register sum. A masked read goes through scratch.
func (s isa) multiplyAdd(from Mem, x, sum, scratch int, masked bool) {
	if !masked {
		VFMADD231PS(from, s.v(x), s.v(sum))
		return
	}
	s.load(from, scratch, true)
	VFMADD231PS(s.v(scratch), s.v(x), s.v(sum))
}

// fold combines all lanes of register i into its first, with op.
func (s isa) fold(op func(...Op), i, scratch int) {
	if s.wide() {
		VEXTRACTF64X4(U8(1), s.v(i), ymm(scratch))
		op(ymm(scratch), ymm(i), ymm(i))
	}
	VEXTRACTF128(U8(1), ymm(i), xmm(scratch))
	op(xmm(scratch), xmm(i), xmm(i))
	VMOVHLPS(xmm(i), xmm(i), xmm(scratch))
	op(xmm(scratch), xmm(i), xmm(i))
	VMOVSHDUP(xmm(i), xmm(scratch))
	op(xmm(scratch), xmm(i), xmm(i))
}

// columns covers n floats with blocks of the given numbers of vectors, widest
// first, and then one masked vector. body finds its place by the byte offset off.
func (s isa) columns(n, off Register, widths []int, body func(vectors int, masked bool)) {
	for _, vectors := range widths {
		whileAtLeast(n, vectors*s.lanes, func() {
			body(vectors, false)
			ADDQ(U32(vectors*s.bytes()), off)
		})
	}
	unlessZero(n, func() {
		s.setMask(n)
		body(1, true)
	})
}
