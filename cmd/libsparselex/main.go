//go:build cgo

// Libsparselex is the C library under the Python package, built with
// -buildmode=c-shared. Its interface, in python.c, is private to that package.
package main

// #include <stdint.h>
// #include <stdlib.h>
import "C"

import (
	"os"
	"runtime/cgo"
	"time"
	"unsafe"

	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/cmd/libsparselex/internal/bridge"
	"github.com/sparselex/sparselex/internal/machine/cpu"
)

// readEnvironment takes what Python may have set. Go's runtime knows only the variables that the process began with.
//
//export readEnvironment
func readEnvironment() {
	for _, name := range []string{cpu.Variable, checkpoint.IntervalVariable, "TMPDIR"} {
		key := C.CString(name)
		if value := C.GoString(C.getenv(key)); value != os.Getenv(name) {
			_ = os.Setenv(name, value) // the name is valid
		}
		C.free(unsafe.Pointer(key))
	}
	cpu.Choose()
}

//export startRequest
func startRequest(text *C.char) C.int64_t {
	return C.int64_t(cgo.NewHandle(bridge.Start([]byte(C.GoString(text)))))
}

// startCoding returns the number of entries, or else the negation of a job's handle.
//
//export startCoding
func startCoding(coding, form unsafe.Pointer) C.int64_t {
	entries, job := (*bridge.Coding)(coding).Start((*bridge.Form)(form))
	if job == nil {
		return C.int64_t(entries)
	}
	return -C.int64_t(cgo.NewHandle(job))
}

// awaitNews returns JSON for the caller to free.
//
//export awaitNews
func awaitNews(job C.int64_t, finished *C.int) *C.char {
	news, isLast := cgo.Handle(job).Value().(*bridge.Job).News(50 * time.Millisecond)
	if *finished = 0; isLast {
		*finished = 1
	}
	return C.CString(string(news))
}

//export endJob
func endJob(job C.int64_t) {
	cgo.Handle(job).Value().(*bridge.Job).End()
	cgo.Handle(job).Delete()
}

// sparselex_release forgets a prepared dictionary, or a model.
//
//export sparselex_release
func sparselex_release(handle C.int64_t) { bridge.Release(int(handle)) }

func main() {}
