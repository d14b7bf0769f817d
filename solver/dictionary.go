package solver

import (
	"context"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver/internal/certificate"
	"github.com/sparselex/sparselex/solver/internal/engine"
)

// Dictionary is atoms prepared for coding, under any objective and with any solver. It never changes, and many
// goroutines may use it at once. With up to 4,096 atoms, it comes to hold a table of 2·atoms² bytes,
// and one of 8·atoms² if rows need much work in float64. With up to 16,384, thousands of greedy codes or paths add one of 4·atoms².
type Dictionary struct {
	prepared *engine.Dictionary
	atoms    matrix.Floats
	form     Form
}

// Prepare copies the atoms, one a row.
func Prepare(atoms matrix.Floats) (*Dictionary, error) {
	_, dim := atoms.Shape()
	if err := engine.CheckShapes(atoms, dim); err != nil {
		return nil, err
	}
	return Borrow(matrix.Clone(atoms), 1), nil
}

// Borrow is Prepare without the copy, for at least one atom and dimension. Atoms that are not finite make coding fail.
// The layouts that coding needs are made by so many threads. If the atoms change, call Refresh.
func Borrow(atoms matrix.Floats, threads int) *Dictionary {
	return &Dictionary{prepared: engine.NewDictionary(atoms, threads), atoms: atoms}
}

// Refresh takes in a change of borrowed atoms, and reuses all storage. Nothing may be using the dictionary.
func (d *Dictionary) Refresh() { d.prepared.Refresh() }

// With returns a dictionary that codes in the given form. It shares all that this one has prepared.
func (d *Dictionary) With(form Form) *Dictionary { return &Dictionary{d.prepared, d.atoms, form} }

// Atoms returns the number of atoms.
func (d *Dictionary) Atoms() int { return d.prepared.Count() }

// Dim returns the length of an atom.
func (d *Dictionary) Dim() int { return d.prepared.Dim() }

// Encode is the function Encode. Rows or atoms in float64 are solved as they are, and only the codes are rounded.
func (d *Dictionary) Encode(ctx context.Context, rows matrix.Floats, opts Options) (*Result, error) {
	var codes Sparse[float32]
	result, err := encode(ctx, d, rows, opts, &codes)
	if err != nil {
		return nil, err
	}
	result.Codes.Values = codes.Values
	return result, nil
}

// Encode64 is Encode for codes in float64, whose values are the result's Values64.
func (d *Dictionary) Encode64(ctx context.Context, rows matrix.Floats, opts Options) (*Result, error) {
	var codes Sparse[float64]
	result, err := encode(ctx, d, rows, opts, &codes)
	if err != nil {
		return nil, err
	}
	result.Values64, result.Codes.Values = codes.Values, memory.Large[float32](len(codes.Values))
	norm.Scale(result.Codes.Values, codes.Values, 1)
	return result, nil
}

// encode leaves the values of the result's codes to its caller.
func encode[T float32 | float64](ctx context.Context, d *Dictionary, rows matrix.Floats, opts Options, codes *Sparse[T]) (*Result, error) {
	n, _ := rows.Shape()
	result := &Result{Violations: make([]float32, 0, n), Errors: make([]float64, 0, n)}
	err := EncodeInto(ctx, d, rows, opts, codes, result)
	result.Codes = &matrix.CSR{Rows: n, Cols: d.Atoms(), Offsets: codes.Offsets, Indices: codes.Indices}
	return result, err
}

// Sparse is the arrays of a CSR matrix of codes.
type Sparse[T float32 | float64] struct {
	Offsets []int
	Indices []int32
	Values  []T
}

// EncodeInto is Encode or Encode64 for callers that bring their own storage, which it uses as far as there is room. It sets
// the result's figures, and appends to its Violations and Errors unless the first are nil.
func EncodeInto[T float32 | float64](ctx context.Context, d *Dictionary, rows matrix.Floats, opts Options, codes *Sparse[T], result *Result) error {
	if err := opts.CheckForm(d.form); err != nil {
		return err
	}
	var summary engine.Summary
	n, _ := rows.Shape()
	goal, gathered := opts.goal(d.form), (*engine.Sparse[T])(codes)
	_, goal.Wide = any(codes).(*Sparse[float64])
	gathered.Reset(n)
	err := d.prepared.Encode(ctx, rows, goal, opts.Progress, func(block []certificate.Code) {
		gathered.Append(block, n, opts.Threads)
		summary.Add(block, goal.Excess())
		for i := 0; result.Violations != nil && i < len(block); i++ {
			result.Violations, result.Errors = append(result.Violations, block[i].Violation), append(result.Errors, block[i].Error)
		}
	})
	result.take(&summary)
	return err
}

// Follow sets knots to the codes at which the first row's LARS path turns, and returns the λ of each. The path runs from
// the empty code to the objective's λ, or to the form's Stop. The result's rows are the knots.
func Follow[T float32 | float64](ctx context.Context, d *Dictionary, rows matrix.Floats, o Objective, knots *Sparse[T], result *Result) (lambdas []float64, err error) {
	var summary engine.Summary
	goal, gathered := engine.Goal{Objective: o, Form: d.form}, (*engine.Sparse[T])(knots)
	_, goal.Wide = any(knots).(*Sparse[float64])
	codes, lambdas, err := d.prepared.Path(ctx, rows, goal)
	gathered.Reset(len(codes))
	gathered.Append(codes, len(codes), 1)
	summary.Add(codes, goal.Excess())
	result.take(&summary)
	return lambdas, err
}

func (r *Result) take(s *engine.Summary) {
	coded := float64(max(s.Rows-len(s.Missing), 1))
	r.Objective, r.SquaredError, r.Violation, r.Excess = s.Objectives/coded, s.Errors/coded, float64(s.Violation), float64(s.Excess)
	r.Unconverged, r.Missing, r.Refined, r.Unmet = s.Unconverged, s.Missing, s.InFloat64, s.Unmet
}
