package main

import "math"

// The kernels of align/internal/rounded. A quad is four bytes of one row, and a line has a quad of each row of a block.

const (
	largestByte = 63
	byteOffsets = 0x40404040
	groupRows   = 6
)

var roundColumns = kernel{name: "roundColumns", parameters: "raised, signed []uint32, sums []int32, columns, scales []float32", body: func(m *machine) {
	size := m.bytesOf(m.argument("raised_len"))
	most, least := m.vecOf(int(math.Float32bits(largestByte))), m.vecOf(int(int32(math.Float32bits(-largestByte))))
	offsets, signs := m.vecOf(byteOffsets), m.vecOf(-0x7f7f7f80)
	lane := m.gpOf(0)
	m.countUp(lane, blockBytes, m.bytes, func() {
		lanesOf := func(name string) gp { return m.point(m.gp(), m.argument(name), lane) }
		raised, signed, columns, off := lanesOf("raised"), lanesOf("signed"), lanesOf("columns"), m.gpOf(0)
		scale, sum, quad, v := m.vec(), m.vecOf(0), m.vec(), m.vec()
		m.load(scale, at(lanesOf("scales")))
		m.countUp(off, size, blockBytes, func() {
			m.load(quad, offsets)
			for b := range 4 {
				m.do(mulFloat, v, scale, at(columns).plus(b*blockBytes))
				m.do(minFloat, v, v, most)
				m.do(maxFloat, v, v, least)
				m.convert(toInteger, v, v)
				m.do(add32, sum, sum, v)
				if b > 0 {
					m.shift(v, v, 8*b)
				}
				m.do(add32, quad, quad, v)
			}
			m.integer(add, columns, 4*blockBytes)
			m.store(at(raised).by(off, 1), quad)
			m.do(add32, quad, quad, offsets)
			m.do(xor, quad, quad, signs)
			m.store(at(signed).by(off, 1), quad)
		})
		m.store(at(lanesOf("sums")), sum)
	})
}}

var rankGroups = kernel{name: "rankGroups", parameters: "ranks []int32, panel, rows []uint32, tags, which []int32", multipliesQuads: true, body: func(m *machine) {
	const columns = 2
	for first := 0; first < m.perBlock(); first += columns {
		m.scope(func() {
			which, end := m.gpOf(m.argument("which")), m.bytesOf(m.argument("which_len"))
			m.integer(add, end, which)
			m.countUp(which, end, 4*groupRows, func() {
				sums := m.groupProducts(which, first, columns)
				m.insert(m.groupLeaders(which, sums), first)
			})
		})
	}
}}

// groupProducts returns, for each row of a group, its sums with some vectors of the panel.
func (m *machine) groupProducts(which gp, first, columns int) (sums [groupRows][][]vec) {
	for r := range sums {
		sums[r] = m.zeroRows(columns, m.sumSize())
	}
	m.scope(func() {
		rowBytes, panel, off := m.gpOf(m.argument("panel_len")), m.gpOf(m.argument("panel")), m.gpOf(0)
		m.integer(shiftRight, rowBytes, 3)
		var rows [groupRows]gp
		for r := range rows {
			rows[r] = m.gp()
			m.set32(rows[r], at(which).plus(4*r))
			m.integer(multiply, rows[r], rowBytes)
			m.integer(add, rows[r], m.argument("rows"))
		}
		line, quad := m.vecs(columns), m.vec()
		m.countUp(off, rowBytes, 4, func() {
			for c, v := range line {
				m.load(v, m.nth(at(panel), first+c))
			}
			m.integer(add, panel, blockBytes)
			for r, row := range rows {
				m.splat(quad, at(row).by(off, 1))
				for c, sum := range sums[r] {
					m.addQuads(sum, line[c], quad)
				}
			}
		})
	})
	return sums
}

// groupLeaders adds each row's tag to its sums, and returns the highest in each lane.
func (m *machine) groupLeaders(which gp, sums [groupRows][][]vec) (leaders []vec) {
	tags, row, tag := m.gpOf(m.argument("tags")), m.gp(), m.vec()
	for r, line := range sums {
		m.set32(row, at(which).plus(4*r))
		m.splat(tag, at(tags).by(row, 4))
		for c, sum := range line {
			m.finishQuads(sum)
			m.do(add32, sum[0], sum[0], tag)
			if r == 0 {
				leaders = append(leaders, sum[0])
			} else {
				m.do(max32, leaders[c], leaders[c], sum[0])
			}
		}
	}
	return leaders
}

// insert sinks each value to its place in its lane of the ranks.
func (m *machine) insert(values []vec, first int) {
	rank, end, held, higher := m.gpOf(m.argument("ranks")), m.bytesOf(m.argument("ranks_len")), m.vec(), m.vec()
	m.integer(add, end, rank)
	m.countUp(rank, end, blockBytes, func() {
		for c, v := range values {
			m.load(held, m.nth(at(rank), first+c))
			m.do(max32, higher, held, v)
			m.do(min32, v, held, v)
			m.store(m.nth(at(rank), first+c), higher)
		}
	})
}

func (x x86) addQuads(sum []vec, unsigned, signed vec) {
	if x.m.isa == vnni {
		x.emit("VPDPBUSD", signed, unsigned, sum[0])
		return
	}
	x.emit("VPMADDUBSW", signed, unsigned, x.scratch())
	x.do(add16, sum[0], sum[0], x.scratch())
}

func (x x86) finishQuads(sum []vec) {
	if x.m.isa != vnni {
		x.shift(x.scratch(), sum[0], -16)
		x.do(add32, sum[0], sum[0], x.scratch())
	}
	x.shift(sum[0], sum[0], 16)
}

func (a arm) addQuads(sum []vec, unsigned, signed vec) {
	if a.m.isa == sdot {
		a.word(vectorOp{arm: "SDOT.4S", word: 0x4e809400}, sum[0], unsigned, signed)
		return
	}
	a.word(vectorOp{arm: "SMLAL.8H", word: 0x0e208000}, sum[0], unsigned, signed)
	a.word(vectorOp{arm: "SMLAL2.8H", word: 0x4e208000}, sum[1], unsigned, signed)
}

func (a arm) finishQuads(sum []vec) {
	if a.m.isa != sdot {
		a.word(vectorOp{arm: "ADDP.8H", word: 0x4e60bc00}, sum[0], sum[0], sum[1])
		a.shift(sum[1], sum[0], -16)
		a.do(add32, sum[0], sum[0], sum[1])
	}
	a.shift(sum[0], sum[0], 16)
}
