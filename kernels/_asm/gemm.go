package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A strip is the micro-kernel run down all rows of C, for one band of columns:
//
//	C[i][j] = (add ? C[i][j] : 0) + Σp A[i][p]·B[p][j]
//
// The band is two vectors wide, or for an edge, up to one vector under a mask.
// Every entry is summed in the order of p, whatever tile it falls in, so a
// row's result does not depend on the rows beside it.
type strip struct {
	isa
	edge       bool
	transposed bool // A is stored as A[p][i]
}

func gemmStrips(s isa) {
	strip{isa: s}.generate("strip")
	strip{isa: s, edge: true}.generate("edge")
	strip{isa: s, transposed: true}.generate("stripT")
	strip{isa: s, edge: true, transposed: true}.generate("edgeT")
}

func (k strip) vectors() int {
	if k.edge {
		return 1
	}
	return 2
}

func (k strip) generate(name string) {
	k.function(name, "(c *float32, ldc int, a *float32, lda int, b *float32, ldb, rows, cols, depth, add, ahead int)")
	if k.edge {
		k.setMask(argument("cols"))
	}
	c, a, rows := argument("c"), argument("a"), argument("rows")
	lda, ldb := argumentBytes("lda"), argumentBytes("ldb")
	next := argumentBytes("ahead")
	ADDQ(address("b"), next)
	heights := []int{6, 4, 2, 1}
	if k.wide() {
		heights = []int{12, 8, 4, 1}
	}
	for _, height := range heights {
		whileAtLeast(rows, height, func() { k.tile(height, c, a, lda, ldb, next) })
	}
	finish()
}

// tile computes height rows of the strip, and moves c and a past them.
func (k strip) tile(height int, c, a, lda, ldb, next Register) {
	const unroll = 4
	nv := k.vectors()
	for i := range height * nv {
		k.zero(i)
	}
	b, depth := argument("b"), argument("depth")
	element, advanceA := k.addressA(height, a, lda)
	bReg, aReg := height*nv, height*nv+nv
	step := func(p int) {
		for v := range nv {
			k.load(k.nth(at(b), v), bReg+v, k.edge)
		}
		ADDQ(ldb, b)
		for i := range height {
			VBROADCASTSS(element(i, p), k.v(aReg+i%2))
			for v := range nv {
				VFMADD231PS(k.v(bReg+v), k.v(aReg+i%2), k.v(i*nv+v))
			}
		}
		if k.transposed {
			advanceA(1)
		}
	}
	for _, steps := range []int{unroll, 1} {
		whileAtLeast(depth, steps, func() {
			for p := range steps {
				step(p)
			}
			if !k.transposed {
				advanceA(steps)
			}
			if steps == unroll && !k.transposed && !k.edge {
				k.prefetch(next)
			}
		})
	}
	k.writeTile(height, c, bReg)
	if k.transposed {
		ADDQ(U32(4*height), a)
		return
	}
	skip := GP64()
	IMUL3Q(U32(height), lda, skip)
	ADDQ(skip, a)
}

// prefetch pulls the next packed panel into L2, spread over 48 rows of this one.
func (k strip) prefetch(next Register) {
	PREFETCHT1(at(next))
	if k.wide() {
		PREFETCHT1(at(next).Offset(64))
		ADDQ(U32(128), next)
		return
	}
	ADDQ(U8(32), next)
}

// addressA returns the address of A[i][p] within an unrolled group, and a way to move along p.
func (k strip) addressA(height int, a, lda Register) (element func(i, p int) Mem, advance func(steps int)) {
	first := copyOf(a)
	if k.transposed {
		return func(i, _ int) Mem { return at(first).Offset(4 * i) }, func(int) { ADDQ(lda, first) }
	}
	lda3, lda5 := GP64(), GP64()
	LEAQ(Mem{Base: lda, Index: lda, Scale: 2}, lda3)
	LEAQ(Mem{Base: lda, Index: lda, Scale: 4}, lda5)
	bases := []GPVirtual{first}
	if height > 6 {
		bases = append(bases, GP64())
		LEAQ(Mem{Base: first, Index: lda3, Scale: 2}, bases[1])
	}
	rows := []Mem{{}, {Index: lda, Scale: 1}, {Index: lda, Scale: 2}, {Index: lda3, Scale: 1}, {Index: lda, Scale: 4}, {Index: lda5, Scale: 1}}
	element = func(i, p int) Mem {
		m := rows[i%6]
		m.Base = bases[i/6]
		return m.Offset(4 * p)
	}
	return element, func(steps int) {
		for _, base := range bases {
			ADDQ(U8(4*steps), base)
		}
	}
}

func (k strip) writeTile(height int, c Register, scratch int) {
	nv := k.vectors()
	ldc := argumentBytes("ldc")
	unlessZero(argument("add"), func() {
		row := copyOf(c)
		for i := range height {
			for v := range nv {
				k.load(k.nth(at(row), v), scratch, k.edge)
				VADDPS(k.v(scratch), k.v(i*nv+v), k.v(i*nv+v))
			}
			ADDQ(ldc, row)
		}
	})
	for i := range height {
		for v := range nv {
			k.store(i*nv+v, k.nth(at(c), v), k.edge)
		}
		ADDQ(ldc, c)
	}
}
