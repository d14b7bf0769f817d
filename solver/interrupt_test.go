package solver_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/solver"
)

// fuse is a context that ends once it has been asked so many times.
type fuse struct {
	context.Context
	left atomic.Int64
}

func (f *fuse) Err() error {
	if f.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestLearningStopsWithinABatchAndResumes(t *testing.T) {
	rows, opts := testkit.UnitRows(testkit.Rand(1), 500, 10), smallLearning(40)
	opts.Batches = 6
	want := testkit.Must(solver.Learn(t.Context(), rows, opts))

	ctx, folder, reached := &fuse{Context: t.Context()}, filepath.Join(t.TempDir(), "D.partial"), 0
	ctx.left.Store(1 << 40)
	opts.Progress = func(done, _ int) {
		if reached = done; done == 3 {
			ctx.left.Store(int64(opts.BatchSize / 2))
		}
	}
	opts.Checkpoints = testkit.Must(checkpoint.Open(folder, checkpoint.NewIdentity(), checkpoint.Options{}))
	if _, err := solver.Learn(ctx, rows, opts); !errors.Is(err, context.Canceled) || reached != 3 {
		t.Fatalf("it stopped after %d batches, with %v", reached, err)
	}
	opts.Checkpoints = testkit.Must(checkpoint.Open(folder, checkpoint.NewIdentity(), checkpoint.Options{Resume: true}))
	got := testkit.Must(solver.Learn(t.Context(), rows, opts))
	if len(got.Trace) != 3 || !slices.Equal(got.Dictionary.Data, want.Dictionary.Data) {
		t.Errorf("after %d more batches, the dictionary is not that of an unbroken run", len(got.Trace))
	}
}
