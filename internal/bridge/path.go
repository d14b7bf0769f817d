package bridge

import (
	"cmp"
	"context"

	"github.com/sparselex/sparselex/internal/parallel"
	"github.com/sparselex/sparselex/lars"
	"github.com/sparselex/sparselex/matrix"
)

// knots returns a row's path, up to where it has MaxNonZeros atoms or MaxKnots knots.
func (q request) knots(ctx context.Context, x []float32, dictionary *matrix.Dense) (codes *matrix.CSR, converged bool, err error) {
	path, err := lars.Path(ctx, x, dictionary, lars.Options(q.Objective()))
	if err != nil {
		return nil, false, err
	}
	var kept []int
	for knot := range min(path.Codes.Rows, q.MaxKnots) {
		atoms, _ := path.Codes.Row(knot)
		if len(atoms) > q.MaxNonZeros { // atoms that tie enter together
			break
		}
		if kept = append(kept, knot); len(atoms) == q.MaxNonZeros {
			break
		}
	}
	return path.Codes.Select(kept), path.Converged, nil
}

func (q request) path(ctx context.Context, inputs []*matrix.Dense, reply *Reply) error {
	codes, _, err := q.knots(ctx, inputs[0].Row(0), inputs[1])
	if err == nil {
		reply.addCodes(codes)
	}
	return err
}

// truncated codes each row as the last of its knots.
func (q request) truncated(ctx context.Context, inputs []*matrix.Dense, reply *Reply) error {
	rows, dictionary := inputs[0], inputs[1]
	last, problems, converged := make([]*matrix.CSR, rows.Rows), make([]error, rows.Rows), make([]bool, rows.Rows)
	err := parallel.Ranges(ctx, q.Threads, rows.Rows, 1, func(_, i, _ int) {
		if last[i], converged[i], problems[i] = q.knots(ctx, rows.Row(i), dictionary); problems[i] == nil {
			last[i] = last[i].Select([]int{last[i].Rows - 1})
		}
	})
	if err = cmp.Or(err, cmp.Or(problems...)); err != nil {
		return err
	}
	codes, unconverged := &matrix.CSR{Cols: dictionary.Rows, Offsets: []int{0}}, 0
	for i, code := range last {
		if codes.Append(code); !converged[i] {
			unconverged++
		}
	}
	reply.addCodes(codes)
	reply.warnOfUnconverged(unconverged)
	return nil
}
