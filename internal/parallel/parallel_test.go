package parallel_test

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sparselex/sparselex/internal/parallel"
	"github.com/sparselex/sparselex/internal/testkit"
)

func wantPanic(t *testing.T, run func()) {
	t.Helper()
	defer func() { testkit.WantText(t, fmt.Sprint(recover()), "broken", "parallel_test.go") }()
	run()
}

func TestAPanicReachesTheCallerAfterAllWorkersStop(t *testing.T) {
	for broken := range 3 {
		var finished atomic.Int32
		wantPanic(t, func() {
			parallel.Run(3, func(worker int) {
				if worker == broken {
					panic("broken")
				}
				time.Sleep(10 * time.Millisecond)
				finished.Add(1)
			})
		})
		if finished.Load() != 2 {
			t.Errorf("only %d of the others had finished", finished.Load())
		}
	}
}

func TestAPanicEndsEndlessWork(t *testing.T) {
	wantPanic(t, func() {
		_ = parallel.Ranges(t.Context(), 3, 1<<50, 1, func(_, from, _ int) {
			if from == 5 {
				panic("broken")
			}
		})
	})
	for broken := range 3 {
		next := 0
		stage := func(stage, piece int) {
			if stage == broken && piece == 5 {
				panic("broken")
			}
		}
		fetch := func(piece *int) (bool, error) {
			next++
			*piece = next
			stage(0, next)
			return true, nil
		}
		commit := func(piece *int) error {
			stage(2, *piece)
			if *piece > 5 {
				t.Error("a piece was committed after the broken one")
			}
			return nil
		}
		wantPanic(t, func() { _ = parallel.Pipeline(t.Context(), 3, fetch, func(piece *int) { stage(1, *piece) }, commit) })
	}
}
