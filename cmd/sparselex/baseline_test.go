package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/model"
)

const sampleInputs = " --source en --targets es,de --vectors {lang}.vec --lexicon {lang}-en.txt"

func TestEveryMapAlignsTheSample(t *testing.T) {
	inSample(t)
	for _, flags := range []string{"", " --refine 2", " --map cca", " --map pinv", " --map whitened"} {
		succeed(t, "align -o m --force"+sampleInputs+flags)
		if got := succeed(t, "eval translation m --lexicon {lang}-en.txt --json").number("languages.es.p_at_1"); got < 95 {
			t.Errorf("align%s: P@1 is %v", flags, got)
		}
	}
}

func TestMulticlusterGivesTranslationsOneVector(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "en.txt", strings.Repeat("the dog barks\nthe hound sleeps\n", 20))
	write(t, "es.txt", strings.Repeat("el perro ladra\n", 20))
	write(t, "es-en.txt", "Perro dog\nperro hound\ngato cat\n")
	const line = "multicluster --source en --targets es --mono {lang}.txt --lexicon {lang}-en.txt --dim 8 --force -o m"
	succeed(t, line)
	m := testkit.Must(model.Open("m"))
	row := func(language, word string) string {
		return fmt.Sprint(testkit.Must(m.Vectors(language)).Row(slices.Index(testkit.Must(m.Words(language)), word)))
	}
	if row("es", "perro") != row("en", "dog") || row("en", "hound") != row("en", "dog") || row("es", "el") == row("en", "the") || len(testkit.Must(m.Words("es"))) != 3 {
		t.Error("the clusters are not those of the lexicon")
	}
	write(t, "es-en.txt", "dog perro\n")
	fail(t, 1, line, "put the es word first")
}

func TestPaperLambdaOnUnitRowsGetsASuggestion(t *testing.T) {
	inSample(t)
	fail(t, 1, "multisparse --preprocess unit --atoms 40 -o m"+sampleInputs, "empty", "--lambda")
}

func TestReportKeepsWordsAsText(t *testing.T) {
	inSample(t)
	lines := strings.Split(content("en.vec"), "\n")
	_, values, _ := strings.Cut(lines[1], " ")
	lines[1] = "</script><script>alert(1)</script> " + values
	write(t, "en.vec", strings.Join(lines, "\n"))
	succeed(t, "mamus --source en --targets es -o m"+small)
	write(t, "result.json", succeed(t, "eval translation m --lexicon es-en.txt --json").stdout)
	succeed(t, "report m --top 1000 --results result.json --sweep 0.1,0.3 -o r.html")
	page := content("r.html")
	testkit.WantText(t, page, `\u003c/script\u003e\u003cscript\u003ealert(1)`, "Evaluation: translation", "P@1", "<td>0.3<td>Spanish (es)", "Non-zeros by word frequency")
	if strings.Count(page, "<script") != 1 || strings.Contains(page, "src=") {
		t.Error("the page has a script or a resource that is not its own")
	}
	fail(t, 1, "report m --results en.vec -o r.html", "en.vec", "eval --json")
}

func TestBlendedPresetKeepsTheDensePrecision(t *testing.T) {
	data := filepath.Dir(testkit.Data(t, "README.md"))
	t.Chdir(t.TempDir())
	built := succeed(t, "mamus --preset aligned --source en --targets es,da,it -o m --json --vectors "+data+"/vectors/bible.{lang}.vec.gz --lexicon "+data+"/lexicons/{lang}-en.train.txt.gz")
	mean := map[string]float64{}
	for _, space := range []string{"dense", "codes"} {
		scores := succeed(t, "eval translation m --json --space "+space+" --lexicon "+data+"/lexicons/{lang}-en.test.txt.gz")
		for _, language := range []string{"es", "da", "it"} {
			mean[space] += scores.number("languages."+language+".p_at_1") / 3
			testkit.WantNear(t, "non-zeros", built.number("languages."+language+".nonzeros"), 48, 2)
		}
	}
	var uses []int
	total, top := 0, 0
	for _, atom := range testkit.Must(testkit.Must(model.Open("m")).TopWords(1)) {
		uses = append(uses, -atom.Uses)
	}
	for rank, use := range slices.Sorted(slices.Values(uses)) {
		if total -= use; rank < 200 {
			top = total
		}
	}
	if t.Log(mean, top, total); mean["codes"] < 0.95*mean["dense"] || mean["codes"] < 33 || 2*top > total {
		t.Errorf("P@1 is %v, and 200 atoms hold %d of %d non-zeros", mean, top, total)
	}
}
