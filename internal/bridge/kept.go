package bridge

import (
	"bytes"
	"sync/atomic"

	"github.com/sparselex/sparselex/internal/memory"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
)

// Scripts call lasso in a loop, a few rows at a time, and preparing the
// dictionary would then be most of the work. So the last one is kept, unless it is huge.
const keptValues = 1 << 22

type keptDictionary struct {
	*solver.Dictionary
	atoms []byte
}

var kept atomic.Pointer[keptDictionary]

func prepare(atoms *matrix.Dense) (*solver.Dictionary, error) {
	content := memory.Bytes(atoms.Data)
	if last := kept.Load(); last != nil && last.Dim() == atoms.Cols && bytes.Equal(last.atoms, content) {
		return last.Dictionary, nil
	}
	dictionary, err := solver.Prepare(atoms)
	if err == nil && len(atoms.Data) <= keptValues {
		kept.Store(&keptDictionary{dictionary, bytes.Clone(content)})
	}
	return dictionary, err
}
