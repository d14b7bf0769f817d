package main

import "math"

// The kernels of kernels/vector.go and transpose.go.

var dot = kernel{name: "dot", parameters: "x, y []float32", result: "float32", body: func(m *machine) {
	x, y, sums := m.gpOf(m.argument("x")), m.gpOf(m.argument("y")), m.zeros(4)
	m.eachPiece(m.argument("x_len"), []int{4, 1}, func(vectors int, off gp, t *tail) {
		for i, v := range m.vecs(vectors) {
			m.loadSome(v, m.nth(at(x).by(off, 1), i), t)
			m.addProductOf(sums[i], v, m.nth(at(y).by(off, 1), i), t)
		}
	})
	for _, pair := range [][2]int{{0, 1}, {2, 3}, {0, 2}} {
		m.do(addFloat, sums[pair[0]], sums[pair[0]], sums[pair[1]])
	}
	m.putFolded(m.argument("ret"), addFloat, sums[0])
}}

var axpy = kernel{name: "axpy", parameters: "a float32, x, y []float32", body: func(m *machine) {
	x, y, a := m.gpOf(m.argument("x")), m.gpOf(m.argument("y")), m.vecOf(m.argument("a"))
	m.eachPiece(m.argument("x_len"), []int{4, 1}, func(vectors int, off gp, t *tail) {
		for i, v := range m.vecs(vectors) {
			m.loadSome(v, m.nth(at(y).by(off, 1), i), t)
			m.addProductOf(v, a, m.nth(at(x).by(off, 1), i), t)
			m.storeSome(m.nth(at(y).by(off, 1), i), v, t)
		}
	})
}}

// openBlock returns new registers with the start of an argument's values, and with the size of its stride.
func (m *machine) openBlock(name string) (data, stride gp) {
	data = m.gpOf(m.argument(name))
	stride = m.bytesOf(field(data, "Block_Stride"))
	m.set(data, field(data, "Block_Data"))
	return data, stride
}

var addRows32 = kernel{name: "addRows", parameters: "y, weights []float32, m *Block, which []int32", body: func(m *machine) {
	y, weights, which, count := m.gpOf(m.argument("y")), m.gpOf(m.argument("weights")), m.gpOf(m.argument("which")), m.gpOf(m.argument("which_len"))
	data, stride := m.openBlock("m")
	m.eachPiece(m.argument("y_len"), []int{8, 4, 2, 1}, func(vectors int, off gp, t *tail) {
		sums, weight, columns, i, row := m.vecs(vectors), m.vec(), m.gpAt(at(data).by(off, 1)), m.gpOf(0), m.gp()
		for v, sum := range sums {
			m.loadSome(sum, m.nth(at(y).by(off, 1), v), t)
		}
		m.countUp(i, count, 1, func() {
			m.findRow(row, at(which).by(i, 4), stride, columns)
			m.splat(weight, at(weights).by(i, 4))
			for v, sum := range sums {
				m.addProductOf(sum, weight, m.nth(at(row), v), t)
			}
		})
		for v, sum := range sums {
			m.storeSome(m.nth(at(y).by(off, 1), v), sum, t)
		}
	})
}}

// dotRows32 takes eight rows at a time, so that they share the loads of x and one transposing sum.
var dotRows32 = kernel{name: "dotRows", parameters: "dst, x []float32, m *Block, which []int32", body: func(m *machine) {
	const together = 8
	first := m.gpOf(0)
	m.countUp(first, m.argument("which_len"), together, func() {
		sums := m.zeros(together)
		m.scope(func() {
			rows, x, v := m.findRows(first, together), m.gpOf(m.argument("x")), m.vec()
			m.eachPiece(m.argument("x_len"), []int{1}, func(_ int, off gp, t *tail) {
				m.loadSome(v, at(x).by(off, 1), t)
				for i, row := range rows {
					m.addProductOf(sums[i], v, at(row).by(off, 1), t)
				}
			})
		})
		spare, dst, left := m.vec(), m.gpOf(m.argument("dst")), m.gpOf(m.argument("which_len"))
		m.sumAcross(addFloat, sums, spare)
		m.integer(subtract, left, first)
		m.putEight(at(dst).by(first, 4), sums[0], sums[4], left)
	})
}}

// sumAcross leaves in each 128 bits of every fourth vector the sums of those 128 bits of it and of the next three.
func (m *machine) sumAcross(op vectorOp, sums []vec, spare vec) {
	for level, zips := range [][2]vectorOp{{zipLow32, zipHigh32}, {zipLow64, zipHigh64}} {
		for i, apart := 0, 1<<level; i < len(sums); i += 2 * apart {
			m.do(zips[0], spare, sums[i], sums[i+apart])
			m.do(zips[1], sums[i], sums[i], sums[i+apart])
			m.do(op, sums[i], sums[i], spare)
		}
	}
}

// findRows returns the addresses of n rows of the list, from the first on. Past its end, they repeat its last row.
func (m *machine) findRows(first gp, n int) (rows []gp) {
	for range n {
		rows = append(rows, m.gp())
	}
	m.scope(func() {
		which, last, found := m.gpOf(m.argument("which")), m.gpOf(m.argument("which_len")), m.newLabel()
		m.address(which, at(which).by(first, 4))
		m.integer(subtract, last, first)
		m.unless(last, less, n, func() {
			for i, row := range rows {
				m.set32(row, at(which).plus(4*i))
			}
			m.jump(found)
		})
		m.integer(subtract, last, 1)
		for i, row := range rows {
			m.set(row, i)
			m.lower(row, last)
			m.set32(row, at(which).by(row, 4))
		}
		m.mark(found)
	})
	m.scope(func() {
		data, stride := m.openBlock("m")
		for _, row := range rows {
			m.integer(multiply, row, stride)
			m.integer(add, row, data)
		}
	})
	return rows
}

// transposeBand turns a vector's worth of rows into columns, four values of each at a time.
var transposeBand = kernel{name: "transposeBand", parameters: "dst, src *Block", staysNarrow: true, body: func(m *machine) {
	left := m.gpOf(m.argument("src"))
	m.set(left, field(left, "Block_Cols"))
	dst, dstStride := m.openBlock("dst")
	src, stride := m.openBlock("src")
	m.whileAtLeast(left, 4, func() {
		rows, zipped, row := m.vecs(4), m.vecs(4), m.gpOf(src)
		for _, v := range rows {
			m.loadQuarters(v, row, stride)
			m.integer(add, row, stride)
		}
		for _, step := range [][2][]vec{{zipped, rows}, {rows, zipped}} {
			for i, v := range step[0] {
				m.do([]vectorOp{zipLow32, zipHigh32}[i%2], v, step[1][i/2], step[1][2+i/2])
			}
		}
		for _, v := range rows {
			m.store(at(dst), v)
			m.integer(add, dst, dstStride)
		}
		m.integer(add, src, 16)
	})
}}

func (x x86) loadQuarters(d vec, row, stride gp) {
	x.emit("VMOVUPS", at(row), xmm(d))
	x.emit("VINSERTF128", 1, at(row).by(stride, 4), d, d)
}

func (a arm) loadQuarters(d vec, row, _ gp) { a.load(d, at(row)) }

func (x x86) putEight(to mem, low, high vec, count gp) {
	half, done := ymm(x.m.vec()), x.m.newLabel()
	if x.wide() {
		for _, v := range []vec{low, high} {
			x.emit("VEXTRACTF64X4", 1, v, half)
			x.emit(addFloat.x86, half, ymm(v), ymm(v))
		}
	}
	x.emit("VPERM2F128", 0x20, ymm(high), ymm(low), half)
	x.emit("VPERM2F128", 0x31, ymm(high), ymm(low), ymm(low))
	x.emit(addFloat.x86, half, ymm(low), ymm(low))
	x.m.unless(count, less, 8, func() {
		x.emit("VMOVUPS", ymm(low), to)
		x.m.jump(done)
	})
	x.storeTail(to, low, x.newTail(count))
	x.m.mark(done)
}

func (a arm) putEight(to mem, low, high vec, count gp) {
	a.storeTail(to, low, a.newTail(count))
	a.integer(subtract, count, 4)
	a.m.unless(count, atMost, 0, func() { a.storeTail(to.plus(16), high, a.newTail(count)) })
}

func (m *machine) vecOfFloat(value float64) vec {
	return m.vecOf(int(int32(math.Float32bits(float32(value)))))
}
