// Package cpu chooses the kernel level, once, from the processor and SPARSELEX_KERNELS.
package cpu

import (
	"fmt"
	"os"
	"runtime"
	"slices"

	"github.com/klauspost/cpuid/v2"
)

// Level is a family of kernels.
type Level int

// The levels.
const (
	Go Level = iota
	NEON
	AVX2
	AVX512
)

// Variable names the environment variable that caps the level.
const Variable = "SPARSELEX_KERNELS"

var names = []string{"go", "neon", "avx2", "avx512"}

func (l Level) String() string { return names[l] }

// Lanes returns how many partial sums a dot product keeps, at the least.
func (l Level) Lanes() int { return [...]int{Go: 4, NEON: 4, AVX2: 8, AVX512: 16}[l] }

// Includes reports whether a processor whose best level is l also runs other.
func (l Level) Includes(other Level) bool { return other == l || other < l && other != NEON }

// Active is the level that kernels dispatch on. Only tests and benchmarks change it.
// SettingError is not nil if SPARSELEX_KERNELS names no level; Active is then the best one.
var Active, SettingError = capped(Best(), os.Getenv(Variable))

// Choose sets Active again, after the variable has changed and before any kernel has run.
func Choose() { Active, SettingError = capped(Best(), os.Getenv(Variable)) }

// ByteDot says whether one instruction sums products of integers: VNNI, or Arm's SDOT. Only tests change it.
var ByteDot = cpuid.CPU.Supports(cpuid.AVX512VNNI) || cpuid.CPU.Supports(cpuid.ASIMDDP)

// L1Bytes is the size of a core's first data cache, or a common size where the processor does not say.
var L1Bytes = max(cpuid.CPU.Cache.L1D, 32<<10)

// Best returns the highest level that this processor and build can run.
func Best() Level {
	switch {
	case hasAssembly && runtime.GOARCH == "arm64":
		return NEON
	case !hasAssembly || !cpuid.CPU.Supports(cpuid.AVX2, cpuid.FMA3, cpuid.BMI1, cpuid.BMI2):
		return Go
	case cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512DQ, cpuid.AVX512BW, cpuid.AVX512VL):
		return AVX512
	}
	return AVX2
}

// Name returns the processor's brand name.
func Name() string { return cpuid.CPU.BrandName }

func capped(best Level, setting string) (Level, error) {
	switch i := slices.Index(names, setting); {
	case setting == "":
		return best, nil
	case i >= 0 && !best.Includes(min(best, Level(i))):
		return Go, nil
	case i >= 0:
		return min(best, Level(i)), nil
	}
	return best, fmt.Errorf("%s=%q names no kernel level; use go, avx2, avx512 or neon, or unset it", Variable, setting)
}
