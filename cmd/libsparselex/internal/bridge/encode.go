package bridge

import (
	"bytes"
	"context"
	"fmt"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/internal/run/job"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/solver/problem"
)

// Coding is a request for codes. It is a plain struct, which python/sparselex/_coding.py packs, as JSON would take longer than a small call.
type Coding struct {
	Rows, Atoms     Matrix
	Handle          int // of a prepared dictionary
	Lambda, Lambda2 float64
	Signed, Threads int
	NonZeros, Knots int // where to stop, unless Knots is 0
	Empty           int // one of the constants below
	Solver          [16]byte

	// The codes go here, as far as there is room.
	Offsets, Indices, Values unsafe.Pointer
	Room, ValueSize          int
}

// What the lasso's empty codes lead to.
const (
	allowEmpty  = iota
	warnOfEmpty // if nearly all are so
	refuseEmpty // as in the command, when λ is the default
)

// Start codes the rows, in a form that may be nil. A small request is answered at once, with the number of entries, unless
// there is more to say. For any other there is a job, until whose End the request must stay in place.
func (c *Coding) Start(form *Form) (entries int, _ *Job) {
	if c.seemsQuick() {
		brief := &deadline{Context: context.Background()}
		entries, reply := c.answer(brief, form)
		if reply.Error == "" && reply.Warnings == nil && reply.Result == nil {
			return entries, nil
		}
		if !brief.passed.Load() {
			return 0, start(func(context.Context, *Job) Reply { return reply })
		}
	}
	return 0, start(func(ctx context.Context, _ *Job) Reply {
		_, reply := c.answer(ctx, form)
		return reply
	})
}

// seemsQuick reports whether the coding should be over before a signal would be missed.
func (c *Coding) seemsQuick() bool {
	const mostWork = 1 << 25
	atoms := float64(c.Atoms.Rows)
	return float64(c.Rows.Rows)*atoms*(float64(c.Atoms.Cols)+atoms/8) < mostWork && c.solverName() == "active"
}

// deadline ends work that is not as quick as it seemed. Solvers only ask for Err, so it needs no timer, which would take as long as a small call.
type deadline struct {
	context.Context
	asked, began atomic.Int64
	passed       atomic.Bool
}

var epoch = time.Now()

func (d *deadline) Err() error {
	const patience, asksPerLook = 200 * time.Millisecond, 8
	if d.asked.Add(1)%asksPerLook == 0 {
		now := int64(time.Since(epoch))
		if !d.began.CompareAndSwap(0, now) && now-d.began.Load() > int64(patience) {
			d.passed.Store(true)
		}
	}
	if d.passed.Load() {
		return context.DeadlineExceeded
	}
	return nil
}

func (c *Coding) solverName() string { return string(bytes.TrimRight(c.Solver[:], "\x00")) }

// answer returns the number of entries. The reply is empty, unless there is trouble or a λ to tell of, or the codes need more room.
func (c *Coding) answer(ctx context.Context, form *Form) (entries int, reply Reply) {
	encode := func(d *solver.Dictionary) (err error) {
		if c.ValueSize == 8 {
			entries, err = encodeAs[float64](ctx, c, d, form, &reply)
		} else {
			entries, err = encodeAs[float32](ctx, c, d, form, &reply)
		}
		return err
	}
	reply.guard(func() error {
		if c.Handle == 0 {
			return withAtoms(c.Atoms.floats(), parallel.Threads(c.Threads), encode)
		}
		prepared, err := held[solver.Dictionary](c.Handle)
		if err != nil {
			return err
		}
		return encode(prepared)
	})
	return entries, reply
}

func stopAt(nonZeros, knots int) *problem.Stop {
	if knots == 0 {
		return nil
	}
	return &problem.Stop{NonZeros: nonZeros, Knots: knots}
}

func encodeAs[T norm.Float](ctx context.Context, c *Coding, d *solver.Dictionary, given *Form, reply *Reply) (entries int, err error) {
	opts := solver.Options{Lambda: c.Lambda, Lambda2: c.Lambda2, Signed: c.Signed != 0, Method: solver.Method(c.solverName()), Threads: parallel.Threads(c.Threads)}
	rows, form := c.Rows.floats(), given.with(stopAt(c.NonZeros, c.Knots), c.Rows.Rows)
	if d = d.With(form); given.has(findsLambda) {
		if opts.Lambda, err = d.FindLambda(ctx, rows, opts, float64(given.NonZeros)); err != nil {
			return 0, err
		}
	}
	var summary solver.Result
	codes := solver.Sparse[T]{Offsets: unsafe.Slice((*int)(c.Offsets), c.Rows.Rows+1), Indices: unsafe.Slice((*int32)(c.Indices), c.Room), Values: unsafe.Slice((*T)(c.Values), c.Room)}
	if err := solver.EncodeInto(ctx, d, rows, opts, &codes, &summary); err != nil {
		return 0, err
	}
	if entries = len(codes.Values); entries > c.Room || given.has(findsLambda) {
		reply.Result = object{"values": codes.Values, "indices": codes.Indices, "lambda": opts.Lambda}
	}
	if summary.Unconverged != nil {
		reply.warnOfUnconverged(summary.Unconverged, flags.Remedy(form.IsGreedy(), c.ValueSize == 4))
	}
	reply.warnOfMissing(summary.Missing, rows)
	reply.warnOfUnmet(summary.Unmet)
	isDefault := c.Empty == refuseEmpty && !given.has(findsLambda)
	if form.Kind == solver.Penalised && (isDefault || c.Empty != allowEmpty && 10*entries < c.Rows.Rows) {
		penalty := job.Penalty{Option: "lambda", Lambda: opts.Lambda, Default: isDefault}
		err = job.Reporter{Warn: reply.warn}.CheckEmpty("the rows", &matrix.CSR{Rows: c.Rows.Rows, Offsets: codes.Offsets}, rows, penalty)
	}
	return entries, err
}

func (r *Reply) warnOfUnconverged(rows []int, remedy string) {
	if len(rows) > 0 {
		r.warn(fmt.Sprintf("the codes of %d rows did not reach the optimum, or could not be shown to: %s; %s", len(rows), firstRows(rows), remedy))
	}
}

func (r *Reply) warnOfMissing(missing []int, rows matrix.Floats) {
	if len(missing) > 0 {
		r.warn(fmt.Sprintf("%d rows hold %s, so the code of each is one NaN: %s", len(missing), rows.NonFinite(), firstRows(missing)))
	}
}

func (r *Reply) warnOfUnmet(rows int) {
	if rows > 0 {
		r.warn(fmt.Sprintf("no code brings %d rows within the bound on the error, so they have the nearest", rows))
	}
}

func firstRows(rows []int) string { return fmt.Sprint(rows[:min(len(rows), 20)], ", counting from 0") }

type pathRequest struct {
	solver.Objective
	problem.Stop
	Row, Atoms Matrix
}

// follow returns the row's code at each knot, in float64.
func (q pathRequest) follow(c *call) (any, error) {
	var knots solver.Sparse[float64]
	err := withAtoms(q.Atoms.floats(), c.Threads, func(d *solver.Dictionary) error {
		_, err := solver.Follow(c.ctx, d.With(solver.Form{Stop: &q.Stop}), q.Row.floats(), q.Objective, &knots, new(solver.Result))
		return err
	})
	return csr(knots, q.Atoms.Rows), err
}
