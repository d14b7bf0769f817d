package main

// The kernels of the solver's activeset64 and enumeration, which choose among float64 values.

// keepKeys keeps the best key of each lane in a Leaders struct. score sets its vector to the values at an offset, none of them NaN.
func (m *machine) keepKeys(l gp, size gp, score func(v vec, off gp)) {
	const atOnce = 4 // vectors of keys
	keep, step, v, number := m.vecOf64(field(l, "Leaders_keep")), m.vecOf64(field(l, "Leaders_number").plus(m.bytes)), m.vec(), m.vec()
	stride := m.vecOf64(field(l, "Leaders_number").plus(8 * block))
	for first := 0; first < 8*block/m.bytes; first += atOnce {
		m.scope(func() {
			best, off, leading := m.vecs(atOnce), m.gpOf(first*m.bytes), m.vec()
			for _, key := range best {
				m.splat64(key, field(l, "Leaders_Least"))
			}
			m.load(leading, m.nth(field(l, "Leaders_number"), first))
			m.countUp(off, size, 8*block-atOnce*m.bytes, func() {
				m.load(number, leading)
				for _, key := range best {
					score(v, off)
					m.do(and, v, v, keep)
					m.do(or, v, v, number)
					m.do(maxDouble, key, key, v)
					m.do(add64, number, number, step)
					m.integer(add, off, m.bytes)
				}
				m.do(add64, leading, leading, stride)
			})
			for i, key := range best {
				m.store(m.nth(field(l, "Leaders_key"), first+i), key)
			}
		})
	}
}

var price = kernel{name: "price", parameters: "l *Leaders, correlations, weights []float64, level float64", body: func(m *machine) {
	l, correlations, weights := m.gpOf(m.argument("l")), m.gpOf(m.argument("correlations")), m.gpOf(m.argument("weights"))
	level, mirror, least, sign := m.vecOf64(m.argument("level")), m.vecOf64(field(l, "Leaders_mirror")), m.vecOf64(field(l, "Leaders_Least")), m.vec()
	m.keepKeys(l, m.bytesOf64(m.argument("correlations_len")), func(v vec, off gp) {
		m.load(v, at(correlations).by(off, 1))
		m.do(and, sign, v, mirror)
		m.do(xor, v, v, sign)
		m.do(subDoubleProduct, v, level, at(weights).by(off, 1))
		m.do(maxDouble, v, v, least)
	})
}}

var gain = kernel{name: "gain", parameters: "l *Leaders, correlations, weights, distances []float64, level, threshold, floor float64", body: func(m *machine) {
	l, correlations, weights := m.gpOf(m.argument("l")), m.gpOf(m.argument("correlations")), m.gpOf(m.argument("weights"))
	distances, level, threshold := m.gpOf(m.argument("distances")), m.vecOf64(m.argument("level")), m.vecOf64(m.argument("threshold"))
	floor, mirror, spare := m.vecOf64(m.argument("floor")), m.vecOf64(field(l, "Leaders_mirror")), m.vec()
	m.keepKeys(l, m.bytesOf64(m.argument("correlations_len")), func(v vec, off gp) {
		m.load(v, at(correlations).by(off, 1))
		m.do(and, spare, v, mirror)
		m.do(xor, v, v, spare)
		m.do(subDoubleProduct, v, level, at(weights).by(off, 1))
		m.do(maxDouble, v, v, threshold)
		m.do(subDouble, v, v, threshold)
		m.do(mulDouble, v, v, v)
		m.do(maxDouble, spare, floor, at(distances).by(off, 1))
		m.do(divDouble, v, v, spare)
		m.splat64(spare, field(l, "Leaders_Least"))
		m.do(maxDouble, v, v, spare)
	})
}}

var crossing = kernel{name: "crossing", parameters: "l *Leaders, ends, falls, earlier, weights []float64, level float64", body: func(m *machine) {
	l, ends, weights := m.gpOf(m.argument("l")), m.gpOf(m.argument("ends")), m.gpOf(m.argument("weights"))
	falls, earlier := m.gpOf(m.argument("falls")), m.gpOf(m.argument("earlier"))
	level, mirror, zero, fall, spare := m.vecOf64(m.argument("level")), m.vecOf64(field(l, "Leaders_mirror")), m.vecOf(0), m.vec(), m.vec()
	m.keepKeys(l, m.bytesOf64(m.argument("ends_len")), func(v vec, off gp) {
		m.load(fall, at(falls).by(off, 1))
		m.do(subDouble, spare, fall, at(earlier).by(off, 1))
		m.load(v, at(ends).by(off, 1))
		m.do(addDoubleProduct, v, level, spare)
		m.store(at(ends).by(off, 1), v)
		m.do(and, spare, v, mirror)
		m.do(xor, v, v, spare)
		m.do(xor, fall, fall, spare)
		m.do(addDouble, fall, fall, at(weights).by(off, 1))
		m.do(maxDouble, v, v, zero)
		m.do(divDouble, v, v, fall)
		m.splat64(spare, field(l, "Leaders_Least"))
		m.do(maxDouble, v, v, spare)
		m.do(minDouble, v, v, level)
	})
}}

var highest = kernel{name: "highest", parameters: "l *Leaders", result: "float64", body: func(m *machine) {
	keys, top := field(m.gpOf(m.argument("l")), "Leaders_key"), m.vecs(2)
	for i := range 8 * block / m.bytes {
		if i < len(top) {
			m.load(top[i], m.nth(keys, i))
		} else {
			m.do(maxDouble, top[i%2], top[i%2], m.nth(keys, i))
		}
	}
	m.do(maxDouble, top[0], top[0], top[1])
	m.putFolded64(m.argument("ret"), maxDouble, top[0])
}}

// eachRow runs body on a vector of each row of a batch, given as an offset from the start.
func (m *machine) eachRow(off, count gp, body func(i, place gp)) {
	m.scope(func() {
		i, place := m.gpOf(0), m.gpOf(off)
		m.countUp(i, count, 1, func() {
			body(i, place)
			m.integer(add, place, symbol("const_batchBytes"))
		})
	})
}

var keepBetter = kernel{name: "keepBetter", parameters: "scores, best, tests, gains []float64", body: func(m *machine) {
	scores, best, tests, gains := m.gpOf(m.argument("scores")), m.gpOf(m.argument("best")), m.gpOf(m.argument("tests")), m.gpOf(m.argument("gains"))
	size, count, off := m.bytesOf64(m.argument("scores_len")), m.gpOf(m.argument("gains_len")), m.gpOf(0)
	score, old, kept, v := m.vec(), m.vec(), m.vec(), m.vec()
	m.countUp(off, size, m.bytes, func() {
		m.load(score, at(tests).by(off, 1))
		m.eachRow(off, count, func(_, place gp) { m.do(minDouble, score, score, at(tests).by(place, 1)) })
		m.load(old, at(scores).by(off, 1))
		m.eachRow(off, count, func(i, place gp) {
			m.splat64(v, at(gains).by(i, 8))
			m.do(mulDouble, v, v, at(tests).by(place, 1))
			m.load(kept, at(best).by(place, 1))
			m.where(greaterDouble, kept, score, old, v)
			m.store(at(best).by(place, 1), kept)
		})
		m.do(maxDouble, score, score, old)
		m.store(at(scores).by(off, 1), score)
	})
}}

var sumSquares = kernel{name: "sumSquares", parameters: "sums, rows []float64, count int", body: func(m *machine) {
	sums, rows, count := m.gpOf(m.argument("sums")), m.gpOf(m.argument("rows")), m.gpOf(m.argument("count"))
	size, off, sum, v := m.bytesOf64(m.argument("sums_len")), m.gpOf(0), m.vec(), m.vec()
	m.countUp(off, size, m.bytes, func() {
		m.fill(sum, 0)
		m.eachRow(off, count, func(_, place gp) {
			m.load(v, at(rows).by(place, 1))
			m.do(addDoubleProduct, sum, v, v)
		})
		m.store(at(sums).by(off, 1), sum)
	})
}}

var judge = kernel{name: "judge", parameters: "v *verdicts, lanes int, code, correlations []float64, costs []cost", body: func(m *machine) {
	v, code, correlations := m.gpOf(m.argument("v")), m.gpOf(m.argument("code")), m.gpOf(m.argument("correlations"))
	size, count, off, cost := m.bytesOf64(m.argument("lanes")), m.gpOf(m.argument("costs_len")), m.gpOf(0), m.gp()
	zero, worst, mass, twice, a, price, slack, spare := m.vecOf(0), m.vec(), m.vec(), m.vec(), m.vec(), m.vec(), m.vec(), m.vec()
	lanesOf := func(array symbol) mem { return field(v, array).by(off, 1) }
	m.countUp(off, size, m.bytes, func() {
		m.fill(worst, 0)
		m.fill(mass, 0)
		m.load(twice, lanesOf("verdicts_twice"))
		m.set(cost, m.argument("costs"))
		m.eachRow(off, count, func(_, place gp) {
			m.load(a, at(code).by(place, 1))
			m.do(maxDouble, a, a, zero)
			m.splat64(price, field(cost, "cost_penalty"))
			m.do(addDoubleProduct, twice, price, a)
			m.splat64(spare, field(cost, "cost_ridge"))
			m.do(addDoubleProduct, price, spare, a)
			m.do(addDoubleProduct, twice, price, a)
			m.do(addDouble, mass, mass, a)
			m.do(addDoubleProduct, mass, spare, a)
			m.load(slack, at(correlations).by(place, 1))
			m.do(subDouble, slack, slack, price)
			m.do(maxDouble, worst, worst, slack)
			m.do(subDouble, spare, zero, slack)
			m.where(greaterDouble, slack, a, zero, spare)
			m.do(maxDouble, worst, worst, slack)
			m.splat64(spare, field(cost, "cost_weight"))
			m.do(mulDouble, a, a, spare)
			m.store(at(code).by(place, 1), a)
			m.integer(add, cost, symbol("cost__size"))
		})
		m.store(lanesOf("verdicts_twice"), twice)
		m.load(spare, lanesOf("verdicts_squares"))
		m.convert(rootDouble, spare, spare)
		m.do(divDouble, worst, worst, spare)
		m.store(lanesOf("verdicts_violation"), worst)
		m.do(divDouble, mass, mass, spare)
		m.store(lanesOf("verdicts_mass"), mass)
	})
}}

var weigh = kernel{name: "weigh", parameters: "costs, weights []float64, extremes *[2]float64", body: func(m *machine) {
	costs, weights, extremes := m.gpOf(m.argument("costs")), m.gpOf(m.argument("weights")), m.gpOf(m.argument("extremes"))
	size, off, v := m.bytesOf64(m.argument("costs_len")), m.gpOf(0), m.vec()
	least, most := m.vecOf64(at(extremes)), m.vecOf64(at(extremes).plus(8))
	m.countUp(off, size, m.bytes, func() {
		m.load(v, at(costs).by(off, 1))
		m.do(mulDouble, v, v, at(weights).by(off, 1))
		m.store(at(costs).by(off, 1), v)
		m.do(minDouble, least, v, least)
		m.do(maxDouble, most, v, most)
	})
	m.putFolded64(at(extremes), minDouble, least)
	m.putFolded64(at(extremes).plus(8), maxDouble, most)
}}
