package solver

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/option"
	"github.com/sparselex/sparselex/solver/internal/engine"
	"github.com/sparselex/sparselex/solver/problem"
)

// PursueTogether is simultaneous orthogonal matching pursuit, in float64. Each run of rows, which firsts gives by its first,
// gains the atom that lowers its squared error most, up to nonZeros atoms or until that is at most maxError a row.
func PursueTogether(ctx context.Context, rows, atoms matrix.Floats, firsts []int, nonZeros int, maxError float64, threads int) (codes Sparse[float64], _ error) {
	n, dim := rows.Shape()
	runs, err := problem.Runs(firsts, n)
	err = errors.Join(err, option.AtLeast("nonzeros", nonZeros, 0), option.AtLeast("max-error", maxError, 0),
		parallel.CheckThreads(threads), engine.CheckShapes(atoms, dim), engine.CheckFinite(rows, 1))
	if err != nil {
		return codes, err
	}
	shared := pursuit{atoms: new(double.Matrix).Set(atoms)}
	count := len(shared.atoms.All)
	shared.atoms.Pack()
	shared.most, shared.width = min(nonZeros, count, dim), memory.RoundUp(count, double.Lanes)
	for j := range count {
		shared.squares = append(shared.squares, shared.atoms.Squared(j))
	}
	if count <= scan.MaxGramAtoms && (len(runs)-1)*shared.most > count/4 {
		shared.gram.Reset(count, shared.width)
		_ = parallel.Ranges(ctx, threads, count, 96, func(_, from, to int) {
			shared.atoms.Mul(shared.gram.From(from, 0), shared.atoms.From(from, 0), to-from)
		})
	}
	workers, parts := slices.Repeat([]pursuit{shared}, threads), make([]Sparse[float64], len(runs)-1)
	err = parallel.Ranges(ctx, threads, len(parts), 1, func(worker, run, _ int) {
		parts[run] = workers[worker].solve(ctx, rows.Part(runs[run], runs[run+1]), maxError)
	})
	codes.Offsets = []int{0}
	for run, part := range parts {
		for range runs[run+1] - runs[run] {
			codes.Indices = append(codes.Indices, part.Indices...)
			codes.Offsets = append(codes.Offsets, len(codes.Indices))
		}
		codes.Values = append(codes.Values, part.Values...)
	}
	return codes, err
}

// pursuit is one goroutine's work on a run at a time.
type pursuit struct {
	atoms       *double.Matrix
	gram        double.Block // may be empty
	squares     []float64
	most, width int

	rows double.Matrix
	// stack has all atoms' products with each row, and then with each direction that a step has added to the span.
	stack, along double.Matrix // along has the rows' parts in each direction
	work         double.Block
	weights      []float64
	factor       double.Factor
}

// solve returns the rising atoms of a run, once, and each row's values.
func (p *pursuit) solve(ctx context.Context, rows matrix.Floats, maxError float64) Sparse[float64] {
	n := len(p.rows.Set(rows).All)
	p.stack.Reset(n+p.most, p.width)
	p.along.Reset(p.most, n)
	p.work.Reset(3, p.width)
	p.atoms.Mul(p.stack.Block, p.rows.Block, n)
	// An atom would gain its energy, the squares of its products with the residuals, over the rest of its own square.
	energy, rest, mixed, left := p.work.Row(0), p.work.Row(1), p.work.Row(2), double.Squared(p.rows.Data)
	for t := range n {
		for j, v := range p.stack.Row(t) {
			energy[j] += v * v
		}
	}
	copy(rest, p.squares)
	p.weights, p.factor.Size = memory.Resize(p.weights, n+p.most), 0
	chosen, noise := make([]int32, 0, p.most), 1e-15*left
	for step := 0; step < p.most && left > maxError*float64(n) && ctx.Err() == nil; step++ {
		best, gain := -1, noise
		for j, squares := range p.squares {
			if energy[j] > gain*rest[j] && rest[j] > 1e-10*squares {
				best, gain = j, energy[j]/rest[j]
			}
		}
		if best < 0 {
			break
		}
		direction, along, weights := p.stack.Row(n+step), p.along.Row(step), p.weights[:n+step]
		for i := range weights {
			weights[i] = p.stack.Row(i)[best]
		}
		if p.gram.Data != nil {
			copy(direction, p.gram.Row(best))
		} else {
			p.atoms.Mul(p.stack.From(n+step, 0), p.atoms.From(best, 0), 1)
		}
		copy(along, weights[:n])
		p.factor.Push(weights[n:], rest[best])
		p.stack.Subtract(direction, direction, weights[n:], p.stack.All[n:n+step])
		p.along.Subtract(along, along, weights[n:], p.along.All[:step])
		double.Scale(direction, direction, 1/math.Sqrt(rest[best]))
		double.Scale(along, along, 1/math.Sqrt(rest[best]))
		norm.Scale(weights, along[:n], -1)
		p.along.Dots(weights[n:], along, p.along.All[:step])
		clear(mixed)
		p.stack.Subtract(mixed, mixed, weights, p.stack.All[:n+step])
		gain = double.Squared(along)
		for j, v := range direction {
			energy[j], rest[j] = energy[j]+v*(v*gain-2*mixed[j]), rest[j]-v*v
		}
		chosen, left, rest[best] = append(chosen, int32(best)), left-gain, 0
	}
	codes := Sparse[float64]{Indices: slices.Sorted(slices.Values(chosen)), Values: make([]float64, n*len(chosen))}
	for step, atom := range chosen {
		place, _ := slices.BinarySearch(codes.Indices, atom)
		chosen[step] = int32(place)
	}
	for t := range n {
		values := p.weights[:len(chosen)]
		for step := range values {
			values[step] = p.along.Row(step)[t]
		}
		p.factor.Backward(values)
		for step, place := range chosen {
			codes.Values[t*len(chosen)+int(place)] = values[step]
		}
	}
	return codes
}
