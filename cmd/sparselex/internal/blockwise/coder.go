// Package blockwise codes rows a block at a time, so that reading and writing can go on beside it.
package blockwise

import (
	"cmp"
	"context"
	"slices"

	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
)

// blockRows is fixed, so that no sum depends on how fast rows arrive.
const blockRows = 1 << 14

// Coder gathers the results of consecutive blocks. It leaves out each row's violation.
type Coder struct {
	// Spill, if not nil, takes the entries of each block, while the next is coded. The result then lacks them.
	Spill func(*solver.Result) error
	// Wide gives results Values64 in place of their codes' Values.
	Wide bool
	// Form is that of all the rows.
	Form solver.Form

	dictionary *solver.Dictionary
	opts       solver.Options
	result     solver.Result    // whose means are sums until Finish
	blocks     []*solver.Result // whose entries are yet to be gathered or spilled
	indices    []int32
	values     []float32
	values64   []float64
	gathered   int // rows
}

// NewCoder returns a Coder that has coded nothing. Only Finish reports progress.
func NewCoder(dictionary *solver.Dictionary, opts solver.Options) *Coder {
	return &Coder{dictionary: dictionary, opts: opts, result: solver.Result{Codes: &matrix.CSR{Cols: dictionary.Atoms(), Offsets: []int{0}}}}
}

// Atoms returns the size of the dictionary.
func (c *Coder) Atoms() int { return c.dictionary.Atoms() }

// FindLambda gives a Coder that has coded nothing the λ for so many non-zeros, and returns it.
func (c *Coder) FindLambda(ctx context.Context, rows matrix.Floats, nonZeros float64) (_ float64, err error) {
	c.opts.Lambda, err = c.dictionary.With(c.Form).FindLambda(ctx, rows, c.opts, nonZeros)
	return c.opts.Lambda, err
}

func (c *Coder) done() int { return c.result.Codes.Rows }

// add codes the next block.
func (c *Coder) add(ctx context.Context, rows matrix.Floats, progress func(done, total int)) error {
	opts := c.opts
	opts.Progress = progress
	n, _ := rows.Shape()
	dictionary := c.dictionary.With(c.Form.Part(c.done(), c.done()+n))
	encode := dictionary.Encode
	if c.Wide {
		encode = dictionary.Encode64
	}
	block, err := encode(ctx, rows, opts)
	if err != nil {
		return err
	}
	if c.Wide {
		block.Codes.Values = nil
	}
	all, first := &c.result, c.done()
	for _, offset := range block.Codes.Offsets[1:] {
		all.Codes.Offsets = append(all.Codes.Offsets, all.Codes.Offsets[first]+offset)
	}
	for _, row := range block.Unconverged {
		all.Unconverged = append(all.Unconverged, first+row)
	}
	all.Codes.Rows, all.Objective = first+block.Codes.Rows, all.Objective+block.Objective*float64(block.Codes.Rows)
	all.Violation, all.Excess, all.Refined = max(all.Violation, block.Violation), max(all.Excess, block.Excess), all.Refined+block.Refined
	all.SquaredError, all.Unmet = all.SquaredError+block.SquaredError*float64(n), all.Unmet+block.Unmet
	all.Errors, c.blocks = append(all.Errors, block.Errors...), append(c.blocks, block)
	return nil
}

// Finish codes those of all the rows that are left, and returns the result of all.
func (c *Coder) Finish(ctx context.Context, rows matrix.Floats) (*solver.Result, error) {
	n, _ := rows.Shape()
	c.result.Codes.Offsets, c.result.Errors = slices.Grow(c.result.Codes.Offsets, n-c.done()), slices.Grow(c.result.Errors, n-c.done())
	for c.done() < n {
		first, spilled := c.done(), c.startSpill(n)
		err := c.add(ctx, rows.Part(first, min(first+blockRows, n)), func(done, _ int) { c.report(first+done, n) })
		if err := cmp.Or(<-spilled, err); err != nil {
			return nil, err
		}
	}
	if err := <-c.startSpill(n); err != nil {
		return nil, err
	}
	if n > 0 {
		c.report(n, n)
		c.result.Objective /= float64(n)
		c.result.SquaredError /= float64(n)
	}
	c.result.Codes.Indices, c.result.Codes.Values, c.result.Values64 = c.indices, c.values, c.values64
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

func (c *Coder) gather(block *solver.Result, finalRows int) {
	c.gathered += block.Codes.Rows
	c.indices = extend(c.indices, block.Codes.Indices, c.gathered, finalRows)
	c.values = extend(c.values, block.Codes.Values, c.gathered, finalRows)
	c.values64 = extend(c.values64, block.Values64, c.gathered, finalRows)
}

func extend[T memory.Number](all, more []T, rows, finalRows int) []T {
	all = memory.Extend(all, len(more), rows, finalRows)
	copy(all[len(all)-len(more):], more)
	return all
}
