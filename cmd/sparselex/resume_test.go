package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/internal/testing/testkit"
)

func TestResumeCallsOnlyItsOwnOutputComplete(t *testing.T) {
	inParallelText(t)
	for _, c := range []struct{ line, output, otherInput, otherSetting, setting string }{
		{"train en.txt --dim 8 --epochs 1", "v.vec", "train es.txt --dim 8 --epochs 1", "train en.txt --dim 9 --epochs 1", "--dim was 8"},
		{"train es.txt --dim 8 --epochs 1", "w.npy", "train en.txt --dim 8 --epochs 1", "train es.txt --dim 8 --epochs 2", "--epochs was 1"},
		{"learn v.vec --atoms 4 --batches 1", "d.npy", "learn w.npy --atoms 4 --batches 1", "learn v.vec --atoms 5 --batches 1", "--atoms was 4"},
	} {
		resume := " --resume -o " + c.output
		succeed(t, c.line+" -o "+c.output)
		if succeed(t, c.line+resume+" --json").field("complete") != true {
			t.Errorf("%s: the finished run was repeated", c.line)
		}
		refuse(t, c.otherInput+resume, "cannot resume "+c.output, "crc32c")
		refuse(t, c.otherSetting+resume, c.setting)
		whole := content(c.output)
		write(t, c.output, whole[:50])
		refuse(t, c.line+resume, "the output was")
		testkit.Check(t, os.Remove("."+c.output+".sparselex"))
		refuse(t, c.line+resume, "which command wrote it")
		write(t, c.output, whole)
	}
}

func TestResumeNoticesChangedSideFiles(t *testing.T) {
	inSample(t)
	succeed(t, "convert en.vec -o en.npy")
	succeed(t, "convert es.vec -o es.npy")
	succeed(t, "learn en.npy --atoms 3 --batches 1 -o D.npy")
	write(t, "D.words.txt", "a\nb\nc\n")
	const pair = " --source en --targets es --vectors {lang}.npy --lexicon {lang}-en.txt"
	for _, c := range []struct{ line, list, name string }{
		{"mamus --dictionary D.npy -o m" + pair, "es.words.txt", "the word list of es"},
		{"mamus --dictionary D.npy -o named" + pair, "D.words.txt", "--dictionary's word list"},
		{"align -o a" + pair, "en.words.txt", "the word list of en"},
		{"learn en.npy --atoms 3 --batches 1 -o E.npy", "en.words.txt", "the word list of the rows"},
		{"learn en.npy --initial D.npy --batches 1 --model l", "D.words.txt", "the list of atom names"},
	} {
		succeed(t, c.line)
		succeed(t, c.line+" --resume")
		write(t, c.list, "x"+content(c.list))
		refuse(t, c.line+" --resume", c.name+" was")
	}
}

func TestEveryFlagOfLearnIsPartOfItsRun(t *testing.T) {
	inSample(t)
	succeed(t, "learn en.vec --atoms 3 --batches 1 -o D.npy")
	run := decodeJSON[struct{ Run map[string]string }](content(".D.npy.sparselex")).Run
	const (
		harmless  = "--output --resume --force --model --language --dictionary --keep-rows" // the last five go with --model
		asFiles   = "--words --initial --weights --groups"
		asTheForm = "--max-error --max-l1 --simplex --nonzeros"
	)
	for _, flag := range kong.Must(&learnCommand{}, append(flags.Parser(), kong.NoDefaultHelp())...).Model.Flags {
		if _, found := run["--"+flag.Name]; !found && !slices.Contains(strings.Fields(harmless+" "+asFiles+" "+asTheForm), "--"+flag.Name) {
			t.Errorf("--resume would not notice a change of --%s", flag.Name)
		}
	}
}
