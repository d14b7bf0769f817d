package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// openUnnamed opens a file that gets its name only from link. It tries that on another first, as some systems forbid it.
func openUnnamed(name string, mode fs.FileMode) (*os.File, error) {
	open := func() (*os.File, error) {
		fd, err := unix.Open(filepath.Dir(name), unix.O_TMPFILE|unix.O_RDWR|unix.O_CLOEXEC, uint32(mode))
		return os.NewFile(uintptr(fd), name), err
	}
	trial, err := open()
	if err != nil {
		return nil, err
	}
	if err := errors.Join(link(trial), os.Remove(name), trial.Close()); err != nil {
		return nil, err
	}
	return open()
}

func link(file *os.File) error {
	return unix.Linkat(unix.AT_FDCWD, fmt.Sprint("/proc/self/fd/", file.Fd()), unix.AT_FDCWD, file.Name(), unix.AT_SYMLINK_FOLLOW)
}

// startSync does not wait, and leaves any failure for the real sync to report.
func startSync(file *os.File) {
	_ = unix.SyncFileRange(int(file.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE)
}
