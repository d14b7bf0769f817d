package files

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"
)

var errLocked = errors.New("another sparselex is writing it; wait for that one, or choose another name")

// TryLock claims path, by a lock on the file path.lock, which unlock removes.
// The system releases the lock of a process that dies.
func TryLock(path string) (unlock func(), err error) {
	for {
		lock := flock.New(path + ".lock")
		if held, err := lock.TryLock(); err != nil {
			return nil, cannotWrite(path, err)
		} else if !held {
			return nil, fmt.Errorf("%s: %w", path, errLocked)
		}
		// The last holder may have removed the file between our opening and locking it.
		ours, err := lock.Stat()
		if current, statErr := os.Stat(lock.Path()); err == nil && statErr == nil && os.SameFile(ours, current) {
			return func() {
				_ = os.Remove(lock.Path()) // a leftover is harmless
				_ = lock.Unlock()
			}, nil
		}
		if err = errors.Join(err, lock.Unlock()); err != nil && !errors.Is(err, os.ErrNotExist) {
			return nil, err
		}
	}
}

// Lock is TryLock, but waits for another holder.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	for {
		if unlock, err = TryLock(path); !errors.Is(err, errLocked) {
			return unlock, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
}
