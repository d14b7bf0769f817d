// Package blockwise codes rows a block at a time, so that reading and writing can go on beside it.
package blockwise

import (
	"cmp"
	"context"

	"github.com/sparselex/sparselex/internal/memory"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
)

// blockRows is fixed, so that no sum depends on how fast rows arrive.
const blockRows = 1 << 14

// Coder gathers the results of consecutive blocks. It leaves out each row's violation.
type Coder struct {
	// Spill, if not nil, takes the entries of each block, while the next is coded. The result then lacks them.
	Spill func(*matrix.CSR) error

	dictionary *solver.Dictionary
	opts       solver.Options
	result     solver.Result // whose Objective is a sum until Finish
	blocks     []*matrix.CSR // whose entries are yet to be gathered or spilled
	indices    []int32
	values     []float32
	gathered   int // rows
}

// NewCoder returns a Coder that has coded nothing. Only Finish reports progress.
func NewCoder(dictionary *solver.Dictionary, opts solver.Options) *Coder {
	return &Coder{dictionary: dictionary, opts: opts, result: solver.Result{Codes: &matrix.CSR{Cols: dictionary.Atoms(), Offsets: []int{0}}}}
}

// Atoms returns the size of the dictionary.
func (c *Coder) Atoms() int { return c.dictionary.Atoms() }

func (c *Coder) done() int { return c.result.Codes.Rows }

// add codes the next block.
func (c *Coder) add(ctx context.Context, rows *matrix.Dense, progress func(done, total int)) error {
	opts := c.opts
	opts.Progress = progress
	block, err := c.dictionary.Encode(ctx, rows, opts)
	if err != nil {
		return err
	}
	all, first := &c.result, c.done()
	for _, offset := range block.Codes.Offsets[1:] {
		all.Codes.Offsets = append(all.Codes.Offsets, all.Codes.Offsets[first]+offset)
	}
	for _, row := range block.Unconverged {
		all.Unconverged = append(all.Unconverged, first+row)
	}
	all.Codes.Rows, all.Objective = first+rows.Rows, all.Objective+block.Objective*float64(rows.Rows)
	all.Violation, all.Refined = max(all.Violation, block.Violation), all.Refined+block.Refined
	c.blocks = append(c.blocks, block.Codes)
	return nil
}

// Finish codes those of all the rows that are left, and returns the result of all.
func (c *Coder) Finish(ctx context.Context, rows *matrix.Dense) (*solver.Result, error) {
	for c.done() < rows.Rows {
		first, spilled := c.done(), c.startSpill(rows.Rows)
		err := c.add(ctx, rows.RowRange(first, min(first+blockRows, rows.Rows)), func(done, _ int) { c.report(first+done, rows.Rows) })
		if err := cmp.Or(<-spilled, err); err != nil {
			return nil, err
		}
	}
	if err := <-c.startSpill(rows.Rows); err != nil {
		return nil, err
	}
	if rows.Rows > 0 {
		c.report(rows.Rows, rows.Rows)
		c.result.Objective /= float64(rows.Rows)
	}
	c.result.Codes.Indices, c.result.Codes.Values = c.indices, c.values
	return &c.result, nil
}

func (c *Coder) report(done, total int) {
	if c.opts.Progress != nil {
		c.opts.Progress(done, total)
	}
}

// startSpill passes on the blocks in hand, in the background if there is a thread to spare. The channel gives the outcome.
func (c *Coder) startSpill(finalRows int) <-chan error {
	outcome, blocks := make(chan error, 1), c.blocks
	c.blocks = nil
	spill := func() {
		var err error
		for i := 0; i < len(blocks) && err == nil; i++ {
			if c.Spill != nil {
				err = c.Spill(blocks[i])
			} else {
				c.gather(blocks[i], finalRows)
			}
		}
		outcome <- err
	}
	if c.opts.Threads == 1 {
		spill()
	} else {
		go spill()
	}
	return outcome
}

func (c *Coder) gather(block *matrix.CSR, finalRows int) {
	c.gathered += block.Rows
	start, n := len(c.values), len(block.Values)
	c.indices, c.values = memory.Extend(c.indices, n, c.gathered, finalRows), memory.Extend(c.values, n, c.gathered, finalRows)
	copy(c.indices[start:], block.Indices)
	copy(c.values[start:], block.Values)
}
