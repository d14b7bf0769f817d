package main

// The kernels that fill a tableau's lanes, from a pass or from float32 measurements.

func (m *machine) clearUnlessActive(v, zero vec, lanes func(symbol) mem) {
	m.scope(func() {
		side := m.vec()
		m.load(side, lanes("Tableau_side"))
		m.where(greaterFloat, v, side, zero, zero)
	})
}

var admit = kernel{name: "admit", parameters: "p *Pass, t *Tableau, first int", body: func(m *machine) {
	p, t := m.gpOf(m.argument("p")), m.gpOf(m.argument("t"))
	lanes, past, array := m.gpOf(m.argument("first")), m.gpOf(field(t, "Tableau_Size")), m.gp()
	m.address(lanes, at(t).by(lanes, 4))
	m.address(past, at(t).by(past, 4))
	value, spare, flip, penalty, one, signs := m.vec(), m.vec(), m.vec(), m.vec(), m.vecOf(oneAsFloat), m.vecOf(field(p, "Pass_mirror"))
	m.shift(signs, signs, 31)
	perLength, perUnit := m.vecOf(field(p, "Pass_pricing+pricing_perLength")), m.vecOf(field(p, "Pass_pricing+pricing_perUnit"))
	keep, nowhere, zero := m.vecOf(symbol("-const_MaxLanes")), m.vecOf(-1), m.vecOf(0)
	m.countUp(lanes, past, m.bytes, func() {
		gather := func(from symbol, size int) {
			m.set(array, field(p, from))
			m.gather(value, spare, array, size, field(lanes, "Tableau_atom"))
		}
		m.load(value, field(lanes, "Tableau_atom"))
		m.store(field(lanes, "Tableau_column"), value)
		m.gather(value, spare, m.inGram(t, "gram_starts"), 4, field(lanes, "Tableau_atom"))
		m.store(field(lanes, "Tableau_row"), value)
		gather("Pass_pricing+pricing_ridge", 4)
		m.do(subFloat, value, value, one)
		m.store(field(lanes, "Tableau_extra"), value)
		gather("Pass_pricing+pricing_penalty", 4)
		m.do(mulFloat, penalty, value, perLength)
		m.store(field(lanes, "Tableau_penalty"), penalty)
		gather("Pass_now", 2)
		m.do(and, flip, value, signs)
		m.store(field(lanes, "Tableau_flip"), flip)
		m.convert(toFloat, value, value)
		m.do(mulFloat, value, value, perUnit)
		m.do(xor, penalty, penalty, flip)
		m.do(subFloat, value, value, penalty)
		m.store(field(lanes, "Tableau_z"), value)
		m.store(field(lanes, "Tableau_side"), one)
		m.store(field(lanes, "Tableau_keep"), keep)
		m.store(field(lanes, "Tableau_place"), nowhere)
		m.store(field(lanes, "Tableau_drift"), zero)
	})
	for i := range m.perGroup() { // the lanes past the last must never count
		m.store(m.nth(field(past, "Tableau_side"), i), one)
		m.store(m.nth(field(past, "Tableau_keep"), i), zero)
	}
}}

var turnOver = kernel{name: "turnOver", parameters: "t *Tableau", result: "float32", body: func(m *machine) {
	t, zero, signs, largest := m.gpOf(m.argument("t")), m.vecOf(0), m.vecOf(signBit), m.vecOf(0)
	m.eachLanes(t, func(lanes func(symbol) mem) {
		z, flip, turned, slack, v := m.vec(), m.vec(), m.vec(), m.vec(), m.vec()
		m.load(z, lanes("Tableau_z"))
		m.load(flip, lanes("Tableau_flip"))
		m.do(xor, turned, flip, signs)
		m.do(xor, slack, z, turned)
		m.do(subFloat, slack, slack, lanes("Tableau_penalty"))
		m.do(subFloat, slack, slack, lanes("Tableau_penalty"))
		m.load(v, lanes("Tableau_side"))
		m.where(greaterFloat, slack, zero, v, zero)
		m.do(and, v, slack, lanes("Tableau_keep"))
		m.do(maxFloat, largest, v, largest)
		m.where(greaterFloat, flip, v, zero, turned)
		m.do(xor, slack, slack, turned)
		m.where(greaterFloat, z, v, zero, slack)
		m.store(lanes("Tableau_z"), z)
		m.store(lanes("Tableau_flip"), flip)
	})
	m.putFolded(m.argument("ret"), maxFloat, largest)
}}

var measure = kernel{name: "measure", parameters: "r *Residual, t *Tableau", body: func(m *machine) {
	r, t, zero := m.gpOf(m.argument("r")), m.gpOf(m.argument("t")), m.vecOf(0)
	m.eachLanes(t, func(lanes func(symbol) mem) {
		z, flip := m.vec(), m.vec()
		m.load(flip, lanes("Tableau_flip"))
		m.do(xor, z, flip, lanes("Tableau_z"))
		m.do(minFloat, z, z, zero)
		m.do(xor, z, z, flip)
		m.store(lanes("Tableau_z"), z)
	})
	k := gauge{m, r, t, m.bytesOf(field(r, "Residual_Values").plus(8)), m.gpOf(field(t, "Tableau_activeCount"))}
	m.address(k.activeEnd, field(t, "Tableau_active").by(k.activeEnd, 4))
	m.scope(k.subtract)
	m.scope(k.correlate)

	worst, one, magnitude := m.vecOf(0), m.vecOf(oneAsFloat), m.vecOf(^signBit)
	m.eachLanes(t, func(lanes func(symbol) mem) {
		drift, ridge := m.vec(), m.vec()
		m.load(drift, lanes("Tableau_penalty"))
		m.do(xor, drift, drift, lanes("Tableau_flip"))
		m.do(addFloat, drift, drift, lanes("Tableau_drift"))
		m.do(addFloat, ridge, one, lanes("Tableau_extra"))
		m.do(subProduct, drift, ridge, lanes("Tableau_z"))
		m.clearUnlessActive(drift, zero, lanes)
		m.store(lanes("Tableau_drift"), drift)
		m.do(and, drift, drift, magnitude)
		m.do(max32, worst, worst, drift)
	})
	m.putFolded(field(r, "Residual_WorstDrift"), max32, worst)
}}

type gauge struct {
	*machine
	r, t, size, activeEnd gp
}

// findAtom turns a register from a lane into the address of its atom.
func (k gauge) findAtom(lane gp, atoms operand) {
	k.set32(lane, field(k.t, "Tableau_atom").by(lane, 4))
	k.integer(multiply, lane, k.size)
	k.integer(add, lane, atoms)
}

// subtract works out the residual, and the squares of its length and of its distance from the mark.
func (k gauge) subtract() {
	squared, moved, weight := k.vecOf(0), k.vecOf(0), k.vec()
	k.inRuns(func() gp { return k.gpOf(k.size) }, func(n int, off gp) {
		sums, array := k.vecs(n), k.gp()
		open := func(slice symbol) { k.point(array, field(k.r, slice), off) }
		open("Residual_x")
		k.splat(weight, field(k.r, "Residual_perLength"))
		for i, sum := range sums {
			k.do(mulFloat, sum, weight, k.nth(at(array), i))
		}
		open("Residual_atoms")
		active, atom := k.gpAt(field(k.t, "Tableau_active")), k.gp()
		k.countUp(active, k.activeEnd, 4, func() {
			k.set32(atom, at(active))
			k.splat(weight, field(k.t, "Tableau_z").by(atom, 4))
			k.findAtom(atom, array)
			for i, sum := range sums {
				k.do(subProduct, sum, weight, k.nth(at(atom), i))
			}
		})
		open("Residual_Values")
		for i, sum := range sums {
			k.store(k.nth(at(array), i), sum)
			k.do(addProduct, squared, sum, sum)
		}
		open("Residual_mark")
		for i, sum := range sums {
			k.do(subFloat, sum, sum, k.nth(at(array), i))
			k.do(addProduct, moved, sum, sum)
		}
	})
	k.putFolded(field(k.r, "Residual_Squared"), addFloat, squared)
	k.putFolded(field(k.r, "Residual_moved"), addFloat, moved)
}

// correlate leaves the active atoms' correlations in drift, four at a time. Stale entries past the list's end do no harm.
func (k gauge) correlate() {
	const together = 4
	active, residual, off := k.gpAt(field(k.t, "Tableau_active")), k.gpOf(field(k.r, "Residual_Values")), k.gp()
	k.countUp(active, k.activeEnd, 4*together, func() {
		var atoms []gp
		for i := range together {
			atoms = append(atoms, k.gp())
			k.set32(atoms[i], at(active).plus(4*i))
			k.findAtom(atoms[i], field(k.r, "Residual_atoms"))
		}
		sums := k.zeros(together * min(2, k.perGroup()))
		k.addProducts(addProduct, sums, residual, atoms, k.size, off)
		for i, sum := range sums[:together] {
			if len(sums) > together {
				k.do(addFloat, sum, sum, sums[together+i])
			}
			k.set32(off, at(active).plus(4*i))
			k.putFolded(field(k.t, "Tableau_drift").by(off, 4), addFloat, sum)
		}
	})
}
