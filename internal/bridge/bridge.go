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

	"github.com/sparselex/sparselex/internal/lasso"
	"github.com/sparselex/sparselex/internal/memory"
	"github.com/sparselex/sparselex/internal/parallel"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/vectors"
)

type request struct {
	solver.LearnOptions
	Operation             string
	Shapes                [][2]int // of the inputs
	Path                  []byte
	MaxWords              int
	MaxNonZeros, MaxKnots int
	KeepSums              bool
	BatchesDone           int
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

func add[T float32 | int32 | int | byte](r *Reply, name, kind string, values []T, shape ...int) {
	if shape == nil {
		shape = []int{len(values)}
	}
	r.Arrays = append(r.Arrays, Array{name, kind, shape, memory.Bytes(values)})
}

func (r *Reply) addDense(name string, m *matrix.Dense) {
	add(r, name, "float32", m.Data, m.Rows, m.Cols)
}

func (r *Reply) addCodes(codes *matrix.CSR) {
	add(r, "data", "float32", codes.Values)
	add(r, "indices", "int32", codes.Indices)
	add(r, "indptr", "intp", codes.Offsets)
}

func (r *Reply) warn(message string) { r.Warnings = append(r.Warnings, message) }

func (r *Reply) warnOfUnconverged(rows int) {
	if rows > 0 {
		r.warn(fmt.Sprintf("the codes of %d rows did not reach the optimum; a larger λ or λ₂ makes the problem easier", rows))
	}
}

// Answer carries out a request on float32 matrices, which it does not change.
func Answer(ctx context.Context, text []byte, arrays [][]float32) (reply Reply) {
	defer func() {
		if fault := recover(); fault != nil {
			reply = Reply{Error: fmt.Sprint("sparselex has a bug: ", fault)}
		}
	}()
	q := request{LearnOptions: solver.DefaultLearnOptions()}
	err := json.Unmarshal(text, &q)
	if err == nil {
		q.Threads = cmp.Or(q.Threads, parallel.DefaultThreads())
		inputs := make([]*matrix.Dense, len(arrays))
		for i, data := range arrays {
			inputs[i] = &matrix.Dense{Rows: q.Shapes[i][0], Cols: q.Shapes[i][1], Data: data}
		}
		err = operations[q.Operation](q, ctx, inputs, &reply)
	}
	if err != nil {
		return Reply{Error: err.Error(), Missing: errors.Is(err, fs.ErrNotExist)}
	}
	return reply
}

var operations = map[string]func(request, context.Context, []*matrix.Dense, *Reply) error{
	"encode": request.encode, "learn": request.learn, "read": request.read, "path": request.path, "truncated": request.truncated,
}

func (q request) encode(ctx context.Context, inputs []*matrix.Dense, reply *Reply) error {
	dictionary, err := prepare(inputs[1])
	if err != nil {
		return err
	}
	result, err := dictionary.Encode(ctx, inputs[0], q.Options)
	if err == nil {
		reply.addCodes(result.Codes)
		reply.warnOfUnconverged(len(result.Unconverged))
	}
	return err
}

// learn takes the rows, then perhaps the first dictionary, and then perhaps its sums.
func (q request) learn(ctx context.Context, inputs []*matrix.Dense, reply *Reply) error {
	if len(inputs) > 1 {
		q.Initial = inputs[1]
	}
	sums := &lasso.Sums{Batches: q.BatchesDone}
	if len(inputs) > 2 {
		sums.A, sums.B = inputs[2], inputs[3]
	}
	if q.KeepSums || sums.A != nil {
		ctx = lasso.WithSums(ctx, sums)
	}
	learned, err := solver.Learn(ctx, inputs[0], q.LearnOptions)
	if err != nil {
		return err
	}
	if reply.addDense("dictionary", learned.Dictionary); q.KeepSums {
		reply.addDense("a", sums.A)
		reply.addDense("b", sums.B)
		add(reply, "batches", "intp", []int{sums.Batches})
	}
	return nil
}

func (q request) read(ctx context.Context, _ []*matrix.Dense, reply *Reply) error {
	set, err := vectors.Read(ctx, string(q.Path), vectors.ReadOptions{MaxWords: q.MaxWords, Threads: q.Threads, Warn: reply.warn})
	if err == nil {
		reply.addDense("rows", set.Rows)
		add(reply, "words", "uint8", []byte(strings.Join(set.Words, "\n")))
	}
	return err
}
