package matrix

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/internal/files"
	"github.com/sparselex/sparselex/internal/npy"
)

// WriteNPZ writes m, without compression, for scipy.sparse.load_npz.
func (m *CSR) WriteNPZ(w io.Writer) error {
	indexKind := "i4"
	if len(m.Values) > math.MaxInt32 {
		indexKind = "i8"
	}
	archive := zip.NewWriter(w)
	for _, member := range []files.Output{
		{Path: "indices", Content: func(w io.Writer) error { return npy.Write(w, m.Indices, indexKind, len(m.Indices)) }},
		{Path: "indptr", Content: func(w io.Writer) error { return npy.Write(w, m.Offsets, indexKind, len(m.Offsets)) }},
		{Path: "format", Content: writeFormat},
		{Path: "shape", Content: func(w io.Writer) error { return npy.Write(w, []int{m.Rows, m.Cols}, "i8", 2) }},
		{Path: "data", Content: func(w io.Writer) error { return npy.Write(w, m.Values, "f4", len(m.Values)) }},
	} {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: member.Path + ".npy", Method: zip.Store})
		if err == nil {
			err = member.Content(w)
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}

func writeFormat(w io.Writer) error {
	if err := npy.WriteHeader(w, "|S3"); err != nil {
		return err
	}
	_, err := io.WriteString(w, "csr")
	return err
}

// SaveNPZ writes m to path, where it appears whole or not at all.
func (m *CSR) SaveNPZ(path string) error { return files.Write(path, m.WriteNPZ) }

// LoadNPZ reads a CSR matrix that SaveNPZ or scipy.sparse.save_npz wrote.
func LoadNPZ(path string) (*CSR, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; it is damaged, or scipy.sparse.save_npz did not write it", path, err)
	}
	defer func() { _ = archive.Close() }()
	m, err := readCSR(&archive.Reader, info.Size())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func readCSR(archive *zip.Reader, size int64) (*CSR, error) {
	var format []byte
	var shape []int
	m := &CSR{}
	for _, member := range []struct {
		name string
		read func(io.Reader, npy.Header) error
	}{
		{"format", func(r io.Reader, _ npy.Header) (err error) {
			format, err = io.ReadAll(io.LimitReader(r, 64))
			return err
		}},
		{"shape", into(&shape, size)}, {"indptr", into(&m.Offsets, size)},
		{"indices", into(&m.Indices, size)}, {"data", into(&m.Values, size)},
	} {
		if err := readMember(archive, member.name+".npy", member.read); err != nil {
			return nil, fmt.Errorf("%s.npy: %w", member.name, err)
		}
	}
	if name := strings.ReplaceAll(string(format), "\x00", ""); name != "csr" || len(shape) != 2 {
		return nil, fmt.Errorf("the matrix has format %q and shape %v; save a matrix with .tocsr()", name, shape)
	}
	m.Rows, m.Cols = shape[0], shape[1]
	return m, m.check()
}

func into[T npy.Number](values *[]T, sizeHint int64) func(io.Reader, npy.Header) error {
	return func(r io.Reader, h npy.Header) (err error) {
		*values, err = npy.ReadValues[T](r, h, sizeHint)
		return err
	}
}

func readMember(archive *zip.Reader, name string, read func(io.Reader, npy.Header) error) error {
	member, err := archive.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = member.Close() }()
	h, err := npy.ReadHeader(member)
	if err == nil {
		err = read(member, h)
	}
	if err == nil {
		_, err = io.Copy(io.Discard, member) // the checksum is tested at the end
	}
	return err
}

func (m *CSR) check() error {
	if m.Rows < 0 || m.Cols < 0 || len(m.Offsets)-1 != m.Rows || len(m.Indices) != len(m.Values) ||
		m.Offsets[0] != 0 || m.Offsets[m.Rows] != len(m.Values) || !slices.IsSorted(m.Offsets) {
		return errors.New("the arrays do not fit together; the file is damaged")
	}
	for i := range m.Rows {
		indices, _ := m.Row(i)
		previous := int32(-1)
		for _, j := range indices {
			if j <= previous || int(j) >= m.Cols {
				return fmt.Errorf("row %d has columns out of order or range; call .sum_duplicates() before saving", i)
			}
			previous = j
		}
	}
	return nil
}
