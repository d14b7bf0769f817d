package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// These kernels serve negative sampling. They read and write a matrix's rows
// where they lie, through a list of row numbers, and a tile is 16 lanes wide.
const (
	tileLanes = 16
	tileBytes = 4 * tileLanes

	lessOrEqual    = 0x12
	notEqual       = 0x0c
	greaterOrEqual = 0x1d
)

func (s isa) perTile() int { return tileLanes / s.lanes }

// locate returns the address of row which[i].
func locate(which Mem, base, stride Op) GPVirtual {
	row := GP64()
	MOVLQSX(which, row)
	IMULQ(stride, row)
	ADDQ(base, row)
	return row
}

func scoreRows(s isa) {
	s.function("scoreRows", "(out, panel *float32, depth int, rows *float32, strideBytes int, which *int32, count int)")
	nv := s.perTile()
	out, which, count := argument("out"), argument("which"), argument("count")
	heights := []int{6, 2, 1}
	if s.wide() {
		heights = []int{8, 2, 1}
	}
	for _, height := range heights {
		whileAtLeast(count, height, func() {
			var row []GPVirtual
			for i := range height {
				row = append(row, locate(at(which).Offset(4*i), address("rows"), address("strideBytes")))
			}
			// With one vector a row, odd and even steps have sums of their own, to hide the latency.
			chains := 2 / nv
			for i := range height * nv * chains {
				s.zero(i)
			}
			free := height * nv * chains
			panel, depth := argument("panel"), argument("depth")
			whileAtLeast(depth, 4, func() {
				for p := range 4 {
					for v := range nv {
						VMOVUPS(s.nth(at(panel), p*nv+v), s.v(free+v))
					}
					for i, r := range row {
						if s.wide() {
							VFMADD231PS_BCST(at(r).Offset(4*p), s.v(free), s.v(i+p%2*height))
							continue
						}
						VBROADCASTSS(at(r).Offset(4*p), s.v(free+nv+i%2))
						for v := range nv {
							VFMADD231PS(s.v(free+v), s.v(free+nv+i%2), s.v(i*nv+v))
						}
					}
				}
				ADDQ(U32(4*tileBytes), panel)
				for _, r := range row {
					ADDQ(U8(16), r)
				}
			})
			for i := range height * nv {
				if chains == 2 {
					VADDPS(s.v(i+height), s.v(i), s.v(i))
				}
				VMOVUPS(s.v(i), s.nth(at(out), i))
			}
			ADDQ(U32(height*tileBytes), out)
			ADDQ(U8(4*height), which)
		})
	}
	finish()
}

func constant(value float64) Mem {
	bits := math.Float32bits(float32(value))
	return table(fmt.Sprintf("float%08x", bits), bits)
}

// sigmoidRows writes the kernels that turn a tile's scores into the weights of its steps.
func sigmoidRows(s isa) {
	logisticRows(s)
	taperRows(s)
}

// logisticRows computes 1/(1+2^t), with 2^t split into a power of two and a Taylor series.
func logisticRows(s isa) {
	const t, whole, power, scratch, index, scale, one, limit, negatedLimit, firstTerm, terms = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 6
	s.function("sigmoidRows", "(scores *float32, count int, band *[4][16]float32, scale float32)")
	VBROADCASTSS(address("scale"), s.v(scale))
	VBROADCASTSS(constant(1), s.v(one))
	VBROADCASTSS(constant(40), s.v(limit)) // keeps the results, and their products, clear of subnormal numbers
	VBROADCASTSS(constant(-40), s.v(negatedLimit))
	for k := range terms {
		VBROADCASTSS(constant(math.Pow(math.Ln2, float64(k+1))/math.Gamma(float64(k+2))), s.v(firstTerm+k))
	}
	s.zero(index)
	scores, band := argument("scores"), argument("band")
	repeat(argument("count"), func() {
		for v := range s.perTile() {
			field := func(f int) Mem { return s.nth(at(band).Offset(f*tileBytes), v) }
			VMULPS(s.nth(at(scores), v), s.v(scale), s.v(t))
			VMINPS(s.v(t), s.v(limit), s.v(t))
			VMAXPS(s.v(t), s.v(negatedLimit), s.v(t))
			VCVTPS2DQ(s.v(t), s.v(whole))
			VCVTDQ2PS(s.v(whole), s.v(scratch))
			VSUBPS(s.v(scratch), s.v(t), s.v(t))
			VMOVAPS(s.v(firstTerm+terms-1), s.v(power))
			for k := terms - 2; k >= 0; k-- {
				VFMADD213PS(s.v(firstTerm+k), s.v(t), s.v(power))
			}
			VFMADD213PS(s.v(one), s.v(t), s.v(power))
			VPSLLD(U8(23), s.v(whole), s.v(whole))
			VPADDD(s.v(whole), s.v(power), s.v(power))
			VADDPS(s.v(one), s.v(power), s.v(power))
			VMOVUPS(field(0), s.v(t))
			if s.wide() {
				VCMPPS(U8(greaterOrEqual), field(1), s.v(index), K2)
				VCMPPS(U8(lessOrEqual), field(2), s.v(index), K2, K2)
				VCMPPS(U8(notEqual), field(3), s.v(index), K2, K2)
				VDIVPS_Z(s.v(power), s.v(t), K2, s.v(t))
			} else {
				for f, test := range []uint8{greaterOrEqual, lessOrEqual, notEqual} {
					VCMPPS(U8(test), field(1+f), s.v(index), s.v(scratch))
					VANDPS(s.v(scratch), s.v(t), s.v(t))
				}
				VDIVPS(s.v(power), s.v(t), s.v(t))
			}
			VMOVUPS(s.v(t), s.nth(at(scores), v))
		}
		VADDPS(s.v(one), s.v(index), s.v(index))
		ADDQ(U32(tileBytes), scores)
	})
	finish()
}

// taperRows multiplies each row by the lesser of two geometric series.
func taperRows(s isa) {
	const up, down, weight, firstSeries, parts = 0, 1, 2, 3, 3
	s.function("taperRows", "(tile *float32, count int, tent *[3][16]float32, up, down float32)")
	VBROADCASTSS(address("up"), s.v(up))
	VBROADCASTSS(address("down"), s.v(down))
	tile, tent, nv := argument("tile"), argument("tent"), s.perTile()
	for i := range 2 * nv {
		VMOVUPS(s.nth(at(tent), i), s.v(firstSeries+i))
	}
	for v := range nv {
		s.zero(firstSeries + 2*nv + v)
	}
	repeat(argument("count"), func() {
		for v := range nv {
			rising, falling, total := s.v(firstSeries+v), s.v(firstSeries+nv+v), s.v(firstSeries+2*nv+v)
			VMINPS(rising, falling, s.v(weight))
			VADDPS(s.v(weight), total, total)
			VMULPS(s.nth(at(tile), v), s.v(weight), s.v(weight))
			VMOVUPS(s.v(weight), s.nth(at(tile), v))
			VMULPS(s.v(up), rising, rising)
			VMULPS(s.v(down), falling, falling)
		}
		ADDQ(U32(tileBytes), tile)
	})
	for i := range parts * nv {
		VMOVUPS(s.v(firstSeries+i), s.nth(at(tent), i))
	}
	finish()
}

// scatter adds Σp weights[i][p]·src[from[p]] to dst[to[i]], with the weights stored either way round.
type scatter struct {
	isa
	transposed bool
}

func scatterProducts(s isa) {
	scatter{s, false}.generate("scatter")
	scatter{s, true}.generate("scatterT")
}

func (k scatter) generate(name string) {
	k.function(name, "(dst *float32, to *int32, count int, weights, src *float32, from *int32, depth, cols, strideBytes int)")
	to, count, weights := argument("to"), argument("count"), argument("weights")
	widths := []int{2, 1}
	if k.wide() {
		widths = []int{4, 3, 2, 1}
	}
	for _, height := range []int{6, 4, 2, 1} {
		whileAtLeast(count, height, func() {
			cols, dst, src := argument("cols"), argument("dst"), argument("src")
			for _, vectors := range widths {
				whileAtLeast(cols, vectors*k.lanes, func() {
					k.tile(height, vectors, dst, to, weights, src)
					ADDQ(U32(vectors*k.bytes()), dst)
					ADDQ(U32(vectors*k.bytes()), src)
				})
			}
			rowStep, _ := k.steps()
			ADDQ(U32(height*rowStep), weights)
			ADDQ(U8(4*height), to)
		})
	}
	finish()
}

func (k scatter) steps() (row, depth int) {
	if k.transposed {
		return 4, tileBytes
	}
	return tileBytes, 4
}

func (k scatter) tile(height, vectors int, dst, to, weights, src Register) {
	free := height * vectors
	for i := range free {
		k.zero(i)
	}
	rowStep, depthStep := k.steps()
	from, weight := argument("from"), copyOf(weights)
	repeat(argument("depth"), func() {
		row := locate(at(from), src, address("strideBytes"))
		for v := range vectors {
			VMOVUPS(k.nth(at(row), v), k.v(free+v))
		}
		for i := range height {
			VBROADCASTSS(at(weight).Offset(i*rowStep), k.v(free+vectors+i%2))
			for v := range vectors {
				VFMADD231PS(k.v(free+v), k.v(free+vectors+i%2), k.v(i*vectors+v))
			}
		}
		ADDQ(U8(4), from)
		ADDQ(U32(depthStep), weight)
	})
	// Each row is read only now, so a row that is listed twice gets both changes.
	for i := range height {
		row := locate(at(to).Offset(4*i), dst, address("strideBytes"))
		for v := range vectors {
			VADDPS(k.nth(at(row), v), k.v(i*vectors+v), k.v(i*vectors+v))
			VMOVUPS(k.v(i*vectors+v), k.nth(at(row), v))
		}
	}
}

func prefetchRows(s isa) {
	if s.wide() {
		return // one version serves both
	}
	s.function("prefetchRows", "(rows *float32, strideBytes int, which *int32, count int)")
	which := argument("which")
	repeat(argument("count"), func() {
		row, off := locate(at(which), address("rows"), address("strideBytes")), counter()
		countUp(off, address("strideBytes"), 64, func() { PREFETCHT1(indexed(row, off)) })
		ADDQ(U8(4), which)
	})
	RET()
}
