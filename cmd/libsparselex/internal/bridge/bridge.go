// Package bridge answers the requests of the Python package.
package bridge

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/sparselex/sparselex/internal/memory"
	"github.com/sparselex/sparselex/internal/parallel"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/vectors"
)

type request struct {
	solver.LearnOptions
	Operation                   string
	Path                        []byte
	MaxWords                    int
	MaxNonZeros, MaxKnots       int
	KeepSums, HasWeights, Quiet bool
	BatchesDone                 int
}

// Array is an output, with its NumPy type.
type Array struct {
	Name  string `json:"name"`
	Type  string `json:"type"`
	Shape []int  `json:"shape"`
	Bytes []byte `json:"-"`
}

// Reply holds an error, or results.
type Reply struct {
	Error    string   `json:"error,omitempty"`
	Missing  bool     `json:"missing,omitempty"` // the error is that of a missing file
	Warnings []string `json:"warnings,omitempty"`
	Arrays   []Array  `json:"arrays,omitempty"`
}

func add[T memory.Number](r *Reply, name, kind string, values []T, shape ...int) {
	if shape == nil {
		shape = []int{len(values)}
	}
	r.Arrays = append(r.Arrays, Array{name, kind, shape, memory.Bytes(values)})
}

func (r *Reply) addDense(name string, m *matrix.Dense) {
	add(r, name, "float32", m.Data, m.Rows, m.Cols)
}

func (r *Reply) warn(message string) { r.Warnings = append(r.Warnings, message) }

// IsEmpty reports whether there is nothing to tell.
func (r *Reply) IsEmpty() bool { return r.Error == "" && r.Warnings == nil && r.Arrays == nil }

// guard leaves only an error in the reply, if work returns one or panics.
func (r *Reply) guard(work func() error) {
	defer func() {
		if fault := recover(); fault != nil {
			kept.Store(nil) // it may be half prepared
			*r = Reply{Error: fmt.Sprint("sparselex has a bug: ", fault)}
		}
	}()
	if err := work(); err != nil {
		*r = Reply{Error: err.Error(), Missing: errors.Is(err, fs.ErrNotExist)}
	}
}

// Answer carries out a request on matrices, which it does not change.
func Answer(ctx context.Context, text []byte, matrices []Matrix) (reply Reply) {
	reply.guard(func() error {
		q := request{LearnOptions: solver.DefaultLearnOptions()}
		if err := json.Unmarshal(text, &q); err != nil {
			return err
		}
		q.Threads = cmp.Or(q.Threads, parallel.DefaultThreads())
		inputs := make([]matrix.Floats, len(matrices))
		for i, m := range matrices {
			inputs[i] = m.floats()
		}
		return operations[q.Operation](q, ctx, inputs, &reply)
	})
	return reply
}

var operations = map[string]func(request, context.Context, []matrix.Floats, *Reply) error{
	"prepare": request.prepare, "learn": request.learn, "read": request.read, "path": request.path,
}

// learn takes float32: the rows, then perhaps the first dictionary, then perhaps its sums, and last any weights.
func (q request) learn(ctx context.Context, given []matrix.Floats, reply *Reply) error {
	if q.HasWeights {
		given, q.Form.Weights = given[:len(given)-1], given[len(given)-1]
	}
	var inputs []*matrix.Dense
	for _, input := range given {
		inputs = append(inputs, input.(*matrix.Dense))
	}
	if len(inputs) > 1 {
		q.Initial = inputs[1]
	}
	sums := &solver.Sums{Batches: q.BatchesDone}
	if len(inputs) > 2 {
		sums.A, sums.B = inputs[2], inputs[3]
	}
	if q.KeepSums || sums.A != nil {
		q.Sums = sums
	}
	learned, err := solver.Learn(ctx, inputs[0], q.LearnOptions)
	if err != nil {
		return err
	}
	if !q.Quiet && q.Batches > 0 && learned.NonZeros < 0.1 {
		reply.warn("nearly all codes are empty, so little was learned; lower λ, or scale the rows to unit length")
	}
	add(reply, "objective", "float64", []float64{learned.Objective})
	add(reply, "reseeded", "intp", []int{learned.Reseeded})
	if learned.Unconverged > 0 {
		reply.warn(fmt.Sprintf("the codes of %d rows of the last batch did not reach the optimum; a larger λ or λ₂ makes the problem easier", learned.Unconverged))
	}
	reply.addDense("dictionary", learned.Dictionary)
	if q.KeepSums {
		reply.addDense("a", sums.A)
		reply.addDense("b", sums.B)
		add(reply, "batches", "intp", []int{sums.Batches})
	}
	return nil
}

func (q request) read(ctx context.Context, _ []matrix.Floats, reply *Reply) error {
	set, err := vectors.Read(ctx, string(q.Path), vectors.ReadOptions{MaxWords: q.MaxWords, Threads: q.Threads, Warn: reply.warn})
	if err == nil {
		reply.addDense("rows", set.Rows)
		add(reply, "words", "uint8", []byte(strings.Join(set.Words, "\n")))
	}
	return err
}
