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

	"github.com/sparselex/sparselex/cmd/sparselex/internal/blockwise"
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

func view[T memory.Number](s *Space, file *os.File, offset, n int, writable bool) ([]T, error) {
	if n == 0 {
		return nil, nil
	}
	content, release, err := mapFile(file, offset+n*int(unsafe.Sizeof(T(0))), writable)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; lift the limit on address space, or split the rows", file.Name(), err)
	}
	s.releases = append(s.releases, release)
	return unsafe.Slice((*T)(unsafe.Pointer(&content[offset])), n), nil
}

func write[T memory.Number](file *os.File, values []T) error {
	_, err := file.Write(memory.Bytes(values))
	return err
}

// Options say how rows are wanted.
type Options struct {
	MaxRows  int // 0 for all
	Writable bool
	Keep64   bool // float64 is not converted to float32
}

// Rows maps a plain .npy file in C order, if it would take over a third of memory. Otherwise it returns
// nil, and leaves the file and its faults to package vectors. Rows that must change or be converted are copied to scratch.
func (s *Space) Rows(ctx context.Context, path string, opts Options) (words []string, rows matrix.Floats, err error) {
	info, err := os.Stat(path)
	if !canMap || err != nil || !info.Mode().IsRegular() || info.Size() < memory.Limit()/6 {
		return nil, nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	h, headerErr := npy.ReadHeader(file)
	kind, width, kindErr := h.Kind()
	offset, err := file.Seek(0, io.SeekCurrent)
	held := 4
	if opts.Keep64 && kind == "f8" {
		held = 8
	}
	if cmp.Or(headerErr, kindErr, err) != nil || kind[0] != 'f' || h.Fortran || len(h.Shape) != 2 || h.Shape[1] > npy.MaxDim ||
		info.Size() < offset+int64(h.Len()*width) || int64(held*h.Len()) < memory.Limit()/3 {
		return nil, nil, nil
	}
	count, dim := min(h.Shape[0], cmp.Or(opts.MaxRows, h.Shape[0])), h.Shape[1]
	switch words, err = vectors.ReadWords(vectors.WordsPath(path)); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, nil, err
	case len(words) != h.Shape[0]:
		return nil, nil, fmt.Errorf("%s has %d words but %s has %d rows; give one word a line for each row", vectors.WordsPath(path), len(words), path, h.Shape[0])
	default:
		words = words[:count]
	}
	if held == 8 {
		wide := &matrix.Dense64{Rows: count, Cols: dim}
		wide.Data, err = mapValues[float64](ctx, s, file, h, int(offset), count*dim, opts.Writable)
		rows = wide
	} else {
		narrow := &matrix.Dense{Rows: count, Cols: dim}
		narrow.Data, err = mapValues[float32](ctx, s, file, h, int(offset), count*dim, opts.Writable)
		rows = narrow
	}
	if err != nil {
		return nil, nil, err
	}
	if row := rows.NonFiniteRow(); row >= 0 {
		return nil, nil, fmt.Errorf("%s: row %d (counting from 0) holds %s; remove or repair it", path, row, rows.NonFinite())
	}
	return words, rows, nil
}

// mapValues writes a copy rather than mapping one, so that a full disk is an error and not a signal.
func mapValues[T float32 | float64](ctx context.Context, s *Space, from *os.File, h npy.Header, offset, n int, writable bool) ([]T, error) {
	size := int(unsafe.Sizeof(T(0)))
	if !writable && h.Type == fmt.Sprint("<f", size) && offset%size == 0 {
		return view[T](s, from, offset, n, false)
	}
	to, err := s.scratch()
	buffer := make([]T, 1<<18)
	for done := 0; done < n && err == nil; done += len(buffer) {
		h.Shape = []int{min(len(buffer), n-done)}
		if buffer, err = npy.AppendValues(buffer[:0], from, h); err == nil {
			err = cmp.Or(write(to, buffer), context.Cause(ctx))
		}
	}
	if err != nil {
		return nil, err
	}
	return view[T](s, to, 0, n, writable)
}

// Finish is the coder's Finish, with the codes in scratch files if anything is mapped.
func (s *Space) Finish(ctx context.Context, coder *blockwise.Coder, rows matrix.Floats) (*solver.Result, error) {
	if s.releases == nil {
		return coder.Finish(ctx, rows)
	}
	indices, indicesErr := s.scratch()
	values, err := s.scratch()
	if err = cmp.Or(indicesErr, err); err != nil {
		return nil, err
	}
	coder.Spill = func(block *solver.Result) error { // one of the two kinds of values is empty
		return cmp.Or(write(indices, block.Codes.Indices), write(values, block.Codes.Values), write(values, block.Values64))
	}
	result, err := coder.Finish(ctx, rows)
	if err != nil {
		return nil, err
	}
	codes := result.Codes
	entries := codes.Offsets[codes.Rows]
	codes.Indices, indicesErr = view[int32](s, indices, 0, entries, false)
	if coder.Wide {
		result.Values64, err = view[float64](s, values, 0, entries, false)
	} else {
		codes.Values, err = view[float32](s, values, 0, entries, false)
	}
	return result, cmp.Or(indicesErr, err)
}
