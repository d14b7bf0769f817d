package main

// The kernels of internal/fixed/pass.go.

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
	best, blocks, current := m.vecs(perBlock), m.vecs(perBlock), m.vecOf(0)
	for i := range perBlock {
		m.fill(best[i], -0x7fff8000)
		m.fill(blocks[i], 0)
	}
	termsEnd, off, last := m.gpOf(field(t, "Tableau_activeCount")), m.gpOf(0), m.gp()
	m.address(termsEnd, field(t, "Tableau_active").by(termsEnd, 4))
	for _, strip := range []int{max(8, 4*perBlock), 2 * perBlock} {
		m.set(last, field(p, "Pass_now").plus(8))
		m.integer(shiftLeft, last, 1)
		m.integer(subtract, last, strip*m.bytes-1)
		m.countUp(off, last, strip*m.bytes, func() {
			column := func(slice symbol) gp {
				start := m.gpOf(field(p, slice))
				m.integer(add, start, off)
				return start
			}
			sums := m.vecs(strip)
			first, table, term := column("Pass_first"), m.inGram(t, "gram_entries"), m.gpAt(field(t, "Tableau_active"))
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
					m.where(greater16, blocks[i%perBlock], sum, best[i%perBlock], current)
					m.do(max16, best[i%perBlock], best[i%perBlock], sum)
					if (i+1)%perBlock == 0 {
						m.do(add16, current, current, field(p, "Pass_ones"))
					}
				}
			})
		})
	}
	for i := range perBlock {
		m.store(m.nth(field(p, "Pass_best"), i), best[i])
		m.store(m.nth(field(p, "Pass_block"), i), blocks[i])
	}
	m.choose(p, best)
	m.leave()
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

// choose marks the lanes whose best atoms are violated, and those that are to join the working set.
func (m *machine) choose(p gp, best []vec) {
	ofBest := func(i int) vec { return best[i] }
	m.putMarks(field(p, "Pass_violated"), greater16, ofBest, m.vecOf(0))
	violated := m.gp()
	m.set32(violated, field(p, "Pass_violated"))
	m.unless(violated, equal, 0, func() {
		// Each lane has room for so many better ones, and loses one for each that it meets.
		room, minusOne, other, less := m.vecs(len(best)), m.vecOf(-1), m.vec(), m.vec()
		for _, v := range room {
			m.fill(v, symbol("(const_admitted*0x10001)"))
		}
		for lane := range block {
			m.splat16(other, field(p, "Pass_best").plus(2*lane))
			for i, v := range room {
				m.do(add16, less, v, minusOne)
				m.where(greater16, v, other, best[i], less)
			}
		}
		m.fill(other, 0)
		chosen := m.blockMarks(greater16, func(i int) vec { return room[i] }, other)
		m.fill(other, symbol("((0x10000-const_nearEnough)*0x10001)"))
		m.integer(andBits, chosen, m.blockMarks(greater16, ofBest, other))
		m.put32(field(p, "Pass_chosen"), chosen)
	})
}

var near = kernel{name: "near", parameters: "p *Pass", body: func(m *machine) {
	p := m.gpOf(m.argument("p"))
	now, limits, marks := m.gpOf(field(p, "Pass_now")), m.gpOf(field(p, "Pass_limits")), m.gpOf(field(p, "Pass_marks"))
	end := m.gpOf(field(p, "Pass_now").plus(8))
	m.address(end, at(now).by(end, 2))
	floor, v := m.vec(), m.vec()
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
	m.leave()
}}
