package main

import (
	"os"
	"testing"

	"github.com/sparselex/sparselex/internal/testkit"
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
