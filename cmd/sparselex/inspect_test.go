package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/sparselex/sparselex/internal/testing/testkit"
)

func TestInspectTellsKindsAndOddities(t *testing.T) {
	inSample(t)
	succeed(t, "mamus --source en --targets es -o m"+small)
	write(t, "odd.vec", "a 1 2\nb 0 0\na 3 4\nc\xff 1 1\n")
	write(t, "odd.csv", "perro,dog\r\nperro,dog\r\nno,no\r\n")
	write(t, "odd.txt", "In the beginning was the word\n\nand caf\xe9 too, in Latin-1")
	for path, want := range map[string][]string{
		"m":                {"model", "mamus", "[en es]"},
		"m/es.codes.npz":   {"codes", "atoms          40"},
		"m/dictionary.npy": {"vectors", "rows           40", "has words      false"},
		"odd.vec":          {"vectors", "rows           4", "repeat an earlier word", `zeros: 1, such as "b"`, `"c\xff"`},
		"odd.csv":          {"lexicon", "repeated pairs: 1", "spelled alike  1"},
		"odd.txt":          {"corpus", "lines          3", "tokens         11", `empty lines: 1, such as "line 2"`, `not UTF-8: 1, such as "line 3"`},
	} {
		testkit.WantText(t, succeed(t, "inspect "+path).stdout, want...)
	}
	write(t, "m/es.words.txt", strings.ToUpper(content("m/es.words.txt")))
	fail(t, 1, "inspect m", "es.words.txt")
}

func TestInputPastALimitIsRefused(t *testing.T) {
	inSample(t)
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	testkit.Must(zipper.Write(bytes.Repeat([]byte(" "), 4<<20)))
	testkit.Check(t, zipper.Close())
	write(t, "bomb.gz", strings.Repeat(packed.String(), 1000))
	write(t, "wide.vec", "1 2000000\na 1\n")
	fail(t, 1, "train bomb.gz -o out.vec", "bomb.gz", "unpack it")
	fail(t, 1, "inspect bomb.gz --as lexicon", "bomb.gz", "unpack it")
	fail(t, 1, "inspect bomb.gz --as vectors", "bomb.gz")
	fail(t, 1, "inspect wide.vec --as vectors", "wide.vec:1", "1048576")
}

func TestAJobThatCannotFitNamesTheFlag(t *testing.T) {
	inSample(t)
	var big, text strings.Builder
	for i := range 7000 {
		fmt.Fprint(&big, "w", i, strings.Repeat(" 1", 2000), "\n")
		fmt.Fprint(&text, "w", i, " ")
	}
	write(t, "big.vec", big.String())
	write(t, "big.txt", text.String())
	succeed(t, "convert big.vec -o big.npy")
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(40 << 20))
	fail(t, 1, "learn en.vec --atoms 200000 -o d.npy", "of memory", "--atoms")
	fail(t, 1, "multisparse --source en --vectors en.vec --atoms 200000 -o m", "of memory", "--atoms")
	fail(t, 1, "train big.txt --min-count 1 --dim 4000 -o out.vec", "of memory", "--dim")
	fail(t, 1, "mamus --source en --vectors big.vec -o m", "big.vec", "of memory", "--max-words")
	fail(t, 1, "mamus --source en --vectors big.npy -o m", "big.npy", "of memory")
	succeed(t, "mamus --source en --vectors big.vec --max-words 50 --atoms 5 --batches 1 -o m")
}
