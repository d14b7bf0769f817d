package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/sparselex/sparselex/internal/testkit"
)

func TestCodingWhileReadingChangesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	rng := testkit.Rand(1)
	var text strings.Builder
	for i := range 70_000 {
		fmt.Fprintf(&text, "w%d %.3f %.3f %.3f\n", i%69_990, rng.NormFloat64(), rng.NormFloat64(), 3*rng.Float64())
	}
	testkit.Check(t, os.WriteFile("rows.vec", []byte(text.String()), 0o644))
	testkit.Check(t, testkit.UnitRows(rng, 5, 3).SaveNPY("atoms.npy"))
	const line = "encode rows.vec --dictionary atoms.npy --preprocess unit "
	succeed(t, line+"--threads 1 -o after.npz")
	succeed(t, line+"--threads 2 -o while.npz")
	if content("after.npz") != content("while.npz") || content("after.words.txt") != content("while.words.txt") {
		t.Error("the files differ")
	}

	testkit.Check(t, os.WriteFile("rows.vec", []byte(text.String()+"last 1 x 3\n"), 0o644))
	fail(t, 1, line+"--threads 2 -o broken.npz", "rows.vec:70001")
	if _, err := os.Stat("broken.npz"); err == nil {
		t.Error("a fault in the last line leaves codes behind")
	}
}
