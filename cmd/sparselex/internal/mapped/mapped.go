// Package mapped keeps rows and codes that are too large for memory in files,
// which the system pages in and out.
package mapped

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"unsafe"

	"github.com/sparselex/sparselex/cmd/sparselex/internal/blockwise"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
)

// Space owns mappings and scratch files. What it returns is valid until Close.
type Space struct {
	Folder  string // for scratch files
	Private bool   // rows are copied to scratch, for work that cannot call Check before it writes

	releases []func()
	input    *input // nil unless rows are read from their own file while the work goes on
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
	coder.Spill = func(atoms []int32, narrow []float32, wide []float64) error { // one of the two kinds of values is empty
		return cmp.Or(write(indices, atoms), write(values, narrow), write(values, wide))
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
