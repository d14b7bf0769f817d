package engine

import (
	"context"
	"sync"

	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver/internal/certificate"
)

const maxGramWidth = 4096 // 64 MB

// Gram sets dst[i] to the dot product of atom with others[i].
func (r *Row) Gram(dst []float32, atom int32, others []int32) {
	dst = dst[:len(others)]
	if r.gram.Rows == 0 {
		kernels.DotRows(dst, r.Atoms.Row(int(atom)), &r.Atoms, others)
		return
	}
	row := r.gram.Row(int(atom))
	for i, other := range others {
		dst[i] = row[other]
	}
}

// CacheGram stores all dot products of atoms in float32, if that will pay for itself over
// these rows. The cache holds the very bits that Gram would compute, so codes do not depend on it.
func (e *Engine) CacheGram(ctx context.Context, rows matrix.Floats) error {
	const (
		minDim        = 200 // below this, a dot product is as quick as a cache miss
		lookupsPerRow = 500 // a low estimate; dense codes take about the square of their size
		trialRows     = 12
	)
	n, dim := rows.Shape()
	if e.route != byLadder || !e.goal.IsLasso() || dim < minDim || n < 32*trialRows || e.HasGramCache() {
		return nil
	}
	if err := e.prepare(ctx, byLadder, n); err != nil || e.problem.Width() > maxGramWidth {
		return err
	}
	trial, lookups := make([]certificate.Code, trialRows), 0
	if err := e.Solve(ctx, rows, trial, nil); err != nil {
		return err
	}
	for _, code := range trial {
		if code.Rung == certificate.Float32 || !e.hasTable {
			lookups += (lookupsPerRow + len(code.Entries)*len(code.Entries)) * n / trialRows
		}
	}
	if width := e.problem.Width(); lookups < width*width {
		return nil
	}
	return e.problem.fillGram(ctx, len(e.workers))
}

// HasGramCache lets tests see that they have reached the cache.
func (e *Engine) HasGramCache() bool { return e.problem.gram.Rows > 0 }

func (p *Problem) fillGram(ctx context.Context, threads int) error {
	const atomsPerWorker = 32
	width, atoms := p.Width(), p.padded(p.Signed)
	gram, all := kernels.NewBlock(width, width), make([]int32, width)
	for j := range all {
		all[j] = int32(j)
	}
	err := parallel.Ranges(ctx, threads, width, atomsPerWorker, func(_, from, to int) {
		for j := range to {
			kernels.DotRows(gram.Row(j)[from:to], atoms.Row(j), &atoms, all[from:to])
		}
		for i := from; i < to; i++ {
			for j := range from {
				gram.Row(i)[j] = gram.Row(j)[i]
			}
		}
	})
	if err == nil {
		p.gram = gram
	}
	return err
}

// gramTable holds whole rows of the Gram matrix, each computed when it is first needed.
type gramTable struct {
	made   sync.Once
	rows   kernels.Block
	filled []sync.Once
}

// CanCombine reports whether CombineGram of so many atoms is quicker than a
// pass. Its rows come from further out in the caches, but are fewer.
func (p *Problem) CanCombine(atoms int) bool { return p.Width() <= maxGramWidth && 2*atoms < p.Dim() }

// CombineGram sets dst to the correlations of Σ weights[i]·atoms[i] with all atoms.
func (p *Problem) CombineGram(dst, weights []float32, atoms []int32) {
	t := &p.gramRows
	t.made.Do(func() { t.rows, t.filled = kernels.NewBlock(p.Width(), p.Width()), make([]sync.Once, p.Width()) })
	for _, atom := range atoms {
		j := int(atom)
		t.filled[j].Do(func() { p.Correlate(t.rows.RowRange(j, j+1), p.padded(p.Signed).RowRange(j, j+1)) })
	}
	clear(dst)
	kernels.AddRows(dst, weights, &t.rows, atoms)
}
