package vectors_test

import (
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/vectors"
)

var (
	danish  = vectors.NewVocabulary("da", []string{"hund", "år", "Hans", "hans", "kat"})
	english = vectors.NewVocabulary("en", []string{"year", "dog", "hound", "his", "cat"})
)

func match(t *testing.T, content string, order vectors.Order) (matching *vectors.Matching, warnings []string, err error) {
	lexicon, err := vectors.ReadLexicon(testkit.File(t, "da-en.txt", content), func(message string) { warnings = append(warnings, message) })
	if err == nil {
		matching, err = lexicon.Match(danish, english, order)
	}
	return matching, warnings, err
}

func TestLexiconLayoutsGiveTheSamePairs(t *testing.T) {
	const plain = "hund dog\nhund hound\når year\nhans his\n"
	want := []vectors.Pair{{From: 0, To: 1, Weight: 1}, {From: 0, To: 2, Weight: 1}, {From: 1, To: 0, Weight: 1}, {From: 3, To: 3, Weight: 1}}
	for name, c := range map[string]struct{ content, warning string }{
		"spaces":            {plain, ""},
		"tabs and CRLF":     {strings.NewReplacer(" ", "\t", "\n", "\r\n").Replace(plain), ""},
		"bars":              {strings.ReplaceAll(plain, " ", " ||| "), ""},
		"prefixes":          {"da:hund ||| en:dog\nda:hund ||| en:hound\nda:år ||| en:year\nda:hans ||| en:his", ""},
		"swapped prefixes":  {"en:dog ||| da:hund\nen:hound ||| da:hund\nen:year ||| da:år\nen:his ||| da:hans", ""},
		"swapped":           {"dog hund\nhound hund\nyear år\nhis hans\n", ""},
		"weights":           {strings.ReplaceAll(plain, "\n", " 1.0\n"), ""},
		"CSV":               {"\ufeffDanish,English\n" + strings.ReplaceAll(plain, " ", ","), ""},
		"quoted CSV":        {`"` + strings.NewReplacer(" ", `";"`, "\n", "\"\n\"").Replace(strings.TrimSpace(plain)) + `"`, ""},
		"quoted TSV":        {`"` + strings.NewReplacer(" ", "\"\t\"", "\n", "\"\n\"").Replace(strings.TrimSpace(plain)) + `"`, ""},
		"a column of text":  {strings.NewReplacer(" ", "\t", "\n", "\ta noun, mostly\n").Replace(plain), ""},
		"a few notes":       {strings.Replace(strings.ReplaceAll(plain, " ", "\t"), "\n", "\ta note\n", 1), ""},
		"tags after spaces": {strings.ReplaceAll(plain, "\n", " NOUN\n"), ""},
		"a missing word":    {strings.NewReplacer(" ", ",", "\n", ",n\n").Replace(plain) + "kat,,cat\n", "skipped 1 lines"},
		"numbered lines":    {"\"da\"\t\"en\"\n\"1\"\t" + strings.NewReplacer(" ", "\t", "\n", "\n2\t").Replace(strings.TrimSpace(plain)), ""},
		"Windows-1252":      {plain + "\xe6ble apple\n", "da-en.txt:5: some bytes are not UTF-8"},
		"UTF-16":            {utf16(unicode.LittleEndian, plain), ""},
		"folded":            {"Hund DOG\nhund Hound\na\u030ar year\nhans his\n", ""},
		"repeated":          {plain + plain, ""},
		"other lines":       {"A Danish word list\n\n" + plain + "alene\nen kat\ta cat\n", "skipped 4 lines"},
	} {
		got, warnings, err := match(t, c.content, vectors.DetectOrder)
		if err != nil || !slices.Equal(got.Pairs, want) || len(warnings) != min(len(c.warning), 1) || got.Swapped != strings.HasPrefix(name, "swapped") {
			t.Errorf("%s: got %+v, warnings %q, error %v", name, got, warnings, err)
		}
		testkit.WantText(t, strings.Join(warnings, ""), c.warning)
	}
}

func TestWeightsAndCoverage(t *testing.T) {
	got, _, err := match(t, "kat cat 0.25\nko cow 2\n", vectors.DetectOrder)
	if err != nil || got.Coverage != 0.5 || !slices.Equal(got.Pairs, []vectors.Pair{{From: 4, To: 4, Weight: 0.25}}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestUselessLexicons(t *testing.T) {
	_, _, err := match(t, "dog hund\n", vectors.FromFirst)
	testkit.WantError(t, err, "da-en.txt", `"dog"`, `"år"`, `"year"`)
	_, _, err = match(t, "one\ntwo\n", vectors.DetectOrder)
	testkit.WantError(t, err, "da-en.txt", "no pairs")
	_, _, err = match(t, "hund,dog,1\nkat,cat,0,5\n", vectors.DetectOrder)
	testkit.WantError(t, err, "da-en.txt:2", "decimal comma")
	_, err = vectors.MatchSpellings(danish, english)
	testkit.WantError(t, err, "share no spelling")
}

func TestALexiconThatCannotFitIsRefused(t *testing.T) {
	path := testkit.File(t, "da-en.txt", strings.Repeat("hund dog\n", 400_000))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(40e6))
	_, err := vectors.ReadLexicon(path, nil)
	testkit.WantError(t, err, "da-en.txt", "only 40.0 MB")
}

func TestRealLexicons(t *testing.T) {
	for name, want := range map[string]struct {
		entries int
		one     vectors.Entry
	}{
		"lexicons/pl-en.prefixed.gz":                           {14932, vectors.Entry{Left: "legalizacji", Right: "legalizing", Weight: 1}},
		"lexicons/da-en.ammar-slice.gz":                        {3000, vectors.Entry{Left: "katteurt", Right: "catnip", Weight: 1}},
		"formats/gensim/OPUS_en_it_europarl_train_one2ten.txt": {20, vectors.Entry{Left: "one", Right: "uno", Weight: 1}},
	} {
		lexicon := testkit.Must(vectors.ReadLexicon(testkit.Data(t, name), nil))
		if len(lexicon.Entries) != want.entries || !slices.Contains(lexicon.Entries, want.one) {
			t.Errorf("%s: got %d entries, starting %v", name, len(lexicon.Entries), lexicon.Entries[0])
		}
	}
}

func TestAnEmptyLexiconSaysSo(t *testing.T) {
	_, err := vectors.ReadLexicon(testkit.File(t, "pairs", "\n"), nil)
	testkit.WantError(t, err, "holds no pairs; give each word")
}
