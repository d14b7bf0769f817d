//go:build unix

package main

import (
	"runtime/debug"
	"testing"

	"github.com/sparselex/sparselex/internal/testkit"
)

func TestRowsLargerThanMemoryGiveTheSameFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.Check(t, testkit.UnitRows(testkit.Rand(1), 150_000, 64).SaveNPY("rows.npy"))
	before := content("rows.npy")
	run := func(name string) {
		succeed(t, "learn rows.npy --atoms 20 --batches 3 --preprocess center -o "+name+".npy")
		succeed(t, "encode rows.npy --lambda 0.2 --dictionary "+name+".npy -o "+name+".npz")
	}
	run("held")
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(30 << 20))
	fail(t, 1, "convert rows.npy -o copy.npy", "of memory")
	run("mapped")
	if content("held.npy") != content("mapped.npy") || content("held.npz") != content("mapped.npz") || content("rows.npy") != before {
		t.Error("mapping changed a result, or the input")
	}
}

func TestFloat64RowsLargerThanMemoryGiveTheSameCodes(t *testing.T) {
	t.Chdir(t.TempDir())
	rng, values := testkit.Rand(1), make([]float64, 40_000*64)
	for i := range values {
		values[i] = rng.NormFloat64()
	}
	save64(t, "rows.npy", 64, values...)
	save64(t, "atoms.npy", 64, values[:3*64]...)
	run := func(name string) {
		succeed(t, "encode rows.npy --dictionary atoms.npy --precision 64 -o "+name+".npz")
		succeed(t, "encode rows.npy --dictionary atoms.npy --preprocess center -o centred-"+name+".npz")
	}
	run("held")
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(16 << 20))
	run("mapped")
	if content("held.npz") != content("mapped.npz") || content("centred-held.npz") != content("centred-mapped.npz") {
		t.Error("mapping changed the codes")
	}
}
