package npy

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"unsafe"

	"github.com/sparselex/sparselex/internal/memory"
)

// HoldsFloat64 looks ahead, and reports whether an array of float64 comes next.
func HoldsFloat64(r *bufio.Reader) bool {
	start, _ := r.Peek(r.Size()) // reading will meet any error again
	h, _ := ReadHeader(bytes.NewReader(start))
	kind, _, _ := h.Kind()
	return kind == "f8"
}

// ReadMatrix reads a whole array, and returns its values in C order. A vector becomes one row. See ReadValues for sizeHint.
func ReadMatrix[T float32 | float64](r io.Reader, sizeHint int64) (rows, cols int, values []T, err error) {
	h, err := ReadHeader(r)
	if err != nil {
		return 0, 0, nil, err
	}
	if len(h.Shape) == 1 {
		h.Shape = []int{1, h.Shape[0]}
	}
	if len(h.Shape) != 2 || h.Shape[1] == 0 {
		return 0, 0, nil, fmt.Errorf("the array has shape %v; reshape it to a matrix with one vector a row", h.Shape)
	}
	rows, cols = h.Shape[0], h.Shape[1]
	values, err = ReadValues[T](r, h, sizeHint)
	if err != nil || !h.Fortran {
		return rows, cols, values, err
	}
	if err := memory.Check(float64(len(values))*float64(unsafe.Sizeof(T(0))), "transposing it", "save it with numpy.ascontiguousarray"); err != nil {
		return 0, 0, nil, err
	}
	return rows, cols, Transposed(values, cols, rows), nil
}

// Transposed returns the values of a matrix by columns.
func Transposed[T float32 | float64](values []T, rows, cols int) []T {
	const band = 16 // rows, so that whole cache lines are written
	out := memory.Large[T](len(values))
	for first := 0; first < rows; first += band {
		for j := range cols {
			for i := first; i < min(first+band, rows); i++ {
				out[j*rows+i] = values[i*cols+j]
			}
		}
	}
	return out
}
