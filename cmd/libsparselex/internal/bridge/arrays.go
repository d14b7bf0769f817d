package bridge

import (
	"unsafe"

	"github.com/sparselex/sparselex/matrix"
)

// array is how a request's JSON names one of its matrices, counting from 1. With 0, there is none.
type array int

// labels are strings of any bytes: their concatenation, and where each ends.
type labels struct{ Bytes, Ends array }

// sparse is a CSR matrix, but for its width.
type sparse struct{ Offsets, Indices, Values array }

// valuesOf shares the caller's memory.
func valuesOf[T any](q request, a array) []T {
	m := q.arrays[a-1]
	return unsafe.Slice((*T)(m.Data), m.Rows*m.Cols)
}

func (q request) dense(a array) *matrix.Dense {
	if a == 0 {
		return nil
	}
	return q.arrays[a-1].floats().(*matrix.Dense)
}

func (q request) sparse(s *sparse, cols int) *matrix.CSR {
	if s == nil {
		return nil
	}
	offsets := valuesOf[int](q, s.Offsets)
	return &matrix.CSR{Rows: len(offsets) - 1, Cols: cols, Offsets: offsets, Indices: valuesOf[int32](q, s.Indices), Values: valuesOf[float32](q, s.Values)}
}

// strings returns a copy, which is nil if l is.
func (q request) strings(l *labels) []string {
	if l == nil {
		return nil
	}
	text, ends, start := string(valuesOf[byte](q, l.Bytes)), valuesOf[int](q, l.Ends), 0
	list := make([]string, len(ends))
	for i, end := range ends {
		list[i], start = text[start:end], end
	}
	return list
}

func (r *Reply) addDense(name string, m *matrix.Dense) {
	if m != nil {
		add(r, name, "float32", m.Data, m.Rows, m.Cols)
	}
}

func (r *Reply) addSparse(name string, m *matrix.CSR) {
	if m != nil {
		add(r, name+".data", "float32", m.Values)
		add(r, name+".indices", "int32", m.Indices)
		add(r, name+".indptr", "intp", m.Offsets)
	}
}

func (r *Reply) addStrings(name string, list []string) {
	var text []byte
	ends := make([]int, len(list))
	for i, item := range list {
		text = append(text, item...)
		ends[i] = len(text)
	}
	add(r, name+".bytes", "uint8", text)
	add(r, name+".ends", "intp", ends)
}
