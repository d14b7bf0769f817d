package solver

import (
	"context"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver/internal/certificate"
	"github.com/sparselex/sparselex/solver/internal/engine"
)

// Result holds the codes of a set of rows, and says how close to optimal they are.
//
// A row's violation is the largest amount by which any atom misses the optimality conditions, divided by the
// lengths of the row and the atom. Its excess is how far its objective is above the optimum, less 10⁻¹² of the
// row's square, as a share of the optimum. A row has converged if its violation is at most Tolerance,
// and its excess is shown to be at most 10⁻⁴, or 10⁻⁸ for Encode64.
type Result struct {
	Codes       *matrix.CSR
	Objective   float64   // the mean over rows; under a bound, of the term that is minimised
	Violations  []float32 // of each row
	Violation   float64   // the largest of them
	Unconverged []int     // rows
	Missing     []int     // rows that hold NaN or Inf; the code of each is one NaN, and no mean counts them
	Refined     int       // how many rows were finished in float64
	Excess      float64   // a bound on that of every row
	Values64    []float64 // from Encode64 alone: the codes' values, of which Codes.Values is the rounding

	Errors       []float64 // ‖x − Dᵀα‖² of each row
	SquaredError float64   // their mean
	Unmet        int       // how many rows no code brings within a bound on the error; they have the nearest
}

// Converged reports whether every row has a code, and has converged.
func (r *Result) Converged() bool { return len(r.Unconverged)+len(r.Missing) == 0 }

// add takes the codes of the rows from first on, each of which may have some excess. The means are sums until takeMeans.
func (r *Result) add(codes []certificate.Code, first int, excess float32) {
	for i := range codes {
		code := &codes[i]
		if !code.Converged(excess) {
			r.Unconverged = append(r.Unconverged, first+i)
		}
		if code.Missing {
			r.Missing = append(r.Missing, first+i)
		}
		if code.Rung >= certificate.Float64 {
			r.Refined++
		}
		if code.Unmet {
			r.Unmet++
		}
		if r.Violations != nil {
			r.Violations, r.Errors = append(r.Violations, code.Violation), append(r.Errors, code.Error)
		}
		r.Violation, r.Excess = double.AtLeast(float64(code.Violation), r.Violation), double.AtLeast(float64(code.Excess), r.Excess)
		r.Objective, r.SquaredError = r.Objective+code.Objective, r.SquaredError+code.Error
	}
}

func (r *Result) takeMeans(rows int) {
	coded := float64(max(rows-len(r.Missing), 1))
	r.Objective, r.SquaredError = r.Objective/coded, r.SquaredError/coded
}

// summarise is add and takeMeans for all the codes at once.
func summarise(codes []certificate.Code, goal engine.Goal) (r Result) {
	r.add(codes, 0, goal.Excess())
	r.takeMeans(len(codes))
	return r
}

// Sparse is the arrays of a CSR matrix of codes.
type Sparse[T float32 | float64] struct {
	Offsets []int
	Indices []int32
	Values  []T
}

// reset leaves no rows, and room for the offsets of so many.
func (s *Sparse[T]) reset(rows int) {
	if rows >= cap(s.Offsets) {
		s.Offsets = memory.Large[int](rows + 1)
	}
	s.Offsets, s.Indices, s.Values = s.Offsets[:1], s.Indices[:0], s.Values[:0]
	s.Offsets[0] = 0
}

// add adds some of the rows that reset made room for.
func (s *Sparse[T]) add(codes []certificate.Code, finalRows, threads int) {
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
