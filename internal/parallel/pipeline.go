package parallel

import (
	"context"
	"errors"
	"sync"
)

// ErrStop, returned by a Pipeline's commit, ends it early with no error.
var ErrStop = errors.New("stop")

// Pipeline processes a stream in pieces. Each worker owns one T and reuses it:
// fetch fills it, or reports false at the end; work runs on many pieces at
// once; and commit takes them in the order fetched. fetch and commit each run
// one at a time. The first error, in the stream's order, is returned.
func Pipeline[T any](ctx context.Context, threads int, fetch func(*T) (bool, error), work func(*T), commit func(*T) error) error {
	var (
		mutex  sync.Mutex
		ended  bool
		latest = make(chan error, 1) // gets the outcome of all pieces fetched so far
	)
	latest <- nil
	Run(threads, func(int) {
		piece := new(T)
		for {
			mutex.Lock()
			if ended {
				mutex.Unlock()
				return
			}
			more, err := false, ctx.Err()
			if err == nil {
				more, err = fetch(piece)
			}
			more = more && err == nil
			ended = !more
			before, after := latest, make(chan error, 1)
			latest = after
			mutex.Unlock()

			if more {
				work(piece)
			}
			if earlier := <-before; earlier != nil {
				err = earlier
			} else if more {
				err = commit(piece)
			}
			after <- err
			if err != nil {
				mutex.Lock()
				ended = true
				mutex.Unlock()
			}
		}
	})
	if err := <-latest; !errors.Is(err, ErrStop) {
		return err
	}
	return nil
}
