package transgram_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sparselex/sparselex/eval"
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/mamus"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/sgd"
	"github.com/sparselex/sparselex/transgram"
)

// spell gives word number n of a language a stem of its own.
func spell(language string, n uint64) string {
	stem := []byte(language)
	for rng := testkit.Rand(n<<8 + uint64(language[1])); len(stem) < 8; {
		stem = append(stem, byte('a'+rng.IntN(26)))
	}
	return string(stem)
}

const vocabulary = 150

// prose draws sentences by Zipf's law. One seed gives translations.
func prose(language string, seed uint64, lines, length int) sgd.Text {
	text, rng := sgd.Text{Language: language}, testkit.Rand(seed)
	zipf := rand.NewZipf(rng, 1.1, 10, vocabulary-1)
	for range lines {
		words := make([]string, length)
		for i := range words {
			words[i] = spell(language, zipf.Uint64())
		}
		text.Sentences = append(text.Sentences, strings.Join(words, " "))
	}
	return text
}

func pairs(texts ...sgd.Text) (c sgd.Corpus) {
	for pair := range slices.Chunk(texts, 2) {
		c.Pairs = append(c.Pairs, [2]sgd.Text(pair))
	}
	return c
}

func quick(warnings *string) transgram.Options {
	opts := transgram.DefaultOptions()
	opts.Dim, opts.Epochs, opts.Threads, opts.Sample = 32, 1, 1, 0.01
	opts.Warn = func(message string) { *warnings += message + "\n" }
	return opts
}

// precision is the share of the words that the model has, with some ending, whose nearest word is their translation.
func precision(t *testing.T, m *model.Model, from, to, ending string) float64 {
	var right, asked float64
	words := append(testkit.Must(m.Words(from)), testkit.Must(m.Words(to))...)
	for n := range uint64(vocabulary) {
		if slices.Contains(words, spell(from, n)) && slices.Contains(words, spell(to, n)) {
			nearest := testkit.Must(m.Translate(t.Context(), from, spell(from, n)+ending, to, model.DefaultQueryOptions()))
			if asked++; nearest[0].Word == spell(to, n) {
				right++
			}
		}
	}
	return right / asked
}

func coded(t *testing.T, path string, m *model.Model) *model.Model {
	opts := mamus.DefaultOptions()
	opts.Solver.Atoms, opts.Solver.Batches = 100, 5
	return testkit.Must(mamus.FromAligned(t.Context(), path, m, opts))
}

// documents have one word each, which is their topic. All but a tenth of them get the ending.
func documents(t *testing.T, language, ending string) []eval.File {
	var text strings.Builder
	for i := range uint64(100) {
		fmt.Fprintf(&text, "topic%d\t%s%s\n", i%5, spell(language, i%5), strings.Repeat(ending, min(int(i/10), 1)))
	}
	return []eval.File{{Language: language, Path: testkit.File(t, language+".tsv", text.String())}}
}

func TestSmallTextsAndLongLinesNeedNoOption(t *testing.T) {
	for _, shape := range [][2]int{{300, 10}, {6, 1200}} {
		var warnings string
		corpus := pairs(prose("en", 1, shape[0], shape[1]), prose("es", 1, shape[0], shape[1]))
		m, result, err := transgram.Fit(t.Context(), "en", corpus, quick(&warnings))
		testkit.Check(t, err)
		if got := precision(t, m, "es", "en", ""); got < 0.97 || result.LongPairs > 0 {
			t.Errorf("%d lines of %d words: P@1 is %.2f, and %d pairs are too long", shape[0], shape[1], got, result.LongPairs)
		}
		if judged := m.Languages["es"].Statistics.Mapping != nil; judged != (shape[0] == 300) || judged == strings.Contains(warnings, "too few") {
			t.Errorf("%d lines: the verdict is %v, with the warnings %q", shape[0], m.Languages["es"].Statistics.Mapping, warnings)
		}
	}
}

func TestUnrelatedTextFailsEvenIfItRepeats(t *testing.T) {
	var warnings string
	english, unrelated := prose("en", 1, 300, 10), prose("de", 2, 300, 10)
	corpus := pairs(english, prose("es", 1, 300, 10), english, unrelated)
	for i := range 4 {
		text := &corpus.Pairs[i/2][i%2]
		text.Sentences = slices.Repeat(text.Sentences, 3)
	}
	m, result, err := transgram.Fit(t.Context(), "en", corpus, quick(&warnings))
	testkit.Check(t, err)
	good, bad := m.Languages["es"].Statistics.Agreement, m.Languages["de"].Statistics.Agreement
	if good.Failed || good.Share < 0.7 || !bad.Failed || result.Trials[1].Sentences != 30 {
		t.Errorf("got %v and %v, from %+v", good, bad, result.Trials)
	}
	if coded := coded(t, "", m).Languages; *coded["es"].Statistics.Agreement != *good || *coded["de"].Statistics.Agreement != *bad {
		t.Error("the codes' model has other verdicts")
	}
	if !strings.Contains(warnings, "alignment of de has probably failed") || strings.Contains(warnings, "alignment of es") {
		t.Error(warnings)
	}
}

func TestLinksReachAlongAChainAndIntoAStoredModel(t *testing.T) {
	var warnings string
	path, opts := filepath.Join(t.TempDir(), "m"), quick(&warnings)
	_, _, err := transgram.Run(t.Context(), path, "en", pairs(prose("es", 2, 200, 10), prose("de", 2, 200, 10), prose("en", 1, 200, 10), prose("es", 1, 200, 10)), opts)
	testkit.Check(t, err)
	opts.Links, opts.AddEpochs = 0, 2 // of which the model overrides the first
	m, _, err := transgram.Add(t.Context(), path, pairs(prose("en", 3, 200, 10), prose("fr", 3, 200, 10)), opts)
	testkit.Check(t, err)
	for _, language := range []string{"de", "fr"} {
		if got := precision(t, m, language, "en", ""); got < 0.9 {
			t.Errorf("%s: P@1 is %.2f", language, got)
		}
	}
	if got := *m.Languages["fr"].Settings.Training; got.Epochs != 2 || got.ScaleEpochs || got.Links != transgram.DefaultOptions().Links {
		t.Errorf("fr was trained with %+v", got)
	}
}

func TestSubwordsGiveUnseenWordsAVector(t *testing.T) {
	var warnings string
	path, opts := filepath.Join(t.TempDir(), "m"), quick(&warnings)
	opts.Subwords = true
	_, _, err := transgram.Run(t.Context(), path, "en", pairs(prose("en", 1, 300, 10), prose("fi", 1, 300, 10)), opts)
	testkit.Check(t, err)
	m := testkit.Must(model.Open(path))
	if got := precision(t, m, "fi", "en", "A"); got < 0.9 {
		t.Errorf("P@1 of inflected words is %.2f", got)
	}
	if got := precision(t, coded(t, path+"-coded", m), "fi", "en", "A"); got < 0.8 {
		t.Errorf("P@1 of their codes is %.2f", got)
	}
	for _, folder := range []string{path, path + "-coded"} {
		subject := testkit.Must(eval.Open(t.Context(), folder, eval.DefaultOptions()))
		got := testkit.Must(subject.Classify(t.Context(), documents(t, "en", ""), documents(t, "fi", "a")))["fi"]
		if got.Score < 90 || got.Coverage != 0.1 {
			t.Errorf("%s: documents of unseen words give %+v", subject.Space(), got)
		}
	}
	sentence := testkit.Must(m.TranslateTexts(t.Context(), []string{fmt.Sprint(spell("fi", 7), "a.")}, "fi", "en", model.DefaultQueryOptions()))[0]
	if sentence.Err != nil || sentence.Neighbors[0].Word != spell("en", 7) {
		t.Errorf("a sentence of one unseen word gives %v", sentence)
	}
	cosine := func(finnish, english string) float64 {
		a, b := testkit.Must(m.WordVector(t.Context(), "fi", finnish)), testkit.Must(m.WordVector(t.Context(), "en", english))
		return norm.Dot(a, b) / norm.Length(a) / norm.Length(b)
	}
	testkit.WantNear(t, "the cosine of one number", cosine("1984", "1984"), 1, 0.01)
	testkit.WantNear(t, "the cosine of two", cosine("1984", "2077"), 0, 0.5)
}
