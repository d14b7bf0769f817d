// Package bridge answers the requests of the Python package.
package bridge

//go:generate go test -run Generated -update

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/internal/machine/cpu"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/solver"
)

// call is a request that is being answered. Its exported fields are those that the JSON of any request may set.
type call struct {
	flags.Call
	Operation string
	Quiet     bool // the caller expects a search to be cut short, or codes to be empty

	ctx   context.Context
	text  []byte
	reply *Reply
}

// operation returns what Job.export can hand to Python.
type operation func(*call) (any, error)

// taking makes an operation that first reads the request's JSON over a copy of the defaults.
func taking[Request any](defaults Request, work func(Request, *call) (any, error)) operation {
	return func(c *call) (any, error) {
		request := defaults
		if err := json.Unmarshal(c.text, &request); err != nil {
			return nil, asWrongCall(err)
		}
		return work(request, c)
	}
}

var anyQuestion = question{QueryOptions: model.DefaultQueryOptions()}

var operations = map[string]operation{
	"choose":  taking(choice{}, choice.choose),
	"prepare": taking(preparation{}, preparation.prepare),
	"path":    taking(pathRequest{}, pathRequest.follow),
	"read":    taking(reading{}, reading.read),
	"resolve": taking(pattern{}, pattern.resolve),

	"learn":      taking(learning{LearnOptions: solver.DefaultLearnOptions()}, learning.learn),
	"archetypes": taking(analysis{ArchetypeOptions: solver.DefaultArchetypeOptions()}, analysis.find),
	"regress":    taking(regression{}, regression.regress),
	"step":       taking(regression{}, regression.step),
	"project":    taking(regression{}, regression.project),
	"somp":       taking(regression{}, regression.somp),

	"learn_dictionary": withKeywords(building.learnDictionary),
	"learn_model":      withKeywords(building.learnModel),
	"mamus":            withKeywords(building.mamus),
	"add":              withKeywords(building.add),
	"align":            withKeywords(building.align),
	"train":            withKeywords(building.train),
	"transgram":        withKeywords(building.transgram),

	"open":  taking(storage{}, storage.open),
	"save":  taking(storage{}, storage.save),
	"merge": taking(storage{}, storage.merge),
	"hold":  taking(lentModel{}, lentModel.hold),

	"translate":      taking(anyQuestion, question.translate),
	"translate_text": taking(anyQuestion, question.translateText),
	"nearest":        taking(anyQuestion, question.nearest),
	"word_vector":    taking(anyQuestion, question.wordVector),
	"atoms":          taking(anyQuestion, question.atoms),
	"explain":        taking(anyQuestion, question.explain),
	"transform":      taking(anyQuestion, question.transform),
}

// Start begins a request, which is JSON.
func Start(text []byte) *Job {
	return start(func(ctx context.Context, j *Job) (reply Reply) {
		reply.guard(func() (err error) {
			c := &call{ctx: ctx, text: text, reply: &reply}
			if err := json.Unmarshal(text, c); err != nil {
				return asWrongCall(err)
			}
			c.Threads, c.Warn, c.Progress = parallel.Threads(c.Threads), reply.warn, j.report
			reply.Result, err = operations[c.Operation](c)
			return err
		})
		return reply
	})
}

// Reply holds an error, or a result.
type Reply struct {
	Error    string   `json:"error,omitempty"`
	Kind     string   `json:"kind,omitempty"` // of the error; see kindOf
	Warnings []string `json:"warnings,omitempty"`
	Result   any      `json:"result"`
}

// warning guards every reply's warnings, which are rare.
var warning sync.Mutex

func (r *Reply) warn(message string) {
	warning.Lock()
	defer warning.Unlock()
	r.Warnings = append(r.Warnings, message)
}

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
