package blockwise

import (
	"context"

	"github.com/sparselex/sparselex/matrix"
)

// HeadStart codes whole blocks of a file's rows while the rest is being read.
type HeadStart struct {
	arrived chan matrix.Dense // holds only the latest
	stop    chan struct{}
	stopped chan struct{}
}

// NewHeadStart begins to wait for rows. It gets its Coder once it knows their length, and calls
// preprocess, unless that is nil, on a copy of each block. At any error it gives up, for Finish to meet that error again.
func NewHeadStart(ctx context.Context, coder func(dim int) (*Coder, error), preprocess func(*matrix.Dense)) *HeadStart {
	h := &HeadStart{make(chan matrix.Dense, 1), make(chan struct{}), make(chan struct{})}
	go func() {
		defer close(h.stopped)
		var rows matrix.Dense
		var copied []float32
		for done := 0; h.await(&rows, done+blockRows); done += blockRows {
			c, err := coder(rows.Cols)
			if err != nil {
				return
			}
			block := rows.RowRange(done, done+blockRows)
			if preprocess != nil {
				copied = append(copied[:0], block.Data...)
				block.Data = copied
				preprocess(block)
			}
			room := cap(rows.Data) / rows.Cols // that the reader has left for the rest
			if c.add(ctx, block, room, nil) != nil {
				return
			}
		}
	}()
	return h
}

// await updates rows until there are so many, and reports false once it is time to stop.
func (h *HeadStart) await(rows *matrix.Dense, count int) bool {
	for rows.Rows < count {
		select {
		case *rows = <-h.arrived:
		case <-h.stop:
			return false
		}
	}
	select {
	case <-h.stop:
		return false
	default:
		return true
	}
}

// Offer takes all rows so far, which must not change until Stop. It never waits. One goroutine at a time may call it.
func (h *HeadStart) Offer(rows matrix.Dense) {
	select {
	case <-h.arrived:
	default:
	}
	h.arrived <- rows
}

// Stop waits for the block in hand. The Coder is then the caller's.
func (h *HeadStart) Stop() {
	close(h.stop)
	<-h.stopped
}
