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
	"slices"
	"time"
	"unsafe"

	"github.com/sparselex/sparselex/cmd/libsparselex/internal/bridge"
)

type job struct {
	cancel   context.CancelFunc
	done     chan struct{}
	reply    bridge.Reply
	text     []byte
	progress bridge.Progress
}

func jobOf(handle C.int64_t) *job { return cgo.Handle(handle).Value().(*job) }

func start(answer func(context.Context, *bridge.Progress) bridge.Reply) C.int64_t {
	ctx, cancel := context.WithCancel(context.Background())
	j := &job{cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(j.done)
		j.reply = answer(ctx, &j.progress)
		j.text, _ = json.Marshal(j.reply) // it holds only strings and integers
	}()
	return C.int64_t(cgo.NewHandle(j))
}

// sparselex_start begins a request, which is JSON, on some bridge.Matrix. Their values must stay in place until sparselex_free.
//
//export sparselex_start
func sparselex_start(text *C.char, matrices unsafe.Pointer, count C.int) C.int64_t {
	request, inputs := []byte(C.GoString(text)), slices.Clone(unsafe.Slice((*bridge.Matrix)(matrices), count))
	return start(func(ctx context.Context, progress *bridge.Progress) bridge.Reply {
		return bridge.Answer(ctx, request, inputs, progress)
	})
}

// sparselex_encode answers a bridge.Coding, with a bridge.Form or nil. If it is quick and has nothing to say, it returns the number of
// entries, and has started no goroutine. Otherwise it returns the negation of a job's handle.
//
//export sparselex_encode
func sparselex_encode(request, departure unsafe.Pointer) C.int64_t {
	coding := *(*bridge.Coding)(request)
	var form *bridge.Form
	if departure != nil {
		form = new(*(*bridge.Form)(departure))
	}
	if !coding.IsQuick() {
		return -start(func(ctx context.Context, _ *bridge.Progress) bridge.Reply {
			_, reply := coding.Answer(ctx, form)
			return reply
		})
	}
	entries, reply := coding.Answer(context.Background(), form)
	if reply.IsEmpty() {
		return C.int64_t(entries)
	}
	return -start(func(context.Context, *bridge.Progress) bridge.Reply { return reply })
}

// sparselex_release forgets a prepared dictionary, or a model.
//
//export sparselex_release
func sparselex_release(handle C.int64_t) { bridge.Release(int(handle)) }

// sparselex_wait returns the length of the reply, or 0 if the job needs longer.
//
//export sparselex_wait
func sparselex_wait(handle C.int64_t, milliseconds C.int) C.int64_t {
	select {
	case <-jobOf(handle).done:
		return C.int64_t(len(jobOf(handle).text))
	case <-time.After(time.Duration(milliseconds) * time.Millisecond):
		return 0
	}
}

// sparselex_progress writes as much of a bridge.Progress as there is room for, and returns that length.
//
//export sparselex_progress
func sparselex_progress(handle C.int64_t, dst unsafe.Pointer, room C.int) C.int {
	return C.int(copy(unsafe.Slice((*byte)(dst), room), jobOf(handle).progress.String()))
}

// sparselex_copy writes an array of the reply to dst or, for a negative index, the reply's JSON.
//
//export sparselex_copy
func sparselex_copy(handle C.int64_t, index C.int, dst unsafe.Pointer) {
	content := jobOf(handle).text
	if index >= 0 {
		content = jobOf(handle).reply.Arrays[index].Bytes
	}
	copy(unsafe.Slice((*byte)(dst), len(content)), content)
}

// sparselex_free stops a job, and returns once it no longer uses the caller's memory.
//
//export sparselex_free
func sparselex_free(handle C.int64_t) {
	jobOf(handle).cancel()
	<-jobOf(handle).done
	cgo.Handle(handle).Delete()
}

func main() {}
