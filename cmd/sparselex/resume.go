package main

import (
	"context"
	"fmt"
	"os"

	"github.com/sparselex/sparselex/internal/checkpoint"
	"github.com/sparselex/sparselex/internal/files"
)

type resumeFlag struct {
	Resume bool `help:"Go on from where the same command was stopped. If it has finished, do nothing."`
}

// checkpointed runs work, which writes one file, with its checkpoints in OUTPUT.partial.
func (f resumeFlag) checkpointed(ctx context.Context, e *environment, output string, identify func() (checkpoint.Identity, error), work func(context.Context) (*outcome, error)) (*outcome, error) {
	info, err := os.Stat(output)
	if err == nil && !info.Mode().IsRegular() { // a pipe or device has no folder beside it
		return work(ctx)
	}
	exists, folder := err == nil, output+".partial"
	unlock, err := files.TryLock(output)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if _, err := os.Stat(folder); err != nil && exists && f.Resume {
		return &outcome{
			object{"output": output, "complete": true},
			fmt.Sprintf("%s is there, and no run of it is unfinished. Leave out --resume to write it again.\n", output),
		}, nil
	}
	run, err := identify()
	if err != nil {
		return nil, err
	}
	store, err := checkpoint.Open(folder, run, checkpoint.Options{Resume: f.Resume, Warn: e.Warn})
	if err != nil {
		return nil, err
	}
	result, err := work(checkpoint.With(ctx, store))
	if err != nil {
		store.Abandon(ctx)
		return result, err
	}
	return result, checkpoint.Remove(folder)
}
