package model

import (
	"context"
	"maps"
	"math"
	"sync"

	"github.com/sparselex/sparselex/internal/machine/memory"
)

// index holds what queries have worked out, for later ones. Past its budget, it drops what was used longest ago.
type index struct {
	mutex   sync.Mutex
	entries map[key]*entry
	clock   int64 // counts uses
	budget  int64 // in bytes; 0 for defaultBudget
}

// key names a part of the index. Fields that a kind of part does not depend on stay zero.
type key struct {
	kind           string
	language, home version
	space          Space
	top            int
}

// version tells a language from one of the same name that a Builder has put in its place.
type version struct {
	name   string
	record *Language
}

func (m *Model) version(language string) version { return version{language, m.Languages[language]} }

type entry struct {
	turn        chan struct{} // full while one goroutine reads or makes the part
	part        any           // nil until it is made
	bytes, used int64
}

var defaultBudget = sync.OnceValue(func() int64 {
	const whereUnknown = 4 << 30
	if limit := memory.Limit(); limit < math.MaxInt64 {
		return limit / 4
	}
	return whereUnknown
})

// keep returns a part of the index, which it builds unless that has been done. A failure is not kept.
// Callers share the part, and must not change it. size gives about how much memory it will take, with all that it makes on demand.
func keep[P any](ctx context.Context, x *index, k key, size func(P) int64, build func() (P, error)) (P, error) {
	if k.language.record == nil { // without a record, build only says so
		return build()
	}
	var none P
	e := x.use(k)
	select {
	case e.turn <- struct{}{}:
	case <-ctx.Done():
		return none, ctx.Err()
	}
	defer func() { <-e.turn }()
	if e.part == nil {
		built, err := build()
		if err != nil {
			return none, err
		}
		e.part = built
		x.admit(e, size(built))
	}
	return e.part.(P), nil
}

func (x *index) use(k key) *entry {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	if x.entries == nil {
		x.entries = map[key]*entry{}
	}
	if x.entries[k] == nil {
		x.entries[k] = &entry{turn: make(chan struct{}, 1)}
	}
	x.clock++
	x.entries[k].used = x.clock
	return x.entries[k]
}

// admit counts a new part, and drops others to make room. Queries that are using those go on with them.
func (x *index) admit(added *entry, bytes int64) {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	added.bytes = bytes
	if x.budget == 0 {
		x.budget = defaultBudget()
	}
	for {
		var total int64
		var oldest *entry
		for _, e := range x.entries {
			total += e.bytes
			if e != added && e.bytes > 0 && (oldest == nil || e.used < oldest.used) {
				oldest = e
			}
		}
		if total <= x.budget || oldest == nil {
			return
		}
		maps.DeleteFunc(x.entries, func(_ key, e *entry) bool { return e == oldest })
	}
}

// Forget frees what queries have kept of a language. A later query reads it again.
// Without it, a model keeps up to a quarter of the machine's memory.
func (m *Model) Forget(language string) {
	m.index.mutex.Lock()
	defer m.index.mutex.Unlock()
	maps.DeleteFunc(m.index.entries, func(k key, _ *entry) bool { return k.language.name == language || k.home.name == language })
}
