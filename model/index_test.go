package model

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"testing"

	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/matrix"
)

const sampleDim = 8

// labelled returns a model in memory whose signed codes are the larger values of its random vectors.
func labelled(source string, words map[string][]string) *Model {
	header, arrays := Manifest{Method: "sample", Source: source, Aligned: true, Languages: map[string]*Language{}}, map[string]Arrays{}
	for language, list := range words {
		rows, codes := testkit.UnitRows(testkit.Rand(uint64(language[1])), len(list), sampleDim), &matrix.CSR{Cols: sampleDim}
		for i := range rows.Rows {
			code := make([]float32, sampleDim)
			for j, value := range rows.Row(i) {
				if value*value > 0.1 {
					code[j] = value
				}
			}
			codes.AppendRow(code)
		}
		header.Languages[language], arrays[language] = &Language{}, Arrays{Words: list, Vectors: rows, Codes: codes, Dictionary: testkit.UnitRows(testkit.Rand(1), sampleDim, sampleDim)}
	}
	return testkit.Must(InMemory(header, arrays))
}

// stored returns an open model of en and es, whose words are w0, w1 and so on.
func stored(t *testing.T) *Model {
	words := make([]string, 200)
	for i := range words {
		words[i] = fmt.Sprint("w", i)
	}
	saved := testkit.Must(labelled("en", map[string][]string{"en": words, "es": words}).Save(t.Context(), filepath.Join(t.TempDir(), "m"), false))
	return testkit.Must(Open(saved.Path))
}

// askAll asks about one word in every way.
func askAll(ctx context.Context, m *Model, word string) (answers []any) {
	for _, space := range []Space{DenseSpace, CodeSpace} {
		for _, metric := range []Metric{Cosine, CSLS} {
			answers = append(answers, testkit.Must(m.Translate(ctx, "es", word, "en", QueryOptions{space, metric, 3, 2})))
		}
	}
	return append(answers, testkit.Must(m.WordAtoms("es", word, 2)), testkit.Must(m.TopWords(2)))
}

func TestAnOpenModelReadsOnceAndAnswersLikeALiteral(t *testing.T) {
	m, want := stored(t), map[string][]any{}
	for _, word := range []string{"w1", "w2", "w3", "w4"} {
		want[word] = askAll(t.Context(), &Model{Manifest: m.Manifest, Path: m.Path}, word)
	}
	for _, atom := range askAll(t.Context(), m, "w1")[5].([]Atom) { // what is returned is the caller's own
		clear(atom.Words["en"])
		clear(atom.NegativeWords["en"])
	}
	testkit.Check(t, os.RemoveAll(m.Path))
	var group sync.WaitGroup
	for word := range want {
		group.Go(func() {
			if got := askAll(t.Context(), m, word); !reflect.DeepEqual(got, want[word]) {
				t.Errorf("%s: got %v, want %v", word, got, want[word])
			}
		})
	}
	group.Wait()
	m.Forget("es")
	testkit.Must(m.Translate(t.Context(), "en", "w1", "en", DefaultQueryOptions()))
	_, err := m.Translate(t.Context(), "es", "w1", "en", DefaultQueryOptions())
	testkit.WantError(t, err, "es.words.txt")
}

func TestAFailureIsNotRemembered(t *testing.T) {
	m, opts := stored(t), QueryOptions{DenseSpace, CSLS, 3, 1}
	path := m.VectorsPath("en")
	testkit.Check(t, os.Rename(path, path+".away"))
	_, err := m.Translate(t.Context(), "es", "w1", "en", opts)
	testkit.WantError(t, err, "en.vectors.npy")
	testkit.Check(t, os.Rename(path+".away", path))
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := m.Translate(ended, "es", "w1", "en", opts); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled query gave %v", err)
	}
	if got, want := askAll(t.Context(), m, "w1"), askAll(t.Context(), testkit.Must(Open(m.Path)), "w1"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

type sized int64

func (s sized) Bytes() int64 { return int64(s) }

func TestTheIndexDropsWhatWasUsedLongestAgo(t *testing.T) {
	x, record, built := &index{budget: 25}, new(Language), ""
	for _, name := range []string{"a", "b", "a", "c", "a", "b", "large", "large", "a"} {
		testkit.Must(keep(t.Context(), x, key{language: version{name, record}}, sized.Bytes, func() (sized, error) {
			built += name + " "
			return sized(10 * len(name)), nil
		}))
	}
	if want := "a b c b large a "; built != want {
		t.Errorf("built %s, want %s", built, want)
	}
}

func TestNearestToAgreesWithAStoredWord(t *testing.T) {
	m := stored(t)
	rows, codes := testkit.Must(m.Vectors("es")).Select([]int{7, 7}), testkit.Must(m.Codes("es")).Select([]int{7})
	clear(rows.Row(1))
	codes.AppendRow(rows.Row(1))
	for _, opts := range []QueryOptions{{DenseSpace, Cosine, 4, 1}, {CodeSpace, Cosine, 4, 1}, {DenseSpace, CSLS, 4, 1}, {CodeSpace, CSLS, 4, 1}} {
		got := testkit.Must(m.NearestTo(t.Context(), rows, codes, "es", "en", opts))
		for i, want := range testkit.Must(m.Translate(t.Context(), "es", "w7", "en", opts)) {
			testkit.WantText(t, got[0].Neighbors[i].Word, want.Word)
			testkit.WantNear(t, "a score", got[0].Neighbors[i].Score, float64(want.Score), 1e-6)
		}
		testkit.WantError(t, got[1].Err, "query 1 has a zero vector")
	}
	if got := testkit.Must(m.NearestTo(t.Context(), nil, codes, "es", "es", DefaultQueryOptions())); got[0].Neighbors[0].Word != "w7" {
		t.Errorf("a word's own code finds %v", got[0])
	}
	rows.Data[0] = float32(math.NaN())
	for want, rows := range map[string]*matrix.Dense{"NaN": rows, "3 columns": matrix.NewDense(1, 3), "no queries": nil} {
		_, err := m.NearestTo(t.Context(), rows, nil, "es", "en", DefaultQueryOptions())
		testkit.WantError(t, err, want)
	}
}

func TestAtomsHaveNamesAndTwoEnds(t *testing.T) {
	m := stored(t)
	m.AtomNames = []string{"a", "b", "c", "d", "e", "f", "g", "h"}
	codes, code := testkit.Must(m.Codes("es")), make([]float32, sampleDim)
	for j, atom := range testkit.Must(m.TopWords(1)) {
		var highest, lowest Scored
		for row := range codes.Rows {
			codes.Expand(code, row)
			if code[j] > highest.Score {
				highest = Scored{fmt.Sprint("w", row), code[j], int32(row)}
			}
			if code[j] < lowest.Score {
				lowest = Scored{fmt.Sprint("w", row), code[j], int32(row)}
			}
		}
		if atom.Name != m.AtomNames[j] || atom.Words["es"][0] != highest || atom.NegativeWords["es"][0] != lowest {
			t.Errorf("got %+v, want %v and %v", atom, highest, lowest)
		}
	}
}
