package main

import "math"

// The kernels of sgd/internal/tiled. They find each row of a matrix through a list of addresses.

const (
	tileLanes = 16
	tileBytes = 4 * tileLanes
	lineBytes = 64
)

func (m *machine) perTile() int { return tileBytes / m.bytes }

func (m *machine) zeroRows(rows, cols int) (sums [][]vec) {
	for range rows {
		sums = append(sums, m.zeros(cols))
	}
	return sums
}

// fetchAhead asks for the next rows of the argument ahead, up to so many.
func (m *machine) fetchAhead(most operand) {
	m.scope(func() {
		ahead, end := m.gpOf(m.argument("ahead")), m.gpOf(most)
		next, count := m.gpOf(field(ahead, "Ahead_fetched")), field(ahead, "Ahead_starts").plus(8)
		m.integer(add, end, next)
		m.unless(end, atMost, count, func() { m.set(end, count) })
		m.put(field(ahead, "Ahead_fetched"), end)
		m.countUp(next, end, 1, func() {
			line, past := m.gpOf(field(ahead, "Ahead_starts")), m.gpOf(field(ahead, "Ahead_cols"))
			m.set(line, at(line).by(next, 8))
			m.address(past, at(line).by(past, 4))
			written := m.gpOf(field(ahead, "Ahead_written"))
			m.set32(written, at(written).by(next, 4))
			m.unless(written, equal, 0, func() { m.countUp(line, past, lineBytes, func() { m.claim(line) }) })
			m.countUp(line, past, lineBytes, func() { m.prefetch(at(line)) })
		})
	})
}

var fetchRest = kernel{name: "fetchRest", parameters: "ahead *Ahead", body: func(m *machine) {
	m.fetchAhead(math.MaxInt32)
}}

var scoreRows = kernel{name: "scoreRows", parameters: "out, panel []float32, rows []*float32, ahead *Ahead", body: func(m *machine) {
	const unrolled = 4
	out, list, left := m.gpOf(m.argument("out")), m.gpOf(m.argument("rows")), m.gpOf(m.argument("rows_len"))
	// With one vector a row, odd and even steps have sums of their own, to hide the latency.
	chains, tallest := 1, 6
	if m.perTile() == 1 {
		chains, tallest = 2, 8
	}
	for _, height := range []int{tallest, 4, 2, 1} {
		m.whileAtLeast(left, height, func() {
			m.fetchAhead((height + 1) / 2)
			panel, end := m.gpOf(m.argument("panel")), m.gpOf(m.argument("panel_len"))
			m.address(end, at(panel).by(end, 4))
			sums, values, rows := m.zeroRows(chains*height, m.perTile()), m.vecs(m.perTile()), make([]gp, height)
			for i := range rows {
				rows[i] = m.gpOf(at(list).plus(8 * i))
			}
			m.countUp(panel, end, unrolled*tileBytes, func() {
				for p := range unrolled {
					for v, value := range values {
						m.load(value, m.nth(at(panel).plus(p*tileBytes), v))
					}
					for i, row := range rows {
						m.addScaled(sums[p%chains*height+i], values, at(row).plus(4*p))
					}
				}
				for _, row := range rows {
					m.integer(add, row, 4*unrolled)
				}
			})
			for i := range height {
				for v, sum := range sums[i] {
					if chains == 2 {
						m.do(addFloat, sum, sum, sums[height+i][v])
					}
					m.store(m.nth(at(out).plus(i*tileBytes), v), sum)
				}
			}
			m.integer(add, out, height*tileBytes)
			m.integer(add, list, 8*height)
		})
	}
}}

const scatterParameters = "to []*float32, tile []float32, from []*float32, cols int, ahead *Ahead"

var (
	scatter           = kernel{name: "scatter", parameters: scatterParameters, body: func(m *machine) { m.scatter(tileBytes, 4, 2) }}
	scatterTransposed = kernel{name: "scatterTransposed", parameters: scatterParameters, body: func(m *machine) { m.scatter(4, tileBytes, 1) }}
)

// scatter finds the weight of from[p] for to[i] at i·rowStep + p·depthStep. It fetches a row ahead for so many of its own.
func (m *machine) scatter(rowStep, depthStep, rowsPerFetch int) {
	to, left, weights := m.gpOf(m.argument("to")), m.gpOf(m.argument("to_len")), m.gpOf(m.argument("tile"))
	widths := map[isa][]int{avx512: {4, 3, 2, 1}, avx2: {2, 1}, neon: {4, 2, 1}}[m.isa]
	for _, height := range []int{6, 4, 2, 1} {
		m.whileAtLeast(left, height, func() {
			m.fetchAhead((height + rowsPerFetch - 1) / rowsPerFetch)
			size, off := m.bytesOf(m.argument("cols")), m.gpOf(0)
			m.integer(add, size, m.bytes-1) // a last vector may reach into the padding
			for _, width := range widths {
				m.whileAtLeast(size, width*m.bytes, func() {
					sums := m.zeroRows(height, width)
					m.weighRows(sums, m.gpOf(weights), off, rowStep, depthStep)
					m.addToRows(to, off, sums)
					m.integer(add, off, width*m.bytes)
				})
			}
			m.integer(add, weights, height*rowStep)
			m.integer(add, to, 8*height)
		})
	}
}

// weighRows adds up the weighted rows of the argument from, starting at the byte off of each.
func (m *machine) weighRows(sums [][]vec, weights, off gp, rowStep, depthStep int) {
	from, end, values := m.gpOf(m.argument("from")), m.gpOf(m.argument("from_len")), m.vecs(len(sums[0]))
	m.address(end, at(from).by(end, 8))
	m.countUp(from, end, 8, func() {
		row := m.point(m.gp(), at(from), off)
		for v, value := range values {
			m.load(value, m.nth(at(row), v))
		}
		for i := range sums {
			m.addScaled(sums[i], values, at(weights).plus(i*rowStep))
		}
		m.integer(add, weights, depthStep)
	})
}

// addToRows reads each row only now, so a row that is listed twice gets both changes.
func (m *machine) addToRows(list, off gp, sums [][]vec) {
	row := m.gp()
	for i := range sums {
		m.point(row, at(list).plus(8*i), off)
		for v, sum := range sums[i] {
			m.do(addFloat, sum, sum, m.nth(at(row), v))
			m.store(m.nth(at(row), v), sum)
		}
	}
}

// eachTileRow runs body on each vector of each row of a tile, and then endOfRow.
func (m *machine) eachTileRow(name string, body func(v int, place mem), endOfRow func()) {
	row, left := m.gpOf(m.argument(name)), m.gpOf(m.argument(name+"_len"))
	m.whileAtLeast(left, tileLanes, func() {
		for v := range m.perTile() {
			m.scope(func() { body(v, m.nth(at(row), v)) })
		}
		endOfRow()
		m.integer(add, row, tileBytes)
	})
}

// sigmoidRows computes 1/(1+2^t), with 2^t split into a power of two and a Taylor series.
var sigmoidRows = kernel{name: "sigmoidRows", parameters: "scores []float32, band *Band, scale float32", body: func(m *machine) {
	const weight, first, last, skip = 0, 1, 2, 3
	const limit = 40 // keeps the results, and their products, clear of subnormal numbers
	band, scale, highest, lowest, index := m.gpOf(m.argument("band")), m.vecOf(m.argument("scale")), m.vecOfFloat(limit), m.vecOfFloat(-limit), m.vecOf(0)
	var terms [7]vec
	for k := range terms {
		terms[k] = m.vecOfFloat(math.Pow(math.Ln2, float64(k)) / math.Gamma(float64(k+1)))
	}
	one := terms[0]
	m.eachTileRow("scores", func(v int, place mem) {
		t, whole, power := m.vec(), m.vec(), m.vec()
		m.do(mulFloat, t, scale, place)
		m.do(minFloat, t, highest, t)
		m.do(maxFloat, t, lowest, t)
		m.convert(toInteger, whole, t)
		m.convert(toFloat, power, whole)
		m.do(subFloat, t, t, power)
		m.load(power, terms[len(terms)-1])
		for k := len(terms) - 2; k >= 0; k-- {
			m.horner(power, t, terms[k])
		}
		m.shift(whole, whole, 23)
		m.do(add32, power, power, whole)
		m.do(addFloat, power, power, one)

		part := func(p int) mem { return m.nth(at(band).plus(p*tileBytes), v) }
		m.load(t, part(weight))
		m.load(whole, part(first))
		m.clearWhere(greaterFloat, t, whole, index)
		m.clearWhere(greaterFloat, t, index, part(last))
		m.clearWhere(equalFloat, t, index, part(skip))
		m.do(divFloat, t, t, power)
		m.store(place, t)
	}, func() { m.do(addFloat, index, index, one) })
}}

// taperRows multiplies each row by the lesser of two geometric series.
var taperRows = kernel{name: "taperRows", parameters: "tile []float32, tent *Tent, up, down float32", body: func(m *machine) {
	n, tent, up, down := m.perTile(), m.gpOf(m.argument("tent")), m.vecOf(m.argument("up")), m.vecOf(m.argument("down"))
	series := m.vecs(2 * n)
	for i, v := range series {
		m.load(v, m.nth(at(tent), i))
	}
	rising, falling, total := series[:n], series[n:], m.zeros(n)
	m.eachTileRow("tile", func(v int, place mem) {
		weight := m.vec()
		m.do(minFloat, weight, falling[v], rising[v])
		m.do(addFloat, total[v], total[v], weight)
		m.do(mulFloat, weight, weight, place)
		m.store(place, weight)
		m.do(mulFloat, rising[v], rising[v], up)
		m.do(mulFloat, falling[v], falling[v], down)
	}, func() {})
	for i, v := range total {
		m.store(m.nth(at(tent), len(series)+i), v)
	}
}}
