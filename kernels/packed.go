package kernels

// Packed is a copy of a matrix B, laid out for products A·Bᵀ: the dot product
// of every row of A with every row of B. The zero value is an empty matrix.
// Many goroutines may call Mul at once.
type Packed struct {
	// Panel q holds rows q*width onwards, transposed: B[q*width+j][p] is at
	// data[(q*depth+p)*width+j], the order in which the micro-kernel reads.
	data               []float32
	rows, depth, width int
}

// Set makes p a copy of b. It allocates only if p has never held as much.
func (p *Packed) Set(b Block) {
	if !b.valid() {
		panic("kernels: Packed.Set: the block is not valid")
	}
	p.rows, p.depth, p.width = b.Rows, b.Cols, panelWidth()
	size := (b.Rows + p.width - 1) / p.width * p.width * b.Cols
	if size > len(p.data) {
		p.data = NewBlock(1, size).Data
	}
	if b.Cols == 0 {
		return
	}
	for first := 0; first < b.Rows; first += p.width {
		Transpose(p.panel(first), b.RowRange(first, min(first+p.width, b.Rows)))
	}
}

func (p *Packed) panel(first int) Block {
	return Block{p.data[first*p.depth:], p.depth, min(p.width, p.rows-first), p.width}
}

// Mul sets c to a·Bᵀ. A row of c depends only on that row of a, bit for bit.
func (p *Packed) Mul(c, a Block) {
	if a.Rows != c.Rows || a.Cols != p.depth || c.Cols != p.rows || !a.valid() || !c.valid() {
		panic("kernels: Packed.Mul: shapes do not match")
	}
	if p.depth == 0 {
		for i := range c.Rows {
			clear(c.Row(i))
		}
		return
	}
	for i := 0; i < c.Rows; i += rowsPerCall {
		end := min(i+rowsPerCall, c.Rows)
		cBand, aBand := c.RowRange(i, end), a.RowRange(i, end)
		for first := 0; first < p.rows; first += p.width {
			panel := p.panel(first)
			out := cBand.ColRange(first, first+panel.Cols)
			multiply(&out, &aBand, &panel, product{ahead: p.depth * p.width})
		}
	}
}
