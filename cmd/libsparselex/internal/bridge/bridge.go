// Package bridge answers the requests of the Python package.
package bridge

//go:generate go test -run Generated -update

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/sparselex/sparselex/internal/machine/cpu"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/solver"
)

type request struct {
	solver.LearnOptions
	Operation string
	Inputs    int // how many of the arrays go to the operation as they are; the JSON names the others

	Path, WordsPath                      []byte
	Tensor                               string
	MaxWords                             int
	Force, Mapped                        bool
	Given                                []string // flags, by their long names
	MaxNonZeros, MaxKnots                int
	KeepSums, HasWeights, HasMask, Quiet bool
	BatchesDone                          int

	Model, Handle int // Python numbers what it has the library keep: one to use, and a new one
	Build         building
	Training      training
	Held          held
	Question      question
	Archetypes    solver.ArchetypeOptions
	Regression    regression
	Copies        map[string][]byte // of a model, by the language that each has more

	arrays   []Matrix
	progress *Progress
}

// Array is an output, with its NumPy type.
type Array struct {
	Name    string  `json:"name"`
	Type    string  `json:"type"`
	Shape   []int   `json:"shape"`
	Address uintptr `json:"address"`
	bytes   []byte
}

// Reply holds an error, or results.
type Reply struct {
	Error    string   `json:"error,omitempty"`
	Kind     string   `json:"kind,omitempty"` // of the error; see kindOf
	Warnings []string `json:"warnings,omitempty"`
	Arrays   []Array  `json:"arrays,omitempty"`
}

func add[T memory.Number](r *Reply, name, kind string, values []T, shape ...int) {
	if shape == nil {
		shape = []int{len(values)}
	}
	r.Arrays = append(r.Arrays, Array{Name: name, Type: kind, Shape: shape, bytes: memory.Bytes(values)})
}

// warning guards every reply's warnings, which are rare.
var warning sync.Mutex

func (r *Reply) warn(message string) {
	warning.Lock()
	defer warning.Unlock()
	r.Warnings = append(r.Warnings, message)
}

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
	err := cpu.SettingError
	if err == nil {
		err = work()
	}
	if err != nil {
		*r = Reply{Error: err.Error(), Kind: kindOf(err)}
	}
}

// Answer carries out a request on matrices, which it does not change.
func Answer(ctx context.Context, text []byte, matrices []Matrix, progress *Progress) (reply Reply) {
	reply.guard(func() error {
		q := request{LearnOptions: solver.DefaultLearnOptions(), Archetypes: solver.DefaultArchetypeOptions(), Question: question{QueryOptions: model.DefaultQueryOptions()}, arrays: matrices, progress: progress}
		if err := json.Unmarshal(text, &q); err != nil {
			return asWrongCall(err)
		}
		q.Threads = parallel.Threads(q.Threads)
		inputs := make([]matrix.Floats, q.Inputs)
		for i := range inputs {
			inputs[i] = matrices[i].floats()
		}
		return operations[q.Operation](q, ctx, inputs, &reply)
	})
	return reply
}

type operation func(request, context.Context, []matrix.Floats, *Reply) error

var operations = map[string]operation{
	"choose": request.choose, "prepare": request.prepare, "learn": request.learn, "read": request.read, "path": request.path,
	"regress": request.regress, "step": request.step, "project": request.project, "somp": request.somp, "archetypes": request.archetypes,
	"mamus": withKeywords(request.mamus), "add": withKeywords(request.add), "align": withKeywords(request.align), "learn_model": withKeywords(request.learnModel),
	"train": withKeywords(request.train), "transgram": withKeywords(request.transgram), "word_vector": onModel(request.wordVector),
	"open": request.open, "hold": request.hold, "save": request.save, "merge": request.merge,
	"translate": onModel(request.translate), "translate_text": onModel(request.translateText), "nearest": onModel(request.nearest),
	"atoms": onModel(request.atoms), "explain": onModel(request.explain), "transform": onModel(request.transform),
}
