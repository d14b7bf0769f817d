//go:build cgo

// Libsparselex is the C library under the Python package, built with
// -buildmode=c-shared. Its interface is private to that package.
//
// A job runs in the background, so that its caller can handle signals between waits.
package main

// #include <stdint.h>
import "C"

import (
	"context"
	"encoding/json"
	"runtime/cgo"
	"time"
	"unsafe"

	"github.com/sparselex/sparselex/internal/bridge"
)

type job struct {
	cancel context.CancelFunc
	done   chan struct{}
	reply  bridge.Reply
	text   []byte
}

func jobOf(handle C.uintptr_t) *job { return cgo.Handle(handle).Value().(*job) }

// sparselex_start begins a request, which is JSON. The inputs must stay in place until sparselex_free.
//
//export sparselex_start
func sparselex_start(text *C.char, inputs **C.float, sizes *C.int64_t, count C.int) C.uintptr_t {
	request, arrays := []byte(C.GoString(text)), make([][]float32, count)
	for i, input := range unsafe.Slice(inputs, count) {
		arrays[i] = unsafe.Slice((*float32)(unsafe.Pointer(input)), unsafe.Slice(sizes, count)[i])
	}
	ctx, cancel := context.WithCancel(context.Background())
	j := &job{cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(j.done)
		j.reply = bridge.Answer(ctx, request, arrays)
		var err error
		if j.text, err = json.Marshal(j.reply); err != nil {
			j.text, _ = json.Marshal(bridge.Reply{Error: "the values are too large for float32; scale them down"})
		}
	}()
	return C.uintptr_t(cgo.NewHandle(j))
}

// sparselex_wait returns the length of the reply, or 0 if the job needs longer.
//
//export sparselex_wait
func sparselex_wait(handle C.uintptr_t, milliseconds C.int) C.int64_t {
	select {
	case <-jobOf(handle).done:
		return C.int64_t(len(jobOf(handle).text))
	case <-time.After(time.Duration(milliseconds) * time.Millisecond):
		return 0
	}
}

// sparselex_copy writes an array of the reply to dst or, for a negative index, the reply's JSON.
//
//export sparselex_copy
func sparselex_copy(handle C.uintptr_t, index C.int, dst unsafe.Pointer) {
	content := jobOf(handle).text
	if index >= 0 {
		content = jobOf(handle).reply.Arrays[index].Bytes
	}
	copy(unsafe.Slice((*byte)(dst), len(content)), content)
}

// sparselex_free stops a job, and returns once it no longer reads its inputs.
//
//export sparselex_free
func sparselex_free(handle C.uintptr_t) {
	jobOf(handle).cancel()
	<-jobOf(handle).done
	cgo.Handle(handle).Delete()
}

func main() {}
