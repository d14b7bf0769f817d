package npy

import (
	"archive/zip"
	"io"
	"math"
	"unsafe"
)

// IndicesAt is where WriteSparse puts the first index: after a zip entry's header and name, and the array's own header.
const IndicesAt = 30 + 11 + 128

// WriteSparse writes the arrays of a CSR matrix, without compression, for scipy.sparse.load_npz.
func WriteSparse[T float32 | float64](w io.Writer, cols int, offsets []int, indices []int32, values []T) error {
	indexKind, valueKind := "i4", "f4"
	if len(values) > math.MaxInt32 {
		indexKind = "i8"
	}
	if unsafe.Sizeof(T(0)) == 8 {
		valueKind = "f8"
	}
	archive := zip.NewWriter(w)
	for _, member := range []struct {
		name  string
		write func(io.Writer) error
	}{
		{"indices", func(w io.Writer) error { return Write(w, indices, indexKind, len(indices)) }},
		{"indptr", func(w io.Writer) error { return Write(w, offsets, indexKind, len(offsets)) }},
		{"format", writeFormat},
		{"shape", func(w io.Writer) error { return Write(w, []int{max(len(offsets)-1, 0), cols}, "i8", 2) }},
		{"data", func(w io.Writer) error { return Write(w, values, valueKind, len(values)) }},
	} {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: member.name + ".npy", Method: zip.Store})
		if err == nil {
			err = member.write(w)
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}

func writeFormat(w io.Writer) error {
	if err := WriteHeader(w, "|S3"); err != nil {
		return err
	}
	_, err := io.WriteString(w, "csr")
	return err
}
