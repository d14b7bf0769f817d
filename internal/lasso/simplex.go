package lasso

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sparselex/sparselex/internal/exact"
	"github.com/sparselex/sparselex/matrix"
)

// Codes that sum to one are codes under a bound of 1 on ‖α‖₁, in one more dimension. All atoms have the same height
// there, so every code that sums to one misses a row's height by as much. The row stands so high that the bound always binds.

func (d *Dictionary) height() float64 {
	if d.longest == 0 {
		return 1
	}
	return d.longest
}

// lift copies rows, and gives each a height.
func lift(rows matrix.Floats, height func(i int) float64) *matrix.Dense64 {
	n, dim := rows.Shape()
	lifted := &matrix.Dense64{Rows: n, Cols: dim + 1, Data: make([]float64, n*(dim+1))}
	for i := range n {
		exact.WidenRow(lifted.Row(i), rows, i, 1)
		lifted.Row(i)[dim] = height(i)
	}
	return lifted
}

// putOnSimplex mends the code of a row that is so much longer than the atoms that rounding shows in its sum, or has left it empty.
func (d *Dictionary) putOnSimplex(code *Code, rows matrix.Floats, i int, wide bool) {
	if len(code.Entries) == 0 {
		x, atom, dots := make([]float64, d.dim), make([]float64, d.dim), make([]float64, d.count)
		exact.WidenRow(x, rows, i, 1)
		for j := range dots {
			exact.WidenRow(atom, d.source, j, 1)
			dots[j] = floats.Dot(atom, x)
		}
		code.Entries = []Entry{{Atom: int32(floats.MaxIdx(dots)), Value: 1}}
	}
	sum := 0.0
	for _, entry := range code.Entries {
		sum += entry.Value
	}
	for p := 0; p < len(code.Entries) && (wide || math.Abs(sum-1) > 1e-7); p++ {
		code.Entries[p].Value /= sum
	}
}

func (d *Dictionary) encodeOnSimplex(ctx context.Context, rows matrix.Floats, goal Goal, progress func(done, total int), take func([]Code)) error {
	lifted := *d.lifted.get(func(lifted **Dictionary) {
		*lifted = NewDictionary(lift(d.source, func(int) float64 { return d.height() }), d.threads)
	})
	n, _ := rows.Shape()
	above := &matrix.Dense64{Rows: n, Cols: 1, Data: make([]float64, n)} // how far each row stands above the atoms
	for i := range n {
		above.Data[i] = exact.LengthOf(rows, i) + 2*d.height() + goal.Lambda2/d.height()
	}
	if err := CheckFinite(above, goal.Threads); err != nil {
		return err
	}
	goal.Form, goal.Lambda = Form{Form: exact.Form{Kind: exact.MaxL1, Bound: 1}}, 0
	done := 0
	lower := func(codes []Code) {
		for i := range codes {
			d.putOnSimplex(&codes[i], rows, done+i, goal.Wide)
			missed := above.Data[done+i]
			codes[i].Error, codes[i].Objective = max(codes[i].Error-missed*missed, 0), max(codes[i].Objective-missed*missed/2, 0)
		}
		done += len(codes)
		take(codes)
	}
	for first := 0; first == 0 || first < n; first += goal.blockRows() {
		block := lift(rows.Part(first, min(first+goal.blockRows(), n)), func(i int) float64 { return d.height() + above.Data[first+i] })
		if err := lifted.Encode(ctx, block, goal, progressFrom(first, n, progress), lower); err != nil {
			return err
		}
	}
	return nil
}
