package main

import (
	"testing"

	"github.com/sparselex/sparselex/internal/testkit"
)

func TestTheScriptsFlagsAppendWhatExportWrites(t *testing.T) {
	inSample(t)
	const script = "mamus --embedding-mode ft --source-embedding en.vec --K 30 --lda 0.2 --preproc-steps center-unit --trafo-type pinv --alphas-any --out-path out.txt"
	succeed(t, script+" --target-lang-id en")
	succeed(t, script+" --target-lang-id es --target-embedding es.vec --dictionary-file es-en.txt --max-aligned-words -1")
	succeed(t, "mamus --source en --targets es --vectors {lang}.vec --lexicon es-en.txt --atoms 30 --lambda 0.2 --preprocess center,unit --map pinv --signed -o m")
	if succeed(t, "export m -o want.txt"); content("out.txt") != content("want.txt") {
		t.Error("two calls of the script differ from the model's export")
	}
	testkit.WantText(t, succeed(t, script+" --target-lang-id es --target-embedding es.vec --dictionary-file es-en.txt --max-aligned-words 7").stderr, " 7 ")
	fail(t, 1, script+" --target-embedding es.vec --dictionary-file none.txt", "none.txt")
	succeed(t, script+" --target-embedding en.vec --dictionary-file none.txt --dictionary-fallback")
}
