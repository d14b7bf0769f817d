package main

import (
	"context"
	"encoding/json"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/internal/testing/testkit"
)

var recordInto = flag.String("record-release", "", "the folder in which to record this source as a release")

const (
	releasePairs    = " --source en --targets es --vectors {lang}.vec --lexicon {lang}-en.txt"
	releaseLearning = " --atoms 6 --batches 40 --batch-size 8"
	releaseCoupling = " --atoms 6 --lambda 0.1 --iterations 30 --tolerance 0"
	releaseTraining = " --dim 4 --min-count 1 --sample 0"
	releaseParallel = " --pivot en --targets es --parallel {side}.txt" + releaseTraining
	releaseClusters = " --source en --targets es --mono {lang}.txt --lexicon {lang}-en.txt" + releaseTraining
)

// releaseBuilds write one model of each method, named after it.
var releaseBuilds = []string{
	"mamus" + releasePairs + releaseLearning,
	"multisparse" + releasePairs + releaseCoupling,
	"bisparse" + releasePairs + releaseCoupling,
	"align" + releasePairs,
	"transgram" + releaseParallel,
	"multicluster" + releaseClusters,
}

// releaseCalls follow the builds, and should reach every key that a command can print.
var releaseCalls = []string{
	"info",
	"demo -o sample",
	"mamus --preset aligned --refine 1 --nonzeros 2 --max-words 20 --max-pairs 18 -o preset" + releasePairs + releaseLearning,
	"align --map cca -o cca" + releasePairs,
	"transgram --subwords --buckets 50 --mono {lang}.txt -o subwords" + releaseParallel,
	"mamus --from transgram -o coded" + releaseLearning,
	"add mamus --targets de --vectors de.vec --lexicon de-en.txt",
	"add transgram --targets de --parallel {side}.txt",
	"mamus-script --source-embedding en.vec --target-embedding es.vec --target-lang-id es --dictionary-file es-en.txt --K 6 --out-path script.txt",
	"compare --test {lang}-en.txt --atoms 6 --batches 2 --iterations 3 --rival-lambda 0.1" + releasePairs,
	"translate mamus es:es1 --to en",
	"nearest mamus es:es1 --to en",
	"atoms mamus",
	"atoms mamus es:es1",
	"eval translation mamus --lexicon es=es-en.txt > translation.json",
	"eval qvec mamus --oracle en=senses.txt",
	"eval similarity mamus --pairs en=ratings.txt",
	"eval classify mamus --train en=topics.tsv --test en=topics.tsv",
	"eval nli mamus --train en=nli.tsv --test en=nli.tsv",
	"eval parse mamus --train en=trees.conllu --test en=trees.conllu",
	"report mamus --results translation.json -o report.html",
	"export mamus -o exported.txt",
	"train en.txt -o trained.vec" + releaseTraining,
	"learn en.vec -o atoms.npy" + releaseLearning,
	"learn en.vec -o atoms.npy --resume" + releaseLearning,
	"encode en.vec --dictionary atoms.npy -o codes.npz",
	"learn en.vec --model learned" + releaseLearning,
	"encode es.vec --model mamus --language es -o new.npz",
	"encode es.vec --model align --language es -o mapped.npy",
	"induce mamus --from es -o induced.txt",
	"convert en.vec -o en.bin",
	"inspect mamus",
	"inspect en.vec",
	"inspect codes.npz",
	"inspect es-en.txt --as lexicon",
	"inspect en.txt --as corpus",
	"inspect checkpoints/learn.npy.partial",
}

var releaseFailures = []string{"translate mamus es:es1 es:absent --to en", "inspect absent.vec"}

var releaseStops = []stoppedRun{
	{"learn en.vec" + releaseLearning, "learn.npy"},
	{"train en.txt --epochs 200" + releaseTraining, "train.vec"},
	{"mamus" + releasePairs + releaseLearning, "mamus"},
	{"mamus --preset aligned --nonzeros 2" + releasePairs + releaseLearning, "aligned"},
	{"learn listed-en.npy --solver omp --nonzeros 2 --signed" + releaseLearning, "greedy.npy"},
	{"learn en.vec --solver omp --nonzeros 2 --signed" + releaseLearning + " --model", "greedy"},
	{"learn listed-en.npy --initial start.npy --weights weights.npy --batches 40 --batch-size 8 --model", "named"},
	{"mamus --source en --targets es --vectors listed-{lang}.npy --lexicon {lang}-en.txt" + releaseLearning, "listed"},
	{"multisparse" + releasePairs + releaseCoupling, "multisparse"},
	{"bisparse" + releasePairs + releaseCoupling, "bisparse"},
	{"transgram --epochs 200" + releaseParallel, "transgram"},
	{"multicluster --epochs 200" + releaseClusters, "multicluster"},
}

func TestRecordRelease(t *testing.T) {
	if *recordInto == "" {
		t.Skip("only .ci/record-release runs this")
	}
	inReleaseInputs(t)
	keep := func(from, to string) { testkit.Check(t, os.CopyFS(filepath.Join(*recordInto, to), os.DirFS(from))) }
	for _, run := range releaseStops {
		t.Run(run.Output, func(t *testing.T) { stopMidway(t, run) })
	}
	keep("checkpoints", "checkpoints")
	recordLines(t, "checkpoints.jsonl", releaseStops)

	var calls []recordedCall
	var answers []recordedAnswer
	for _, line := range releaseBuilds {
		method := strings.Fields(line)[0]
		calls = append(calls, observe(t, line+" -o "+method, 0))
		keep(method, "models/"+method)
		answers = append(answers, ask(t, "translate "+method+" es:es1 es:es14 --to en --top 3"))
	}
	for _, line := range releaseCalls {
		calls = append(calls, observe(t, line, 0))
	}
	for _, line := range releaseFailures {
		calls = append(calls, observe(t, line, 1))
	}
	recordLines(t, "calls.jsonl", calls)
	recordLines(t, "answers.jsonl", answers)
}

func recordLines[T any](t *testing.T, name string, records []T) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for _, record := range records {
		testkit.Check(t, encoder.Encode(record))
	}
	write(t, filepath.Join(*recordInto, name), text.String())
}

// stopMidway interrupts a run once it has saved its state a few times, and moves what it leaves into the folder checkpoints.
func stopMidway(t *testing.T, run stoppedRun) {
	t.Setenv(checkpoint.IntervalVariable, "0s")
	partial := run.Output + ".partial"
	awaited := partial + "/checkpoint.npz"
	if run.Output == "multisparse" { // so that one checkpoint has a finished language
		awaited = partial + "/en.codes.npz"
	}
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		for saves, last := 0, ""; saves < 4 && ctx.Err() == nil; time.Sleep(100 * time.Microsecond) {
			state := contents(partial + "/checkpoint.npz")["checkpoint.npz"]
			if state != last && len(contents(awaited)) > 0 {
				saves, last = saves+1, state
			}
		}
		interrupt()
	}()
	if status := execute(ctx, strings.Fields(run.command()), nil, io.Discard, os.Stderr); status != 1 {
		t.Fatalf("exit status %d; if it finished too soon, record again", status)
	}
	testkit.Check(t, os.MkdirAll("checkpoints", 0o777))
	testkit.Check(t, os.Rename(partial, filepath.Join("checkpoints", partial)))
}
