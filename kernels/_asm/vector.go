package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func dot(s isa) {
	s.function("dot", "(x, y *float32, n int) float32")
	x, y, n, off := argument("x"), argument("y"), argument("n"), counter()
	for i := range 4 {
		s.zero(i)
	}
	s.columns(n, off, []int{4, 1}, func(vectors int, masked bool) {
		for i := range vectors {
			s.load(s.nth(indexed(x, off), i), 4+i, masked)
			s.multiplyAdd(s.nth(indexed(y, off), i), 4+i, i, 8, masked)
		}
	})
	VADDPS(s.v(1), s.v(0), s.v(0))
	VADDPS(s.v(3), s.v(2), s.v(2))
	VADDPS(s.v(2), s.v(0), s.v(0))
	s.fold(VADDPS, 0, 1)
	VZEROUPPER()
	Store(X0, ReturnIndex(0))
	RET()
}

func axpy(s isa) {
	s.function("axpy", "(a float32, x, y *float32, n int)")
	x, y, n, off := argument("x"), argument("y"), argument("n"), counter()
	VBROADCASTSS(address("a"), s.v(4))
	s.columns(n, off, []int{4, 1}, func(vectors int, masked bool) {
		for i := range vectors {
			s.load(s.nth(indexed(y, off), i), i, masked)
			s.multiplyAdd(s.nth(indexed(x, off), i), 4, i, 5, masked)
			s.store(i, s.nth(indexed(y, off), i), masked)
		}
	})
	finish()
}

// dotRows takes eight rows at a time, so that they share the loads of x and
// one transposing sum. A short last group repeats its last row.
func dotRows(s isa) {
	const group = 8
	s.function("dotRows", "(dst, x *float32, n int, rows *float32, stride int, which *int32, count int)")
	first := AllocLocal(8)
	MOVQ(U32(0), first)
	top := newLabel("group")
	Label(top)

	var row [group]GPVirtual
	for i := range row {
		row[i] = GP64()
	}
	start, last, which := GP64(), argument("count"), argument("which")
	MOVQ(first, start)
	LEAQ(Mem{Base: which, Index: start, Scale: 4}, which)
	SUBQ(start, last)
	DECQ(last)
	short, located := newLabel("short"), newLabel("located")
	CMPQ(last, U8(group-1))
	JLT(LabelRef(short))
	for i := range row {
		MOVLQSX(at(which).Offset(4*i), row[i])
	}
	JMP(LabelRef(located))
	Label(short)
	for i := range row {
		MOVQ(U32(i), row[i])
		CMPQ(row[i], last)
		CMOVQGT(last, row[i])
		MOVLQSX(Mem{Base: which, Index: row[i], Scale: 4}, row[i])
	}
	Label(located)
	rows, stride := argument("rows"), argumentBytes("stride")
	for i := range row {
		IMULQ(stride, row[i])
		ADDQ(rows, row[i])
		s.zero(i)
	}
	x, n, off := argument("x"), argument("n"), counter()
	s.columns(n, off, []int{1}, func(_ int, masked bool) {
		s.load(indexed(x, off), 8, masked)
		for i := range row {
			s.multiplyAdd(indexed(row[i], off), 8, i, 9, masked)
		}
	})
	s.sumEight()

	dst, left, done := argument("dst"), argument("count"), GP64()
	MOVQ(first, done)
	SUBQ(done, left)
	out := Mem{Base: dst, Index: done, Scale: 4}
	tail, end := newLabel("tail"), newLabel("end")
	CMPQ(left, U8(group))
	JLT(LabelRef(tail))
	VMOVUPS(Y0, out)
	JEQ(LabelRef(end))
	ADDQ(U8(group), first)
	JMP(LabelRef(top))
	Label(tail)
	s.setMask(left)
	s.store(0, out, true)
	Label(end)
	finish()
}

// sumEight leaves the sum of register i in lane i of Y0, for i below 8.
func (s isa) sumEight() {
	// interleave adds the two halves of a and b that the shuffles pick, into a.
	interleave := func(a, b int, low, high func(b, a, dst Op)) {
		low(s.v(b), s.v(a), s.v(8))
		high(s.v(b), s.v(a), s.v(a))
		VADDPS(s.v(8), s.v(a), s.v(a))
	}
	variadic := func(op func(...Op)) func(b, a, dst Op) { return func(b, a, dst Op) { op(b, a, dst) } }
	for i := 0; i < 8; i += 2 {
		interleave(i, i+1, variadic(VUNPCKLPS), variadic(VUNPCKHPS))
	}
	for i := 0; i < 8; i += 4 {
		interleave(i, i+2, variadic(VUNPCKLPD), variadic(VUNPCKHPD))
	}
	if s.wide() {
		for _, i := range []int{0, 4} {
			VEXTRACTF64X4(U8(1), s.v(i), Y8)
			VADDPS(Y8, ymm(i), ymm(i))
		}
	}
	VPERM2F128(U8(0x20), Y4, Y0, Y8)
	VPERM2F128(U8(0x31), Y4, Y0, Y0)
	VADDPS(Y8, Y0, Y0)
}

func addRows(s isa) {
	s.function("addRows", "(y *float32, n int, weights, rows *float32, stride int, which *int32, count int)")
	y, n, weights, rows := argument("y"), argument("n"), argument("weights"), argument("rows")
	stride, which, count, off := argumentBytes("stride"), argument("which"), argument("count"), counter()
	s.columns(n, off, []int{8, 4, 2, 1}, func(vectors int, masked bool) {
		for v := range vectors {
			s.load(s.nth(indexed(y, off), v), v, masked)
		}
		base, i, row := GP64(), counter(), GP64()
		LEAQ(indexed(rows, off), base)
		countUp(i, count, 1, func() {
			MOVLQSX(Mem{Base: which, Index: i, Scale: 4}, row)
			IMULQ(stride, row)
			ADDQ(base, row)
			VBROADCASTSS(Mem{Base: weights, Index: i, Scale: 4}, s.v(8))
			for v := range vectors {
				s.multiplyAdd(s.nth(at(row), v), 8, v, 9, masked)
			}
		})
		for v := range vectors {
			s.store(v, s.nth(indexed(y, off), v), masked)
		}
	})
	finish()
}

// transposeBand turns eight rows into eight columns, eight entries of each at a time.
func transposeBand(s isa) {
	if s.wide() {
		return // one version serves both
	}
	s.function("transposeBand", "(dst *float32, ldd int, src *float32, lds, blocks int)")
	dst, ldd, src, lds := argument("dst"), argumentBytes("ldd"), argument("src"), argumentBytes("lds")
	repeat(argument("blocks"), func() {
		for half := range 2 {
			upper, lower := copyOf(src), GP64()
			LEAQ(Mem{Base: src, Index: lds, Scale: 4}, lower)
			for i := range 4 {
				VMOVUPS(at(upper).Offset(16*half), xmm(i))
				VINSERTF128(U8(1), at(lower).Offset(16*half), ymm(i), ymm(i))
				ADDQ(lds, upper)
				ADDQ(lds, lower)
			}
			VUNPCKLPS(Y1, Y0, Y4)
			VUNPCKLPS(Y3, Y2, Y5)
			VUNPCKHPS(Y1, Y0, Y6)
			VUNPCKHPS(Y3, Y2, Y7)
			for i, unpack := range []func(...Op){VUNPCKLPD, VUNPCKHPD, VUNPCKLPD, VUNPCKHPD} {
				unpack(ymm(5+i/2*2), ymm(4+i/2*2), ymm(i))
				VMOVUPS(ymm(i), at(dst))
				ADDQ(ldd, dst)
			}
		}
		ADDQ(U8(32), src)
	})
	finish()
}
