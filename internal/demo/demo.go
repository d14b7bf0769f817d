// Package demo generates a small sample in three languages, for the demo command and for tests.
package demo

import (
	"context"
	_ "embed"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/vectors"
)

// About says what the sample is.
const About = "The sample is a model-written list of 120 words in English, Spanish and German. Its vectors are\n" +
	"generated from a seed, not trained on text, so it shows the steps and says nothing of quality."

const (
	// Atoms is a size of dictionary that suits the sample.
	Atoms = 48
	dim   = 24
)

// wordList has a paragraph a topic, with a line a language.
//
//go:embed words.txt
var wordList string

var languages = []string{"en", "es", "de"}

func topics(language string) (words [][]string) {
	lines := slices.DeleteFunc(strings.Split(wordList, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	for i := slices.Index(languages, language); i < len(lines); i += len(languages) {
		words = append(words, strings.Fields(lines[i]))
	}
	return words
}

// HeldOut returns some words that the language's lexicon lacks: each topic's first is left out of it.
func HeldOut(language string) (words []string) {
	for _, topic := range topics(language)[3*slices.Index(languages, language)-3:][:4] {
		words = append(words, topic[0])
	}
	return words
}

// Write puts LANG.vec and LANG-en.txt in folder, and returns the inputs, English first.
// A word's vector is its topic's plus one of its own; each language rotates them, and adds noise.
func Write(ctx context.Context, folder string, seed uint64) ([]vectors.Files, error) {
	rng, english := rand.New(rand.NewPCG(seed, 0)), topics("en")
	meanings := normal(rng, len(slices.Concat(english...)))
	for t, row := 0, 0; t < len(english); t++ {
		topic := normal(rng, 1)
		for range english[t] {
			kernels.Axpy(1.2, topic.Data, meanings.Row(row))
			row++
		}
	}
	var inputs []vectors.Files
	for _, language := range languages {
		rotation, err := align.Fit(normal(rng, dim), normal(rng, dim), align.Procrustes)
		if err != nil {
			return nil, err
		}
		rows, err := align.Apply(ctx, meanings, rotation, 1)
		if err != nil {
			return nil, err
		}
		kernels.Axpy(0.15, normal(rng, rows.Rows).Data, rows.Data)
		input := vectors.Files{Language: language, Vectors: filepath.Join(folder, language+".vec")}
		set := vectors.Set{Words: slices.Concat(topics(language)...), Rows: rows}
		if err = set.Save(ctx, input.Vectors, vectors.Word2VecText, 1); err == nil && language != "en" {
			input.Lexicon = filepath.Join(folder, language+"-en.txt")
			err = os.WriteFile(input.Lexicon, lexicon(topics(language), english), 0o666)
		}
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, input)
	}
	return inputs, nil
}

func lexicon(from, to [][]string) (text []byte) {
	for t, topic := range from {
		for i := 1; i < len(topic); i++ {
			text = fmt.Appendln(text, topic[i], to[t][i])
		}
	}
	return text
}

func normal(rng *rand.Rand, rows int) *matrix.Dense {
	m := matrix.NewDense(rows, dim)
	for i := range m.Data {
		m.Data[i] = float32(rng.NormFloat64())
	}
	return m
}
