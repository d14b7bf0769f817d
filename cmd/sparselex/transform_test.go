package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/matrix"
)

func TestEncodeWithAModelGivesItsCodes(t *testing.T) {
	inSample(t)
	succeed(t, "mamus --source en --targets es,de --preprocess unit,center,unit -o m"+small)
	if got := succeed(t, "encode es.vec --model m --language es -o es.npz"); strings.Contains(got.stderr, "warning") {
		t.Errorf("it warns: %s", got.stderr)
	}
	succeed(t, "encode es.vec --model m --language es -o mapped.npy")
	for own, stored := range map[string]string{"es.npz": "codes.npz", "es.words.txt": "words.txt", "mapped.npy": "vectors.npy"} {
		if content(own) != content("m/es."+stored) {
			t.Errorf("%s differs from the model's", own)
		}
	}
	testkit.WantText(t, succeed(t, "encode es.vec --model m --language de -o c.npz --max-words 3").stdout, "3 codes")
	write(t, "other.vec", strings.Join(relabelled("en.vec", "es.vec"), "\n"))
	testkit.WantText(t, succeed(t, "encode other.vec --model m --language es -o other.npz").stderr, "mean cosine of only", "--language")
	fail(t, 1, "encode en.vec --dictionary m/dictionary.npy -o raw.npz", "--model m", "--preprocess none")
	testkit.WantText(t, succeed(t, "encode es.vec --dictionary m/dictionary.npy --preprocess none -o raw.npz").stderr, "maps de, es", "--model m")
	if succeed(t, "encode m/es.vectors.npy --dictionary m/dictionary.npy -o stored.npz"); content("stored.npz") != content("m/es.codes.npz") {
		t.Error("the model's own vectors get other codes")
	}
	testkit.WantText(t, succeed(t, "encode es.vec --dictionary m/dictionary.npy --preprocess center -o raw.npz").stderr, "its own mean")
	fail(t, 2, "encode es.vec --model m -o c.npz", "en, de, es", "--language")
	fail(t, 2, "encode es.vec --model m --language es --lambda 0.2 -o c.npz", "leave out --lambda")
	fail(t, 2, "encode es.vec --model m --language es --signed=false -o c.npz", "leave out --signed")
	fail(t, 2, "encode es.vec -o c.npz", "--dictionary or --model")
	fail(t, 1, "encode es.vec --model m --language es -o m/es.codes.npz", "a file of the model")
}

// relabelled returns the lines of one file of vectors under the words of another.
func relabelled(rows, words string) []string {
	lines, named := strings.Split(content(rows), "\n"), strings.Split(content(words), "\n")
	for i := 1; i < len(lines)-1; i++ {
		word, _, _ := strings.Cut(named[i], " ")
		_, values, _ := strings.Cut(lines[i], " ")
		lines[i] = word + " " + values
	}
	return lines
}

func TestLearnMakesAModelOfAnyRows(t *testing.T) {
	inSample(t)
	const line = "learn en.vec --atoms 30 --batches 5 --preprocess center,unit --solver omp --nonzeros 3 --signed"
	succeed(t, line+" -o D.npy")
	made := succeed(t, line+" --json --model m")
	if content("D.npy") != content("m/dictionary.npy") || made.number("nonzeros") != 3 || made.number("variance_explained") < 0.3 {
		t.Errorf("the model has other atoms than learn alone, or these figures: %s", made.stdout)
	}
	succeed(t, "encode en.vec --model m --max-words 1 -o one.npz")
	one, all := testkit.Must(matrix.LoadNPZ("one.npz")), testkit.Must(matrix.LoadNPZ("m/data.codes.npz"))
	if !slices.Equal(one.Values, all.Values[:3]) {
		t.Errorf("alone, the first row gets %v, and among all %v", one.Values, all.Values[:3])
	}
	testkit.WantText(t, succeed(t, line+" --model m --resume").stderr, "complete already")
	fail(t, 1, line+" --model m --resume --nonzeros 4", "--nonzeros was 3")
	fail(t, 1, line+" --model m", "--force")
	succeed(t, "nearest m dog")
	succeed(t, "report m -o m.html")
	succeed(t, "add m --targets es --vectors es=es.vec --lexicon es=es-en.txt")
	if got := succeed(t, "translate m es:perro --space codes --json").field("results.0.neighbors.0.word"); got != "dog" {
		t.Errorf("perro is %v", got)
	}
	fail(t, 2, "learn en.vec", "--model")
	fail(t, 1, "atoms D.npy", "learn --model")
}

func TestAtomsTakeTheirNamesFromTheDictionarysList(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.Check(t, matrix.FromRows([]float32{1, 0}, []float32{0, 1}).SaveNPY("D.npy"))
	write(t, "D.words.txt", "east\nnorth of here\n")
	write(t, "rows.csv", "0.5,2.5\n1.5,0.25\n")
	for _, way := range []string{"--dictionary D.npy", "--initial D.npy --batches 2"} {
		succeed(t, "learn rows.csv --force --model m "+way)
		if got := succeed(t, "atoms m 0 --json").field("atoms.0.name"); got != "north of here" {
			t.Errorf("%s: the heaviest atom of row 0 is %v", way, got)
		}
	}
	testkit.Check(t, os.WriteFile("D.words.txt", []byte("east\n"), 0o666))
	fail(t, 1, "learn rows.csv --force --model m --dictionary D.npy", "D.words.txt has 1 names for the 2 atoms")
}

func TestTranslateTakesSentences(t *testing.T) {
	inSample(t)
	succeed(t, "mamus --source en --targets es -o m"+small)
	for _, space := range []string{"dense", "codes"} {
		found := succeed(t, "translate m --json --from es --text ¡Perro,perro,zzz! --space "+space)
		if found.field("results.0.neighbors.0.word") != "dog" || found.field("results.0.query") != "¡Perro,perro,zzz!" {
			t.Errorf("%s: %s", space, found.stdout)
		}
	}
	fail(t, 1, "translate m --from es --text zzz", `es has no word of "zzz"`)
	fail(t, 2, "translate m --text perro", "--from")
}
