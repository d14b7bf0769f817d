package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/vectors"
)

func TestTranslate(t *testing.T) {
	inSample(t)
	succeed(t, "mamus --source en --targets es,de -o m"+small)
	for line, want := range map[string]string{
		"es:rey": "king", "es:Rey --metric csls": "king", "es:rey --to de --space codes": "könig", "king --from en --to es": "rey", "en:king": "könig",
	} {
		if got := succeed(t, "translate m --json "+line).field("results.0.neighbors.0.word"); got != want {
			t.Errorf("%s: got %v, want %s", line, got, want)
		}
	}
	result := piped(t, "\ufeffes:perro\r\n\nes:pero\nde:fluss", 1, "translate m --top 1")
	testkit.WantText(t, result.stdout, "dog", "river")
	testkit.WantText(t, result.stderr, `no word "pero"`, `did you mean "perro"`)
	fail(t, 1, "translate m fr:roi", "en, de, es")
	fail(t, 2, "translate m rey", "--from")
}

func TestNearestSolvesAnAnalogy(t *testing.T) {
	inSample(t)
	write(t, "x.vec", "man 1 0 0\nwoman 0 1 0\nking 1 0 1\nqueen 0 1 1\nthrone 0 0 1\n")
	succeed(t, "mamus --source en --targets es -o m --vectors en=x.vec --vectors es=x.vec --atoms 3")
	if got := piped(t, "es:king - en:man + en:woman", 0, "nearest m --json").field("results.0.neighbors.0.word"); got != "queen" {
		t.Errorf("got %v", got)
	}
	fail(t, 2, "nearest m es:king - - en:man", "cannot read")
}

func TestLabelsCanBeNamedAndShowTheirEnds(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "rows.txt", "1 0 0\n0.9 0.1 0\n0 1 0\n0 0.9 0.1\n0 0 -1\n0.1 0 -0.9\n")
	write(t, "labels.json", `["cat", " cat", "a - b: c", "", "x\ny", "cat"]`)
	testkit.Check(t, matrix.FromRows([]float32{1, 0, 0}, []float32{0, 1, 0}, []float32{0, 0, 1}).SaveNPY("D.npy"))
	write(t, "D.words.txt", "pets\nsums and signs\nlines\n")
	succeed(t, "learn rows.txt --words labels.json --dictionary D.npy --signed --lambda 0.01 --model m")
	for query, want := range map[string]string{"cat": `" cat"`, " cat": "  cat  ", "a - b: c": `""`, `""`: `"a - b: c"`, "cat#2": `"x\ny"`, `x\ny`: "  cat  "} {
		for _, command := range []string{"nearest", "translate"} {
			testkit.WantText(t, piped(t, query+"\n", 0, command+" m --top 1").stdout, want)
		}
	}
	var shown strings.Builder
	execute(t.Context(), []string{"nearest", "m", "--top=1", " cat", "+", "a - b: c", "-", ""}, nil, &shown, &shown)
	testkit.WantText(t, shown.String(), `" cat" + "a - b: c" - ""  data      cat`)
	testkit.WantText(t, succeed(t, "atoms m --top 2").stdout, "pets", `cat@0 " cat"`, `"sums and signs"`, `"a - b: c" ""`)
	testkit.WantText(t, succeed(t, "atoms m cat#2").stdout, "lines  -0.890", `"x\ny" cat@5`)
	if got := succeed(t, "atoms m cat --json").field("atoms.0.name"); got != "pets" {
		t.Errorf("the atom's name is %v", got)
	}
}

func TestAtomsAndExportAgreeWithTheCodes(t *testing.T) {
	inSample(t)
	succeed(t, "mamus --source en --targets es -o m"+small)
	code := make([]float32, 40)
	testkit.Must(matrix.LoadNPZ("m/es.codes.npz")).Expand(code, 0)
	heaviest := succeed(t, "atoms m es:perro --top 120 --json")
	if int(heaviest.number("atoms.0.atom")) != slices.Index(code, slices.Max(code)) {
		t.Errorf("the code is %v, but the first atom is %v", code, heaviest.field("atoms.0.atom"))
	}
	testkit.WantText(t, succeed(t, "atoms m --top 120").stdout, "perro", "dog")

	succeed(t, "export m --format mamus -o codes.txt")
	codes := testkit.Must(vectors.Read(t.Context(), "codes.txt", vectors.DefaultReadOptions()))
	if !strings.HasPrefix(content("codes.txt"), "en:dog ") || codes.Words[120] != "es:perro" || !slices.Equal(codes.Rows.Row(120), code) {
		t.Errorf("row 120 is %s %v", codes.Words[120], codes.Rows.Row(120))
	}
	succeed(t, "export m --format word2vec --languages es -o es.txt")
	succeed(t, "convert m/es.vectors.npy -o "+"direct.npy")
	succeed(t, "convert es.txt -o exported.npy")
	if content("direct.npy") != content("exported.npy") || content("exported.words.txt") != content("m/es.words.txt") {
		t.Error("the exported vectors differ from the model's")
	}
}
