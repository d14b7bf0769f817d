package main

import (
	"context"
	"time"

	"github.com/sparselex/sparselex/internal/formats/files"
)

// abandonIfStuck runs work that may wait on a pipe, which no context can cancel.
// Once ctx is done, work gets a moment to end by itself, and longer while it is writing a file.
func abandonIfStuck(ctx context.Context, work func() error) error {
	const patience = 500 * time.Millisecond
	ended := make(chan error, 1)
	go func() { ended <- work() }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	for {
		select {
		case err := <-ended:
			return err
		case <-time.After(patience):
			if !files.Writing() {
				return ctx.Err()
			}
		}
	}
}
