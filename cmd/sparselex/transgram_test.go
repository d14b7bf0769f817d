package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sparselex/sparselex/internal/testing/testkit"
)

const brief = " --dim 32 --epochs 10 --sample 0 --threads 1"

// nextWord gives each word its own company.
func nextWord(rng *rand.Rand, word int) int { return (7*word + []int{1, 12, 30}[rng.IntN(3)]) % 41 }

// inParallelText moves the test into a new folder with LANG.txt and LANG-en.txt for en, es, de and fr.
// The words are LANG0 to LANG40, and equal numbers are translations.
func inParallelText(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, language := range []string{"en", "es", "de", "fr"} {
		var text, lexicon strings.Builder
		rng, word := testkit.Rand(1), 0
		for i := range 9000 {
			word = nextWord(rng, word)
			fmt.Fprintf(&text, "%s%d%s", language, word, []string{" ", ", ", ".\n"}[i%3])
		}
		for i := range 41 {
			fmt.Fprintf(&lexicon, "%s%d en%d\n", language, i, i)
		}
		write(t, language+".txt", text.String())
		write(t, language+"-en.txt", lexicon.String())
	}
}

func precision(t *testing.T, line, language string) float64 {
	t.Helper()
	return succeed(t, "eval translation --json "+line).number("languages." + language + ".p_at_1")
}

func TestTransgramFromTextToCodes(t *testing.T) {
	inParallelText(t)
	write(t, "more.txt", "de1 de2\n")
	result := succeed(t, "transgram --json --pivot en --targets es,de --parallel {side}.txt --pairs es-de --mono de=more.txt -o m"+brief)
	testkit.WantNear(t, "the pivot's tokens", result.number("languages.en.tokens"), 9000, 0)
	testkit.WantNear(t, "the tokens with --mono", result.number("languages.de.tokens"), 9002, 0)
	before := content("m/en.vectors.npy")
	succeed(t, "add m --targets fr --parallel {side}.txt --threads 1")
	if content("m/en.vectors.npy") != before {
		t.Error("adding a language changed the pivot")
	}
	for _, language := range []string{"es", "de", "fr"} {
		testkit.WantNear(t, "P@1", precision(t, "m --lexicon {lang}-en.txt", language), 100, 5)
	}
	testkit.WantText(t, succeed(t, "nearest m es:es3 - de:de3 + fr:fr7 --to en --top 1").stdout, "en7")
	fail(t, 1, "nearest m es:ess3", "did you mean", "es3")
	succeed(t, "mamus --from m -o sparse --atoms 40 --batches 5")
	testkit.WantNear(t, "P@1 of the codes", precision(t, "sparse --lexicon {lang}-en.txt", "fr"), 100, 10)
}

func TestTransgramReadsEuroparlsLayout(t *testing.T) {
	inParallelText(t)
	for _, name := range []string{"es-en.es", "es-en.en", "de-en.de", "de-en.en"} {
		write(t, name, content(name[6:]+".txt"))
	}
	succeed(t, "transgram --pivot en --targets es,de --parallel {lang}-en.{side} -o m"+brief)
	testkit.WantNear(t, "P@1", precision(t, "m --lexicon de=de-en.txt", "de"), 100, 5)
	fail(t, 1, "transgram --pivot en --targets es,fr --parallel {lang}-en.{side} -o n", "fr-en.fr", "fr-en.en")
}

func TestTrainWritesVectorsThatMamusReads(t *testing.T) {
	inParallelText(t)
	succeed(t, "train en.txt -o en.vec --model cbow --subwords"+brief)
	testkit.WantNear(t, "words", succeed(t, "mamus --json --source en -o m"+small).number("languages.en.words"), 41, 0)
}

func TestHogwildOnTheBible(t *testing.T) {
	data, path := testkit.Data(t, ""), filepath.Join(t.TempDir(), "model")
	succeed(t, "transgram --preset paper --pivot en --targets es --parallel "+data+"/bible/{side}.txt.gz -o "+path)
	testkit.WantNear(t, "P@1", precision(t, path+" --lexicon es="+data+"/lexicons/es-en.train.txt.gz", "es"), 58, 5)
}

// writeLongLines writes LANG.txt as lines of 40 to 79 words, so that each holds most of the vocabulary.
func writeLongLines(t *testing.T, language string, skipped int) {
	var text strings.Builder
	rng, word := testkit.Rand(2), 0
	for line := range 100 + skipped {
		for range 40 + rng.IntN(40) {
			word = nextWord(rng, word)
			fmt.Fprintf(&text, "%s%d ", language, word)
		}
		if text.WriteString("\n"); line < skipped {
			text.Reset()
		}
	}
	write(t, language+".txt", text.String())
}

func TestTransgramPresetUsesPlaces(t *testing.T) {
	inParallelText(t)
	for _, language := range []string{"en", "es", "fr"} {
		writeLongLines(t, language, 0)
	}
	const line = "transgram --pivot en --targets es --parallel {side}.txt --sample 0 --threads 1"
	succeed(t, line+" --dim 48 --preset paper -o paper")
	succeed(t, line+" --dim 48 --diagonal 0 --links 0 --epochs 5 -o overridden")
	wantSameArrays(t, "paper", "overridden")
	succeed(t, line+" --dim 48 --links 0 --epochs 5 -o m")
	fail(t, 1, line+" --dim 48 --preset paper -o m --resume", "--diagonal was 8")
	fail(t, 2, line+" --diagonal 33 -o n", "diagonal", "32")
	succeed(t, "add m --targets fr --parallel {side}.txt --threads 1")
	testkit.WantNear(t, "languages that record the weights", float64(strings.Count(content("m/model.json"), `"diagonal": 8`)), 3, 0)
	paper := precision(t, "paper --lexicon es=es-en.txt", "es")
	for _, language := range []string{"es", "fr"} {
		if got := precision(t, "m --lexicon {lang}-en.txt", language); got < 95 || got < paper+20 {
			t.Errorf("%s: P@1 is %g, and %g without the preset", language, got, paper)
		}
	}
}

func TestTransgramWarnsOfShiftedFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	writeLongLines(t, "en", 0)
	writeLongLines(t, "es", 1)
	fail(t, 1, "transgram --pivot en --targets es --parallel {side}.txt --epochs 1 --threads 1 -o m", "en.txt and es.txt seem shifted", "n-1", "m is written")
}

func TestOneFileGivesWhatTwoDo(t *testing.T) {
	inParallelText(t)
	var table, records strings.Builder
	english := strings.Split(content("en.txt"), "\n")
	for i, line := range strings.Split(strings.TrimSpace(content("es.txt")), "\n") {
		fmt.Fprintf(&table, "%s\t&quot;%s\n", line, english[i])
		fmt.Fprintf(&records, `{"translation": {"en": %q, "es-MX": %q}}`+"\n", english[i], line)
	}
	write(t, "es-en.tsv", table.String())
	write(t, "pairs", table.String())
	write(t, "all.jsonl", records.String())
	const line = "transgram --pivot en --targets es --dim 8 --epochs 1 --threads 1 --force --parallel "
	succeed(t, line+"{side}.txt -o two")
	for _, text := range []string{"es-en.tsv", "{lang}-en.tsv", "es=es-en.tsv", "es=es-en.tsv --parallel de.txt", "pairs --columns {lang},en", "all.jsonl", "es=all.jsonl --parallel en=en.txt"} {
		succeed(t, line+text+" -o one")
		wantSameArrays(t, "two", "one")
	}
	fail(t, 1, line+"pairs -o one", "pairs:1:", "--columns")
}
