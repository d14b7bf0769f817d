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
	return encode[float32](ctx, d, rows, opts)
}

// Encode64 is Encode for codes in float64, whose values are the result's Values64.
func (d *Dictionary) Encode64(ctx context.Context, rows matrix.Floats, opts Options) (*Result, error) {
	return encode[float64](ctx, d, rows, opts)
}

func encode[T float32 | float64](ctx context.Context, d *Dictionary, rows matrix.Floats, opts Options) (*Result, error) {
	n, _ := rows.Shape()
	codes, result := Sparse[T]{}, &Result{Violations: make([]float32, 0, n), Errors: make([]float64, 0, n)}
	if err := EncodeInto(ctx, d, rows, opts, &codes, result); err != nil {
		return nil, err
	}
	result.Codes = &matrix.CSR{Rows: n, Cols: d.Atoms(), Offsets: codes.Offsets, Indices: codes.Indices}
	switch values := any(codes.Values).(type) {
	case []float32:
		result.Codes.Values = values
	case []float64:
		result.Values64, result.Codes.Values = values, memory.Large[float32](len(values))
		norm.Scale(result.Codes.Values, values, 1)
	}
	return result, nil
}

// EncodeInto is Encode or Encode64 for callers that bring their own storage, which it uses as far as there is room. It
// overwrites the result, but appends to its Violations and Errors unless the first are nil.
func EncodeInto[T float32 | float64](ctx context.Context, d *Dictionary, rows matrix.Floats, opts Options, codes *Sparse[T], result *Result) error {
	if err := opts.CheckForm(d.form); err != nil {
		return err
	}
	n, _ := rows.Shape()
	goal := opts.goal(d.form)
	_, goal.Wide = any(codes).(*Sparse[float64])
	*result = Result{Violations: result.Violations, Errors: result.Errors}
	codes.reset(n)
	err := d.prepared.Encode(ctx, rows, goal, opts.Progress, func(block []certificate.Code) {
		result.add(block, len(codes.Offsets)-1, goal.Excess())
		codes.add(block, n, opts.Threads)
	})
	result.takeMeans(n)
	return err
}

// Follow sets knots to the codes at which the first row's LARS path turns, and returns the λ of each. The path runs from
// the empty code to the objective's λ, or to the form's Stop. The result's rows are the knots.
func Follow[T float32 | float64](ctx context.Context, d *Dictionary, rows matrix.Floats, o Objective, knots *Sparse[T], result *Result) (lambdas []float64, err error) {
	goal := engine.Goal{Objective: o, Form: d.form}
	_, goal.Wide = any(knots).(*Sparse[float64])
	codes, lambdas, err := d.prepared.Path(ctx, rows, goal)
	knots.reset(len(codes))
	knots.add(codes, len(codes), 1)
	*result = summarise(codes, goal)
	return lambdas, err
}
