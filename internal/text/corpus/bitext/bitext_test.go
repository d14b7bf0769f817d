package bitext

import (
	"archive/zip"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/sparselex/sparselex/internal/testing/testkit"
)

func read(path string, side Side) (string, error) {
	text, err := Open(path, side)
	if err != nil {
		return "", err
	}
	defer text.Close()
	all, err := io.ReadAll(text)
	return string(all), err
}

// zipped takes the name and the content of each member.
func zipped(members ...string) string {
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	for i := 0; i < len(members); i += 2 {
		testkit.Must(io.WriteString(testkit.Must(archive.Create(members[i])), members[i+1]))
	}
	testkit.Must(0, archive.Close())
	return packed.String()
}

const memory = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><header srclang="en"><note>no text</note></header><body>
<tu><prop type="x">no text</prop>
  <tuv xml:lang="EN-us"><seg>the <bpt i="1">&lt;b></bpt><hi>dog</hi><ept i="1">&lt;/b></ept></seg></tuv>
  <tuv xml:lang="pt-BR"><note>no text</note><seg>o
c&#227;o</seg></tuv><tuv xml:lang="de"><seg>der Hund</seg></tuv></tu>
<tu><tuv lang="en"><seg>alone</seg></tuv></tu>
<tu><tuv xml:lang="pt_PT"><seg>um</seg></tuv><tuv xml:lang="pt"><seg><![CDATA[d'água]]></seg></tuv><tuv xml:lang="en"><seg>of<ph>{br}</ph>water</seg></tuv></tu>
</body></tmx>`

func TestEveryFormatGivesTheSameSides(t *testing.T) {
	const pt, en = "o cão\n\nd'água\n", "the dog\nalone\nof water\n"
	wide := testkit.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.Replace(memory, "UTF-8", "UTF-16", 1)))
	for _, c := range []struct{ name, content, columns string }{
		{"pt-en.tsv", "o cão\tthe dog\n\talone\nd'água\tof water\t\t", ""},
		{"news.eng-por.txt", "\ufeffthe dog ||| o cão\r\nalone |||\r\nof water ||| d'água\r\n", ""},
		{"WikiMatrix.en-pt_BR.tsv", "1.2\tthe dog\to cão\n1.1\talone\t\n1.0\tof water\td'água\n", ""},
		{"en-pt.tsv", "id\t\"pt-BR\"\tEN\n1\to cão\tthe dog\n2\t\talone\n3\td'água\tof water\n", ""},
		{"en-pt.tsv", "a.com\to cão\tthe dog\tx\nb.com\t\talone\nc.com\td'água\tof water\tx\n", "-,pt,en"},
		{"sheet.csv", "en;pt\n\"the\ndog\";o cão\nalone;\nof water;d'água\n", ""},
		{"memory", memory, ""},
		{"wide.tmx", wide, ""},
		{"train.json", `{"id": "0", "translation": {"en": "the\ndog", "pt": "o c\u00e3o"}}
			{"translation": {"en": "alone", "pt": null}}
			{"id": 2, "eng_Latn": "of water", "por_Latn": "d'água"}`, ""},
		{"en-pt.txt.zip", zipped("README", "x", "Books.en-pt.en", en, "Books.en-pt.pt_BR", pt, "Books.en-pt.ids", "1"), ""},
		{"memory.zip", zipped("LICENSE", "x", "a/b.tmx", memory), ""},
	} {
		side := Side{Language: "pt", Partner: "en"}
		if c.columns != "" {
			side.Columns = strings.Split(c.columns, ",")
		}
		path := testkit.File(t, c.name, c.content)
		for _, want := range []string{pt, en} {
			got, err := read(path, side)
			got = strings.NewReplacer(" \n", "\n", "\n ", "\n").Replace(strings.TrimPrefix(strings.ReplaceAll(got, " \n ", "\n"), " "))
			if strings.Contains(c.content, "EN\n") || strings.HasSuffix(c.name, ".csv") { // a header leaves an empty line
				want = "\n" + want
			}
			if got != want || err != nil {
				t.Errorf("%s in %s: got %q and %v", side.Language, c.name, got, err)
			}
			side.Language, side.Partner = side.Partner, side.Language
		}
	}
}

func TestOneSideIsReadWithoutItsMarkup(t *testing.T) {
	for content, want := range map[string]string{memory: "der Hund\n\n\n", `{"text": "der Hund", "url": "x"}`: "der Hund\n", "der\tHund": "der\tHund"} {
		if got := testkit.Must(read(testkit.File(t, "text", content), Side{Language: "de"})); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAHeaderCountsUnderATitle(t *testing.T) {
	for _, c := range [][3]string{
		{"pt-en.csv", "Title,\n\nen,pt\ndog,cão\n", "Title\n\ncão\n"},
		{"sheet.csv", "sep=;\nen;pt\ndog;cão\n", "\n\ncão\n"},
		{"sheet.tsv", "Title\nMade in\tMay\nen\tpt\ndog\tcão\n", "\n\n\ncão\n"},
	} {
		if got := testkit.Must(read(testkit.File(t, c[0], c[1]), Side{Language: "pt", Partner: "en"})); got != c[2] {
			t.Errorf("%s: got %q", c[0], got)
		}
	}
}

func TestVariantsOfOneLanguageAreKeptApart(t *testing.T) {
	path := testkit.File(t, "text", `{"pt": "a", "pt-BR": "b"}`+"\n"+`{"pt-BR": "c"}`+"\n"+`{"pt": "d", "pt-PT": "e"}`)
	if got := testkit.Must(read(path, Side{Language: "pt-BR", Partner: "pt"})); got != "b\nc\n\n" {
		t.Errorf("got %q", got)
	}
}

func TestFaultsGetTheirFileAndLine(t *testing.T) {
	for _, c := range [][]string{
		{"pt-en.tsv", "a\tb\n\nc\n", "pt-en.tsv:3: ", "1 columns"},
		{"pt-en.tsv", "a\tb\nc\td\te\n", "pt-en.tsv:2: ", "3 columns"},
		{"pt-en.tsv", "a\tb\rc\td\re\tf\r", "pt-en.tsv:1: ", "carriage return"},
		{"pt-en.txt", "a b\n", "pt-en.txt:1: ", "{side}"},
		{"pairs.tsv", "a\tb\n", "pairs.tsv:1: ", "Columns = pt,en"},
		{"pairs.tsv", strings.Repeat("a\tb\n", 10) + "pt\ten\n", "pairs.tsv:1: ", "Columns = pt,en"},
		{"pt-en.tsv", "a\tb\tc\n", "pt-en.tsv:1: ", "3 columns", "Columns"},
		{"pt-en.csv", "a,b\nc,\"d\"e\n", "pt-en.csv:2: ", "quotes"},
		{"a.tmx", strings.Replace(memory, "alone", "R & D", 1), "a.tmx:8: ", "XML"},
		{"a.tmx", memory[:len(memory)-20], "a.tmx:9: ", "EOF"},
		{"a.tmx", strings.Replace(memory, "UTF-8", "Shift_JIS", 1), "a.tmx:1: ", "UTF-8"},
		{"a.xlf", "<?xml version='1.0'?>\n<xliff/>", "a.xlf:2: ", "<xliff>"},
		{"a.jsonl", `{"pt": "a"}` + "\n" + `{"pt": "a`, "a.jsonl:2: ", "JSON"},
		{"a.jsonl", `{"pt": ["a"]}`, "a.jsonl:1: ", "string"},
		{"a.jsonl", `{"translation": {"es": "a", "en": "b"}}`, "a.jsonl has no text marked as pt", "en, es"},
		{"a.zip", zipped("a.en", "a", "a.es", "b"), "a.zip: ", "a.en, a.es", ".pt"},
	} {
		_, err := read(testkit.File(t, c[0], c[1]), Side{Language: "pt", Partner: "en"})
		testkit.WantError(t, err, c[2:]...)
	}
}
