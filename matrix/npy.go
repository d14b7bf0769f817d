package matrix

import (
	"fmt"
	"io"

	"github.com/sparselex/sparselex/internal/files"
	"github.com/sparselex/sparselex/internal/memory"
	"github.com/sparselex/sparselex/internal/npy"
)

// LoadNPY reads the .npy file at path, which may be compressed. See ReadNPY.
func LoadNPY(path string) (*Dense, error) {
	source, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	m, err := ReadNPY(source, source.SizeHint)
	return m, source.Explain(err)
}

// ReadNPY reads a NumPy array of float16, float32, float64, int32 or int64, in
// either byte order and either C or Fortran order. A vector becomes one row.
// sizeHint is about how many bytes r holds, or 0; it only saves copying.
func ReadNPY(r io.Reader, sizeHint int64) (*Dense, error) {
	h, err := npy.ReadHeader(r)
	if err != nil {
		return nil, err
	}
	if len(h.Shape) == 1 {
		h.Shape = []int{1, h.Shape[0]}
	}
	if len(h.Shape) != 2 || h.Shape[1] == 0 {
		return nil, fmt.Errorf("the array has shape %v; reshape it to a matrix with one vector a row", h.Shape)
	}
	data, err := npy.ReadValues[float32](r, h, sizeHint)
	if err != nil {
		return nil, err
	}
	if h.Fortran && len(data) > 0 {
		if err := memory.Check(4*float64(len(data)), "transposing it", "save it with numpy.ascontiguousarray"); err != nil {
			return nil, err
		}
		return (&Dense{h.Shape[1], h.Shape[0], data}).Transposed(), nil
	}
	return &Dense{h.Shape[0], h.Shape[1], data}, nil
}

// WriteNPY writes m as a C-ordered float32 array.
func (m *Dense) WriteNPY(w io.Writer) error { return npy.Write(w, m.Data, "f4", m.Rows, m.Cols) }

// SaveNPY writes m to path, where it appears whole or not at all.
func (m *Dense) SaveNPY(path string) error { return files.Write(path, m.WriteNPY) }
