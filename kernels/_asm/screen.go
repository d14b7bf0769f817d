package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// The layout of internal/scan/screen.go.
const (
	panelRow   = 128 // bytes: four of each of 32 atoms
	chunkBytes = 132 // a quantised chunk, and then its unit
	chunkUnit  = 128
)

func floatTable(name string, value float32) Mem { return table(name, math.Float32bits(value)) }

// quantize is short, and so serves AVX-512 too.
func quantize(s isa) {
	if s.wide() {
		return
	}
	s.function("quantize", "(dst *uint8, x *float32, n int) (kept, lost float32)")
	const squares, largest, scale, kept, lost, offset, value, whole, rounded = 0, 1, 2, 3, 4, 5, 6, 7, 8
	dst, x, end := argument("dst"), argument("x"), argumentBytes("n")
	VBROADCASTSS(floatTable("leastSquare", 1e-36), s.v(squares))
	VBROADCASTSS(floatTable("leastValue", 1e-18), s.v(largest))
	VBROADCASTSS(table("magnitude", math.MaxInt32), s.v(offset))
	off := counter()
	countUp(off, end, s.bytes(), func() {
		VANDPS(indexed(x, off), s.v(offset), s.v(value))
		VFMADD231PS(s.v(value), s.v(value), s.v(squares))
		VMAXPS(s.v(value), s.v(largest), s.v(largest))
	})
	s.fold(VADDPS, squares, value)
	s.fold(VMAXPS, largest, value)
	VSQRTSS(xmm(squares), xmm(squares), xmm(squares))
	VMULSS(floatTable("perLength", 1.0/175), xmm(squares), xmm(squares))
	VMULSS(floatTable("perValue", 1.0/63), xmm(largest), xmm(largest))
	VMAXSS(xmm(squares), xmm(largest), xmm(largest))
	VMOVSS(xmm(largest), at(dst).Offset(chunkUnit))
	VMOVSS(floatTable("one", 1), xmm(scale))
	VDIVSS(xmm(largest), xmm(scale), xmm(scale))
	VBROADCASTSS(xmm(scale), s.v(scale))
	VPBROADCASTD(table("offsets", 0x40404040), s.v(offset))
	s.zero(kept)
	s.zero(lost)
	off = counter()
	countUp(off, end, s.bytes(), func() {
		VMULPS(indexed(x, off), s.v(scale), s.v(value))
		VCVTPS2DQ(s.v(value), s.v(whole))
		VCVTDQ2PS(s.v(whole), s.v(rounded))
		VFMADD231PS(s.v(rounded), s.v(rounded), s.v(kept))
		VSUBPS(s.v(rounded), s.v(value), s.v(value))
		VFMADD231PS(s.v(value), s.v(value), s.v(lost))
		VEXTRACTI128(U8(1), s.v(whole), xmm(value))
		VPACKSSDW(xmm(value), xmm(whole), xmm(whole))
		VPACKSSWB(xmm(whole), xmm(whole), xmm(whole))
		VPADDB(xmm(offset), xmm(whole), xmm(whole))
		VMOVQ(xmm(whole), at(dst))
		ADDQ(U8(8), dst)
	})
	for i, sum := range []int{kept, lost} {
		s.fold(VADDPS, sum, value)
		result, err := ReturnIndex(i).Resolve()
		if err != nil {
			panic(err)
		}
		VMOVSS(xmm(sum), result.Addr)
	}
	finish()
}

func screens(s isa) {
	for _, rows := range []int{6, 1} {
		s.screen("screen", rows, false)
		if s.wide() {
			s.screen("screenVNNI", rows, true)
		}
	}
}

// screen multiplies some rows' chunks by a run of panels. Sums wrap around, and are right in 16 bits.
func (s isa) screen(name string, rows int, vnni bool) {
	s.function(fmt.Sprint(name, rows), "(out *float32, stride int, rows *uint8, panel *uint32, panels, steps int, add bool)")
	const atoms, probe, product = 12, 14, 15
	out, stride, chunks, panel, panels := argument("out"), argumentBytes("stride"), argument("rows"), argument("panel"), argument("panels")
	depth, next := argumentBytes("steps"), GP64()
	repeat(panels, func() {
		for half := 0; half < panelRow; half += 2 * s.bytes() {
			sum := func(row, v int) Op { return s.v(2*row + v) }
			for row := range rows {
				for v := range 2 {
					VMOVUPS(s.nth(at(panel).Offset(half), v), sum(row, v))
				}
			}
			LEAQ(at(panel).Offset(2*panelRow), next)
			off := counter()
			countUp(off, depth, 4, func() {
				for v := range 2 {
					VMOVUPS(s.nth(at(next).Offset(half), v), s.v(atoms+v))
				}
				for row := range rows {
					VBROADCASTSS(indexed(chunks, off).Offset(row*chunkBytes), s.v(probe))
					for v := range 2 {
						if vnni {
							VPDPBUSD(s.v(atoms+v), s.v(probe), sum(row, v))
						} else {
							VPMADDUBSW(s.v(atoms+v), s.v(probe), s.v(product))
							VPADDW(s.v(product), sum(row, v), sum(row, v))
						}
					}
				}
				SUBQ(I8(-panelRow), next)
			})
			for row := range rows {
				VBROADCASTSS(at(chunks).Offset(row*chunkBytes+chunkUnit), s.v(probe))
				for v := range 2 {
					VPSLLD(U8(16), sum(row, v), s.v(product))
					if !vnni {
						VPADDD(sum(row, v), s.v(product), s.v(product))
					}
					VPSRAD(U8(16), s.v(product), s.v(product))
					VCVTDQ2PS(s.v(product), s.v(product))
					VMULPS(s.nth(at(panel).Offset(panelRow+half), v), s.v(product), s.v(product))
					VMULPS(s.v(probe), s.v(product), sum(row, v))
				}
			}
			eachSum := func(do func(place Mem, sum Op)) {
				place := copyOf(out)
				for row := range rows {
					for v := range 2 {
						do(s.nth(at(place).Offset(half), v), sum(row, v))
					}
					ADDQ(stride, place)
				}
			}
			store := newLabel("store")
			CMPB(address("add"), U8(0))
			JEQ(LabelRef(store))
			eachSum(func(place Mem, sum Op) { VADDPS(place, sum, sum) })
			Label(store)
			eachSum(func(place Mem, sum Op) { VMOVUPS(sum, place) })
		}
		MOVQ(next, panel)
		SUBQ(I8(-panelRow), out)
	})
	finish()
}
