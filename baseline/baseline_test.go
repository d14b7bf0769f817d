package baseline_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sparselex/sparselex/baseline"
	"github.com/sparselex/sparselex/internal/demo/sample"
	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/sgd"
	"github.com/sparselex/sparselex/vectors"
)

func TestFitAlignGivesWhatAlignWrites(t *testing.T) {
	named, held := sample.Write(t)
	opts := baseline.DefaultAlignOptions()
	opts.Refine = 1
	m := testkit.Must(baseline.FitAlign(t.Context(), held[0], held[1:], opts))
	sample.WantSameArrays(t, m, testkit.Must(baseline.Align(t.Context(), filepath.Join(t.TempDir(), "model"), named[0], named[1:], opts)))
	again := testkit.Must(m.Transform(t.Context(), held[1].Set.Rows, "es", model.DefaultTransformOptions()))
	if again.Codes != nil || !slices.Equal(again.Vectors.Data, testkit.Must(m.Vectors("es")).Data) {
		t.Error("the input does not give the stored vectors")
	}
}

func TestFitMultiClusterGivesWhatMultiClusterWrites(t *testing.T) {
	english, spanish := slices.Repeat([]string{"the dog runs", "the cat sleeps"}, 30), slices.Repeat([]string{"el perro corre", "el gato duerme"}, 30)
	lexicon, opts := testkit.File(t, "es-en.txt", "perro dog\ngato cat\n"), sgd.DefaultOptions()
	opts.Dim, opts.Sample, opts.Threads = 8, 0, 1
	written := testkit.Must(baseline.MultiCluster(t.Context(), filepath.Join(t.TempDir(), "model"),
		baseline.ClusterInput{Language: "en", Text: testkit.File(t, "en.txt", strings.Join(english, "\n")+"\n")},
		[]baseline.ClusterInput{{Language: "es", Text: testkit.File(t, "es.txt", strings.Join(spanish, "\n")+"\n"), Lexicon: lexicon}},
		baseline.ClusterOptions{Options: opts}))
	fitted := testkit.Must(baseline.FitMultiCluster(t.Context(), sgd.Text{Language: "en", Sentences: english}, []sgd.Text{{Language: "es", Sentences: spanish}},
		map[string]*vectors.Lexicon{"es": testkit.Must(vectors.ReadLexicon(lexicon, nil))}, opts))
	sample.WantSameArrays(t, fitted, written)
}

func TestAmbiguousWordsDoNotChainAllIntoOneCluster(t *testing.T) {
	var english, spanish, chain []string
	for i := range 64 {
		english, spanish = append(english, fmt.Sprint("e", i)), append(spanish, fmt.Sprint("s", i))
		chain = append(chain, fmt.Sprintf("s%d e%d", i, i), fmt.Sprintf("s%d e%d", i, i+1))
	}
	text := func(language string, words []string) sgd.Text {
		return sgd.Text{Language: language, Sentences: slices.Repeat([]string{language + " " + strings.Join(words, " ")}, 5)}
	}
	opts, lexicon := sgd.DefaultOptions(), testkit.Must(vectors.ParseLexicon("chain", chain, nil))
	opts.Dim, opts.Threads = 8, 1
	for targets, want := range map[int]int{1: 5, 4: 17, 20: 65} { // "en" is a word too
		var texts []sgd.Text
		lexicons := map[string]*vectors.Lexicon{}
		for n := range targets {
			name := fmt.Sprint("t", n)
			texts, lexicons[name] = append(texts, text(name, spanish)), lexicon
		}
		rows := testkit.Must(testkit.Must(baseline.FitMultiCluster(t.Context(), text("en", english), texts, lexicons, opts)).Vectors("en"))
		distinct := map[float32]bool{}
		for i := range rows.Rows {
			distinct[rows.Row(i)[0]] = true
		}
		if len(distinct) != want {
			t.Errorf("with %d targets, 65 words have %d vectors, not %d", targets, len(distinct), want)
		}
	}
}
