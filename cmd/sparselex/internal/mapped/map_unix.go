//go:build unix

package mapped

import (
	"os"

	"golang.org/x/sys/unix"
)

const canMap = true

func mapFile(file *os.File, size int, writable bool) (content []byte, release func(), err error) {
	protection := unix.PROT_READ
	if writable {
		protection |= unix.PROT_WRITE
	}
	content, err = unix.Mmap(int(file.Fd()), 0, size, protection, unix.MAP_SHARED)
	return content, func() { _ = unix.Munmap(content) }, os.NewSyscallError("mmap", err)
}
