package main

// The kernels of the solver's homotopy and greedy, which choose atoms in float32.

// sumGramRows covers the width of a Gram matrix in runs, and gives use the negated sum of some rows, each times its weight.
func (m *machine) sumGramRows(state gp, gram, weights, width symbol, use func(sum vec, place func(slice symbol) mem)) {
	rows, count, stride := m.gpOf(m.argument("atoms")), m.gpOf(m.argument("atoms_len")), m.bytesOf(field(state, width).plus(8))
	off, weight := m.gpOf(0), m.vec()
	run := func(n int) {
		sums := m.zeros(n)
		m.scope(func() {
			i, row, array, factors := m.gpOf(0), m.gp(), m.gpOf(field(state, gram)), m.gpOf(field(state, weights))
			m.integer(add, array, off)
			m.countUp(i, count, 1, func() {
				m.splat(weight, at(factors).by(i, 4))
				m.findRow(row, at(rows).by(i, 4), stride, array)
				for i, sum := range sums {
					m.do(subProduct, sum, weight, m.nth(at(row), i))
				}
			})
		})
		arrays := map[symbol]gp{}
		for i, sum := range sums {
			use(sum, func(slice symbol) mem {
				if arrays[slice] == 0 {
					arrays[slice] = m.point(m.gp(), field(state, slice), off)
				}
				return m.nth(at(arrays[slice]), i)
			})
		}
	}
	if long := 8 * m.bytes; long > 4*block && m.vectors > 16 {
		limit := m.gpOf(stride)
		m.integer(subtract, limit, long-1)
		m.countUp(off, limit, long, func() { run(8) })
	}
	short := min(m.perBlock(), 4)
	m.countUp(off, stride, short*m.bytes, func() { run(short) })
}

// contest keeps the highest of a series of vectors, and its position, in each lane.
type contest struct {
	*machine
	highest, position, number, step vec
}

func (m *machine) newContest(least, numbers mem) contest {
	c := contest{m, m.vecOf(least), m.vecOf(-1), m.vec(), m.vecOf(m.bytes / 4)}
	m.load(c.number, numbers)
	return c
}

func (c contest) offer(v vec) {
	c.where(greaterFloat, c.position, v, c.highest, c.number)
	c.do(maxFloat, c.highest, v, c.highest)
	c.do(add32, c.number, c.number, c.step)
}

// putWinner stores the position of the highest of all, or −1 if none passed the least.
func (c contest) putWinner(to mem) {
	c.load(c.step, c.highest)
	c.fold(maxFloat, c.step)
	c.splat(c.step, c.step)
	c.fill(c.number, -1)
	c.where(equalFloat, c.number, c.highest, c.step, c.position)
	c.putFolded(to, max32, c.number)
}

var scoutSegment = kernel{name: "scoutSegment", parameters: "c *scout, atoms []int32", body: func(m *machine) {
	c := m.gpOf(m.argument("c"))
	levels := m.newContest(field(c, "scout_least"), field(c, "scout_number"))
	level, mirror, zero, end, spare := m.vecOf(field(c, "scout_level")), m.vecOf(field(c, "scout_mirror")), m.vecOf(0), m.vec(), m.vec()
	m.sumGramRows(c, "scout_gram", "scout_direction", "scout_ends", func(fall vec, place func(symbol) mem) {
		m.do(subFloat, spare, fall, place("scout_falls"))
		m.store(place("scout_falls"), fall)
		m.load(end, place("scout_ends"))
		m.do(addProduct, end, level, spare)
		m.store(place("scout_ends"), end)
		m.do(and, spare, end, mirror)
		m.do(xor, end, end, spare)
		m.do(xor, fall, fall, spare)
		m.do(addFloat, fall, fall, place("scout_weights"))
		m.do(maxFloat, end, end, zero)
		m.do(divFloat, end, end, fall)
		levels.offer(end)
	})
	levels.putWinner(field(c, "scout_best"))
}}

var pursuitStep = kernel{name: "pursuitStep", parameters: "p *sketcher, atoms []int32", body: func(m *machine) {
	p := m.gpOf(m.argument("p"))
	keys := m.newContest(field(p, "sketcher_least"), field(p, "sketcher_number"))
	perDistance, step, floor := m.vecOf(field(p, "sketcher_perDistance")), m.vecOf(field(p, "sketcher_step")), m.vecOf(field(p, "sketcher_floor"))
	magnitude, v := m.vecOf(^signBit), m.vec()
	m.sumGramRows(p, "sketcher_coordinates", "sketcher_along", "sketcher_correlations", func(outside vec, place func(symbol) mem) {
		m.do(addFloat, outside, outside, place("sketcher_entries"))
		m.do(mulFloat, outside, outside, perDistance)
		m.store(place("sketcher_out"), outside)
		m.load(v, place("sketcher_distances"))
		m.do(subProduct, v, outside, outside)
		m.store(place("sketcher_distances"), v)
		m.load(v, place("sketcher_correlations"))
		m.do(subProduct, v, step, outside)
		m.store(place("sketcher_correlations"), v)
		m.do(mulFloat, v, v, v)
		m.do(and, outside, magnitude, place("sketcher_divisors"))
		m.do(addFloat, outside, outside, floor)
		m.do(divFloat, v, v, outside)
		keys.offer(v)
	})
	keys.putWinner(field(p, "sketcher_best"))
}}

var rankBand = kernel{name: "rankBand", parameters: "marks []uint32, estimates, correlations, distances, extraLoss []float32, r *ranker", body: func(m *machine) {
	estimates, correlations, distances := m.gpOf(m.argument("estimates")), m.gpOf(m.argument("correlations")), m.gpOf(m.argument("distances"))
	extraLoss, r := m.gpOf(m.argument("extraLoss")), m.gpOf(m.argument("r"))
	of := func(name symbol) vec { return m.vecOf(field(r, "ranker_"+name)) }
	step, share, length, margin, floor, slope, bar, magnitude := of("step"), of("share"), of("length"), of("margin"), of("floor"), of("slope"), of("bar"), of("magnitude")
	zero, estimate, distance := m.vecOf(0), m.vec(), m.vec()
	m.markAbove(zero, func(v vec, place func(gp) mem) {
		m.load(estimate, place(estimates))
		m.load(v, place(correlations))
		m.do(subProduct, v, step, estimate)
		m.store(place(correlations), v)
		m.do(mulFloat, estimate, estimate, estimate)
		m.load(distance, place(distances))
		m.do(subProduct, distance, share, estimate)
		m.store(place(distances), distance)
		m.do(and, v, v, magnitude)
		m.do(addFloat, v, v, margin)
		m.do(addProduct, v, length, place(extraLoss))
		m.do(maxFloat, v, v, zero)
		m.store(place(estimates), v)
		m.do(mulFloat, v, v, v)
		m.horner(distance, slope, floor)
		m.do(subProduct, v, bar, distance)
	})
}}
