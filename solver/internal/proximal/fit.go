package proximal

import (
	"context"
	"math"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/fitting/splitting"
	"github.com/sparselex/sparselex/internal/machine/memory"
)

// fit is one problem in work. The Atoms of its Outcome are the working set.
type fit struct {
	Outcome
	task *Task
	terms
	workingSet
	gram gram

	iteration *splitting.Iteration[float64]
	steps     int // so far

	used              []int32
	weights, products double.Block // a row for each code
	predictions       double.Block
	classRows         [][]float64
	u, moved, slope   []float64
	point             []float64
}

func newFit(t *Task) *fit {
	f := &fit{task: t, terms: newTerms(&t.Penalty), classRows: make([][]float64, t.classes)}
	f.iteration = splitting.New(0, splitting.Accelerated, f.prox)
	return f
}

// begin takes up a problem, at its start if that is better than empty codes.
func (f *fit) begin(problem int) {
	t := f.task
	first, end := t.Runs[problem]*t.classes, t.Runs[problem+1]*t.classes
	f.Outcome = Outcome{Problem: problem, FirstCode: first, Codes: end - first, Atoms: f.Atoms[:0], Values: f.Values[:0]}
	f.members, f.steps, f.iteration.Step, f.gram.size = f.members[:0], 0, 1/t.loss.curvature(), 0
	f.predictions.Reset(f.Codes, t.Targets.Cols)
	f.Empty = f.residual(f.predictions, nil)
	for b := 0; t.Start != nil && b < len(t.blocks); b++ {
		block := &t.blocks[b]
		f.u = gather(f.u, double.Block{Data: t.Start.Data, Stride: t.Start.Cols}.From(first, 0), f.Codes, block.atoms)
		if !norm.IsZero(f.u) {
			penalty, _ := f.of(block)
			penalty.prox(f.u, 0) // makes it feasible
			f.members, f.Atoms, f.Values = append(f.members, block), append(f.Atoms, block.atoms...), append(f.Values, f.u...)
		}
	}
}

// gather lists some columns of count rows, one column after another.
func gather(dst []float64, rows double.Block, count int, columns []int32) []float64 {
	dst = dst[:0]
	for _, j := range columns {
		for t := range count {
			dst = append(dst, rows.Data[t*rows.Stride+int(j)])
		}
	}
	return dst
}

// residual sets a row for each code to the loss's negative gradient at the working set's values, and returns the loss.
func (f *fit) residual(rows double.Block, values []float64) (loss float64) {
	clear(rows.Data[:f.Codes*rows.Stride])
	f.add(rows, f.task.Atoms, f.Atoms, values)
	f.eachSignal(rows, func(z [][]float64, y []float64) { loss += f.task.loss.residual(z, y) })
	return loss
}

// add adds the listed atoms to a row for each code, times values that are laid out like Values.
func (f *fit) add(rows double.Block, atoms Atoms, which []int32, values []float64) {
	f.weights.Reset(f.Codes, len(which))
	f.used = memory.Resize(f.used, len(which))
	n, weights, stride := 0, f.weights.Data, f.weights.Stride
	for i, j := range which {
		var bits uint64
		for t, v := range values[i*f.Codes:][:f.Codes] {
			weights[t*stride+n], bits = -v, bits|math.Float64bits(v)<<1
		}
		f.used[n] = j
		n += int((bits | -bits) >> 63)
	}
	atoms.Deduct(rows, f.weights, f.Codes, f.used[:n])
}

func (f *fit) eachSignal(rows double.Block, visit func(classes [][]float64, y []float64)) {
	t := f.task
	for code := 0; code < f.Codes; code += t.classes {
		for c := range f.classRows {
			f.classRows[c] = rows.Row(code + c)[:t.Targets.Cols]
		}
		visit(f.classRows, t.Targets.Row((f.FirstCode+code)/t.classes))
	}
}

// descend iterates on the working set, until the gradient mapping has shrunk to a share of its length. The variables are
// coefficients times their blocks' lengths, so that one step suits them all.
func (f *fit) descend(ctx context.Context, correlations double.Block, share float64) {
	const leastLimit = 100
	t, it := f.task, f.iteration
	count, _ := t.Atoms.Shape()
	f.slope, f.point = gather(f.slope, correlations, f.Codes, f.Atoms), memory.Resize(f.point, len(f.Values))
	it.Resize(len(f.Values))
	for i, v := range f.Values {
		it.Point[i], it.Gradient[i] = v/f.units[i], -f.slope[i]*f.units[i]
	}
	it.Start(it.Step)
	smooth, value := f.smooth, f.Loss
	if f.gram.cover(f) {
		smooth, value = f.quadratic, 0
	}
	excluded := -1
	if t.Excluded != nil {
		excluded = slices.Index(f.Atoms, t.Excluded[f.Problem])
	}
	goal, cost := share*it.Advance(value), float64(len(f.Atoms))/float64(count)
	for limit := 2*f.steps + leastLimit; f.steps < limit && f.Passes+1 < float64(t.Passes) && ctx.Err() == nil; {
		f.steps, f.Passes = f.steps+1, f.Passes+cost
		if value = smooth(); excluded >= 0 {
			clear(it.Gradient[excluded*f.Codes:][:f.Codes])
		}
		if it.Advance(value) <= goal {
			break
		}
	}
	for i, v := range it.Solution() {
		f.Values[i] = v * f.units[i]
	}
	f.Passes++
}

// smooth returns the loss at the iteration's point, and sets the gradient.
func (f *fit) smooth() float64 {
	for i, v := range f.iteration.Point {
		f.point[i] = v * f.units[i]
	}
	loss := f.residual(f.predictions, f.point)
	f.products.Reset(f.Codes, len(f.Atoms))
	f.task.Atoms.Correlate(f.products, f.predictions, f.Codes, f.Atoms)
	for t := range f.Codes {
		for i, v := range f.products.Row(t)[:len(f.Atoms)] {
			f.iteration.Gradient[i*f.Codes+t] = -v * f.units[i*f.Codes]
		}
	}
	return loss
}

func (f *fit) prox(x []float64, step float64) {
	at := 0
	for _, block := range f.members {
		w, unit := x[at:at+len(block.atoms)*f.Codes], f.units[at]
		penalty, ridge := f.of(block)
		proxWithRidge(penalty, w, unit, step*unit*unit, ridge)
		scale(w, block.length)
		at += len(w)
	}
}
