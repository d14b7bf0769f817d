// Package mapped keeps rows and codes that are too large for memory in files,
// which the system pages in and out.
package mapped

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"unsafe"

	"github.com/sparselex/sparselex/internal/blockwise"
	"github.com/sparselex/sparselex/internal/memory"
	"github.com/sparselex/sparselex/internal/npy"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/vectors"
)

// Space owns mappings and scratch files. What it returns is valid until Close.
type Space struct {
	Folder   string // for scratch files
	releases []func()
}

// Close releases everything.
func (s *Space) Close() {
	for _, release := range s.releases {
		release()
	}
}

// scratch returns a file without a name, which even a kill cannot leave behind.
func (s *Space) scratch() (*os.File, error) {
	file, err := os.CreateTemp(s.Folder, ".sparselex-*.tmp")
	if err != nil {
		return nil, err
	}
	s.releases = append(s.releases, func() { _ = file.Close() })
	return file, os.Remove(file.Name())
}

func view[T float32 | int32](s *Space, file *os.File, offset, n int, writable bool) ([]T, error) {
	if n == 0 {
		return nil, nil
	}
	content, release, err := mapFile(file, offset+4*n, writable)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; lift the limit on address space, or split the rows", file.Name(), err)
	}
	s.releases = append(s.releases, release)
	return unsafe.Slice((*T)(unsafe.Pointer(&content[offset])), n), nil
}

func write[T float32 | int32](file *os.File, values []T) error {
	_, err := file.Write(memory.Bytes(values))
	return err
}

// Rows maps a plain .npy file in C order, if it would take over a third of memory. Otherwise it returns
// nil, and leaves the file and its faults to vectors.Read. Rows that must change or be converted are copied to scratch.
func (s *Space) Rows(ctx context.Context, path string, maxRows int, writable bool) (*vectors.Set, error) {
	info, err := os.Stat(path)
	if !canMap || err != nil || !info.Mode().IsRegular() || info.Size() < memory.Limit()/6 {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	h, headerErr := npy.ReadHeader(file)
	kind, width, kindErr := h.Kind()
	offset, err := file.Seek(0, io.SeekCurrent)
	if cmp.Or(headerErr, kindErr, err) != nil || kind[0] != 'f' || h.Fortran || len(h.Shape) != 2 || h.Shape[1] > npy.MaxDim ||
		info.Size() < offset+int64(h.Len()*width) || int64(4*h.Len()) < memory.Limit()/3 {
		return nil, nil
	}
	set := &vectors.Set{Rows: &matrix.Dense{Rows: min(h.Shape[0], cmp.Or(maxRows, h.Shape[0])), Cols: h.Shape[1]}}
	switch set.Words, err = vectors.ReadWords(vectors.WordsPath(path)); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	case len(set.Words) != h.Shape[0]:
		return nil, fmt.Errorf("%s has %d words but %s has %d rows; give one word a line for each row", vectors.WordsPath(path), len(set.Words), path, h.Shape[0])
	default:
		set.Words = set.Words[:set.Rows.Rows]
	}
	n := set.Rows.Rows * set.Rows.Cols
	if writable || h.Type != "<f4" || offset%4 != 0 {
		if file, err = s.convert(ctx, file, h, n); err != nil {
			return nil, err
		}
		offset = 0
	}
	if set.Rows.Data, err = view[float32](s, file, int(offset), n, writable); err != nil {
		return nil, err
	}
	if row := set.Rows.NonFiniteRow(); row >= 0 {
		return nil, fmt.Errorf("%s: row %d (counting from 0) holds NaN or Inf; remove or repair it", path, row)
	}
	return set, nil
}

// convert writes rather than maps, so that a full disk is an error and not a signal.
func (s *Space) convert(ctx context.Context, from *os.File, h npy.Header, n int) (*os.File, error) {
	to, err := s.scratch()
	buffer := make([]float32, 1<<18)
	for done := 0; done < n && err == nil; done += len(buffer) {
		h.Shape = []int{min(len(buffer), n-done)}
		if buffer, err = npy.AppendValues(buffer[:0], from, h); err == nil {
			err = cmp.Or(write(to, buffer), context.Cause(ctx))
		}
	}
	return to, err
}

// Finish is the coder's Finish, with the codes in scratch files if anything is mapped.
func (s *Space) Finish(ctx context.Context, coder *blockwise.Coder, rows *matrix.Dense) (*solver.Result, error) {
	if s.releases == nil {
		return coder.Finish(ctx, rows)
	}
	indices, indicesErr := s.scratch()
	values, err := s.scratch()
	if err = cmp.Or(indicesErr, err); err != nil {
		return nil, err
	}
	coder.Spill = func(block *matrix.CSR) error {
		return cmp.Or(write(indices, block.Indices), write(values, block.Values))
	}
	result, err := coder.Finish(ctx, rows)
	if err != nil {
		return nil, err
	}
	codes := result.Codes
	codes.Indices, indicesErr = view[int32](s, indices, 0, codes.Offsets[rows.Rows], false)
	codes.Values, err = view[float32](s, values, 0, codes.Offsets[rows.Rows], false)
	return result, cmp.Or(indicesErr, err)
}
