// Package bench holds the Go benchmarks, and the scripts that time sparselex
// beside its peers. BENCHMARKS.md says how to run both.
package bench
