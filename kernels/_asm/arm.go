package main

import "fmt"

// arm emits NEON, of ARMv8.0 but for SDOT. It keeps these registers for itself.
type arm struct{ m *machine }

const (
	armAddress, armValue gp  = 19, 20
	armLoaded, armMask   vec = 30, 31
)

func (a arm) word(op vectorOp, d, n, m vec) {
	a.m.emit("WORD $0x%08x // %s V%d, V%d, V%d", op.word|uint32(m<<16|n<<5|d), op.arm, d, n, m)
}

// spell may first add the index to the base, as only some instructions can.
func (a arm) spell(place mem) string {
	if place.argument != "" {
		return place.argument
	}
	if place.index != 0 {
		a.address(armAddress, at(place.base).by(place.index, place.scale))
		place.base = armAddress
	}
	return fmt.Sprintf("%s(R%d)", place.displacement(), place.base)
}

// pointer returns a register that holds the address.
func (a arm) pointer(place mem) gp {
	if place == at(place.base) {
		return place.base
	}
	a.address(armAddress, place)
	return armAddress
}

func (a arm) address(d gp, of mem) {
	if of.index != 0 {
		a.m.emit("ADD R%d<<%d, R%d, R%d", of.index, map[int]int{1: 0, 2: 1, 4: 2, 8: 3}[of.scale], of.base, d)
		of.base = d
	}
	if of.base != d || of.displacement() != "0" {
		a.m.emit("ADD $(%s), R%d, R%d", of.displacement(), of.base, d)
	}
}

func (a arm) source(o operand) string {
	switch o := o.(type) {
	case gp:
		return fmt.Sprint("R", int(o))
	case mem:
		a.set(armValue, o)
		return a.source(armValue)
	}
	return fmt.Sprint("$", o)
}

func (a arm) vector(o operand) vec {
	if v, ok := o.(vec); ok {
		return v
	}
	a.load(armLoaded, o)
	return armLoaded
}

func (a arm) set(d gp, from operand) {
	if place, ok := from.(mem); ok {
		a.m.emit("MOVD %s, R%d", a.spell(place), d)
		return
	}
	a.m.emit("MOVD %s, R%d", a.source(from), d)
}

func (a arm) set32(d gp, from mem)  { a.m.emit("MOVW %s, R%d", a.spell(from), d) }
func (a arm) put(to mem, from gp)   { a.m.emit("MOVD R%d, %s", from, a.spell(to)) }
func (a arm) put32(to mem, from gp) { a.m.emit("MOVW R%d, %s", from, a.spell(to)) }
func (a arm) integer(op integerOp, d gp, with operand) {
	a.m.emit("%s %s, R%d", op.arm, a.source(with), d)
}
func (a arm) prefetch(place mem)                  { a.m.emit("PRFM (R%d), PLDL1KEEP", a.pointer(place)) }
func (a arm) claim(line gp)                       { a.m.emit("PRFM (R%d), PSTL1KEEP", line) }
func (a arm) leave()                              { a.m.emit("RET") }
func (a arm) store(to mem, from vec)              { a.m.emit("FMOVQ F%d, %s", from, a.spell(to)) }
func (a arm) storeFirst(to mem, from vec)         { a.m.emit("FMOVS F%d, %s", from, a.spell(to)) }
func (a arm) splat16(d vec, from mem)             { a.m.emit("VLD1R (R%d), [V%d.H8]", a.pointer(from), d) }
func (a arm) do(op vectorOp, d, n vec, m operand) { a.word(op, d, n, a.vector(m)) }
func (a arm) convert(op vectorOp, d, n vec)       { a.word(op, d, n, 0) }
func (a arm) reciprocal(d, one, n vec)            { a.word(divFloat, d, one, n) }
func (a arm) prefetchFar(place mem)               { a.m.emit("PRFM (R%d), PLDL2KEEP", a.pointer(place)) }

func (a arm) sumSize() int {
	if a.m.isa == sdot {
		return 1
	}
	return 2
}

func (a arm) lower(d, limit gp) {
	a.m.emit("CMP R%d, R%d", limit, d)
	a.m.emit("CSEL GT, R%d, R%d, R%[2]d", limit, d)
}

func (a arm) jumpIf(r gp, c condition, b operand, to label) {
	a.m.emit("CMP %s, R%d", a.source(b), r)
	a.m.emit("B%s %s", c, to)
}

func (a arm) load(d vec, from operand) {
	if v, ok := from.(vec); ok {
		a.word(or, d, v, v)
		return
	}
	a.m.emit("FMOVQ %s, F%d", a.spell(from.(mem)), d)
}

func (a arm) splat(d vec, from operand) {
	switch from := from.(type) {
	case gp:
		a.m.emit("VDUP R%d, V%d.S4", from, d)
	case vec:
		a.m.emit("VDUP V%d.S[0], V%d.S4", from, d)
	case mem:
		if from.argument == "" {
			a.m.emit("VLD1R (R%d), [V%d.S4]", a.pointer(from), d)
			return
		}
		a.m.emit("FMOVS %s, F%d", from.argument, d)
		a.splat(d, d)
	}
}

func (a arm) addScaled(sums, values []vec, factor mem) {
	a.m.emit("FMOVS %s, F%d", a.spell(factor), armLoaded)
	for i, sum := range sums {
		a.word(vectorOp{arm: "FMLA.4S[0]", word: 0x4f801000}, sum, values[i], armLoaded)
	}
}

func (a arm) horner(d, x, term vec) {
	a.do(mulFloat, d, d, x)
	a.do(addFloat, d, d, term)
}

func (a arm) widen(d vec, from mem) {
	a.m.emit("FMOVD %s, F%d", a.spell(from), d)
	a.convert(vectorOp{arm: "FCVTL.2D", word: 0x0e617800}, d, d)
}

func (a arm) storeNarrowed(to mem, v vec) {
	a.convert(vectorOp{arm: "FCVTN.2S", word: 0x0e616800}, v, v)
	a.m.emit("FMOVD F%d, %s", v, a.spell(to))
}

func (a arm) splat64(d vec, from operand) {
	if place, ok := from.(mem); ok && place.argument == "" {
		a.m.emit("VLD1R (R%d), [V%d.D2]", a.pointer(place), d)
		return
	}
	a.m.emit("VDUP %s, V%d.D2", a.source(from), d)
}

func (a arm) putFolded64(to mem, op vectorOp, v vec) {
	a.foldWith(op, v, 8)
	a.m.emit("FMOVD F%d, %s", v, a.spell(to))
}

func (a arm) first(d gp, from vec) {
	a.m.emit("VMOV V%d.S[0], R%d", from, d)
	a.m.emit("SXTW R%d, R%[1]d", d)
}

func (a arm) shift(d, n vec, left int) {
	if left < 0 {
		a.m.emit("VUSHR $%d, V%d.S4, V%d.S4", -left, n, d)
		return
	}
	a.m.emit("VSHL $%d, V%d.S4, V%d.S4", left, n, d)
}

func (a arm) fold(op vectorOp, v vec) { a.foldWith(op, v, 8, 4) }

func (a arm) foldWith(op vectorOp, v vec, rotations ...int) {
	for _, bytes := range rotations {
		a.m.emit("VEXT $%d, V%d.B16, V%[2]d.B16, V%d.B16", bytes, v, armMask)
		a.word(op, v, v, armMask)
	}
}

func (a arm) where(c comparison, d, n, m, value vec) {
	a.word(c.vectorOp, armMask, n, m)
	a.word(vectorOp{arm: "BIT.16B", word: 0x6ea01c00}, d, value, armMask)
}

func (a arm) clearWhere(c comparison, d, n vec, m operand) {
	a.do(c.vectorOp, armMask, n, m)
	a.word(vectorOp{arm: "BIC.16B", word: 0x4e601c00}, d, d, armMask)
}

// marks narrows the lanes to 64 bits, keeps another bit of each, and adds them up with a multiplication.
func (a arm) marks(c comparison, d gp, n, m vec) {
	narrowing, kept, ones, top := vectorOp{arm: "XTN.8B", word: 0x0e212800}, uint64(0x8040201008040201), uint64(0x0101010101010101), 56
	if c.laneBytes == 4 {
		narrowing, kept, ones, top = vectorOp{arm: "XTN.4H", word: 0x0e612800}, 0x0008000400020001, 0x0001000100010001, 48
	}
	a.word(c.vectorOp, armMask, n, m)
	a.convert(narrowing, armMask, armMask)
	a.m.emit("VMOV V%d.D[0], R%d", armMask, d)
	a.m.emit("AND $%#x, R%d", kept, d)
	a.m.emit("MOVD $%#x, R%d", ones, armValue)
	a.integer(multiply, d, armValue)
	a.m.emit("LSR $%d, R%d", top, d)
}

func (a arm) gather(d, _ vec, array gp, size int, positions mem) {
	start := a.pointer(positions)
	a.do(xor, d, d, d)
	for lane := range 4 {
		a.set32(armValue, at(start).plus(4*lane))
		a.address(armValue, at(array).by(armValue, size))
		a.m.emit("VLD1 (R%d), V%d.%s[%d]", armValue, d, map[int]string{2: "H", 4: "S"}[size], lane)
	}
	if size == 2 {
		a.convert(vectorOp{arm: "SXTL.4S", word: 0x0f10a400}, d, d)
	}
}

func (a arm) addPairs(sum []vec, n, m vec) {
	a.word(vectorOp{arm: "SMLAL.4S", word: 0x0e608000}, sum[0], n, m)
	a.word(vectorOp{arm: "SMLAL2.4S", word: 0x4e608000}, sum[1], n, m)
}

func (a arm) finishPairs(sum []vec) {
	a.word(vectorOp{arm: "ADDP.4S", word: 0x4ea0bc00}, sum[0], sum[0], sum[1])
}
