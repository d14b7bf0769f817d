package memory

import "golang.org/x/sys/unix"

// PreferHugePages asks for large pages under storage that is read all over. It is only a hint.
func PreferHugePages(storage []byte) { _ = unix.Madvise(storage, unix.MADV_HUGEPAGE) }
