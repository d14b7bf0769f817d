package bridge

import (
	"bytes"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/solver"
)

// Scripts call lasso in a loop, a few rows at a time, and preparing the dictionary would then be most of
// the work. So the last one is kept, unless it is huge, and the next of its shape takes over its storage.
const keptValues = 1 << 22

type keptDictionary struct {
	sync.RWMutex // coding reads it
	*solver.Dictionary
	content []byte
	changes int
}

var kept atomic.Pointer[keptDictionary]

// withAtoms calls use with the atoms prepared.
func withAtoms(atoms matrix.Floats, threads int, use func(*solver.Dictionary) error) error {
	count, dim := atoms.Shape()
	if count == 0 || dim == 0 {
		_, err := solver.Prepare(atoms)
		return err
	}
	if count*dim > keptValues {
		return use(solver.Borrow(atoms, threads))
	}
	k := kept.Load()
	if k == nil || k.Atoms() != count || k.Dim() != dim || !k.hold(contentOf(atoms)) {
		own := matrix.Clone(atoms)
		k = &keptDictionary{Dictionary: solver.Borrow(own, 1), content: contentOf(own)}
		k.RLock()
		kept.Store(k)
	}
	defer k.RUnlock()
	return use(k.Dictionary)
}

// hold locks the dictionary for reading, with the given content. It fails if another call is using other content.
func (k *keptDictionary) hold(content []byte) bool {
	k.RLock()
	if bytes.Equal(k.content, content) {
		return true
	}
	k.RUnlock()
	if len(content) != len(k.content) || !k.TryLock() {
		return false
	}
	k.changes++
	own := k.changes
	copy(k.content, content)
	k.Refresh()
	k.Unlock()
	k.RLock()
	isOwn := k.changes == own
	if !isOwn {
		k.RUnlock()
	}
	return isOwn
}

func contentOf(m matrix.Floats) []byte {
	if narrow, ok := m.(*matrix.Dense); ok {
		return memory.Bytes(narrow.Data)
	}
	return memory.Bytes(m.(*matrix.Dense64).Data)
}

// handles has the dictionaries and models that Python objects own.
var handles sync.Map // by the numbers that Python gives them

func held[T any](handle int) (*T, error) {
	if value, found := handles.Load(handle); found {
		return value.(*T), nil
	}
	return nil, errors.New("the dictionary or model has been released")
}

// heldModel is a handle in a request's JSON.
type heldModel struct{ *model.Model }

func (h *heldModel) UnmarshalJSON(text []byte) (err error) {
	var handle int
	if err = json.Unmarshal(text, &handle); err == nil {
		h.Model, err = held[model.Model](handle)
	}
	return err
}

type preparation struct {
	Atoms  Matrix
	Handle int
}

func (q preparation) prepare(*call) (any, error) {
	prepared, err := solver.Prepare(q.Atoms.floats())
	if err == nil {
		handles.Store(q.Handle, prepared)
	}
	return nil, err
}

// Release forgets a dictionary or a model. Calls that are using it go on.
func Release(handle int) { handles.Delete(handle) }
