package engine

import (
	"context"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/solver/internal/certificate"
)

// Sparse gathers codes as the arrays of a CSR matrix.
type Sparse[T norm.Float] struct {
	Offsets []int
	Indices []int32
	Values  []T
}

// Reset leaves no rows, and room for the offsets of so many.
func (s *Sparse[T]) Reset(rows int) {
	if rows >= cap(s.Offsets) {
		s.Offsets = memory.Large[int](rows + 1)
	}
	s.Offsets, s.Indices, s.Values = s.Offsets[:1], s.Indices[:0], s.Values[:0]
	s.Offsets[0] = 0
}

// Append adds some of the rows that Reset made room for.
func (s *Sparse[T]) Append(codes []certificate.Code, finalRows, threads int) {
	const entriesPerTask = 1 << 14
	first := len(s.Offsets) - 1
	s.Offsets = s.Offsets[:first+1+len(codes)]
	offsets, size := s.Offsets[first:], s.Offsets[first]
	for i := range codes {
		size += len(codes[i].Entries)
		offsets[i+1] = size
	}
	added, rows := size-offsets[0], first+len(codes)
	s.Indices, s.Values = memory.Extend(s.Indices, added, rows, finalRows), memory.Extend(s.Values, added, rows, finalRows)
	_ = parallel.Ranges(context.Background(), threads, len(codes), 1+len(codes)/(1+added/entriesPerTask), func(_, from, to int) {
		indices := s.Indices[offsets[from]:offsets[to]]
		values, at := s.Values[offsets[from]:][:len(indices)], 0
		for i := from; i < to; i++ {
			for _, entry := range codes[i].Entries {
				indices[at], values[at] = entry.Atom, T(entry.Value)
				at++
			}
		}
	})
}

// Summary says how close to optimal some codes are.
type Summary struct {
	Rows, InFloat64, Unmet int
	Objectives, Errors     float64 // their sums
	Violation, Excess      float32 // the largest
	Unconverged, Missing   []int
}

// Add takes the next codes, each of which may have some excess.
func (s *Summary) Add(codes []certificate.Code, excess float32) {
	for i := range codes {
		code := &codes[i]
		if !code.Converged(excess) {
			s.Unconverged = append(s.Unconverged, s.Rows+i)
		}
		if code.Missing {
			s.Missing = append(s.Missing, s.Rows+i)
		}
		if code.Rung >= certificate.Float64 {
			s.InFloat64++
		}
		if code.Violation > s.Violation {
			s.Violation = code.Violation
		}
		if code.Excess > s.Excess {
			s.Excess = code.Excess
		}
		if code.Unmet {
			s.Unmet++
		}
		s.Objectives, s.Errors = s.Objectives+code.Objective, s.Errors+code.Error
	}
	s.Rows += len(codes)
}
