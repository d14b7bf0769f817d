package main

// The kernels of the solver's pivoting/product.go.

const (
	halfBytes  = 2 * block     // the even or the odd atoms' pairs, or a block of results
	panelBytes = 2 * halfBytes // one pair of each atom
)

var narrow = kernel{name: "narrow", parameters: "pairs []uint32, low, high []float32, scale, most float32", body: func(m *machine) {
	pairs, end, off := m.gpOf(m.argument("pairs")), m.bytesOf(m.argument("pairs_len")), m.gpOf(0)
	sources := []gp{m.gpOf(m.argument("low")), m.gpOf(m.argument("high"))}
	scale, most, halves := m.vecOf(m.argument("scale")), m.vecOf(m.argument("most")), m.vecs(2)
	m.countUp(off, end, m.bytes, func() {
		for i, v := range halves {
			m.do(mulFloat, v, scale, at(sources[i]).by(off, 1))
			m.do(minFloat, v, v, most)
			m.convert(toInteger, v, v)
		}
		m.join(halves[0], halves[1], 0)
		m.store(at(pairs).by(off, 1), halves[0])
	})
}}

// join sets each 32-bit lane of low to 16 bits of itself, and above them 16 of high, both from the given bit on.
func (m *machine) join(low, high vec, from int) {
	m.shift(low, low, 16-from)
	m.shift(low, low, -16)
	if from > 0 {
		m.shift(high, high, -from)
	}
	m.shift(high, high, 16)
	m.do(or, low, low, high)
}

const productParameters = "out []int16, stride int, rows []uint32, rowStride, count int, panels []uint32"

var (
	multiplyTiles = kernel{name: "multiplyTiles", parameters: productParameters, multipliesPairs: true, body: func(m *machine) { m.product(6) }}
	multiplyRow   = kernel{name: "multiplyRow", parameters: productParameters, multipliesPairs: true, body: func(m *machine) { m.product(1) }}
)

// product multiplies tiles of rows by two panels. A column of a tile is a vector
// of even atoms and one of odd atoms, which join into a vector of results.
func (m *machine) product(height int) {
	perPanel, columns := halfBytes/m.bytes, 2
	if height > 1 && m.bytes < halfBytes {
		columns = 1 // there are no registers for more
	}
	panelSize := m.gpOf(m.argument("panels_len"))
	m.integer(shiftLeft, panelSize, 1)
	for first := 0; first < 2*perPanel; first += columns {
		m.scope(func() {
			row := m.gpOf(0)
			m.countUp(row, m.argument("count"), height, func() {
				sums := m.tile(row, height, columns, panelSize, first)
				out, stride := m.gpOf(m.argument("stride")), m.gp()
				m.integer(shiftLeft, out, 1)
				m.set(stride, out)
				m.integer(multiply, out, row)
				m.integer(add, out, m.argument("out"))
				half := m.vecOf(1 << 14)
				for _, line := range sums {
					for c := range columns {
						for _, sum := range line[2*c:][:2] {
							m.finishPairs(sum)
							m.do(add32, sum[0], sum[0], half)
						}
						m.join(line[2*c][0], line[2*c+1][0], 15)
						m.store(m.nth(at(out), first+c), line[2*c][0])
					}
					m.integer(add, out, stride)
				}
			})
		})
	}
}

// sixRows turns upper from the number of a row of the argument rows into its address, and returns the places of the six rows from there.
func (m *machine) sixRows(upper, lower, stride gp) []mem {
	m.integer(multiply, upper, stride)
	m.integer(add, upper, m.argument("rows"))
	m.address(lower, at(upper).by(stride, 2))
	m.integer(add, lower, stride)
	return []mem{at(upper), at(upper).by(stride, 1), at(upper).by(stride, 2), at(lower), at(lower).by(stride, 1), at(lower).by(stride, 2)}
}

// tile returns, for each of its rows, the even and the odd sums of each column from first on.
func (m *machine) tile(row gp, height, columns int, panelSize gp, first int) (sums [][][]vec) {
	for range height {
		sums = append(sums, m.zeroRows(2*columns, m.sumSize()))
	}
	m.scope(func() {
		perPanel := halfBytes / m.bytes
		panel, stride := m.gpOf(m.argument("panels")), m.bytesOf(m.argument("rowStride"))
		if first >= perPanel {
			m.integer(add, panel, panelSize)
		}
		end, upper, lower := m.gpAt(at(panel).by(panelSize, 1)), m.gpOf(row), m.gp()
		places, atoms, pair := m.sixRows(upper, lower, stride), m.vecs(2*columns), m.vec()
		m.countUp(panel, end, panelBytes, func() {
			for i, v := range atoms {
				column := first%perPanel + i/2
				place := m.nth(at(panel), column%perPanel).plus(i % 2 * halfBytes)
				if column >= perPanel {
					place = place.by(panelSize, 1)
				}
				m.load(v, place)
			}
			for r, line := range sums {
				m.splat(pair, places[r])
				for i, sum := range line {
					m.addPairs(sum, pair, atoms[i])
				}
			}
			m.integer(add, upper, 4)
			if height > 3 {
				m.integer(add, lower, 4)
			}
		})
	})
	return sums
}

var weighPenalties = kernel{name: "weighPenalties", parameters: "dst, penalty []float32", result: "float32", body: func(m *machine) {
	dst, penalty, size, off := m.gpOf(m.argument("dst")), m.gpOf(m.argument("penalty")), m.bytesOf(m.argument("dst_len")), m.gpOf(0)
	infinity, least, v := m.vecOf(0x7f800000), m.vecOf(0x7f800000), m.vec()
	m.countUp(off, size, m.bytes, func() {
		m.load(v, at(dst).by(off, 1))
		m.do(mulFloat, v, v, at(penalty).by(off, 1))
		m.do(minFloat, v, v, infinity)
		m.do(minFloat, least, least, v)
		m.store(at(dst).by(off, 1), v)
	})
	m.putFolded(m.argument("ret"), minFloat, least)
}}
