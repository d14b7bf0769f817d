package bridge

import (
	"bytes"
	"sync/atomic"

	"github.com/sparselex/sparselex/internal/memory"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
)

// Scripts call lasso in a loop, a few rows at a time, and preparing the
// dictionary would then be most of the work. So the last small one is kept.
const fewRows, keptValues = 4, 1 << 22

type settings struct {
	lambda, lambda2 float64
	signed          bool
	method          solver.Method
	dim             int
}

type keptCoder struct {
	*solver.Coder
	settings
	atoms []byte
}

var kept atomic.Pointer[keptCoder]

func isFew(rows, dictionary *matrix.Dense) bool {
	return rows.Rows <= fewRows && len(dictionary.Data) <= keptValues && rows.Cols == dictionary.Cols && rows.NonFiniteRow() < 0
}

func coderFor(dictionary *matrix.Dense, opts solver.Options) (*solver.Coder, error) {
	wanted, atoms := settings{opts.Lambda, opts.Lambda2, opts.Signed, opts.Method, dictionary.Cols}, memory.Bytes(dictionary.Data)
	if last := kept.Load(); last != nil && last.settings == wanted && bytes.Equal(last.atoms, atoms) {
		return last.Coder, opts.Check()
	}
	coder, err := solver.NewCoder(dictionary, opts)
	if err == nil {
		kept.Store(&keptCoder{coder, wanted, bytes.Clone(atoms)})
	}
	return coder, err
}

// encodeFew gives the same reply as solver.Encode would.
func (q request) encodeFew(rows, dictionary *matrix.Dense, reply *Reply) error {
	coder, err := coderFor(dictionary, q.Options)
	if err != nil {
		return err
	}
	codes, unconverged := matrix.CSR{Offsets: []int{0}}, 0
	var code solver.Code
	for i := range rows.Rows {
		if err := coder.Encode(&code, rows.Row(i)); err != nil {
			return err
		}
		codes.Indices, codes.Values = append(codes.Indices, code.Atoms...), append(codes.Values, code.Values...)
		codes.Offsets = append(codes.Offsets, len(codes.Values))
		if !(code.Violation <= solver.Tolerance) {
			unconverged++
		}
	}
	reply.addCodes(&codes)
	reply.warnOfUnconverged(unconverged)
	return nil
}
