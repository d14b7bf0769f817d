package memory

import (
	"fmt"
	"math"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// numberAfter returns the number that follows key in a file, or 0.
func numberAfter(path, key string) (number int64) {
	text, _ := os.ReadFile(path)
	_, rest, _ := strings.Cut(string(text), key)
	_, _ = fmt.Sscan(rest, &number)
	return number
}

// Not getrusage, whose peak starts at that of the parent process.
func systemPeak() int64 { return numberAfter("/proc/self/status", "VmHWM:") << 10 }

func systemLimit() int64 {
	limits := []int64{
		(numberAfter("/proc/meminfo", "MemTotal:") + numberAfter("/proc/meminfo", "SwapTotal:")) << 10,
		numberAfter("/sys/fs/cgroup/memory.max", ""), numberAfter("/sys/fs/cgroup/memory/memory.limit_in_bytes", ""),
	}
	// The runtime reserves about a gigabyte of addresses that it does not fill.
	for resource, reserved := range map[int]int64{unix.RLIMIT_AS: 1300 << 20, unix.RLIMIT_DATA: 64 << 20} {
		var own unix.Rlimit
		if unix.Getrlimit(resource, &own) == nil && own.Cur < math.MaxInt64 {
			limits = append(limits, max(int64(own.Cur)-reserved, 1<<26))
		}
	}
	least := int64(math.MaxInt64)
	for _, limit := range limits {
		if limit > 0 {
			least = min(least, limit)
		}
	}
	return least
}
