package bridge

import (
	"context"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/vectors"
)

// learn takes float32: the rows, then perhaps the first dictionary, then perhaps its sums, then any weights, and last any mask.
func (q request) learn(ctx context.Context, given []matrix.Floats, reply *Reply) error {
	if q.HasMask {
		given, q.Form.Mask = given[:len(given)-1], given[len(given)-1]
	}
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
	q.Progress = q.progress.stage("learning")
	learned, err := solver.Learn(ctx, inputs[0], q.LearnOptions)
	if err != nil {
		return err
	}
	if err := flags.CheckLearned(q.LearnOptions, learned, q.Quiet, reply.warn); err != nil {
		return err
	}
	add(reply, "objective", "float64", []float64{learned.Objective})
	add(reply, "reseeded", "intp", []int{learned.Reseeded})
	reply.addDense("dictionary", learned.Dictionary)
	if q.KeepSums {
		reply.addDense("a", sums.A)
		reply.addDense("b", sums.B)
		add(reply, "batches", "intp", []int{sums.Batches})
	}
	return nil
}

func (q request) read(ctx context.Context, _ []matrix.Floats, reply *Reply) error {
	opts := vectors.ReadOptions{MaxWords: q.MaxWords, Tensor: q.Tensor, Words: string(q.WordsPath), Threads: q.Threads, Warn: reply.warn}
	set, err := vectors.Read(ctx, string(q.Path), opts)
	if err != nil {
		return err
	}
	reply.addDense("rows", set.Rows)
	reply.addStrings("words", set.Words)
	return nil
}
