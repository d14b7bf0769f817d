package files

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

var errLocked = errors.New("another sparselex is writing it; wait for that one, or choose another name")

// lockSuffix is no other program's, unlike ".lock".
const lockSuffix = ".sparselex-lock"

var tryFlock = (*flock.Flock).TryLock // tests put other file systems in its place

// TryLock claims path, by a lock on an empty file beside it, which unlock removes. The system
// releases the lock of a process that dies. On a file system without locks, every claim succeeds.
func TryLock(path string) (unlock func(), err error) {
	name := path + lockSuffix
	remove := func() { _ = os.Remove(name) } // a leftover is harmless
	for {
		if info, err := os.Lstat(name); err == nil && (!info.Mode().IsRegular() || info.Size() > 0) {
			return nil, fmt.Errorf("cannot lock %s: %s is in the way, and is not a lock; move it, or choose another name", path, name)
		}
		lock := flock.New(name)
		held, err := tryFlock(lock)
		switch {
		case errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.ENOLCK):
			remove()
			return func() {}, nil
		case err != nil:
			return nil, cannotLock(path, err)
		case !held:
			return nil, fmt.Errorf("%s: %w", path, errLocked)
		}
		// The last holder may have removed the file between our opening and locking it.
		ours, err := lock.Stat()
		if current, statErr := os.Lstat(name); err == nil && statErr == nil && os.SameFile(ours, current) {
			shareWithFolder(name)
			return func() {
				remove()
				_ = lock.Unlock()
			}, nil
		}
		if err = errors.Join(err, lock.Unlock()); err != nil && !errors.Is(err, os.ErrNotExist) {
			return nil, cannotLock(path, err)
		}
	}
}

// shareWithFolder lets all who may write in a lock's folder take it after a kill, whatever the umask. NFS needs them to have write access.
func shareWithFolder(name string) {
	if folder, err := os.Stat(filepath.Dir(name)); err == nil {
		_ = os.Chmod(name, 0o644|folder.Mode()&0o022) // only its owner can, who has done so already
	}
}

func cannotLock(path string, cause error) error {
	if _, err := os.Lstat(path + lockSuffix); err != nil {
		return CannotWrite(path, cause) // the fault is the folder's
	}
	return fmt.Errorf("cannot lock %s: %w; if no sparselex is writing it, delete %s", path, cause, path+lockSuffix)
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
