package exact

import (
	"math"

	"github.com/sparselex/sparselex/internal/memory"
)

// Factor is the Cholesky factor L of a Gram matrix L·Lᵀ that gains and loses atoms,
// each at a cost of Size². The zero value is empty.
type Factor struct {
	Size    int
	lower   block
	rows    []int32   // where each row of L is in lower, and then the free places
	inverse []float64 // of the diagonal
}

func (f *Factor) row(i int) []float64 { return f.lower.row(int(f.rows[i])) }

// Append adds an atom, given its Gram entries with the others, which it overwrites, and with itself.
// It reports false, and adds nothing, if less than the share floor of the atom's square lies outside the others' span.
func (f *Factor) Append(others []float64, self, floor float64) bool {
	rest := self - f.forward(others)
	if !(rest > floor*self) {
		return false
	}
	f.push(others, rest)
	return true
}

// push adds the row of L for an atom, and the square of its last entry.
func (f *Factor) push(row []float64, rest float64) {
	n := f.Size
	if n == len(f.rows) {
		f.grow()
	}
	own := f.row(n)
	copy(own, row[:n])
	own[n] = math.Sqrt(rest)
	f.inverse[n] = 1 / own[n]
	f.Size++
}

func (f *Factor) grow() {
	size := memory.RoundUp(f.Size*3/2+2*line, 2*line) + line // an odd number of lines spreads the rows over the cache
	lower, rows := newBlock(size, size), make([]int32, size)
	for i := range rows {
		rows[i] = int32(i)
	}
	for i := range f.Size {
		copy(lower.row(i), f.row(i))
	}
	f.lower, f.rows, f.inverse = lower, rows, memory.Resize(f.inverse, size)
}

// Remove deletes atom i. The later ones move down by one.
func (f *Factor) Remove(i int) {
	f.Size--
	freed := f.rows[i]
	copy(f.rows[i:f.Size], f.rows[i+1:])
	f.rows[f.Size] = freed
	// Without row i, each later row is one too long. Rotations of column pairs shorten them.
	data, stride := f.lower.data, f.lower.stride
	for col := i; col < f.Size; col++ {
		pivot := (*[2]float64)(data[int(f.rows[col])*stride+col:])
		length := math.Sqrt(pivot[0]*pivot[0] + pivot[1]*pivot[1])
		f.inverse[col] = 1 / length
		cos, sin := pivot[0]*f.inverse[col], pivot[1]*f.inverse[col]
		pivot[0] = length
		for _, row := range f.rows[col+1 : f.Size] {
			pair := (*[2]float64)(data[int(row)*stride+col:])
			pair[0], pair[1] = cos*pair[0]+sin*pair[1], cos*pair[1]-sin*pair[0]
		}
	}
}

// Solve replaces b with the solution x of L·Lᵀ·x = b.
func (f *Factor) Solve(b []float64) {
	f.forward(b)
	f.backward(b)
}

// forward replaces b with L⁻¹·b, and returns the square of its length. Kernels do all but the corners.
func (f *Factor) forward(b []float64) (squares float64) {
	var before [line]float64
	for first := 0; first < len(b); first += line {
		end := min(first+line, len(b))
		c := f.corner(first, end)
		if first > 0 {
			f.lower.dots(before[:], b[:first], c.rows)
		}
		squares += c.forward(b[first:end], &before)
	}
	return squares
}

// forwardLast returns the next value of L⁻¹·b, given those before it and that value of b.
func (f *Factor) forwardLast(solved []float64, b float64) float64 {
	for i, entry := range f.row(len(solved))[:len(solved)] {
		b -= entry * solved[i]
	}
	return b * f.inverse[len(solved)]
}

// backward replaces b with L⁻ᵀ·b, and returns the square of its length.
func (f *Factor) backward(b []float64) (squares float64) {
	for first := (len(b) - 1) &^ (line - 1); first >= 0; first -= line {
		end := min(first+line, len(b))
		c := f.corner(first, end)
		squares += c.backward(b[first:end])
		if first > 0 {
			f.lower.subtract(b[:first], b, b[first:], c.rows)
		}
	}
	return squares
}

func (f *Factor) corner(first, end int) corner {
	return corner{f.lower.data[first:], f.rows[first:end], f.lower.stride, (*[line]float64)(f.inverse[first:])}
}

// condition is a low estimate of the condition number of the Gram matrix of unit atoms.
func (f *Factor) condition() (estimate float64) {
	for _, inverse := range f.inverse[:f.Size] {
		estimate += inverse * inverse
	}
	return estimate
}
