package main

// The kernels of the solver's pivoting/tableau.go. They take lanes in groups of 16.

const (
	groupBytes = 64
	oneAsFloat = 0x3f800000
	signBit    = -1 << 31
)

func (m *machine) perGroup() int { return groupBytes / m.bytes }

// eachLanes runs body for each vector of a tableau's lanes, with a way to address it in the arrays.
func (m *machine) eachLanes(t gp, body func(lanes func(symbol) mem)) {
	m.scope(func() {
		end, lanes := m.gpOf(field(t, "Tableau_Size")), m.gpOf(t)
		m.address(end, at(t).by(end, 4))
		m.countUp(lanes, end, m.bytes, func() { body(func(array symbol) mem { return field(lanes, array) }) })
	})
}

// inGram returns a new register with the start of a slice of the tableau's gram.
func (m *machine) inGram(t gp, slice symbol) gp {
	start := m.gpOf(field(t, "Tableau_gram"))
	m.set(start, field(start, slice))
	return start
}

// score raises best to the keys of a vector of lanes, given their values, which it overwrites.
func (m *machine) score(best, z vec, lanes func(symbol) mem) {
	m.do(xor, z, z, lanes("Tableau_flip"))
	m.do(and, z, z, lanes("Tableau_keep"))
	m.do(or, z, z, lanes("Tableau_number"))
	m.do(max32, best, best, z)
}

// pivoter holds the registers that last through a round of pivots.
type pivoter struct {
	*machine
	t, stride, fresh gp // fresh is where the next pivot's vector goes
	lane, row        gp // the pivot's lane, and its atom's row of the table
	best             vec
	unstable         label
}

var pivot = kernel{name: "pivot", parameters: "t *Tableau", result: "Status", body: func(m *machine) {
	t := m.gpOf(m.argument("t"))
	k := pivoter{m, t, m.bytesOf(field(t, "Tableau_stride")), m.gpOf(field(t, "Tableau_Pivots")), m.gp(), m.gp(), m.vecOf(0), m.newLabel()}
	m.integer(multiply, k.fresh, k.stride)
	m.integer(add, k.fresh, field(t, "Tableau_vectors"))
	m.eachLanes(t, func(lanes func(symbol) mem) {
		z := m.vec()
		m.load(z, lanes("Tableau_z"))
		m.score(k.best, z, lanes)
	})

	next, settled, missing, full := m.newLabel(), m.newLabel(), m.newLabel(), m.newLabel()
	m.mark(next)
	m.fold(max32, k.best)
	m.first(k.lane, k.best)
	m.jumpIf(k.lane, less, symbol("const_leastKey"), settled)
	m.integer(andBits, k.lane, symbol("(const_MaxLanes-1)"))
	m.put(field(t, "Tableau_wanted"), k.lane)
	m.set32(k.row, field(t, "Tableau_row").by(k.lane, 4))
	m.jumpIf(k.row, less, 0, missing)
	m.scope(func() {
		m.address(k.row, at(m.inGram(t, "gram_entries")).by(k.row, 2))
		m.jumpIf(m.gpOf(field(t, "Tableau_Pivots")), atLeast, field(t, "Tableau_room"), full)
	})
	k.turn("Tableau_flip")
	m.fill(k.best, 0)
	m.inRuns(func() gp { return m.bytesOf(field(t, "Tableau_Size")) }, k.run)
	k.turn("Tableau_side")
	m.scope(func() {
		count := m.gpOf(field(t, "Tableau_Pivots"))
		m.put32(field(t, "Tableau_pivotLane").by(count, 4), k.lane)
		m.integer(add, count, 1)
		m.put(field(t, "Tableau_Pivots"), count)
	})
	m.integer(add, k.fresh, k.stride)
	m.jump(next)

	for i, exit := range []label{settled, missing, full, k.unstable} {
		if i > 0 {
			m.leave()
		}
		m.mark(exit)
		m.scope(func() {
			m.put(m.argument("ret"), m.gpOf([]symbol{"const_Settled", "const_missingRow", "const_Full", "const_Unstable"}[i]))
		})
	}
}}

// turn changes the sign of the pivot's lane in an array.
func (k pivoter) turn(array symbol) {
	k.scope(func() {
		value, place := k.gp(), field(k.t, array).by(k.lane, 4)
		k.set32(value, place)
		k.integer(xorBits, value, signBit)
		k.put32(place, value)
	})
}

// run does the pivot on n vectors of lanes, from the byte offset off. Each run works out the step anew.
func (k pivoter) run(n int, off gp) {
	t, own := k.t, func(array symbol) mem { return field(k.t, array).by(k.lane, 4) }
	a, b, diagonal, sums := k.vec(), k.vec(), k.vec(), k.vecs(n)
	lanes, fresh := k.gpAt(at(t).by(off, 1)), k.gpAt(at(k.fresh).by(off, 1))
	// The table's entries are often far out in the caches, so they are asked for first and added last.
	for i := range n {
		k.gather(a, b, k.row, 2, k.nth(field(lanes, "Tableau_column"), i))
		k.convert(toFloat, a, a)
		k.store(k.nth(at(fresh), i), a)
	}
	k.unless(off, unequal, 0, func() { // the next pass will read all of the row
		line, end := k.gpOf(k.row), k.gpOf(field(t, "Tableau_ahead"))
		k.integer(add, end, line)
		k.countUp(line, end, 256, func() {
			for i := range 4 {
				k.prefetch(at(line).plus(64 * i))
			}
		})
	})
	k.splat(diagonal, own("Tableau_extra"))
	k.scope(func() {
		impulse := k.gpOf(k.lane)
		k.integer(shiftLeft, impulse, 2)
		shifted := k.gpAt(field(lanes, "Tableau_impulse+4*const_MaxLanes"))
		k.integer(subtract, shifted, impulse)
		for i, sum := range sums {
			k.do(mulFloat, sum, diagonal, k.nth(at(shifted), i))
		}
	})
	one := k.vecOf(oneAsFloat)
	k.splat(a, own("Tableau_side"))
	k.do(addFloat, a, a, one)
	k.do(addFloat, diagonal, diagonal, a)
	k.scope(func() {
		earlier, inverse, entry := k.gpOf(field(t, "Tableau_vectors")), k.gpAt(field(t, "Tableau_inverse")), k.gpOf(k.lane)
		k.integer(add, earlier, off)
		k.integer(shiftLeft, entry, 2)
		k.integer(subtract, entry, off)
		k.countUp(earlier, fresh, k.stride, func() {
			k.splat(a, at(earlier).by(entry, 1))
			k.splat(b, at(inverse))
			k.do(mulFloat, b, b, a)
			k.do(subProduct, diagonal, b, a)
			for i, sum := range sums {
				k.do(subProduct, sum, b, k.nth(at(earlier), i))
			}
			k.integer(add, inverse, 4)
		})
		k.splat(a, own("Tableau_side"))
		k.do(mulFloat, a, a, diagonal)
		k.first(entry, a)
		k.jumpIf(entry, less, symbol("const_leastPivot"), k.unstable)
		k.reciprocal(b, one, diagonal)
		k.storeFirst(at(inverse), b)
	})
	step := diagonal
	k.unless(off, unequal, 0, func() { // a later run may find the pivot's own value changed
		k.splat(a, own("Tableau_z"))
		k.storeFirst(field(t, "Tableau_value"), a)
	})
	k.splat(a, field(t, "Tableau_value"))
	k.do(mulFloat, step, a, b)
	k.splat(b, field(t, "Tableau_perUnit"))
	for i, sum := range sums {
		array := func(name symbol) mem { return k.nth(field(lanes, name), i) }
		k.do(addProduct, sum, b, k.nth(at(fresh), i))
		k.store(k.nth(at(fresh), i), sum)
		k.load(a, array("Tableau_z"))
		k.do(subProduct, a, step, sum)
		k.store(array("Tableau_z"), a)
		k.score(k.best, a, array)
	}
}

var extend = kernel{name: "extend", parameters: "t *Tableau, first int", body: func(m *machine) {
	const together = 4 // pivots that share each load of an earlier one
	t := m.gpOf(m.argument("t"))
	stride, off := m.bytesOf(field(t, "Tableau_stride")), m.bytesOf(m.argument("first"))
	pivots, vector, p := field(t, "Tableau_Pivots"), m.gpOf(field(t, "Tableau_vectors")), m.gpOf(0)
	m.scope(func() {
		perUnit, entries, spare := m.vecOf(field(t, "Tableau_perUnit")), m.vec(), m.vec()
		out, table, atoms, row := m.gpAt(at(vector).by(off, 1)), m.inGram(t, "gram_entries"), m.gpAt(field(t, "Tableau_column").by(off, 1)), m.gp()
		m.countUp(p, pivots, 1, func() {
			m.set32(row, field(t, "Tableau_pivotLane").by(p, 4))
			m.set32(row, field(t, "Tableau_row").by(row, 4))
			m.address(row, at(table).by(row, 2))
			for i := range m.perGroup() {
				m.gather(entries, spare, row, 2, m.nth(at(atoms), i))
				m.convert(toFloat, entries, entries)
				m.do(mulFloat, entries, entries, perUnit)
				m.store(m.nth(at(out), i), entries)
			}
			m.integer(add, out, stride)
		})
	})

	done, scaled, weight := m.newLabel(), m.vecs(m.perGroup()), m.vec()
	m.set(p, 0)
	m.countUp(p, pivots, 0, func() {
		var lanes []gp
		var sums [][]vec
		earlier := m.gpAt(at(vector).by(off, 1))
		for i := range together {
			lanes, sums = append(lanes, m.gp()), append(sums, m.vecs(m.perGroup()))
			m.set32(lanes[i], field(t, "Tableau_pivotLane").by(p, 4).plus(4*i))
			for v, sum := range sums[i] {
				m.load(sum, m.nth(at(earlier), v))
			}
			m.integer(add, earlier, stride)
		}
		takeOut := func(from gp, first int) {
			for i := first; i < together; i++ {
				m.splat(weight, at(from).by(lanes[i], 4))
				for v, sum := range sums[i] {
					m.do(subProduct, sum, weight, scaled[v])
				}
			}
		}
		kept := m.gpOf(field(t, "Tableau_scaled"))
		m.set(earlier, field(t, "Tableau_vectors"))
		m.countUp(earlier, vector, stride, func() {
			for v := range scaled {
				m.load(scaled[v], m.nth(at(kept), v))
			}
			takeOut(earlier, 0)
			m.integer(add, kept, groupBytes)
		})
		for i := range together {
			m.splat(weight, field(t, "Tableau_inverse").by(p, 4))
			for v, sum := range sums[i] {
				m.store(m.nth(at(vector).by(off, 1), v), sum)
				m.do(mulFloat, scaled[v], sum, weight)
				m.store(m.nth(at(kept).plus(i*groupBytes), v), scaled[v])
			}
			m.integer(add, p, 1)
			m.jumpIf(p, atLeast, pivots, done)
			takeOut(vector, i+1)
			m.integer(add, vector, stride)
		}
	})
	m.mark(done)
}}

var correct = kernel{name: "correct", parameters: "t *Tableau", body: func(m *machine) {
	t := m.gpOf(m.argument("t"))
	stride, end, vector, p := m.bytesOf(field(t, "Tableau_stride")), m.bytesOf(field(t, "Tableau_Size")), m.gpOf(field(t, "Tableau_vectors")), m.gpOf(0)
	step, value, off := m.vec(), m.vec(), m.gp()
	eachVector := func(body func(place func(mem) mem)) {
		m.set(off, 0)
		m.countUp(off, end, groupBytes, func() {
			for i := range m.perGroup() {
				body(func(array mem) mem { return m.nth(array.by(off, 1), i) })
			}
		})
	}
	drift, z := field(t, "Tableau_drift"), field(t, "Tableau_z")
	m.countUp(p, field(t, "Tableau_Pivots"), 1, func() {
		m.set32(off, field(t, "Tableau_pivotLane").by(p, 4))
		m.splat(step, drift.by(off, 4))
		m.splat(value, field(t, "Tableau_inverse").by(p, 4))
		m.do(mulFloat, step, step, value)
		eachVector(func(place func(mem) mem) {
			m.load(value, place(drift))
			m.do(subProduct, value, step, place(at(vector)))
			m.store(place(drift), value)
		})
		m.integer(add, vector, stride)
	})
	eachVector(func(place func(mem) mem) {
		m.load(value, place(z))
		m.do(addFloat, value, value, place(drift))
		m.store(place(z), value)
	})
}}
