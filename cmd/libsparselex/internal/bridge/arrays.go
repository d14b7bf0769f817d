package bridge

import (
	"encoding/json"
	"unsafe"

	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
)

// Matrix is one of the caller's, in C order. An absent one is all zeros.
type Matrix struct {
	Data                  unsafe.Pointer
	Rows, Cols, ValueSize int
}

// UnmarshalJSON takes the fields as a list. The caller keeps the array in place for as long as it is used.
// In tests the array is Go's own, so that the race detector sees it, and checkptr would refuse its address.
//
//go:nocheckptr
func (m *Matrix) UnmarshalJSON(text []byte) error {
	var fields [4]int
	err := json.Unmarshal(text, &fields)
	*m = Matrix{unsafe.Add(nil, fields[0]), fields[1], fields[2], fields[3]}
	return err
}

// valuesOf shares the caller's memory, as do floats and dense. Each returns nil for an absent matrix.
func valuesOf[T any](m Matrix) []T { return unsafe.Slice((*T)(m.Data), m.Rows*m.Cols) }

func (m Matrix) floats() matrix.Floats {
	switch m.ValueSize {
	case 4:
		return &matrix.Dense{Rows: m.Rows, Cols: m.Cols, Data: valuesOf[float32](m)}
	case 8:
		return &matrix.Dense64{Rows: m.Rows, Cols: m.Cols, Data: valuesOf[float64](m)}
	}
	return nil
}

func (m Matrix) dense() *matrix.Dense {
	narrow, _ := m.floats().(*matrix.Dense)
	return narrow
}

// sparse is a CSR matrix, but for its width.
type sparse struct{ Offsets, Indices, Values Matrix }

// labels are strings of any bytes, which JSON could not hold.
type labels []string

// UnmarshalJSON copies them from their concatenation, given where each ends.
func (l *labels) UnmarshalJSON(text []byte) error {
	var packed *struct{ Bytes, Ends Matrix }
	if err := json.Unmarshal(text, &packed); err != nil || packed == nil {
		return err
	}
	joined, start := string(valuesOf[byte](packed.Bytes)), 0
	*l = make(labels, packed.Ends.Rows)
	for i, end := range valuesOf[int](packed.Ends) {
		(*l)[i], start = joined[start:end], end
	}
	return nil
}

type object = map[string]any

// csr becomes a csr_matrix.
func csr[T float32 | float64](m solver.Sparse[T], cols int) object {
	return object{"$sparse": cols, "offsets": m.Offsets, "indices": m.Indices, "values": m.Values}
}

// export replaces the arrays in a result with what python/sparselex/_native.py makes its own of.
func (j *Job) export(result any) any {
	switch v := result.(type) {
	case object:
		for key, part := range v {
			v[key] = j.export(part)
		}
	case []float32:
		return lend(j, v, len(v))
	case []float64:
		return lend(j, v, len(v))
	case []int32:
		return lend(j, v, len(v))
	case []int:
		return lend(j, v, len(v))
	case *matrix.Dense64:
		return lend(j, v.Data, v.Rows, v.Cols)
	case *matrix.Dense:
		if v != nil {
			return lend(j, v.Data, v.Rows, v.Cols)
		}
	case *matrix.CSR:
		if v != nil {
			return j.export(csr(solver.Sparse[float32]{Offsets: v.Offsets, Indices: v.Indices, Values: v.Values}, v.Cols))
		}
	case []string:
		var joined []byte
		ends := make([]int, len(v))
		for i, label := range v {
			joined = append(joined, label...)
			ends[i] = len(joined)
		}
		return object{"$labels": lend(j, joined, len(joined)), "ends": j.export(ends)}
	}
	return result
}

type lent struct {
	Address uintptr `json:"$array"`
	Type    string  `json:"type"`
	Shape   []int   `json:"shape"`
}

var numpyTypes = map[any]string{byte(0): "uint8", 0: "intp", int32(0): "int32", float32(0): "float32", 0.0: "float64"}

// lend keeps values in place until the job's end.
func lend[T byte | int | int32 | float32 | float64](j *Job, values []T, shape ...int) lent {
	data := unsafe.SliceData(values)
	j.pinned.Pin(data)
	return lent{uintptr(unsafe.Pointer(data)), numpyTypes[T(0)], shape}
}
