package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// These kernels work on whole blocks of 32 floats, so they have no tails.
const (
	block      = 32
	blockBytes = 4 * block

	equal       = 0x00
	lessThan    = 0x11 // false for NaN
	greaterThan = 0x1e // false for NaN
	minusInf    = 0xff800000
)

func (s isa) perBlock() int { return block / s.lanes }

func laneExcess(s isa) {
	s.function("laneExcess", "(best *[32]float32, first *[32]int32, x, limit *float32, n int)")
	x, limit := argument("x"), argument("limit")
	s.laneMax(func(off Register, v, dst, _ int) {
		VMOVUPS(s.nth(indexed(x, off), v), s.v(dst))
		VSUBPS(s.nth(indexed(limit, off), v), s.v(dst), s.v(dst))
	})
}

func laneRate(s isa) {
	s.function("laneRate", "(best *[32]float32, first *[32]int32, weight, change, slack *float32, n int)")
	weight, change, slack := argument("weight"), argument("change"), argument("slack")
	s.laneMax(func(off Register, v, dst, scratch int) {
		VMOVUPS(s.nth(indexed(weight, off), v), s.v(dst))
		VSUBPS(s.nth(indexed(change, off), v), s.v(dst), s.v(dst))
		s.zero(scratch)
		VMAXPS(s.nth(indexed(slack, off), v), s.v(scratch), s.v(scratch))
		VDIVPS(s.v(scratch), s.v(dst), s.v(dst))
	})
}

// laneMax keeps, for each lane of a block, the largest value and the start of the block that had it.
func (s isa) laneMax(value func(off Register, v, dst, scratch int)) {
	const where, start, step, current, scratch = 4, 8, 9, 10, 11
	for v := range s.perBlock() {
		VBROADCASTSS(table("minusInf", minusInf), s.v(v))
		s.zero(where + v)
	}
	s.zero(start)
	VPBROADCASTD(table("blockLength", block), s.v(step))
	off := counter()
	countUp(off, argumentBytes("n"), blockBytes, func() {
		for v := range s.perBlock() {
			value(off, v, current, scratch)
			if s.wide() {
				VCMPPS(U8(greaterThan), s.v(v), s.v(current), K2)
				VMOVDQA32(s.v(start), K2, s.v(where+v))
			} else {
				// Starts only grow, so a maximum does the work of a slower blend.
				VCMPPS(U8(greaterThan), s.v(v), s.v(current), s.v(scratch))
				VPAND(s.v(start), s.v(scratch), s.v(scratch))
				VPMAXSD(s.v(scratch), s.v(where+v), s.v(where+v))
			}
			VMAXPS(s.v(v), s.v(current), s.v(v)) // keeps the old value against NaN
		}
		VPADDD(s.v(step), s.v(start), s.v(start))
	})
	best, first := argument("best"), argument("first")
	for v := range s.perBlock() {
		VMOVUPS(s.v(v), s.nth(at(best), v))
		VMOVUPS(s.v(where+v), s.nth(at(first), v))
	}
	finish()
}

func direction(s isa) {
	const scalar, ratio, scratch = 8, 9, 10
	s.function("direction", "(u *float32, slope *[32]float32, inverse, cross, coef *float32, size, stride, lane int) float32")
	u, cross, coef := argument("u"), argument("cross"), argument("coef")
	stride, off, limit := argumentBytes("stride"), counter(), argumentBytes("size")
	INCQ(limit) // the block of column size is cleared too
	s.zero(ratio)
	countUp(off, limit, blockBytes, func() {
		row, gram := argument("inverse"), argumentBytes("lane")
		ADDQ(off, row)
		ADDQ(cross, gram)
		for v := range s.perBlock() {
			s.zero(v)
		}
		repeat(argument("size"), func() {
			VBROADCASTSS(at(gram), s.v(scalar))
			for v := range s.perBlock() {
				VFMADD231PS(s.nth(at(row), v), s.v(scalar), s.v(v))
			}
			ADDQ(stride, row)
			ADDQ(U32(blockBytes), gram)
		})
		for v := range s.perBlock() {
			VMOVUPS(s.v(v), s.nth(indexed(u, off), v))
			VDIVPS(s.nth(indexed(coef, off), v), s.v(v), s.v(scratch))
			VMAXPS(s.v(ratio), s.v(scratch), s.v(ratio)) // passes over the padding's 0/0
		}
	})
	for v := range s.perBlock() {
		s.zero(v)
	}
	repeat(argument("size"), func() {
		VBROADCASTSS(at(u), s.v(scalar))
		for v := range s.perBlock() {
			VFNMADD231PS(s.nth(at(cross), v), s.v(scalar), s.v(v))
		}
		ADDQ(U8(4), u)
		ADDQ(U32(blockBytes), cross)
	})
	slope := argument("slope")
	for v := range s.perBlock() {
		VADDPS(s.nth(at(cross), v), s.v(v), s.v(v))
		VMOVUPS(s.v(v), s.nth(at(slope), v))
	}
	s.fold(VMAXPS, ratio, scratch)
	VZEROUPPER()
	Store(xmm(ratio), ReturnIndex(0))
	RET()
}

func advance(s isa) {
	const step, zero, top, scratch = 8, 9, 10, 11
	s.function("advance", "(coef, u *float32, score, slope *[32]float32, size int, step float32) int")
	VBROADCASTSS(address("step"), s.v(step))
	score, slope := argument("score"), argument("slope")
	for v := range s.perBlock() {
		VMOVUPS(s.nth(at(score), v), s.v(v))
		VFNMADD231PS(s.nth(at(slope), v), s.v(step), s.v(v))
		VMOVUPS(s.v(v), s.nth(at(score), v))
	}
	VMAXPS(s.v(1), s.v(0), s.v(top))
	for v := 2; v < s.perBlock(); v++ {
		VMAXPS(s.v(v), s.v(top), s.v(top))
	}
	s.fold(VMAXPS, top, scratch)
	VBROADCASTSS(xmm(top), s.v(top))
	hits := s.laneBits(equal, top, scratch, func(v int) Op { return s.v(v) })
	TZCNTQ(hits, hits)
	ANDQ(U8(block-1), hits)

	coef, u, off := argument("coef"), argument("u"), counter()
	s.zero(zero)
	countUp(off, argumentBytes("size"), blockBytes, func() {
		for v := range s.perBlock() {
			VMOVUPS(s.nth(indexed(coef, off), v), s.v(v))
			VFNMADD231PS(s.nth(indexed(u, off), v), s.v(step), s.v(v))
			VMAXPS(s.v(zero), s.v(v), s.v(v))
			VMOVUPS(s.v(v), s.nth(indexed(coef, off), v))
		}
	})
	Store(hits, ReturnIndex(0))
	finish()
}

func rankOne(s isa) {
	const scale, scalar, entry = 8, 9, 4
	s.function("rankOne", "(a, u *float32, size, stride int, scale float32)")
	VBROADCASTSS(address("scale"), s.v(scale))
	u, stride, off := argument("u"), argumentBytes("stride"), counter()
	countUp(off, argumentBytes("size"), blockBytes, func() {
		for v := range s.perBlock() {
			VMULPS(s.nth(indexed(u, off), v), s.v(scale), s.v(v))
		}
		row, weight := argument("a"), copyOf(u)
		ADDQ(off, row)
		repeat(argument("size"), func() {
			VBROADCASTSS(at(weight), s.v(scalar))
			for v := range s.perBlock() {
				VMOVUPS(s.nth(at(row), v), s.v(entry+v))
				VFMADD231PS(s.v(v), s.v(scalar), s.v(entry+v))
				VMOVUPS(s.v(entry+v), s.nth(at(row), v))
			}
			ADDQ(stride, row)
			ADDQ(U8(4), weight)
		})
	})
	finish()
}

func sweep(s isa) {
	const old, change, zero, worst, scratch, magnitude = 8, 9, 10, 11, 12, 13
	s.function("sweep", "(coef, score, step, gram *float32, size, stride int) float32")
	coef, score, step, row := argument("coef"), argument("score"), argument("step"), argument("gram")
	stride, size, j := argumentBytes("stride"), argumentBytes("size"), counter()
	s.zero(zero)
	s.zero(worst)
	VMOVSS(table("magnitude", 0x7fffffff), xmm(magnitude))
	countUp(j, size, 4, func() {
		VMOVSS(indexed(coef, j), xmm(old))
		VSUBSS(xmm(old), xmm(zero), xmm(scratch))
		VMOVSS(indexed(score, j), xmm(change))
		VMULSS(indexed(step, j), xmm(change), xmm(change))
		VMAXSS(xmm(scratch), xmm(change), xmm(change))
		unchanged := newLabel("unchanged")
		VUCOMISS(xmm(zero), xmm(change))
		JEQ(LabelRef(unchanged))
		VADDSS(xmm(change), xmm(old), xmm(old))
		VMOVSS(xmm(old), indexed(coef, j))
		VANDPS(xmm(magnitude), xmm(change), xmm(scratch))
		VMAXSS(xmm(scratch), xmm(worst), xmm(worst))
		VBROADCASTSS(xmm(change), s.v(change))
		gram, out, left := copyOf(row), copyOf(score), counter()
		countUp(left, size, blockBytes, func() {
			for v := range s.perBlock() {
				VMOVUPS(s.nth(at(out), v), s.v(v))
				VFNMADD231PS(s.nth(at(gram), v), s.v(change), s.v(v))
				VMOVUPS(s.v(v), s.nth(at(out), v))
			}
			ADDQ(U32(blockBytes), gram)
			ADDQ(U32(blockBytes), out)
		})
		Label(unchanged)
		ADDQ(stride, row)
	})
	VZEROUPPER()
	Store(xmm(worst), ReturnIndex(0))
	RET()
}

func shrink(s isa) {
	const step, zero = 8, 9
	s.function("shrink", "(x, penalty *float32, n int, step float32)")
	VBROADCASTSS(address("step"), s.v(step))
	s.zero(zero)
	x, penalty, off := argument("x"), argument("penalty"), counter()
	countUp(off, argumentBytes("n"), blockBytes, func() {
		for v := range s.perBlock() {
			VMOVUPS(s.nth(indexed(x, off), v), s.v(v))
			VFNMADD231PS(s.nth(indexed(penalty, off), v), s.v(step), s.v(v))
			VMAXPS(s.v(zero), s.v(v), s.v(v))
			VMOVUPS(s.v(v), s.nth(indexed(x, off), v))
		}
	})
	finish()
}

// laneBits gathers one bit from each of a block's 32 comparisons of operand(v) with register other.
func (s isa) laneBits(test uint8, other, scratch int, operand func(v int) Op) GPVirtual {
	bits, part := counter(), GP64()
	for v := range s.perBlock() {
		if s.wide() {
			VCMPPS(U8(test), operand(v), s.v(other), K2)
			KMOVW(K2, part.As32())
		} else {
			VCMPPS(U8(test), operand(v), s.v(other), s.v(scratch))
			VMOVMSKPS(s.v(scratch), part.As32())
		}
		SHLQ(U8(v*s.lanes), part)
		ORQ(part, bits)
	}
	return bits
}

// nonZeros sets a bit for each value that is not zero.
func nonZeros(s isa) {
	const zero, scratch = 0, 1
	s.function("nonZeros", "(bits *uint32, x *float32, blocks int)")
	s.zero(zero)
	out, x := argument("bits"), argument("x")
	repeat(argument("blocks"), func() {
		MOVL(s.laneBits(notEqual, zero, scratch, func(v int) Op { return s.nth(at(x), v) }).As32(), at(out))
		ADDQ(U8(4), out)
		ADDQ(U32(blockBytes), x)
	})
	finish()
}

// exceeding sets a bit for each x − limit that is above floor.
func exceeding(s isa) {
	const floor, scratch = 8, 9
	s.function("exceeding", "(bits *uint32, x, limit *float32, blocks int, floor float32)")
	VBROADCASTSS(address("floor"), s.v(floor))
	out, x, limit := argument("bits"), argument("x"), argument("limit")
	repeat(argument("blocks"), func() {
		for v := range s.perBlock() {
			VMOVUPS(s.nth(at(x), v), s.v(v))
			VSUBPS(s.nth(at(limit), v), s.v(v), s.v(v))
		}
		MOVL(s.laneBits(lessThan, floor, scratch, func(v int) Op { return s.v(v) }).As32(), at(out))
		ADDQ(U8(4), out)
		ADDQ(U32(blockBytes), x)
		ADDQ(U32(blockBytes), limit)
	})
	finish()
}
