package vectors_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/vectors"
)

func TestTablesAndPhrases(t *testing.T) {
	const table, words = "0.5 -1.5 2.5\n0.25 4.0 1e-1\n", "a 0.5 -1.5 2.5\nb 0.25 4.0 1e-1\n"
	rows := matrix.FromRows([]float32{0.5, -1.5, 2.5}, []float32{0.25, 4, 0.1})
	named := func(a, b string) string { return strings.NewReplacer("a ", a+" ", "b ", b+" ").Replace(words) }
	ab := []string{"a", "b"}
	for _, c := range []struct {
		content string
		words   []string
		warning string
	}{
		{table, nil, ""},
		{"2 3\n" + table, nil, ""},
		{strings.ReplaceAll(table, " ", ", "), nil, ""},
		{strings.ReplaceAll(table, " ", ","), nil, ""},
		{strings.ReplaceAll(table, " ", ";"), nil, ""},
		{strings.NewReplacer(" ", ",", "\n", ",\r\n").Replace(table), nil, ""},
		{`"` + strings.NewReplacer(" ", `","`, "\n0", "\"\n\"0", "\n", `"`).Replace(table), nil, ""},
		{strings.NewReplacer(" ", ",", "\n", "\n,,\n").Replace(table), nil, ""},
		{`"` + strings.NewReplacer(" ", "\"\t\"", "\n0", "\"\n\"0", "\n", `"`).Replace(table), nil, ""},
		{strings.ReplaceAll(table, "\n", "\r"), nil, ""},
		{"# x y z\n" + table, nil, "x.txt:1: skipped"},
		{"0 1 2\n" + table, nil, "x.txt:1: skipped"},
		{"word 0 1 2\n" + words, ab, "x.txt:1: skipped"},
		{"\n\t0\t1\t2\n" + words, ab, "x.txt:2: skipped"},
		{strings.ReplaceAll(" 0 1 2\n"+named("0", "1"), " ", ","), []string{"0", "1"}, "x.txt:1: skipped"},
		{strings.ReplaceAll(words, " ", ","), ab, ""},
		{strings.ReplaceAll(words, " ", "; "), ab, ""},
		{"2 3\n" + named("0.5", "3"), []string{"0.5", "3"}, ""},
		{named("#", "3"), []string{"#", "3"}, ""},
		{named("", "b"), []string{"", "b"}, ""},
		{"2 3\n" + named("a", " "), []string{"a", ""}, ""},
		{named("to infinity", "b"), []string{"to infinity", "b"}, ""},
		{"2 3\n" + named("to infinity", "garlic nan"), []string{"to infinity", "garlic nan"}, ""},
		{"2 3\n" + named("web 2.0 site", "route 66 east"), []string{"web 2.0 site", "route 66 east"}, ""},
	} {
		got, warnings, err := read(t, testkit.File(t, "x.txt", c.content))
		if err != nil || !reflect.DeepEqual(got, &vectors.Set{Words: c.words, Rows: rows}) || len(warnings) != min(len(c.warning), 1) {
			t.Errorf("%q: got %v, warnings %q, error %v", c.content, got, warnings, err)
		}
		testkit.WantText(t, strings.Join(warnings, ""), c.warning)
	}
}

func TestATableOfCountsKeepsItsFirstColumn(t *testing.T) {
	got, _, err := read(t, testkit.File(t, "x.txt", "1 0 2\n1 5 3\n"))
	if err != nil || got.Words != nil || !slices.Equal(got.Rows.Data, []float32{1, 0, 2, 1, 5, 3}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAVocabularyMayStartWithManyNumerals(t *testing.T) {
	var text strings.Builder
	for i := range 100 {
		fmt.Fprintf(&text, "0.%d 0.5 0.5\n", i)
	}
	for i := range 40 {
		fmt.Fprintf(&text, "w%d 0.5 0.5\n", i)
	}
	got, _, err := read(t, testkit.File(t, "x.txt", text.String()))
	if err != nil || len(got.Words) != 140 || got.Rows.Cols != 2 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestLookalikesAreRefusedWithTheirCause(t *testing.T) {
	const cat = "cat 0.1 0.2 0.3\n"
	oldFastText := testkit.Must(binary.Append(nil, binary.LittleEndian, []int32{100, 5, 5, 5, 5, 1, 2, 2, 2000000, 3, 6, 100}))
	for _, c := range [][]string{
		{cat + "dog 0.4 0.5 0.6sea 0.7 0.8 0.9\n", "x.vec:2", "run together"},
		{cat + "dog 0.4 0.5 0.6 sea 0.7 0.8 0.9\n", "x.vec:2", "run together"},
		{cat + "hot dog 0 0 0sea 0 1 0\n", "x.vec:2", "run together"},
		{"dog 0.4 0.5 0.6sea 0.7 0.8 0.9\n" + cat + cat, "x.vec:1", "run together"},
		{"cat, 0.1, pet\ndog, 0.3, pet\n", "x.vec:1", `"pet"`},
		{"0.1,,0.3\n0.3,,0.4\n", "x.vec:1", "column 2 is empty"},
		{",0.1,0.3\n,0.3,0.4\n", "x.vec:1", "column 1 is empty"},
		{"0.1,0.2\n0.3,,0.4\n0.5,0.6\n", "x.vec:2", "column 2 is empty"},
		{"0,1 0,2\n0,3 0,4\n", "x.vec:1", "decimal comma"},
		{"0.1 0.2\r0.3 0.4\n0.5 0.6\n", "x.vec:1", "carriage return"},
		{"0.1 0.2\n0.3 nan\n", "x.vec:2", "NaN"},
		{"0.1,0.2,0.3\n0.3,,0.4\n0.5,0.6,0.7\n", "x.vec:2", "column 2 is empty"},
		{"My table\n1,2\n1,3\n", "x.vec:1", "titles"},
		{"Vectors of 2024\n" + cat + cat, "x.vec:1"},
		{"wide" + strings.Repeat(" 1", 1<<20+1), "x.vec:1", "1048576"},
		{"BZh11AY&SY\x00\x01", "bzip2"},
		{strings.Repeat("\x00", 257) + "ustar\x0000", "tar"},
		{string(oldFastText), "fastText", ".vec file"},
	} {
		_, _, err := read(t, testkit.File(t, "x.vec", c[0]))
		testkit.WantError(t, err, c[1:]...)
	}
}

func TestAWideNPYIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.npy")
	testkit.Check(t, matrix.NewDense(1, 1<<20+1).SaveNPY(path))
	_, _, err := read(t, path)
	testkit.WantError(t, err, "x.npy", "1048576 dimensions")
}

func TestAOneLineCorpusIsRefusedInLimitedMemory(t *testing.T) {
	const size = 15 << 20
	path := testkit.File(t, "text8", strings.Repeat("of a ", size/5))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, _, err := read(t, path)
	runtime.ReadMemStats(&after)
	testkit.WantError(t, err, "text8:1", "corpus")
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 10*size {
		t.Errorf("allocated %d bytes", allocated)
	}
}

func TestRowsThatOutgrowTheLimitAreRefused(t *testing.T) {
	// The long first words make the file seem to hold few rows.
	var text strings.Builder
	for i := range 9000 {
		fmt.Fprintf(&text, "w%0*d%s\n", 30_000*min(1, max(0, 40-i)), i, strings.Repeat(" 0", 601))
	}
	path := testkit.File(t, "x.vec", text.String())
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(18e6))
	_, _, err := read(t, path)
	testkit.WantError(t, err, "x.vec", "only 18.0 MB", "MaxWords")
}

func binaryFile(words []string, rows *matrix.Dense, ending string) string {
	content := fmt.Appendln(nil, rows.Rows, rows.Cols)
	for i, word := range words {
		content = testkit.Must(binary.Append(append(content, word+" "...), binary.LittleEndian, rows.Row(i)))
		content = append(content, ending...)
	}
	return string(content)
}

func TestBinaryPhrasesAreRefused(t *testing.T) {
	for _, phrase := range []string{"red wine", "red fox", "vitamin c", "new york city", "красное вино", " "} {
		for _, ending := range []string{"", "\n"} {
			for at := range 3 {
				words := slices.Insert([]string{"cat", "dog"}, at, phrase)
				_, _, err := read(t, testkit.File(t, "x.bin", binaryFile(words, testkit.UnitRows(testkit.Rand(1), 3, 4), ending)))
				testkit.WantError(t, err, fmt.Sprint("row ", at+1), fmt.Sprintf("%q", phrase), "space")
			}
		}
	}
}

func TestBinaryValuesThatLookLikeTextAreRead(t *testing.T) {
	rows := testkit.UnitRows(testkit.Rand(1), 50_000, 2)
	words := make([]string, rows.Rows)
	for i := range words {
		words[i] = fmt.Sprint("w", i)
	}
	got, _, err := read(t, testkit.File(t, "x.bin", binaryFile(words, rows, "")))
	if err != nil || !reflect.DeepEqual(got, &vectors.Set{Words: words, Rows: rows}) {
		t.Errorf("it came back changed: %v", err)
	}
}

func TestBinaryVectorsOfTinyValuesAreRead(t *testing.T) {
	for seed := range uint64(8) {
		rng := testkit.Rand(seed)
		rows, words := testkit.UnitRows(rng, 20_000, 2+int(seed%2)), strings.Fields(lines(20_000, "w%d"))
		for i := range rows.Data {
			rows.Data[i] *= float32(math.Pow(10, -13-25*rng.Float64()))
		}
		got, _, err := read(t, testkit.File(t, "x.bin", binaryFile(words, rows, "\n"[:seed/4])))
		if err != nil || !reflect.DeepEqual(got, &vectors.Set{Words: words, Rows: rows}) {
			t.Errorf("seed %d: it came back changed: %v", seed, err)
		}
	}
}
