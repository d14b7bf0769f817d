package kernels

// Dot returns the sum of x[i]*y[i], accumulated in float32. The lengths must be equal.
func Dot(x, y []float32) float32 {
	if len(x) != len(y) {
		panic("kernels: Dot: lengths differ")
	}
	if len(x) == 0 {
		return 0
	}
	return dot(x, y)
}

// Axpy adds a*x to y. The lengths must be equal.
func Axpy(a float32, x, y []float32) {
	if len(x) != len(y) {
		panic("kernels: Axpy: lengths differ")
	}
	if len(x) > 0 {
		axpy(a, x, y)
	}
}

// DotRows sets dst[i] to the dot product of x and row which[i] of m.
func DotRows(dst, x []float32, m *Block, which []int32) {
	if len(dst) != len(which) || len(x) != m.Cols || !m.valid() || !m.has(which) {
		panic("kernels: DotRows: shapes do not match")
	}
	if len(x) == 0 || len(dst) == 0 {
		clear(dst)
		return
	}
	dotRows(dst, x, m, which)
}

// AddRows adds weights[i] times row which[i] of m to y, for every i.
func AddRows(y, weights []float32, m *Block, which []int32) {
	if len(weights) != len(which) || len(y) != m.Cols || !m.valid() || !m.has(which) {
		panic("kernels: AddRows: shapes do not match")
	}
	if len(y) > 0 && len(which) > 0 {
		addRows(y, weights, m, which)
	}
}

func dotGo(x, y []float32) float32 {
	var a, b, c, d float32
	for len(x) >= 4 && len(y) >= 4 {
		a, b, c, d = a+x[0]*y[0], b+x[1]*y[1], c+x[2]*y[2], d+x[3]*y[3]
		x, y = x[4:], y[4:]
	}
	for i, v := range x {
		a += v * y[i]
	}
	return (a + b) + (c + d)
}

func axpyGo(a float32, x, y []float32) {
	y = y[:len(x)]
	for i, v := range x {
		y[i] += a * v
	}
}

func dotRowsGo(dst, x []float32, m *Block, which []int32) {
	for i, row := range which {
		dst[i] = dotGo(x, m.Row(int(row)))
	}
}

func addRowsGo(y, weights []float32, m *Block, which []int32) {
	for i, row := range which {
		axpyGo(weights[i], m.Row(int(row)), y)
	}
}
