// Package blockwise codes rows a block at a time, so that reading and writing can go on beside it.
package blockwise

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
)

// blockRows is fixed, so that no sum depends on how fast rows arrive. It is whole blocks of the solver's, on up to four threads.
const blockRows = 15360

// Coder gathers the results of consecutive blocks. It leaves out each row's violation.
type Coder struct {
	// Spill, if not nil, takes the entries of each block, while the next is coded. The result then lacks them.
	Spill func(indices []int32, values []float32, values64 []float64) error
	// Ahead, if not nil, gets the bytes of the indices in the same way, and the result keeps them.
	Ahead io.Writer
	// Wide gives results Values64 in place of their codes' Values.
	Wide bool
	// Form is that of all the rows.
	Form solver.Form

	dictionary *solver.Dictionary
	opts       solver.Options
	result     solver.Result // whose means are sums until Finish
	passed     int           // how many of its entries have been passed on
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

// add codes the next block. It leaves room for the entries of so many rows in all.
func (c *Coder) add(ctx context.Context, rows matrix.Floats, finalRows int, progress func(done, total int)) (err error) {
	opts, all, first := c.opts, &c.result, c.done()
	n, _ := rows.Shape()
	opts.Progress = progress
	block := solver.Result{Violations: make([]float32, 0, n), Errors: all.Errors}
	dictionary := c.dictionary.With(c.Form.Part(first, first+n))
	if c.Wide {
		err = appendCodes(ctx, dictionary, rows, opts, all.Codes, &all.Values64, finalRows, &block)
	} else {
		err = appendCodes(ctx, dictionary, rows, opts, all.Codes, &all.Codes.Values, finalRows, &block)
	}
	if err != nil {
		return err
	}
	for _, row := range block.Unconverged {
		all.Unconverged = append(all.Unconverged, first+row)
	}
	all.Errors, all.Objective = block.Errors, all.Objective+block.Objective*float64(n)
	all.Violation, all.Excess, all.Refined = max(all.Violation, block.Violation), max(all.Excess, block.Excess), all.Refined+block.Refined
	all.SquaredError, all.Unmet = all.SquaredError+block.SquaredError*float64(n), all.Unmet+block.Unmet
	return nil
}

// Finish codes those of all the rows that are left, and returns the result of all.
func (c *Coder) Finish(ctx context.Context, rows matrix.Floats) (*solver.Result, error) {
	n, _ := rows.Shape()
	c.result.Codes.Offsets, c.result.Errors = slices.Grow(c.result.Codes.Offsets, n-c.done()), slices.Grow(c.result.Errors, n-c.done())
	kept := n
	if c.Spill != nil {
		kept = 0
	}
	for c.done() < n {
		first, spilled := c.done(), c.startSpill()
		err := c.add(ctx, rows.Part(first, min(first+blockRows, n)), kept, func(done, _ int) { c.report(first+done, n) })
		if err := cmp.Or(<-spilled, err); err != nil {
			return nil, err
		}
	}
	if err := <-c.startSpill(); err != nil {
		return nil, err
	}
	if n > 0 {
		c.report(n, n)
		c.result.Objective /= float64(n)
		c.result.SquaredError /= float64(n)
	}
	return &c.result, nil
}

func (c *Coder) report(done, total int) {
	if c.opts.Progress != nil {
		c.opts.Progress(done, total)
	}
}

// startSpill passes on the new entries, in the background if there is a thread to spare. The channel gives the outcome.
func (c *Coder) startSpill() <-chan error {
	outcome, all := make(chan error, 1), &c.result
	indices, values, values64 := all.Codes.Indices[c.passed:], all.Codes.Values, all.Values64
	if c.Spill != nil {
		all.Codes.Indices, all.Codes.Values, all.Values64 = nil, nil, nil
	}
	c.passed = len(all.Codes.Indices)
	spill := func() {
		var err error
		if c.Ahead != nil {
			_, err = c.Ahead.Write(memory.Bytes(indices))
		}
		if c.Spill != nil && err == nil {
			err = c.Spill(indices, values, values64)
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

// appendCodes has the solver write past the end of the entries, so that none is copied while there is room.
func appendCodes[T float32 | float64](ctx context.Context, d *solver.Dictionary, rows matrix.Floats, opts solver.Options, all *matrix.CSR, values *[]T, finalRows int, block *solver.Result) error {
	codes := solver.Sparse[T]{Indices: all.Indices[len(all.Indices):], Values: (*values)[len(*values):]}
	if err := solver.EncodeInto(ctx, d, rows, opts, &codes, block); err != nil {
		return err
	}
	for _, offset := range codes.Offsets[1:] {
		all.Offsets = append(all.Offsets, all.Offsets[all.Rows]+offset)
	}
	all.Rows = len(all.Offsets) - 1
	all.Indices, *values = extend(all.Indices, codes.Indices, all.Rows, finalRows), extend(*values, codes.Values, all.Rows, finalRows)
	return nil
}

func extend[T memory.Number](all, more []T, rows, finalRows int) []T {
	all = memory.Extend(all, len(more), rows, max(rows, finalRows))
	copy(all[len(all)-len(more):], more)
	return all
}
