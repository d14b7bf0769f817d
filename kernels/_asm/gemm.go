package main

// A strip is the micro-kernel of kernels/gemm.go run down all rows of C, for one band of columns:
//
//	C[i][j] = (add ? C[i][j] : 0) + Σp A[i][p]·B[p][j]
//
// The band is a panel wide or, at an edge, up to one vector. Every entry is summed in the
// order of p, whatever tile it falls in, so a row's result does not depend on the rows beside it.
type strip struct {
	*machine
	transposed           bool // A is stored as A[p][i]
	vectors              int
	edge                 *tail
	c, a, lda, ldb, next gp
}

var multiplyStrip, multiplyStripTransposed = stripKernel("multiplyStrip", false), stripKernel("multiplyStripTransposed", true)

func stripKernel(name string, transposed bool) kernel {
	return kernel{name: name, parameters: "c, a, b *Block, add, ahead int", body: func(m *machine) {
		s, cols := strip{machine: m, transposed: transposed, vectors: max(2, 16/m.lanes())}, m.gp()
		s.member(cols, "c", "Block_Cols")
		m.unless(cols, atMost, m.lanes(), func() {
			s.run()
			m.leave()
		})
		s.vectors, s.edge = 1, m.newTail(cols)
		s.run()
	}}
}

func (s strip) member(d gp, argument string, name symbol) gp {
	s.set(d, s.argument(argument))
	s.set(d, field(d, name))
	return d
}

func (s strip) run() {
	s.a, s.lda = s.openBlock("a")
	s.next, s.ldb = s.openBlock("b")
	s.c = s.member(s.gp(), "c", "Block_Data")
	s.scope(func() { s.integer(add, s.next, s.bytesOf(s.argument("ahead"))) })
	rows, heights := s.member(s.gp(), "c", "Block_Rows"), []int{6, 4, 2, 1}
	if s.isa == avx512 {
		heights = []int{12, 8, 4, 1}
	}
	for _, height := range heights {
		s.whileAtLeast(rows, height, func() { s.tile(height) })
	}
}

// tile computes so many rows of the strip, and moves c and a past them.
func (s strip) tile(height int) {
	sums := s.zeroRows(height, s.vectors)
	s.scope(func() { s.accumulate(sums) })
	ldc, old := s.member(s.gp(), "c", "Block_Stride"), s.vec()
	s.integer(shiftLeft, ldc, 2)
	eachSum := func(row gp, do func(place mem, sum vec)) {
		for _, line := range sums {
			for v, sum := range line {
				do(s.nth(at(row), v), sum)
			}
			s.integer(add, row, ldc)
		}
	}
	s.unless(s.gpOf(s.argument("add")), equal, 0, func() {
		eachSum(s.gpOf(s.c), func(place mem, sum vec) {
			s.loadSome(old, place, s.edge)
			s.do(addFloat, sum, sum, old)
		})
	})
	eachSum(s.c, func(place mem, sum vec) { s.storeSome(place, sum, s.edge) })
	if s.transposed {
		s.integer(add, s.a, 4*height)
		return
	}
	skip := s.gpOf(height)
	s.integer(multiply, skip, s.lda)
	s.integer(add, s.a, skip)
}

func (s strip) accumulate(sums [][]vec) {
	const unroll = 4
	b, depth, line := s.member(s.gp(), "b", "Block_Data"), s.member(s.gp(), "b", "Block_Rows"), s.vecs(s.vectors)
	bases, element := s.addressA(len(sums))
	for _, steps := range []int{unroll, 1} {
		s.whileAtLeast(depth, steps, func() {
			for p := range steps {
				for v, each := range line {
					s.loadSome(each, s.nth(at(b), v), s.edge)
				}
				s.integer(add, b, s.ldb)
				for i, row := range sums {
					s.addScaled(row, line, element(i, p))
				}
				if s.transposed {
					s.integer(add, bases[0], s.lda)
				}
			}
			for i := 0; i < len(bases) && !s.transposed; i++ {
				s.integer(add, bases[i], 4*steps)
			}
			if steps == unroll && !s.transposed && s.edge == nil {
				s.prefetchNext()
			}
		})
	}
}

// addressA returns the registers that move along p, and the address of A[i][p] within an unrolled group.
func (s strip) addressA(height int) (bases []gp, element func(i, p int) mem) {
	bases = []gp{s.gpOf(s.a)}
	if s.transposed {
		return bases, func(i, _ int) mem { return at(bases[0]).plus(4 * i) }
	}
	lda3, lda5 := s.gpAt(at(s.lda).by(s.lda, 2)), s.gpAt(at(s.lda).by(s.lda, 4))
	if height > 6 {
		bases = append(bases, s.gpAt(at(s.a).by(lda3, 2)))
	}
	return bases, func(i, p int) mem {
		index, scale := []gp{0, s.lda, s.lda, lda3, s.lda, lda5}[i%6], []int{0, 1, 2, 1, 4, 1}[i%6]
		return at(bases[i/6]).by(index, scale).plus(4 * p)
	}
}

// prefetchNext pulls the next packed panel into L2, spread over 48 rows of this one.
func (s strip) prefetchNext() {
	share := 32
	if s.isa == avx512 {
		share = 128
	}
	for off := 0; off < share; off += 64 {
		s.prefetchFar(at(s.next).plus(off))
	}
	s.integer(add, s.next, share)
}
