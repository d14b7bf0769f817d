package main

// The kernels of the solver's pivoting/pass.go.

// eitherSign emits body twice, for the Pass to choose from. Its argument sets v, a vector of correlations, to how far they stand above their limits.
func (m *machine) eitherSign(p gp, body func(excess func(v vec, limits mem))) {
	unsigned, done, mirror := m.newLabel(), m.newLabel(), m.gp()
	m.set32(mirror, field(p, "Pass_mirror"))
	m.jumpIf(mirror, equal, 0, unsigned)
	m.scope(func() {
		ones, spare := m.vecOf(mirror), m.vec()
		body(func(v vec, limits mem) {
			m.do(xor, spare, v, ones)
			m.do(max16, v, v, spare)
			m.do(subSaturate16, v, v, limits)
		})
	})
	m.jump(done)
	m.mark(unsigned)
	m.scope(func() { body(func(v vec, limits mem) { m.do(subSaturate16, v, v, limits) }) })
	m.mark(done)
}

var pass = kernel{name: "pass", parameters: "p *Pass, t *Tableau", body: func(m *machine) {
	p, t, perBlock := m.gpOf(m.argument("p")), m.gpOf(m.argument("t")), halfBytes/m.bytes
	m.scope(func() { m.roundCode(p, t) })
	best := m.vecs(perBlock)
	for i := range perBlock {
		m.fill(best[i], -0x7fff8000)
	}
	termsEnd, off, last := m.gpOf(field(t, "Tableau_activeCount")), m.gpOf(0), m.gp()
	m.address(termsEnd, field(t, "Tableau_active").by(termsEnd, 4))
	for _, strip := range []int{max(8, 4*perBlock), 2 * perBlock} {
		m.set(last, field(p, "Pass_now").plus(8))
		m.integer(shiftLeft, last, 1)
		m.integer(subtract, last, strip*m.bytes-1)
		m.countUp(off, last, strip*m.bytes, func() {
			column := func(slice symbol) gp { return m.point(m.gp(), field(p, slice), off) }
			sums := m.vecs(strip)
			first, table, term := column("Pass_pricing+pricing_first"), m.inGram(t, "gram_entries"), m.gpAt(field(t, "Tableau_active"))
			m.integer(add, table, off)
			for i, sum := range sums {
				m.load(sum, m.nth(at(first), i))
			}
			m.countUp(term, termsEnd, 4, func() {
				row, weight, spare := m.gp(), m.vec(), m.vec()
				m.set32(row, at(term))
				m.splat(weight, field(t, "Tableau_weight").by(row, 4))
				m.set32(row, field(t, "Tableau_row").by(row, 4))
				m.address(row, at(table).by(row, 2))
				for i, sum := range sums {
					m.do(mulRound16, spare, weight, m.nth(at(row), i))
					m.do(sub16, sum, sum, spare)
				}
			})
			now, barred := column("Pass_now"), column("Pass_barred")
			m.eitherSign(p, func(excess func(vec, mem)) {
				for i, sum := range sums {
					m.store(m.nth(at(now), i), sum)
					excess(sum, m.nth(at(barred), i))
					m.do(max16, best[i%perBlock], best[i%perBlock], sum)
				}
			})
		})
	}
	for i := range perBlock {
		m.store(m.nth(field(p, "Pass_best"), i), best[i])
	}
	m.rank(p, best)
}}

// roundCode rounds the tableau's values to the fixed point, and notes the sum and the largest of the active ones' sizes.
func (m *machine) roundCode(p, t gp) {
	const unitExponent = 14 << 23
	up, down, magnitude := m.vecOf(oneAsFloat+unitExponent), m.vecOf(oneAsFloat-unitExponent), m.vecOf(^signBit)
	zero, mass, largest, z, weight := m.vecOf(0), m.vecOf(0), m.vecOf(0), m.vec(), m.vec()
	m.eachLanes(t, func(lanes func(symbol) mem) {
		m.do(mulFloat, z, up, lanes("Tableau_z"))
		m.convert(toInteger, weight, z)
		m.convert(toFloat, z, weight)
		m.do(mulFloat, z, z, down)
		m.store(lanes("Tableau_z"), z)
		m.do(and, z, z, magnitude)
		m.clearUnlessActive(z, zero, lanes)
		m.do(addFloat, mass, mass, z)
		m.do(max32, largest, largest, z)
		m.load(z, weight)
		m.join(weight, z, 0)
		m.store(lanes("Tableau_weight"), weight)
	})
	m.putFolded(field(p, "Pass_mass"), addFloat, mass)
	m.putFolded(field(p, "Pass_largest"), max32, largest)
}

// rank finds the highest of the lanes' best, and the lowest that has fewer than wanted above it.
func (m *machine) rank(p gp, best []vec) {
	room, minusOne, other, less := m.vecs(len(best)), m.vecOf(-1), m.vec(), m.vec()
	for _, v := range room {
		m.splat16(v, field(p, "Pass_wanted"))
	}
	for lane := range block {
		m.splat16(other, field(p, "Pass_best").plus(2*lane))
		for i, v := range room {
			m.do(add16, less, v, minusOne)
			m.where(greater16, v, other, best[i], less)
		}
	}
	zero, highest, lowest := m.vecOf(0), m.vec(), m.vecOf(0x7fff7fff)
	m.load(highest, best[0])
	for i, v := range best {
		m.do(max16, highest, highest, v)
		m.do(min16, other, lowest, v)
		m.where(greater16, lowest, room[i], zero, other)
	}
	m.putFolded(field(p, "Pass_highest"), max16, highest)
	m.putFolded(field(p, "Pass_lowest"), min16, lowest)
}

var exceeding16 = kernel{name: "exceeding", parameters: "p *Pass, limits []int16", body: func(m *machine) {
	p := m.gpOf(m.argument("p"))
	now, limits, marks := m.gpOf(field(p, "Pass_now")), m.gpOf(m.argument("limits")), m.gpOf(field(p, "Pass_marks"))
	end, floor, v := m.gpOf(field(p, "Pass_now").plus(8)), m.vec(), m.vec()
	m.address(end, at(now).by(end, 2))
	m.splat16(floor, field(p, "Pass_floor"))
	m.eitherSign(p, func(excess func(vec, mem)) {
		m.countUp(now, end, halfBytes, func() {
			m.putMarks(at(marks), greater16, func(i int) vec {
				m.load(v, m.nth(at(now), i))
				excess(v, m.nth(at(limits), i))
				return v
			}, floor)
			m.integer(add, limits, halfBytes)
			m.integer(add, marks, 4)
		})
	})
}}
