package main

import "fmt"

// x86 emits AVX2 or AVX-512. It keeps R15, K1, K2 and the last vector register for itself.
type x86 struct{ m *machine }

var x86Registers = []string{"", "AX", "BX", "CX", "DX", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13", "R14"}

// Narrower views of a vector register.
type (
	xmm vec
	ymm vec
)

func (x x86) wide() bool   { return x.m.bytes == 64 }
func (x x86) scratch() vec { return vec(x.m.vectors) }

func (x x86) emit(mnemonic string, operands ...operand) {
	for i, o := range operands {
		if i > 0 {
			mnemonic += ","
		}
		mnemonic += " " + x.spell(o)
	}
	x.m.emit("%s", mnemonic)
}

func (x x86) spell(o operand) string {
	switch o := o.(type) {
	case gp:
		return x86Registers[o]
	case xmm:
		return fmt.Sprint("X", int(o))
	case ymm:
		return fmt.Sprint("Y", int(o))
	case vec:
		if x.wide() {
			return fmt.Sprint("Z", int(o))
		}
		return x.spell(ymm(o))
	case int, symbol:
		return fmt.Sprint("$", o)
	case mem:
		if o.argument != "" {
			return o.argument
		}
		text := fmt.Sprintf("%s(%s)", o.displacement(), x.spell(o.base))
		if o.index != 0 {
			text += fmt.Sprintf("(%s*%d)", x.spell(o.index), o.scale)
		}
		return text
	}
	return fmt.Sprint(o)
}

func (x x86) set(d gp, from operand)                   { x.emit("MOVQ", from, d) }
func (x x86) set32(d gp, from mem)                     { x.emit("MOVLQSX", from, d) }
func (x x86) put(to mem, from gp)                      { x.emit("MOVQ", from, to) }
func (x x86) put32(to mem, from gp)                    { x.emit("MOVL", from, to) }
func (x x86) address(d gp, of mem)                     { x.emit("LEAQ", of, d) }
func (x x86) integer(op integerOp, d gp, with operand) { x.emit(op.x86, with, d) }
func (x x86) prefetch(place mem)                       { x.emit("PREFETCHT0", place) }
func (x x86) load(d vec, from operand)                 { x.emit("VMOVUPS", from, d) }
func (x x86) store(to mem, from vec)                   { x.emit("VMOVUPS", from, to) }
func (x x86) storeFirst(to mem, from vec)              { x.emit("VMOVSS", xmm(from), to) }
func (x x86) splat16(d vec, from mem)                  { x.emit("VPBROADCASTW", from, d) }
func (x x86) do(op vectorOp, d, a vec, b operand)      { x.emit(op.x86, b, a, d) }
func (x x86) convert(op vectorOp, d, a vec)            { x.emit(op.x86, a, d) }
func (x x86) finishPairs([]vec)                        {}
func (x x86) sumSize() int                             { return 1 }

func (x x86) prefetchFar(place mem) { x.emit("PREFETCHT1", place) }

func (x x86) lower(d, limit gp) {
	x.emit("CMPQ", d, limit)
	x.emit("CMOVQGT", limit, d)
}

func (x x86) jumpIf(a gp, c condition, b operand, to label) {
	x.emit("CMPQ", a, b)
	x.emit("J"+string(c), to)
}

// claim is PREFETCHW (R15), which the assembler lacks.
func (x x86) claim(line gp) {
	x.emit("MOVQ", line, "R15")
	x.m.emit("LONG $0x0f0d0f41 // PREFETCHW (R15)")
}

func (x x86) leave() {
	x.emit("VZEROUPPER")
	x.emit("RET")
}

func (x x86) splat(d vec, from operand) {
	switch source := from.(type) {
	case gp:
		x.emit("VMOVD", source, xmm(d))
		from = xmm(d)
	case vec:
		from = xmm(source)
	}
	x.emit("VBROADCASTSS", from, d)
}

func (x x86) addScaled(sums, values []vec, factor mem) {
	if x.wide() && len(sums) == 1 {
		x.emit(addProduct.x86+".BCST", factor, values[0], sums[0])
		return
	}
	x.splat(x.scratch(), factor)
	for i, sum := range sums {
		x.do(addProduct, sum, x.scratch(), values[i])
	}
}

func (x x86) horner(d, by, term vec) { x.emit("VFMADD213PS", term, by, d) }

func (x x86) widen(d vec, from mem) { x.emit("VCVTPS2PD", from, d) }

func (x x86) storeNarrowed(to mem, v vec) {
	if x.wide() {
		x.emit("VCVTPD2PS", v, ymm(v))
		x.emit("VMOVUPS", ymm(v), to)
		return
	}
	x.emit("VCVTPD2PSY", v, xmm(v))
	x.emit("VMOVUPS", xmm(v), to)
}

func (x x86) splat64(d vec, from operand) {
	if source, ok := from.(gp); ok {
		x.emit("VMOVQ", source, xmm(d))
		from = xmm(d)
	}
	x.emit("VBROADCASTSD", from, d)
}

func (x x86) putFolded64(to mem, op vectorOp, v vec) {
	x.foldWith(op, v, 0x4e)
	x.emit("VMOVSD", xmm(v), to)
}

func (x x86) first(d gp, from vec) {
	x.emit("VMOVD", xmm(from), d)
	x.emit("MOVLQSX", d, d)
}

func (x x86) shift(d, a vec, left int) {
	if left < 0 {
		x.emit("VPSRLD", -left, a, d)
		return
	}
	x.emit("VPSLLD", left, a, d)
}

func (x x86) reciprocal(d, one, a vec) {
	x.emit("VDIVSS", xmm(a), xmm(one), xmm(d))
	x.splat(d, d)
}

func (x x86) fold(op vectorOp, v vec) { x.foldWith(op, v, 0x4e, 0xb1) }

// foldWith folds down to 128 bits, and then once with each shuffle.
func (x x86) foldWith(op vectorOp, v vec, orders ...int) {
	half, extract := x.scratch(), "VEXTRACTI128"
	if x.wide() {
		x.emit("VEXTRACTI64X4", 1, v, ymm(half))
		x.emit(op.x86, ymm(half), ymm(v), ymm(v))
		extract = "VEXTRACTI32X4"
	}
	x.emit(extract, 1, ymm(v), xmm(half))
	x.emit(op.x86, xmm(half), xmm(v), xmm(v))
	for _, order := range orders {
		x.emit("VPSHUFD", order, xmm(v), xmm(half))
		x.emit(op.x86, xmm(half), xmm(v), xmm(v))
	}
}

func (x x86) where(c comparison, d, a, b, value vec) {
	if !x.wide() {
		x.emit(c.x86, b, a, x.scratch())
		x.emit("VPBLENDVB", x.scratch(), value, d, d)
		return
	}
	x.emit(c.x86, b, a, "K1")
	x.emit(fmt.Sprint("VMOVDQU", 8*c.laneBytes), value, "K1", d)
}

func (x x86) clearWhere(c comparison, d, a vec, b operand) {
	if !x.wide() {
		x.emit(c.x86, b, a, x.scratch())
		x.emit("VANDNPS", d, x.scratch(), d)
		return
	}
	x.emit(c.x86, b, a, "K1")
	x.emit("VPXORD", d, d, "K1", d)
}

func (x x86) marks(c comparison, d gp, a, b vec) {
	if x.wide() {
		x.emit(c.x86, b, a, "K1")
		x.emit("KMOVD", "K1", d)
		return
	}
	holds := x.scratch()
	x.emit(c.x86, b, a, holds)
	if c.laneBytes == 4 {
		x.emit("VMOVMSKPS", holds, d)
		return
	}
	x.emit("VPACKSSWB", holds, holds, holds)
	x.emit("VPERMQ", 0x08, holds, holds)
	x.emit("VPMOVMSKB", xmm(holds), d)
}

func (x x86) gather(d, spare vec, array gp, size int, positions mem) {
	if spare == 4 {
		panic("qemu misreads a gather whose positions are in register 4")
	}
	values := fmt.Sprintf("%d(%s)(%s*%d)", size-4, x.spell(array), x.spell(spare), size)
	x.load(spare, positions)
	x.do(xor, d, d, d) // a gather waits for its destination
	if x.wide() {
		x.emit("KXNORW", "K0", "K0", "K1")
		x.emit("VPGATHERDD", values, "K1", d)
	} else {
		x.emit("VPCMPEQD", x.scratch(), x.scratch(), x.scratch())
		x.emit("VPGATHERDD", x.scratch(), values, d)
	}
	if size == 2 {
		x.emit("VPSRAD", 16, d, d)
	}
}

func (x x86) addPairs(sum []vec, a, b vec) {
	if x.m.isa == vnni {
		x.emit("VPDPWSSD", b, a, sum[0])
		return
	}
	x.emit("VPMADDWD", b, a, x.scratch())
	x.do(add32, sum[0], sum[0], x.scratch())
}
