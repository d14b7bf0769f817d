// Package parallel spreads independent pieces of work over goroutines.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/sparselex/sparselex/option"
)

// DefaultThreads is the number of CPUs that the process may use.
func DefaultThreads() int { return runtime.GOMAXPROCS(0) }

// Threads is how many a front gives to a user who asks for so many, or with 0 for all. More would only wait for a CPU.
func Threads(asked int) int { return min(cmp.Or(asked, DefaultThreads()), DefaultThreads()) }

// CheckThreads rejects a thread count below one.
func CheckThreads(threads int) error { return option.AtLeast("threads", threads, 1) }

// Ranges cuts [0, n) into ranges of the given size and hands each to one of up
// to threads workers. The cuts do not depend on the number of threads. Once ctx
// ends, no further range starts, and its error is returned.
func Ranges(ctx context.Context, threads, n, size int, work func(worker, from, to int)) error {
	var next atomic.Int64
	Run(min(threads, (n+size-1)/size), func(worker int) {
		defer next.Store(int64(n)) // after a panic, the others take no more
		for ctx.Err() == nil {
			from := int(next.Add(int64(size))) - size
			if from >= n {
				return
			}
			work(worker, from, min(from+size, n))
		}
	})
	return ctx.Err()
}

// Meter adds up work done by many goroutines, and reports the running total
// from one at a time, in rising order.
type Meter struct {
	Total  int
	Report func(done, total int) // may be nil

	mutex sync.Mutex
	done  int
}

// Add counts n more units of work.
func (m *Meter) Add(n int) {
	if m.Report == nil {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.done += n
	m.Report(m.done, m.Total)
}
