// Package memory says how much memory the process has used, and whether a job can fit.
package memory

import (
	"fmt"
	"math"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/sparselex/sparselex/option"
)

const trivial = 1 << 24 // jobs below this many bytes are never refused

// Peak returns the most memory that the process has held, in bytes. Where the
// system does not say, it is what the Go runtime has taken from the system.
func Peak() int64 {
	if peak := systemPeak(); peak > 0 {
		return peak
	}
	sample := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

// ResetPeak gives back what memory it can, and starts Peak afresh. It reports whether the system allows that.
func ResetPeak() bool {
	debug.FreeOSMemory()
	return runtime.GOOS == "linux" && os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) == nil
}

// Limit returns the bytes that the process may use: the least of the machine's
// memory, its cgroup's limit, what is left under ulimit, and GOMEMLIMIT.
func Limit() int64 { return limitBeside(0) }

// limitBeside is Limit for a job that has so many of its bytes already, which what is left under ulimit allows for.
func limitBeside(held int64) int64 {
	limit := debug.SetMemoryLimit(-1)
	if system := systemLimit(held); system > 0 {
		limit = min(limit, system)
	}
	return limit
}

// Check refuses a job that needs more bytes than Limit. remedy may name options, as for option.Errorf.
func Check(bytes float64, job, remedy string) error { return CheckMore(0, bytes, job, remedy) }

// CheckMore is Check for a job that holds some bytes, and needs more.
func CheckMore(held int64, more float64, job, remedy string) error {
	bytes := float64(held) + more
	if bytes < trivial || bytes <= float64(limitBeside(held)) {
		return nil
	}
	runtime.GC() // garbage counts against ulimit
	if limit := float64(limitBeside(held)); bytes > limit {
		return option.Errorf("%s needs about %s of memory, but only %s can be used; "+remedy, job, Size(bytes), Size(limit))
	}
	return nil
}

// Grow makes room for n more values, by doubling up to a capacity of most, unless Check refuses.
// Under ulimit, append's small steps would use up the addresses on copies too short to be used again.
func Grow[T any](values []T, n, most int, remedy string) ([]T, error) {
	if len(values)+n <= cap(values) {
		return values, nil
	}
	size := max(min(2*len(values), most), len(values)+n)
	if err := Check(float64(size)*float64(reflect.TypeFor[T]().Size()), "reading it", remedy); err != nil {
		return values, err
	}
	return append(make([]T, 0, size), values...), nil
}

// Size formats a number of bytes.
func Size(bytes float64) string {
	power := min(int(math.Log10(max(bytes, 1))/3), 4)
	return fmt.Sprintf("%.*f %s", min(power, 1), bytes/math.Pow(1000, float64(power)), []string{"bytes", "kB", "MB", "GB", "TB"}[power])
}
