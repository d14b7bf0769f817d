package main

// The kernels of internal/algebra/scan, and the shrinking kernels, which take whole blocks of floats.

const blockBytes = 4 * block

func (m *machine) perBlock() int { return blockBytes / m.bytes }

// eachBlock runs body for the blocks of so many bytes. place addresses the block's i-th vector in an array.
func (m *machine) eachBlock(size gp, body func(place func(array gp, i int) mem)) {
	m.scope(func() {
		off := m.gpOf(0)
		m.countUp(off, size, blockBytes, func() {
			body(func(array gp, i int) mem { return m.nth(at(array).by(off, 1), i) })
		})
	})
}

// laneExcess keeps, for each lane, the largest excess and the start of the block that had it.
var laneExcess = kernel{name: "laneExcess", parameters: "l *Leaders, x, limit []float32", body: func(m *machine) {
	x, limit := m.gpOf(m.argument("x")), m.gpOf(m.argument("limit"))
	const minusInfinity = -1 << 23
	best, starts, start, step, v := m.vecs(m.perBlock()), m.vecs(m.perBlock()), m.vecOf(0), m.vecOf(block), m.vec()
	for i := range best {
		m.fill(best[i], minusInfinity)
		m.fill(starts[i], 0)
	}
	m.eachBlock(m.bytesOf(m.argument("x_len")), func(place func(gp, int) mem) {
		for i := range best {
			m.load(v, place(x, i))
			m.do(subFloat, v, v, place(limit, i))
			m.where(greaterFloat, starts[i], v, best[i], start)
			m.do(maxFloat, best[i], v, best[i])
		}
		m.do(add32, start, start, step)
	})
	l := m.gpOf(m.argument("l"))
	for i := range best {
		m.store(m.nth(field(l, "Leaders_Value"), i), best[i])
		m.store(m.nth(field(l, "Leaders_start"), i), starts[i])
	}
}}

var shrink = kernel{name: "shrink", parameters: "x, penalty []float32, step float32", body: func(m *machine) {
	x, penalty := m.gpOf(m.argument("x")), m.gpOf(m.argument("penalty"))
	m.lowerToZero(x, penalty, m.bytesOf(m.argument("x_len")), m.vecOf(m.argument("step")))
}}

// lowerToZero takes step·by from x, and stops at zero.
func (m *machine) lowerToZero(x, by, size gp, step vec) {
	zero, v := m.vecOf(0), m.vec()
	m.eachBlock(size, func(place func(gp, int) mem) {
		for i := range m.perBlock() {
			m.load(v, place(x, i))
			m.do(subProduct, v, step, place(by, i))
			m.do(maxFloat, v, v, zero)
			m.store(place(x, i), v)
		}
	})
}

var nonZeros = kernel{name: "nonZeros", parameters: "marks []uint32, x []float32", body: func(m *machine) {
	x, magnitude := m.gpOf(m.argument("x")), m.vecOf(^signBit)
	m.markAbove(m.vecOf(0), func(v vec, place func(gp) mem) { m.do(and, v, magnitude, place(x)) })
}}

var exceeding = kernel{name: "exceeding", parameters: "marks []uint32, x, limit []float32, floor float32", body: func(m *machine) {
	x, limit := m.gpOf(m.argument("x")), m.gpOf(m.argument("limit"))
	m.markAbove(m.vecOf(m.argument("floor")), func(v vec, place func(gp) mem) {
		m.load(v, place(x))
		m.do(subFloat, v, v, place(limit))
	})
}}

// markAbove fills the argument marks with a bit for each value that is above floor.
func (m *machine) markAbove(floor vec, value func(v vec, place func(array gp) mem)) {
	marks, size, v := m.gpOf(m.argument("marks")), m.bytesOf(m.argument("marks_len")), m.vec()
	m.integer(shiftLeft, size, 5)
	m.eachBlock(size, func(place func(gp, int) mem) {
		m.putMarks(at(marks), greaterFloat, func(i int) vec {
			value(v, func(array gp) mem { return place(array, i) })
			return v
		}, floor)
		m.integer(add, marks, 4)
	})
}
