package main

// The kernels of the solver's pivoting/cross.go.

var (
	crossFour = kernel{name: "crossFour", parameters: "c *crossing, atoms []int32", multipliesPairs: true, body: func(m *machine) { m.cross(4) }}
	crossOne  = kernel{name: "crossOne", parameters: "c *crossing, atoms []int32", multipliesPairs: true, body: func(m *machine) { m.cross(1) }}
)

// cross multiplies some vectors by the listed atoms, four at a time.
func (m *machine) cross(vectors int) {
	const together, sliceBytes = 4, 24
	height := vectors
	if m.bytes < 64 {
		height = min(height, 2) // there are no registers for more
	}
	c, done := m.gpOf(m.argument("c")), m.gpOf(0)
	m.countUp(done, m.argument("atoms_len"), together, func() {
		find := func(first gp) (atoms []gp) {
			for i := range together {
				atoms = append(atoms, m.gpOf(m.argument("atoms")))
				m.set32(atoms[i], at(atoms[i]).by(first, 4).plus(4*i))
				m.integer(multiply, atoms[i], field(c, "crossing_size"))
				m.integer(add, atoms[i], field(c, "crossing_words"))
			}
			return atoms
		}
		var rows, next []gp
		atoms, off := find(done), m.gpOf(done)
		if vectors == 1 { // such atoms come from far out in memory
			m.integer(add, off, together)
			m.unless(off, less, m.argument("atoms_len"), func() { m.set(off, done) })
			next = find(off)
		}
		for range height {
			rows = append(rows, m.gp())
		}
		for first := 0; first < vectors; first += height {
			m.scope(func() {
				all, values, atom, size := m.zeros(height*together*m.sumSize()), m.vecs(height), m.vec(), field(c, "crossing_size")
				sum := func(r, i int) []vec { return all[(r*together+i)*m.sumSize():][:m.sumSize()] }
				for r, row := range rows {
					m.set(row, field(c, "crossing_vectors").plus(sliceBytes*(first+r)))
				}
				m.set(off, 0)
				m.countUp(off, size, m.bytes, func() {
					for r, v := range values {
						m.load(v, at(rows[r]).by(off, 1))
					}
					for _, later := range next {
						m.prefetchFar(at(later).by(off, 1))
					}
					for i := range atoms {
						m.load(atom, at(atoms[i]).by(off, 1))
						for r, v := range values {
							m.addPairs(sum(r, i), v, atom)
						}
					}
				})
				half := m.vecOf(1 << 14)
				for r := range rows {
					var line []vec
					for i := range together {
						m.finishPairs(sum(r, i))
						line = append(line, sum(r, i)[0])
					}
					m.sumAcross(add32, line, atom)
					m.set(off, field(c, "crossing_out").plus(sliceBytes*(first+r)))
					m.putFour16(at(off).by(done, 2), line[0], half)
				}
			})
		}
	})
}

var reconstruct = kernel{name: "reconstruct", parameters: "low, high []float32, t *Tableau", body: func(m *machine) {
	t, size := m.gpOf(m.argument("t")), m.bytesOf(m.argument("low_len"))
	activeEnd, off := m.gpOf(field(t, "Tableau_activeCount")), m.gpOf(0)
	m.address(activeEnd, field(t, "Tableau_active").by(activeEnd, 4))
	upper, weight, words, half := m.vecOf(-1<<16), m.vec(), m.vec(), m.vec()
	for _, run := range []int{4, 1} {
		last := m.gpOf(size)
		m.integer(subtract, last, run*m.bytes-1)
		m.countUp(off, last, run*m.bytes, func() {
			low, high, active, atom := m.zeros(run), m.zeros(run), m.gpAt(field(t, "Tableau_active")), m.gp()
			m.countUp(active, activeEnd, 4, func() {
				m.set32(atom, at(active))
				m.splat(weight, field(t, "Tableau_z").by(atom, 4))
				m.set32(atom, field(t, "Tableau_atom").by(atom, 4))
				m.integer(multiply, atom, size)
				m.integer(add, atom, field(t, "Tableau_crossing+crossing_words"))
				for i := range run {
					m.load(words, m.nth(at(atom).by(off, 1), i))
					m.do(and, half, words, upper)
					m.shift(words, words, 16)
					for part, v := range []vec{words, half} {
						m.convert(toFloat, v, v)
						m.do(addProduct, [][]vec{low, high}[part][i], weight, v)
					}
				}
			})
			for part, name := range []string{"low", "high"} {
				m.set(atom, m.argument(name))
				for i, sum := range [][]vec{low, high}[part] {
					m.store(m.nth(at(atom).by(off, 1), i), sum)
				}
			}
		})
	}
}}

func (x x86) putFour16(to mem, v, half vec) {
	x.foldWith(add32, v)
	x.emit(add32.x86, xmm(half), xmm(v), xmm(v))
	x.emit("VPSRAD", 15, xmm(v), xmm(v))
	x.emit("VPACKSSDW", xmm(v), xmm(v), xmm(v))
	x.emit("VMOVQ", xmm(v), to)
}

func (a arm) putFour16(to mem, v, half vec) {
	a.do(add32, v, v, half)
	a.shift(v, v, -15)
	a.convert(vectorOp{arm: "XTN.4H", word: 0x0e612800}, v, v)
	a.m.emit("FMOVD F%d, %s", v, a.spell(to))
}
