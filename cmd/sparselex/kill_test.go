package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/model"
)

var kills = flag.Int("kills", 3, "how often to kill each command")

// TestMain lets tests run the test binary as sparselex.
func TestMain(m *testing.M) {
	if os.Getenv("BE_SPARSELEX") != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

func subprocess(t *testing.T, line string) (*exec.Cmd, *strings.Builder) {
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), testkit.Must(os.Executable()), strings.Fields(line)...)
	command.Env, command.Stderr = append(os.Environ(), "BE_SPARSELEX=1", "SPARSELEX_CHECKPOINT_EVERY=10ms"), &stderr
	return command, &stderr
}

func start(t *testing.T, line string) (*exec.Cmd, *strings.Builder) {
	command, stderr := subprocess(t, line)
	testkit.Check(t, command.Start())
	return command, stderr
}

// interrupt reports whether the signal stopped the command before it could finish.
func interrupt(t *testing.T, line string, after time.Duration, signal os.Signal) bool {
	t.Helper()
	command, stderr := start(t, line)
	defer time.AfterFunc(after, func() { _ = command.Process.Signal(signal) }).Stop()
	_ = command.Wait()
	status := command.ProcessState.ExitCode()
	if status != 0 && status != -1 && !strings.Contains(stderr.String(), "interrupted;") {
		t.Fatalf("%s: exit status %d\n%s", line, status, stderr)
	}
	return status != 0
}

func writeParallelSample(t *testing.T) {
	rng := testkit.Rand(1)
	var en, es strings.Builder
	for i := range 100_000 {
		word, gap := rng.IntN(1+rng.IntN(300)), " "
		if i%10 == 9 {
			gap = "\n"
		}
		fmt.Fprint(&en, "e", word, gap)
		fmt.Fprint(&es, "s", word, gap)
	}
	write(t, "en.txt", en.String())
	write(t, "es.txt", es.String())
}

func wantWhole(t *testing.T, path string) *model.Model {
	t.Helper()
	m, err := model.Open(path)
	testkit.Check(t, err)
	testkit.Check(t, m.Verify())
	return m
}

func TestKilledRunsResumeToTheSameBytes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no signals")
	}
	inSample(t)
	writeParallelSample(t)
	rng := testkit.Rand(7)
	const coupled = " --atoms 40 --lambda 0.1 --iterations 25 --tolerance 0 --vectors {lang}.vec --lexicon {lang}-en.txt --source en"
	for _, job := range []struct{ line, extension string }{
		{"learn en.vec --atoms 40 --batches 150", ".npy"},
		{"mamus --atoms 40 --batches 100" + sampleInputs, ""},
		{"multisparse --targets es,de" + coupled, ""},
		{"bisparse --targets es" + coupled, ""},
		{"train en.txt --dim 16 --epochs 10 --threads 1", ".vec"},
		{"transgram --pivot en --targets es --parallel {side}.txt --dim 16 --epochs 5 --threads 1", ""},
	} {
		name := strings.Fields(job.line)[0]
		unbroken, output, began := name+"-unbroken"+job.extension, name+job.extension, time.Now()
		interrupt(t, job.line+" -o "+unbroken, time.Hour, os.Kill)
		whole := time.Since(began)
		wantUnbroken := func() {
			if job.extension == "" {
				wantWhole(t, output)
				wantSameArrays(t, output, unbroken)
			} else if content(output) != content(unbroken) {
				t.Fatalf("%s: the output differs from an unbroken run's", name)
			}
		}
		for killed := 0; killed < *kills; {
			signal := []os.Signal{os.Kill, os.Kill, os.Kill, os.Interrupt}[rng.IntN(4)]
			if interrupt(t, job.line+" --resume -o "+output, time.Duration(rng.Float64()*0.7*float64(whole)), signal) {
				killed++
			}
			if _, err := os.Stat(output); err == nil {
				wantUnbroken()
				if interrupt(t, job.line+" -o "+output+map[string]string{"": " --force"}[job.extension], time.Duration(rng.Float64()*float64(whole)), os.Kill) {
					killed++
				}
				wantUnbroken()
				testkit.Check(t, os.RemoveAll(output))
			}
		}
		succeed(t, job.line+" --resume -o "+output)
		wantUnbroken()
		if left := contents(output + ".*partial*"); len(left) > 0 {
			t.Errorf("%s left its checkpoints behind", name)
		}
	}
}

func TestAddsAtOnceOrKilledLeaveTheModelWhole(t *testing.T) {
	inSample(t)
	rng := testkit.Rand(8)
	for range *kills {
		succeed(t, "mamus --source en -o m --force --vectors en.vec --atoms 40 --batches 2")
		const add = "add m --vectors {lang}.vec --lexicon {lang}-en.txt --targets "
		other, _ := start(t, add+"es")
		killed, _ := start(t, add+"de")
		time.Sleep(time.Duration(rng.IntN(60)) * time.Millisecond)
		_ = killed.Process.Kill()
		addedOther, addedKilled := other.Wait() == nil, killed.Wait() == nil
		if m := wantWhole(t, "m"); addedOther && m.Languages["es"] == nil || addedKilled && m.Languages["de"] == nil {
			t.Fatalf("a language was added, but the model has only %v", m.Names())
		}
	}
}

func TestResumeRefusesAnotherRun(t *testing.T) {
	inSample(t)
	const line = "mamus --atoms 40 --batches 1000000 -o m --resume" + sampleInputs
	command, _ := start(t, line)
	for tries := 0; len(contents("m.partial/checkpoint.npz")) == 0; tries++ {
		if tries == 4000 {
			t.Fatal("no checkpoint was written")
		}
		time.Sleep(5 * time.Millisecond)
	}
	testkit.Check(t, command.Process.Kill())
	_ = command.Wait()
	fail(t, 1, line+" --lambda 0.2", "--lambda", "0.1", "0.2")
	write(t, "es-en.txt", content("es-en.txt")+"x y\n")
	fail(t, 1, line, "lexicon")

	succeed(t, "mamus --source en --targets es -o done --resume"+small)
	before := contents("done/*")
	if succeed(t, "mamus --source en --targets es -o done --resume"+small); !maps.Equal(before, contents("done/*")) {
		t.Error("resuming a finished model changed it")
	}
}

func TestAFormat1CheckpointResumes(t *testing.T) {
	stored := testkit.Must(filepath.Abs("../../model/testdata/format1"))
	t.Chdir(t.TempDir())
	write(t, "en.vec", content(stored+"/en.vec"))
	testkit.Check(t, os.CopyFS("d.npy.partial", os.DirFS(stored+"/checkpoint")))
	testkit.WantText(t, succeed(t, "inspect d.npy.partial").stdout, "checkpoint", "--resume")
	result := succeed(t, "learn en.vec --atoms 4 --batches 20000 --batch-size 4 -o d.npy --resume")
	testkit.WantText(t, result.stderr+result.stdout, "resuming", "objective 0.1133")
}
