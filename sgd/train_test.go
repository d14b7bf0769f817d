package sgd

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/internal/text/corpus"
	"github.com/sparselex/sparselex/kernels"
)

// topical writes sentences whose words, such as a3x7, each keep to one of 8 topics. One seed gives translations.
func topical(prefix string, sentences, length int, end string) string {
	var text strings.Builder
	rng := testkit.Rand(1)
	for range sentences {
		topic := rng.IntN(8)
		for range length {
			fmt.Fprintf(&text, "%s%dx%d ", prefix, topic, rng.IntN(10))
		}
		text.WriteString(end)
	}
	return text.String()
}

// onTopic returns the share of a's words whose nearest other word in b has the same topic.
func onTopic(a, b *Embedding) (share float64) {
	from, to := testkit.Unit(a.Vectors), testkit.Unit(b.Vectors)
	for i, word := range a.Words {
		nearest, best := "", float32(-2)
		for j, other := range b.Words {
			if cosine := kernels.Dot(from.Row(i), to.Row(j)); cosine > best && other != word {
				nearest, best = other, cosine
			}
		}
		if nearest[1] == word[1] {
			share += 1 / float64(len(a.Words))
		}
	}
	return share
}

func testOptions() Options {
	opts := DefaultOptions()
	opts.Dim, opts.Sample, opts.Threads, opts.Epochs = 20, 0, 1, 3
	return opts
}

func text(t *testing.T, language, content string) Text {
	return Text{Language: language, Path: testkit.File(t, language+".txt", content)}
}

func TestEveryModelFindsTopicsInOneUnbrokenLine(t *testing.T) {
	c := Corpus{Texts: []Text{text(t, "a", topical("a", 500, 40, ""))}}
	for variant := range 8 {
		opts := testOptions()
		opts.Model, opts.Update, opts.Subwords = []Model{SkipGram, CBOW}[variant&1], []Update{Block, Pairwise}[variant>>1&1], variant >= 4
		result := testkit.Must(Train(t.Context(), c, opts))
		a := result.Languages["a"]
		testkit.WantNear(t, fmt.Sprint("the share on topic of variant ", variant), onTopic(a, a), 1, 0.01)
		if a.Tokens != 20_000 || result.Loss > 3 {
			t.Errorf("variant %d: %d tokens, and a loss of %g", variant, a.Tokens, result.Loss)
		}
	}
}

// Sentences of ten distinct words repeat each many times, which makes a tile heavy.
func TestHogwildAlignsSentencesOfAnyLength(t *testing.T) {
	for _, length := range []int{8, 28, 120} {
		for _, update := range []Update{Block, Pairwise} {
			side := func(name string) Text { return text(t, name, topical(name, 8400/length, length, "\n")) }
			opts, pivot := testOptions(), side("a")
			opts.Update, opts.Threads, opts.Epochs = update, 2, map[Update]int{Block: 2, Pairwise: 1}[update]
			result := testkit.Must(Train(t.Context(), Corpus{Pairs: [][2]Text{{pivot, side("b")}, {pivot, side("c")}}}, opts))
			testkit.WantNear(t, fmt.Sprint(update, length, ": the share on topic"), onTopic(result.Languages["b"], result.Languages["c"]), 1, 0.05)
			testkit.WantNear(t, "the pivot's tokens", float64(result.Languages["a"].Tokens), 8400, 0)
			testkit.WantNear(t, fmt.Sprint(update, length, ": the loss"), result.Loss, 1.5, 0.7)
		}
	}
}

func TestOneThreadRepeatsItself(t *testing.T) {
	c := Corpus{Texts: []Text{text(t, "a", topical("a", 300, 10, "\n"))}}
	run := func() []float32 {
		return testkit.Must(Train(t.Context(), c, testOptions())).Languages["a"].Vectors.Data
	}
	if !slices.Equal(run(), run()) {
		t.Error("two runs differ")
	}
}

func TestHugePairsAreCounted(t *testing.T) {
	side := func(name string) Text { return text(t, name, topical(name, 50, 9, "\n")+topical(name, 2, 5000, "\n")) }
	opts, warning := testOptions(), ""
	opts.Warn = func(message string) { warning += message }
	testkit.Must(Train(t.Context(), Corpus{Pairs: [][2]Text{{side("a"), side("b")}}}, opts))
	testkit.WantText(t, warning, "2 sentence pairs")
}

func TestBadCorpora(t *testing.T) {
	good := topical("a", 300, 10, "\n")
	for content, part := range map[string]string{
		"": "no words", "one two three": "MinCount", strings.Repeat("one ", 99): "needs two",
		"a b\rc d\re f\r": "carriage return", "a\x00 \x00b\x00": "UTF-16",
	} {
		_, err := Train(t.Context(), Corpus{Texts: []Text{text(t, "a", content)}}, testOptions())
		testkit.WantError(t, err, part)
	}
	_, err := Train(t.Context(), Corpus{Pairs: [][2]Text{{text(t, "a", good), text(t, "b", good+"more\n")}}}, testOptions())
	testkit.WantError(t, err, "300 lines", "301")
	for _, update := range []Update{Block, Pairwise} {
		opts := testOptions()
		opts.Rate, opts.Update = 500, update
		_, err = Train(t.Context(), Corpus{Texts: []Text{text(t, "a", good)}}, opts)
		testkit.WantError(t, err, "diverged", "Rate")
	}
}

func TestScheduleInterleavesStreamsAndVisitsEachTaskOnce(t *testing.T) {
	var s schedule
	for _, tasks := range []int64{900, 100} {
		s.add(&stream{texts: [2]*corpus.Text{{End: tasks * stretchBytes}}})
	}
	seen, small := map[int]bool{}, 0.0
	for step := range s.tasks {
		st, task := s.at(step)
		seen[st.first+task] = true
		if st.first > 0 {
			small++
		}
		testkit.WantNear(t, "the small stream's tasks so far", small, float64(step)/10, 5)
	}
	testkit.WantNear(t, "the tasks visited", float64(len(seen)), 1000, 0)
}

func TestRenamedTextsAreNotToldApart(t *testing.T) {
	var c Corpus
	for _, prefix := range []string{"a", "b"} {
		merged := text(t, "all", topical(prefix, 1500, 16, "\n"))
		merged.Rename = func(word string) string { // half of the words are linked
			if word[3] < '5' {
				return "c" + word[1:]
			}
			return word
		}
		c.Texts = append(c.Texts, merged)
	}
	all := testkit.Must(Train(t.Context(), c, testOptions())).Languages["all"]
	unit := testkit.Unit(all.Vectors)
	for topic := range 8 {
		row := func(format string) []float32 { return unit.Row(slices.Index(all.Words, fmt.Sprintf(format, topic))) }
		if cosine := kernels.Dot(row("a%dx7"), row("b%dx7")); cosine < 0.95 {
			t.Errorf("topic %d: a word and its unlinked translation have the cosine %.2f", topic, cosine)
		}
	}
}
