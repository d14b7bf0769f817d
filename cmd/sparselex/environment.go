package main

import (
	"os"
	"path/filepath"
	"time"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/internal/run/job"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/vectors"
)

func (e *environment) readOptions(maxWords flags.Count) vectors.ReadOptions {
	return vectors.ReadOptions{MaxWords: int(maxWords), Threads: e.threads, Warn: e.Warn, Progress: e.Stage("reading")}
}

func (e *environment) reporter() job.Reporter {
	return job.Reporter{Warn: e.Warn, Progress: func(language, stage string, done, total int) {
		e.Progress(language+": "+stage, done, total, "")
	}}
}

func (e *environment) call() flags.Call {
	return flags.Call{Given: e.given, Threads: e.threads, Reporter: e.reporter()}
}

// scratchFolder returns where to keep large temporary files: beside the output, if it has a folder.
func scratchFolder(output string) string {
	if files.IsStream(output) {
		return os.TempDir()
	}
	return filepath.Dir(output)
}

func (e *environment) seconds() float64 { return time.Since(e.start).Seconds() }

// timed adds how and how long the command ran to its fields.
func (e *environment) timed(fields object) object {
	fields["seconds"], fields["threads"], fields["kernels"] = e.seconds(), e.threads, kernels.Level()
	fields["peak_memory_bytes"], fields["waiting_seconds"] = memory.Peak(), parallel.Waited().Seconds()
	return fields
}
