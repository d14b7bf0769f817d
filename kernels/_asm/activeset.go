package main

// The kernels of the solver's activeset32 and coordinate.

// combine adds count rows, stride apart, to sums, with weights that are weightStride apart. It leaves row past the last.
func (m *machine) combine(op vectorOp, sums []vec, count mem, row gp, stride operand, weights gp, weightStride int) {
	m.scope(func() {
		for _, sum := range sums {
			m.fill(sum, 0)
		}
		weight := m.vec()
		m.countUp(m.gpOf(0), m.gpOf(count), 1, func() {
			m.splat(weight, at(weights))
			for i, sum := range sums {
				m.do(op, sum, weight, m.nth(at(row), i))
			}
			m.integer(add, row, stride)
			m.integer(add, weights, weightStride)
		})
	})
}

var direction = kernel{name: "direction", parameters: "s *ActiveSet, lane int", result: "float32", body: func(m *machine) {
	s := m.gpOf(m.argument("s"))
	size, u, coef, cross := field(s, "ActiveSet_Size"), m.gpOf(field(s, "ActiveSet_u")), m.gpOf(field(s, "ActiveSet_Coef")), m.gpOf(field(s, "ActiveSet_cross"))
	stride, covered, inverse := m.bytesOf(field(s, "ActiveSet_stride")), m.bytesOf(size), m.gpOf(field(s, "ActiveSet_inverse"))
	m.integer(add, covered, 1) // the block of column Size is cleared too
	sums, fastest := m.vecs(m.perBlock()), m.vecOf(0)
	m.eachBlock(covered, func(place func(gp, int) mem) {
		row, entries := m.gpAt(place(inverse, 0)), m.bytesOf(m.argument("lane"))
		m.integer(add, entries, cross)
		m.combine(addProduct, sums, size, row, stride, entries, blockBytes)
		for i, sum := range sums {
			m.store(place(u, i), sum)
			m.do(divFloat, sum, sum, place(coef, i))
			m.do(maxFloat, fastest, sum, fastest) // passes over the padding's 0/0
		}
	})
	m.combine(subProduct, sums, size, cross, blockBytes, u, 4)
	for i, sum := range sums {
		m.do(addFloat, sum, sum, m.nth(at(cross), i))
		m.store(m.nth(field(s, "ActiveSet_Slope"), i), sum)
	}
	m.putFolded(m.argument("ret"), maxFloat, fastest)
}}

var advance = kernel{name: "advance", parameters: "s *ActiveSet, step float32", result: "int", body: func(m *machine) {
	s, step, scores, top := m.gpOf(m.argument("s")), m.vecOf(m.argument("step")), m.vecs(m.perBlock()), m.vec()
	for i, score := range scores {
		m.load(score, m.nth(field(s, "ActiveSet_Score"), i))
		m.do(subProduct, score, step, m.nth(field(s, "ActiveSet_Slope"), i))
		m.store(m.nth(field(s, "ActiveSet_Score"), i), score)
	}
	m.do(maxFloat, top, scores[0], scores[1])
	for _, score := range scores[2:] {
		m.do(maxFloat, top, top, score)
	}
	m.fold(maxFloat, top)
	m.splat(top, top)
	highest := m.blockMarks(equalFloat, func(i int) vec { return scores[i] }, top)
	m.lowerToZero(m.gpOf(field(s, "ActiveSet_Coef")), m.gpOf(field(s, "ActiveSet_u")), m.bytesOf(field(s, "ActiveSet_Size")), step)
	m.put(m.argument("ret"), m.gpOf(highest))
}}

var rankOne = kernel{name: "rankOne", parameters: "s *ActiveSet, scale float32", body: func(m *machine) {
	s := m.gpOf(m.argument("s"))
	u, inverse := m.gpOf(field(s, "ActiveSet_u")), m.gpOf(field(s, "ActiveSet_inverse"))
	size, stride := m.bytesOf(field(s, "ActiveSet_Size")), m.bytesOf(field(s, "ActiveSet_stride"))
	scale, scaled, weight, entry := m.vecOf(m.argument("scale")), m.vecs(m.perBlock()), m.vec(), m.vec()
	m.eachBlock(size, func(place func(gp, int) mem) {
		for i, v := range scaled {
			m.do(mulFloat, v, scale, place(u, i))
		}
		row, r := m.gpAt(place(inverse, 0)), m.gpOf(0)
		m.countUp(r, size, 4, func() {
			m.splat(weight, at(u).by(r, 1))
			for i, v := range scaled {
				m.load(entry, m.nth(at(row), i))
				m.do(addProduct, entry, weight, v)
				m.store(m.nth(at(row), i), entry)
			}
			m.integer(add, row, stride)
		})
	})
}}

var sweep = kernel{name: "sweep", parameters: "coef, score, step, gram []float32, stride int", result: "float32", body: func(m *machine) {
	coef, score, step, row := m.gpOf(m.argument("coef")), m.gpOf(m.argument("score")), m.gpOf(m.argument("step")), m.gpOf(m.argument("gram"))
	size, stride, j, bits := m.bytesOf(m.argument("coef_len")), m.bytesOf(m.argument("stride")), m.gpOf(0), m.gp()
	zero, largest, magnitude, old, change, v := m.vecOf(0), m.vecOf(0), m.vecOf(^signBit), m.vec(), m.vec(), m.vec()
	m.countUp(j, size, 4, func() {
		m.splat(old, at(coef).by(j, 1))
		m.splat(change, at(score).by(j, 1))
		m.splat(v, at(step).by(j, 1))
		m.do(mulFloat, change, change, v)
		m.do(subFloat, v, zero, old)
		m.do(maxFloat, change, change, v)
		m.do(and, v, change, magnitude)
		m.first(bits, v)
		m.unless(bits, equal, 0, func() {
			m.do(maxFloat, largest, largest, v)
			m.do(addFloat, old, old, change)
			m.storeFirst(at(coef).by(j, 1), old)
			m.eachBlock(size, func(place func(gp, int) mem) {
				for i := range m.perBlock() {
					m.load(v, place(score, i))
					m.do(subProduct, v, change, place(row, i))
					m.store(place(score, i), v)
				}
			})
		})
		m.integer(add, row, stride)
	})
	m.putFolded(m.argument("ret"), maxFloat, largest)
}}
