package main

// The kernels of internal/algebra/scan that round to bytes, multiply them and list what is high.

var quantize = kernel{name: "quantize", parameters: "dst *chunk, x []float32, on *grid, squares *[2]float32", staysNarrow: true, body: func(m *machine) {
	dst, x, size, scale := m.gpOf(m.argument("dst")), m.gpOf(m.argument("x")), m.bytesOf(m.argument("x_len")), m.vecOfFloat(1)
	g := m.gpOf(m.argument("on"))
	m.scope(func() {
		squares, unit, magnitude, v, off := m.vecOfFloat(1e-36), m.vecOfFloat(1e-18), m.vecOf(^signBit), m.vec(), m.gpOf(0)
		m.countUp(off, size, m.bytes, func() {
			m.do(and, v, magnitude, at(x).by(off, 1))
			m.do(addProduct, squares, v, v)
			m.do(maxFloat, unit, unit, v)
		})
		m.fold(addFloat, squares)
		m.fold(maxFloat, unit)
		m.convert(rootFloat, squares, squares)
		m.do(mulFloat, squares, squares, m.vecOf(field(g, "grid_perLength")))
		m.do(mulFloat, unit, unit, m.vecOf(field(g, "grid_perValue")))
		m.do(maxFloat, unit, unit, squares)
		m.storeFirst(field(dst, "chunk_unit"), unit)
		m.splat(unit, unit)
		m.reciprocal(scale, scale, unit)
	})
	kept, lost, offset, v, whole, rounded, off := m.vecOf(0), m.vecOf(0), m.vecOf(field(g, "grid_offset")), m.vec(), m.vec(), m.vec(), m.gpOf(0)
	m.countUp(off, size, m.bytes, func() {
		m.do(mulFloat, v, scale, at(x).by(off, 1))
		m.convert(toInteger, whole, v)
		m.convert(toFloat, rounded, whole)
		m.do(addProduct, kept, rounded, rounded)
		m.do(subFloat, v, v, rounded)
		m.do(addProduct, lost, v, v)
		m.do(add32, whole, whole, offset)
		m.storeBytes(at(dst), whole)
		m.integer(add, dst, m.lanes())
	})
	m.set(dst, m.argument("squares"))
	m.putFolded(at(dst), addFloat, kept)
	m.putFolded(at(dst).plus(4), addFloat, lost)
}}

var screenTile, screenRow = screenKernel("screenTile", 6), screenKernel("screenRow", 1)

// screenKernel multiplies some rows' chunks by a run of panels. Without VNNI or SDOT, sums wrap around and are right in 16 bits.
// It prefetches an eighth as much as it reads, from so many bytes ahead.
func screenKernel(name string, height int) kernel {
	const parameters, chunkBytes = "out []float32, stride int, rows []chunk, panel []uint32, panels, steps, add, ahead int", 1028
	return kernel{name: name, parameters: parameters, multipliesQuads: true, body: func(m *machine) {
		out, stride, rows, panel := m.gpOf(m.argument("out")), m.bytesOf(m.argument("stride")), m.gpOf(m.argument("rows")), m.gpOf(m.argument("panel"))
		depth, next, columns := m.bytesOf(m.argument("steps")), m.gp(), 2
		if m.isa == sdot {
			columns = 4
		}
		ahead := m.gpOf(m.argument("ahead"))
		m.integer(add, ahead, panel)
		m.whileAtLeast(m.gpOf(m.argument("panels")), 1, func() {
			for first := 0; first < m.perBlock(); first += columns {
				m.scope(func() {
					sums, line, probe := m.vecs(height*columns*m.sumSize()), m.vecs(columns), m.vec()
					each := func(begin func(row int), do func(sum []vec, column int)) {
						for row := range height {
							begin(row)
							for c := range columns {
								do(sums[(row*columns+c)*m.sumSize():][:m.sumSize()], c)
							}
						}
					}
					each(func(int) {}, func(sum []vec, c int) { m.startQuads(sum, m.nth(at(panel), first+c)) })
					m.address(next, at(panel).plus(2*blockBytes))
					off := m.gpOf(0)
					m.countUp(off, depth, 4, func() {
						for c, v := range line {
							m.load(v, m.nth(at(next), first+c))
						}
						if first == 0 && height > 1 {
							m.prefetchFar(at(ahead).by(off, 4))
						}
						each(func(row int) { m.splat(probe, at(rows).by(off, 1).plus(row*chunkBytes)) }, func(sum []vec, c int) { m.addQuads(sum, probe, line[c]) })
						m.integer(add, next, blockBytes)
					})
					each(func(row int) { m.splat(probe, field(rows, "chunk_unit").plus(row*chunkBytes)) }, func(sum []vec, c int) {
						if m.isa != vnni && m.isa != sdot {
							m.finishQuads(sum)
						}
						m.convert(toFloat, sum[0], sum[0])
						m.do(mulFloat, sum[0], sum[0], m.nth(at(panel).plus(blockBytes), first+c))
						m.do(mulFloat, sum[0], sum[0], probe)
					})
					findRow := func(row int) {
						if row == 0 {
							m.set(off, out)
						} else {
							m.integer(add, off, stride)
						}
					}
					m.unless(m.gpOf(m.argument("add")), equal, 0, func() {
						each(findRow, func(sum []vec, c int) { m.do(addFloat, sum[0], sum[0], m.nth(at(off), first+c)) })
					})
					each(findRow, func(sum []vec, c int) { m.store(m.nth(at(off), first+c), sum[0]) })
				})
			}
			m.set(panel, next)
			m.address(ahead, at(ahead).by(depth, 4).plus(2*blockBytes/8))
			m.integer(add, out, blockBytes)
		})
	}}
}

var slacks = kernel{name: "slacks", parameters: "marks []uint32, estimates, penalty, extraLoss []float32, l *Shortlist", body: func(m *machine) {
	estimates, penalty, extraLoss, l := m.gpOf(m.argument("estimates")), m.gpOf(m.argument("penalty")), m.gpOf(m.argument("extraLoss")), m.gpOf(m.argument("l"))
	magnitude, scale, length := m.vecOf(field(l, "Shortlist_magnitude")), m.vecOf(field(l, "Shortlist_wish+Wish_Scale")), m.vecOf(field(l, "Shortlist_Probe+Probe_Length"))
	m.markAbove(m.vecOf(field(l, "Shortlist_Floor")), func(v vec, place func(gp) mem) {
		m.do(and, v, magnitude, place(estimates))
		m.do(subProduct, v, scale, place(penalty))
		m.do(addProduct, v, length, place(extraLoss))
		m.store(place(estimates), v)
	})
}}

func (x x86) storeBytes(to mem, v vec) {
	x.shift(v, v, 24)
	x.shift(v, v, -24)
	x.emit("VEXTRACTI128", 1, v, xmm(x.scratch()))
	x.emit("VPACKSSDW", xmm(x.scratch()), xmm(v), xmm(v))
	x.emit("VPACKUSWB", xmm(v), xmm(v), xmm(v))
	x.emit("VMOVQ", xmm(v), to)
}

func (a arm) storeBytes(to mem, v vec) {
	a.convert(vectorOp{arm: "XTN.4H", word: 0x0e612800}, v, v)
	a.convert(vectorOp{arm: "XTN.8B", word: 0x0e212800}, v, v)
	a.storeFirst(to, v)
}

func (x x86) startQuads(sum []vec, from mem) { x.load(sum[0], from) }

// startQuads spreads the values as addQuads spreads its products, if it has no SDOT.
func (a arm) startQuads(sum []vec, from mem) {
	if a.load(sum[0], from); a.m.isa != sdot {
		a.do(xor, armMask, armMask, armMask)
		a.do(zipHigh32, sum[1], sum[0], armMask)
		a.do(zipLow32, sum[0], sum[0], armMask)
	}
}
