package lasso

import (
	"context"

	"github.com/sparselex/sparselex/matrix"
)

// Sums are the running means of ααᵀ and αxᵀ in dictionary learning, which the Python
// package hands out and takes back. They travel in a context to stay out of the public options.
type Sums struct {
	A, B    *matrix.Dense // nil to start afresh
	Batches int
}

type sumsKey struct{}

// WithSums makes solver.Learn start from sums, and leave its own in them.
func WithSums(ctx context.Context, sums *Sums) context.Context {
	return context.WithValue(ctx, sumsKey{}, sums)
}

// SumsFrom returns the context's sums, or nil.
func SumsFrom(ctx context.Context) *Sums {
	sums, _ := ctx.Value(sumsKey{}).(*Sums)
	return sums
}
