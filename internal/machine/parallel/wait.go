package parallel

import (
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long a thread waits awake. Waking many sleepers takes longer than a short stage
// of work. Waking a few does not, and on a crowded machine a long wait keeps others from the CPU.
var patience = time.Duration(min(max(8*(len(helpers)+1), 60), 500)) * time.Microsecond

var waited atomic.Int64

// Waited returns how much of the process's CPU time threads have spent waiting awake.
func Waited() time.Duration { return time.Duration(waited.Load()) }

// spin waits awake until something is ready, and reports false if patience runs out first.
func spin(ready func() bool) bool {
	if ready() {
		return true
	}
	start := time.Now()
	defer func() { waited.Add(int64(min(time.Since(start), patience))) }()
	for time.Since(start) < patience {
		if ready() {
			return true
		}
	}
	return false
}

// Count is a number of finished things that goroutines can wait for. The zero value is none.
type Count struct {
	done, sleepers atomic.Int64
	mutex          sync.Mutex
	risen          sync.Cond
}

// Add counts one more.
func (c *Count) Add() {
	if c.done.Add(1); c.sleepers.Load() > 0 {
		c.mutex.Lock()
		c.risen.Broadcast()
		c.mutex.Unlock()
	}
}

// Reached reports whether n have finished.
func (c *Count) Reached(n int) bool { return c.done.Load() >= int64(n) }

// Await returns once n have finished. It stays awake for a moment, if each of the workers involved has a CPU.
func (c *Count) Await(n, workers int) {
	reached := func() bool { return c.Reached(n) }
	if reached() || workers <= len(helpers)+1 && spin(reached) {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.risen.L == nil {
		c.risen.L = &c.mutex
	}
	c.sleepers.Add(1)
	defer c.sleepers.Add(-1)
	for !reached() {
		c.risen.Wait()
	}
}
