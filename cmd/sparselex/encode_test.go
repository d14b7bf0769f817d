package main

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/matrix"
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

func TestEachRowGetsItsCodeWhateverItsWord(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.Check(t, matrix.FromRows([]float32{1, 0}, []float32{0, 1}).SaveNPY("D.npy"))
	write(t, "repeats.vec", "a 1 0\nb 0 0\na 0 3\nc 2 0\n")
	write(t, "bare.csv", "1,0\n0,0\n0,3\n2,0\n")
	for _, rows := range []string{"repeats.vec", "bare.csv"} {
		succeed(t, "encode "+rows+" --dictionary D.npy --preprocess center --signed --lambda 0.5 -o "+rows+".npz")
		codes := testkit.Must(matrix.LoadNPZ(rows + ".npz"))
		// The mean of the rows that are not zero is (1, 1).
		if !slices.Equal(codes.Offsets, []int{0, 1, 1, 3, 5}) {
			t.Fatalf("%s: got %v", rows, codes)
		}
		for i, want := range []float64{-0.5, -0.5, 1.5, 0.5, -0.5} {
			testkit.WantNear(t, rows, codes.Values[i], want, 1e-6)
		}
	}
	if got := content("repeats.vec.words.txt"); got != "a\nb\na\nc\n" {
		t.Errorf("the words are %q", got)
	}
}

func TestADefaultLambdaThatLeavesNothingStops(t *testing.T) {
	inSample(t)
	rows := testkit.UnitRows(testkit.Rand(1), 100, 8)
	testkit.Check(t, rows.RowRange(0, 5).SaveNPY("D.npy"))
	for i := range rows.Data {
		rows.Data[i] /= 100
	}
	testkit.Check(t, rows.SaveNPY("small.npy"))
	for line, output := range map[string]string{
		"encode small.npy --dictionary D.npy -o ": "c.npz", "learn small.npy --atoms 5 --batches 2 -o ": "E.npy", "learn small.npy --atoms 5 --batches 2 --model ": "m",
		"bisparse --source en --targets es --vectors {lang}.vec --lexicon es-en.txt --preprocess unit --atoms 5 -o ": "b",
	} {
		fail(t, 1, line+output, "codes are empty", "--lambda")
		if files.Exists(output) {
			t.Errorf("%s was written", output)
		}
		testkit.WantText(t, succeed(t, line+output+" --lambda 3").stderr, "codes are empty")
	}
	clear(rows.Data[8:])
	rows.Data[0] = 1
	testkit.Check(t, rows.SaveNPY("background.npy"))
	testkit.Check(t, rows.RowRange(0, 1).SaveNPY("D.npy"))
	if got := succeed(t, "encode background.npy --dictionary D.npy -o c.npz"); strings.Contains(got.stderr, "empty") {
		t.Errorf("zero rows count against λ: %s", got.stderr)
	}
}

func TestAFullDiskIsBlamedOnTheOutput(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it has no limit on a file's size")
	}
	t.Chdir(t.TempDir())
	testkit.Check(t, testkit.UnitRows(testkit.Rand(1), 5000, 3).SaveNPY("rows.npy"))
	testkit.Check(t, testkit.UnitRows(testkit.Rand(2), 5, 3).SaveNPY("atoms.npy"))
	command, stderr := subprocess(t, "encode rows.npy --dictionary atoms.npy -o codes.npz")
	command.Path, command.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -f 1; exec "$0" "$@"`}, command.Args...)
	if err := command.Run(); err == nil || !strings.Contains(stderr.String(), "sparselex: cannot write codes.npz: file too large") {
		t.Errorf("it ends with %v, and says %q", err, stderr)
	}
	if left := testkit.Must(os.ReadDir(".")); len(left) != 2 {
		t.Errorf("it leaves %v", left)
	}
}
