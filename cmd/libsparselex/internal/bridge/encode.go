package bridge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/solver/problem"
)

// Matrix is one of the caller's, in C order.
type Matrix struct {
	Data                  unsafe.Pointer
	Rows, Cols, ValueSize int
}

func (m Matrix) floats() matrix.Floats {
	if m.ValueSize == 4 {
		return &matrix.Dense{Rows: m.Rows, Cols: m.Cols, Data: unsafe.Slice((*float32)(m.Data), m.Rows*m.Cols)}
	}
	return &matrix.Dense64{Rows: m.Rows, Cols: m.Cols, Data: unsafe.Slice((*float64)(m.Data), m.Rows*m.Cols)}
}

// Coding is a request for codes. It is a plain struct, which python/sparselex/_coding.py packs, as JSON would take longer than a small call.
type Coding struct {
	Rows, Atoms     Matrix
	Handle          int // of a prepared dictionary
	Lambda, Lambda2 float64
	Signed, Threads int
	NonZeros, Knots int // where to stop, unless Knots is 0
	Solver          [16]byte

	// The codes go here, as far as there is room.
	Offsets, Indices, Values unsafe.Pointer
	Room, ValueSize          int
}

// Start codes the rows, in a form that may be nil. A small request is answered at once, with the number of entries, unless
// there is more to say. For any other there is a job, until whose End the request must stay in place.
func (c *Coding) Start(form *Form) (entries int, job *Job) {
	if c.seemsQuick() {
		brief := &deadline{Context: context.Background()}
		entries, reply := c.answer(brief, form)
		if reply.IsEmpty() {
			return entries, nil
		}
		if !brief.passed.Load() {
			return 0, finished(reply)
		}
	}
	return 0, start(func(ctx context.Context, _ *Progress) Reply {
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
	reply.guard(func() error {
		opts := solver.Options{
			Lambda: c.Lambda, Lambda2: c.Lambda2, Signed: c.Signed != 0,
			Method: solver.Method(c.solverName()), Threads: parallel.Threads(c.Threads),
		}
		whole := form.with(stopAt(c.NonZeros, c.Knots), c.Rows.Rows)
		encode := func(d *solver.Dictionary) (err error) {
			if form.has(findsLambda) {
				if opts.Lambda, err = d.With(whole).FindLambda(ctx, c.Rows.floats(), opts, float64(form.NonZeros)); err != nil {
					return err
				}
				add(&reply, "lambda", "float64", []float64{opts.Lambda})
			}
			if c.ValueSize == 8 {
				entries, err = encodeAs[float64](ctx, c, d.With(whole), opts, whole.IsGreedy(), &reply)
			} else {
				entries, err = encodeAs[float32](ctx, c, d.With(whole), opts, whole.IsGreedy(), &reply)
			}
			return err
		}
		if c.Handle == 0 {
			return withAtoms(c.Atoms.floats(), opts.Threads, encode)
		}
		prepared, found := handles.Load(c.Handle)
		if !found {
			return errors.New("the dictionary has been released")
		}
		return encode(prepared.(*solver.Dictionary))
	})
	return entries, reply
}

func stopAt(nonZeros, knots int) *problem.Stop {
	if knots == 0 {
		return nil
	}
	return &problem.Stop{NonZeros: nonZeros, Knots: knots}
}

func encodeAs[T norm.Float](ctx context.Context, c *Coding, d *solver.Dictionary, opts solver.Options, greedy bool, reply *Reply) (entries int, err error) {
	var summary solver.Result
	codes := solver.Sparse[T]{Offsets: unsafe.Slice((*int)(c.Offsets), c.Rows.Rows+1), Indices: unsafe.Slice((*int32)(c.Indices), c.Room), Values: unsafe.Slice((*T)(c.Values), c.Room)}
	if err := solver.EncodeInto(ctx, d, c.Rows.floats(), opts, &codes, &summary); err != nil {
		return 0, err
	}
	if len(codes.Values) > c.Room {
		addEntries(reply, &codes)
	}
	if summary.Unconverged != nil {
		reply.warnOfUnconverged(summary.Unconverged, flags.Remedy(greedy, c.ValueSize == 4))
	}
	if summary.Missing != nil {
		reply.warnOfMissing(summary.Missing, c.Rows.floats().NonFinite())
	}
	reply.warnOfUnmet(summary.Unmet)
	return len(codes.Values), nil
}

func addEntries[T norm.Float](reply *Reply, codes *solver.Sparse[T]) {
	add(reply, "data", fmt.Sprintf("%T", T(0)), codes.Values)
	add(reply, "indices", "int32", codes.Indices)
}

func (r *Reply) warnOfUnconverged(rows []int, remedy string) {
	if len(rows) > 0 {
		r.warn(fmt.Sprintf("the codes of %d rows did not reach the optimum, or could not be shown to: %s; %s", len(rows), firstRows(rows), remedy))
	}
}

func (r *Reply) warnOfMissing(rows []int, held string) {
	if len(rows) > 0 {
		r.warn(fmt.Sprintf("%d rows hold %s, so the code of each is one NaN: %s", len(rows), held, firstRows(rows)))
	}
}

func (r *Reply) warnOfUnmet(rows int) {
	if rows > 0 {
		r.warn(fmt.Sprintf("no code brings %d rows within the bound on the error, so they have the nearest", rows))
	}
}

func firstRows(rows []int) string { return fmt.Sprint(rows[:min(len(rows), 20)], ", counting from 0") }

// path gives the first row's knots, in float64.
func (q request) path(ctx context.Context, inputs []matrix.Floats, reply *Reply) error {
	return withAtoms(inputs[1], q.Threads, func(d *solver.Dictionary) error {
		var codes solver.Sparse[float64]
		_, err := solver.Follow(ctx, d.With(solver.Form{Stop: stopAt(q.MaxNonZeros, q.MaxKnots)}), inputs[0], q.Objective(), &codes, new(solver.Result))
		addEntries(reply, &codes)
		add(reply, "indptr", "intp", codes.Offsets)
		return err
	})
}
