package problem

import (
	"fmt"
	"math"
	"slices"

	"github.com/sparselex/sparselex/matrix"
)

// InfiniteWeight is the least weight that leaves its atom out.
const InfiniteWeight = math.MaxFloat32

// Part returns the form for the rows from up to, but not including, to.
func (f Form) Part(from, to int) Form {
	if f.WeighsEachRow() {
		f.Weights = f.Weights.Part(from, to)
	}
	if f.Mask != nil {
		f.Mask = f.Mask.Part(from, to)
	}
	if f.Excluded != nil {
		f.Excluded = &Excluded{f.Excluded.Atom[from:to]}
	}
	return f
}

// Select returns the form for a copy of some rows.
func (f Form) Select(rows []int) Form {
	if f.WeighsEachRow() {
		f.Weights = SelectRows(f.Weights, rows)
	}
	if f.Mask != nil {
		f.Mask = SelectRows(f.Mask, rows)
	}
	if all := f.Excluded; all != nil {
		f.Excluded = &Excluded{}
		for _, i := range rows {
			f.Excluded.Atom = append(f.Excluded.Atom, all.Atom[i])
		}
	}
	return f
}

// SelectRows copies some rows, in their own precision.
func SelectRows(m matrix.Floats, rows []int) matrix.Floats {
	wide, isWide := m.(*matrix.Dense64)
	if !isWide {
		return m.(*matrix.Dense).Select(rows)
	}
	some := &matrix.Dense64{Rows: len(rows), Cols: wide.Cols, Data: make([]float64, 0, len(rows)*wide.Cols)}
	for _, i := range rows {
		some.Data = append(some.Data, wide.Row(i)...)
	}
	return some
}

// WeighsEachRow reports whether there is more than one row of weights.
func (f *Form) WeighsEachRow() bool {
	if f.Weights == nil {
		return false
	}
	rows, _ := f.Weights.Shape()
	return rows != 1
}

// IsWeighed reports whether weights or exclusions change what atoms cost.
func (f *Form) IsWeighed() bool { return f.Weights != nil || f.Excluded != nil }

// WeightsOf returns the weights, which may be nil, and which of their rows is that of row i.
func (f *Form) WeightsOf(i int) (matrix.Floats, int) {
	if !f.WeighsEachRow() {
		return f.Weights, 0
	}
	return f.Weights, i
}

// CheckRows rejects groups, weights, exclusions or a mask that do not fit so many rows, atoms and dimensions.
func (f *Form) CheckRows(rows, atoms, dim int) error {
	if e := f.Excluded; e != nil && (len(e.Atom) != rows || atoms < 2 || rows > 0 && (slices.Min(e.Atom) < 0 || int(slices.Max(e.Atom)) >= atoms)) {
		return fmt.Errorf("to exclude an atom for each of the %d rows, the dictionary needs those atoms and at least two, but it has %d; code the rows over themselves", rows, atoms)
	}
	if f.Groups != nil {
		return CheckGroups(f.Groups.Of, atoms) // they come with nothing else
	}
	if f.Mask != nil {
		if n, cols := f.Mask.Shape(); n != rows || cols != dim {
			return fmt.Errorf("the mask is %d×%d; it must be %d×%d like the rows", n, cols, rows, dim)
		}
		if row := firstRow(f.Mask, firstFraction[float32], firstFraction[float64]); row >= 0 {
			return fmt.Errorf("row %d (counting from 0) of the mask holds more than 0 and 1; a mask says which values are there, and cannot weigh them", row)
		}
	}
	if f.Weights == nil {
		return nil
	}
	if n, cols := f.Weights.Shape(); n != rows && n != 1 || cols != atoms {
		return fmt.Errorf("the weights are %d×%d; give one for each of the %d atoms, once or for each of the %d rows", n, cols, atoms, rows)
	}
	if row := firstRow(f.Weights, firstNegative[float32], firstNegative[float64]); row >= 0 {
		return fmt.Errorf("row %d (counting from 0) of the weights has one that is negative or NaN", row)
	}
	return nil
}

// firstRow returns the row of the value that one of the searches finds, or −1.
func firstRow(m matrix.Floats, inNarrow func([]float32) int, inWide func([]float64) int) int {
	var at int
	if narrow, ok := m.(*matrix.Dense); ok {
		at = inNarrow(narrow.Data)
	} else {
		at = inWide(m.(*matrix.Dense64).Data)
	}
	if _, cols := m.Shape(); at >= 0 {
		return at / cols
	}
	return -1
}

func firstFraction[T float32 | float64](values []T) int {
	return slices.IndexFunc(values, func(v T) bool { return v*(v-1) != 0 })
}

func firstNegative[T float32 | float64](values []T) int {
	at := 0
	for rest := values; len(rest) >= 4 && rest[0] >= 0 && rest[1] >= 0 && rest[2] >= 0 && rest[3] >= 0; rest = rest[4:] {
		at += 4
	}
	for ; at < len(values); at++ {
		if !(values[at] >= 0) {
			return at
		}
	}
	return -1
}
