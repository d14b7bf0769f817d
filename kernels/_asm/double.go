package main

import "fmt"

// The kernels of internal/algebra/double.

// bytesOf64 returns a new register with the size of so many float64 values.
func (m *machine) bytesOf64(count mem) gp {
	r := m.gpOf(count)
	m.integer(shiftLeft, r, 3)
	return r
}

// vecOf64 returns a new register that is filled with a 64-bit value.
func (m *machine) vecOf64(value mem) vec {
	v := m.vec()
	m.splat64(v, value)
	return v
}

func (m *machine) zeros(n int) []vec {
	v := m.vecs(n)
	for _, each := range v {
		m.fill(each, 0)
	}
	return v
}

// findRow sets a register to the address of the row whose number is at a place.
func (m *machine) findRow(d gp, number mem, stride, data gp) {
	m.set32(d, number)
	m.integer(multiply, d, stride)
	m.integer(add, d, data)
}

var subtractRows = kernel{name: "subtractRows", parameters: "dst, from, weights, data []float64, rows []int32, stride int", body: func(m *machine) {
	weights, rows, count := m.gpOf(m.argument("weights")), m.gpOf(m.argument("rows")), m.gpOf(m.argument("rows_len"))
	stride, weight := m.bytesOf64(m.argument("stride")), m.vec()
	m.inRuns(func() gp { return m.bytesOf64(m.argument("dst_len")) }, func(n int, off gp) {
		sums, array, i, row := m.vecs(n), m.gp(), m.gpOf(0), m.gp()
		m.point(array, m.argument("from"), off)
		for i, sum := range sums {
			m.load(sum, m.nth(at(array), i))
		}
		m.point(array, m.argument("data"), off)
		m.countUp(i, count, 1, func() {
			m.splat64(weight, at(weights).by(i, 8))
			m.findRow(row, at(rows).by(i, 4), stride, array)
			for i, sum := range sums {
				m.do(subDoubleProduct, sum, weight, m.nth(at(row), i))
			}
		})
		m.point(array, m.argument("dst"), off)
		for i, sum := range sums {
			m.store(m.nth(at(array), i), sum)
		}
	})
}}

// addProducts adds those of x with some rows, of so many bytes, to one or two sums for each row. off is spare.
func (m *machine) addProducts(op vectorOp, sums []vec, x gp, rows []gp, size, off gp) {
	v := m.vec()
	m.set(off, 0)
	m.countUp(off, size, groupBytes, func() {
		for piece := range m.perGroup() {
			m.load(v, m.nth(at(x).by(off, 1), piece))
			for r, row := range rows {
				m.do(op, sums[(piece*len(rows)+r)%len(sums)], v, m.nth(at(row).by(off, 1), piece))
			}
		}
	})
}

var dotRows = kernel{name: "dotRows", parameters: "dst, x, data []float64, rows []int32, stride int", body: func(m *machine) {
	x, size, stride := m.gpOf(m.argument("x")), m.bytesOf64(m.argument("x_len")), m.bytesOf64(m.argument("stride"))
	data, i, off := m.gpOf(m.argument("data")), m.gpOf(0), m.gp()
	for _, together := range []int{4, 1} {
		m.scope(func() {
			limit := m.gpOf(m.argument("rows_len"))
			m.integer(subtract, limit, together-1)
			m.countUp(i, limit, together, func() {
				var rows []gp
				sums := m.zeros(together * min(2, m.perGroup()))
				m.set(off, m.argument("rows"))
				for r := range together {
					rows = append(rows, m.gp())
					m.findRow(rows[r], at(off).by(i, 4).plus(4*r), stride, data)
				}
				m.addProducts(addDoubleProduct, sums, x, rows, size, off)
				m.set(off, m.argument("dst"))
				for r, sum := range sums[:together] {
					if len(sums) > together {
						m.do(addDouble, sum, sum, sums[together+r])
					}
					m.putFolded64(at(off).by(i, 8).plus(8*r), addDouble, sum)
				}
			})
		})
	}
}}

var scale, widen, narrow64, narrow32 = scaling("scale", 8, 8), scaling("widen", 8, 4), scaling("narrow", 4, 8), scaling("scale32", 4, 4)

// scaling multiplies in float64, between values of so many bytes.
func scaling(name string, to, from int) kernel {
	return kernel{name: name, parameters: fmt.Sprintf("dst []float%d, x []float%d, factor float64", 8*to, 8*from), body: func(m *machine) {
		dst, x, count, i := m.gpOf(m.argument("dst")), m.gpOf(m.argument("x")), m.gpOf(m.argument("x_len")), m.gpOf(0)
		factor, v := m.vecOf64(m.argument("factor")), m.vec()
		m.countUp(i, count, m.bytes/8, func() {
			if from == 4 {
				m.widen(v, at(x).by(i, 4))
			} else {
				m.load(v, at(x).by(i, 8))
			}
			if m.do(mulDouble, v, v, factor); to == 4 {
				m.storeNarrowed(at(dst).by(i, 4), v)
			} else {
				m.store(at(dst).by(i, 8), v)
			}
		})
	}}
}

var widenedSquares = kernel{name: "widenedSquares", parameters: "x []float32", result: "float64", body: func(m *machine) {
	x, size, off, sums, v := m.gpOf(m.argument("x")), m.bytesOf(m.argument("x_len")), m.gpOf(0), m.zeros(m.perGroup()), m.vec()
	m.countUp(off, size, groupBytes/2, func() {
		for i, sum := range sums {
			m.widen(v, at(x).by(off, 1).plus(i*m.bytes/2))
			m.do(addDoubleProduct, sum, v, v)
		}
	})
	for _, sum := range sums[1:] {
		m.do(addDouble, sums[0], sums[0], sum)
	}
	m.putFolded64(m.argument("ret"), addDouble, sums[0])
}}

const productParameters64 = "out []float64, stride int, rows []float64, rowStride, count int, band []float64"

var (
	multiplyTiles64 = kernel{name: "multiplyTiles", parameters: productParameters64, body: func(m *machine) { m.product64(6, (m.vectors-1)/7) }}
	multiplyRow64   = kernel{name: "multiplyRow", parameters: productParameters64, body: func(m *machine) { m.product64(1, 4*m.perGroup()) }}
)

// product64 multiplies tiles of rows by a band of four panels, so many vectors of atoms at a time.
func (m *machine) product64(height, columns int) {
	panelSize, stride := m.gpOf(m.argument("band_len")), m.bytesOf64(m.argument("rowStride"))
	m.integer(shiftLeft, panelSize, 1)
	for first := 0; first < 4*m.perGroup(); first += columns {
		m.scope(func() {
			row := m.gpOf(0)
			m.countUp(row, m.argument("count"), height, func() {
				sums := m.zeros(height * columns)
				m.scope(func() { m.tile64(sums, columns, first/m.perGroup(), row, stride, panelSize) })
				outStride, out := m.bytesOf64(m.argument("stride")), m.gpOf(row)
				m.integer(multiply, out, outStride)
				m.integer(add, out, m.argument("out"))
				for r := range height {
					for c, sum := range sums[r*columns:][:columns] {
						m.store(m.nth(at(out), first+c), sum)
					}
					m.integer(add, out, outStride)
				}
			})
		})
	}
}

func (m *machine) tile64(sums []vec, columns, firstPanel int, row, stride, panelSize gp) {
	panel, height := m.gpOf(m.argument("band")), len(sums)/columns
	for range firstPanel {
		m.integer(add, panel, panelSize)
	}
	end, upper, lower, third := m.gpAt(at(panel).by(panelSize, 1)), m.gpOf(row), m.gp(), m.gpAt(at(panelSize).by(panelSize, 2))
	values := m.sixRows(upper, lower, stride)
	panels := []mem{at(panel), at(panel).by(panelSize, 1), at(panel).by(panelSize, 2), at(panel).by(third, 1)}
	value := m.vec()
	m.countUp(panel, end, groupBytes, func() {
		atoms := make([]operand, columns)
		for c := range atoms {
			atoms[c] = m.nth(panels[c/m.perGroup()], c%m.perGroup())
			if height > 1 {
				held := m.vec()
				m.load(held, atoms[c])
				atoms[c] = held
			}
		}
		for r := range height {
			m.splat64(value, values[r])
			for c, sum := range sums[r*columns:][:columns] {
				m.do(addDoubleProduct, sum, value, atoms[c])
			}
		}
		m.integer(add, upper, 8)
		if height > 3 {
			m.integer(add, lower, 8)
		}
	})
}

var addSquares = kernel{name: "addSquares", parameters: "sums, x []float64, factor float64", body: func(m *machine) {
	sums, x, size, off := m.gpOf(m.argument("sums")), m.gpOf(m.argument("x")), m.bytesOf64(m.argument("sums_len")), m.gpOf(0)
	factor, v, sum := m.vecOf64(m.argument("factor")), m.vec(), m.vec()
	m.countUp(off, size, 4*m.bytes, func() {
		for i := range 4 {
			m.load(v, m.nth(at(x).by(off, 1), i))
			m.do(mulDouble, v, v, v)
			m.load(sum, m.nth(at(sums).by(off, 1), i))
			m.do(addDoubleProduct, sum, v, factor)
			m.store(m.nth(at(sums).by(off, 1), i), sum)
		}
	})
}}
