//go:build unix

package main

import (
	"io"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/vectors"
)

func TestRowsLargerThanMemoryGiveTheSameFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.Check(t, testkit.UnitRows(testkit.Rand(1), 150_000, 64).SaveNPY("rows.npy"))
	before := content("rows.npy")
	run := func(name string) {
		succeed(t, "learn rows.npy rows.npy --atoms 20 --batches 3 --preprocess center --keep-rows 9 --model "+name)
		succeed(t, "learn rows.npy --atoms 20 --batches 3 --preprocess center -o "+name+".npy")
		succeed(t, "encode rows.npy --lambda 0.2 --dictionary "+name+".npy -o "+name+".npz")
	}
	run("held")
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(30 << 20))
	fail(t, 1, "convert rows.npy -o copy.npy", "of memory")
	run("mapped")
	wantSameArrays(t, "held", "mapped")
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

// meddler is standard error. It acts once, when a stage is named there.
type meddler struct {
	strings.Builder
	stage string
	act   func()
}

func (m *meddler) Write(text []byte) (int, error) {
	if m.act != nil && strings.Contains(string(text), m.stage) {
		m.act()
		m.act = nil
	}
	return m.Builder.Write(text)
}

func TestRowsThatChangeWhileMappedGiveNoOutput(t *testing.T) {
	t.Chdir(t.TempDir())
	rows := testkit.UnitRows(testkit.Rand(1), 150_000, 32)
	testkit.Check(t, rows.RowRange(0, 20).SaveNPY("D.npy"))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(50 << 20))
	for name, change := range map[string]func(){
		"truncated": func() { testkit.Check(t, os.Truncate("rows.npy", 4096)) },
		"rewritten": func() {
			file := testkit.Must(os.OpenFile("rows.npy", os.O_WRONLY, 0))
			testkit.Must(file.WriteAt(make([]byte, 4096), 1<<24))
			testkit.Check(t, file.Close())
		},
	} {
		for stage, line := range map[string]string{"coding": "encode rows.npy --dictionary D.npy -o out.npz", "learning": "learn rows.npy --atoms 20 --batches 3 -o out.npy"} {
			for _, threads := range []string{"1", "2"} {
				testkit.Check(t, rows.SaveNPY("rows.npy"))
				testkit.Check(t, os.Chtimes("rows.npy", time.Time{}, time.Now().Add(-time.Minute)))
				stderr := &meddler{stage: stage, act: change}
				status := execute(t.Context(), strings.Fields(line+" --threads "+threads), nil, io.Discard, stderr)
				if left := contents("out*"); status != 1 || len(left) > 0 {
					t.Fatalf("%s, %s: status %d, and %d outputs\n%s", line, name, status, len(left), stderr)
				}
				testkit.WantText(t, stderr.String(), "rows.npy: the file changed")
			}
		}
	}
}

func TestAlignRefusesWhatCannotFit(t *testing.T) {
	t.Chdir(t.TempDir())
	set := vectors.Set{Rows: testkit.UnitRows(testkit.Rand(1), 10_000, 200)}
	for i := range set.Rows.Rows {
		set.Words = append(set.Words, strconv.Itoa(i))
	}
	testkit.Check(t, set.Save(t.Context(), "x.npy", vectors.NPY, 1))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(20e6)) // each language takes 8 MB
	const line = "align --source en --targets es --vectors en=x.npy --vectors es=x.npy -o m"
	fail(t, 1, line, "mapping es needs about 24.0 MB of memory", "--max-words")
	succeed(t, line+" --max-words 1000")
}
