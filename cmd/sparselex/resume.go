package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/cmd/sparselex/internal/mapped"
	"github.com/sparselex/sparselex/internal/formats/files"
)

// checkpointed runs work, which writes the receipt's output, with its checkpoints in OUTPUT.partial.
func checkpointed(ctx context.Context, e *environment, resume bool, receipt checkpoint.Receipt, identify func() (checkpoint.Identity, error), work func(*checkpoint.Store) (*outcome, error)) (*outcome, error) {
	output, folder := receipt.Output, checkpoint.Folder(receipt.Output)
	if files.IsStream(output) {
		return work(nil)
	}
	unlock, err := files.TryLock(output)
	if err != nil {
		return nil, err
	}
	defer unlock()
	run, err := identify()
	if err != nil {
		return nil, err
	}
	if resume && files.Exists(output) && !checkpoint.Unfinished(folder) {
		if err := receipt.Match(run); err != nil {
			return nil, err
		}
		_ = checkpoint.Remove(folder) // a kill may have cut its removal short
		return &outcome{
			object{"output": output, "complete": true},
			fmt.Sprintf("%s is complete already. Leave out --resume to write it again.\n", output),
		}, nil
	}
	store, err := checkpoint.Open(folder, run, checkpoint.Options{Resume: resume, Warn: e.Warn})
	if err != nil {
		return nil, err
	}
	result, err := work(store)
	if errors.Is(err, mapped.ErrChanged) { // the checkpoints are of no one file
		return nil, errors.Join(err, checkpoint.Remove(folder))
	}
	if err != nil {
		store.Abandon(ctx)
		return result, err
	}
	if err := receipt.Write(run); err != nil {
		e.Warn(fmt.Sprintf("%v; --resume will not know that %s is complete", err, output))
	}
	return result, checkpoint.Remove(folder)
}
