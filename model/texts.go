package model

import (
	"context"
	"fmt"
	"slices"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/text/tokenize"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/vectors"
)

// TransformTexts takes each text as the mean of its words' Vectors, and codes that as Transform does. Words that the
// model lacks get a vector from its subwords, or are left out. If the language's rows were scaled to unit length, a mean gets its words' length, as λ expects.
func (m *Model) TransformTexts(ctx context.Context, texts []string, language string, opts TransformOptions) (*Transformed, error) {
	record, err := m.checkTransform(language, opts)
	if err != nil {
		return nil, err
	}
	l, err := m.labels(language)
	if err != nil {
		return nil, err
	}
	stored, err := m.keptVectors(ctx, language)
	if err != nil {
		return nil, err
	}
	means, unknown := matrix.NewDense(len(texts), stored.Cols), []int(nil)
	tokenizer, keepLength := tokenize.Tokenizer(record.Tokenizer), slices.Contains(record.Settings.Preprocess, align.Unit)
	var words [][]float32
	for i, text := range texts {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		rows, lacking := rowsOf(text, l.vocabulary(), tokenizer)
		words = words[:0]
		for _, row := range rows {
			words = append(words, stored.Row(row))
		}
		for _, word := range lacking {
			if composed, err := m.compose(ctx, l.vocabulary(), word, DenseSpace); err != nil {
				return nil, err
			} else if composed != nil {
				words = append(words, composed.Vectors.Data)
			}
		}
		if len(words) == 0 {
			unknown = append(unknown, i)
		}
		average(means.Row(i), words, keepLength)
	}
	transformed, err := m.code(ctx, means, language, opts)
	if err != nil {
		return nil, err
	}
	transformed.Unknown = unknown
	return transformed, nil
}

// TranslateTexts answers each text, as TransformTexts takes it, with the nearest words of the language to.
func (m *Model) TranslateTexts(ctx context.Context, texts []string, from, to string, opts QueryOptions) ([]Answer, error) {
	if opts.Space == DefaultSpace && m.Aligned {
		opts.Space = DenseSpace
	}
	queries, err := m.TransformTexts(ctx, texts, from, TransformOptions{Space: opts.Space, Threads: opts.Threads})
	if err != nil {
		return nil, err
	}
	answers, err := m.NearestTo(ctx, queries.Vectors, queries.Codes, from, to, opts)
	if err != nil {
		return nil, err
	}
	for _, i := range queries.Unknown {
		answers[i].Err = fmt.Errorf("%s %w of %q", from, ErrNoWord, texts[i])
	}
	return answers, nil
}

// rowsOf finds the words of a text. Vectors from a file come with no tokenizer, and may have words
// such as "U.S." or "Paris" beside "paris". So there, what stands between spaces is split only if it is no word.
func rowsOf(text string, vocabulary *vectors.Vocabulary, tokenizer tokenize.Tokenizer) (rows []int, lacking []string) {
	add := func(words ...string) {
		for _, word := range words {
			row, found := vocabulary.Find(word)
			if !found { // as a transformer's tokens spell the start of a word
				row, found = vocabulary.Find(" " + word)
			}
			if found {
				rows = append(rows, row)
			} else {
				lacking = append(lacking, word)
			}
		}
	}
	if tokenizer != "" {
		add(tokenizer.Split(text)...)
		return rows, lacking
	}
	if row, found := vocabulary.Find(text); found && text != "" { // a label may be a phrase
		return []int{row}, nil
	}
	for _, field := range tokenize.Space.Split(text) {
		before := len(rows)
		add(field)
		if len(rows) == before {
			add(tokenize.Words.Split(field)...)
		}
	}
	return rows, nil
}

// average sets dst to the mean of some rows. With keepLength, that is scaled to the mean length of those that are not zero.
func average(dst []float32, rows [][]float32, keepLength bool) {
	sum, lengths, count := make([]float64, len(dst)), 0.0, 0.0
	for _, row := range rows {
		for j, value := range row {
			sum[j] += float64(value)
		}
		if length := norm.Length(row); length > 0 {
			lengths, count = lengths+length, count+1
		}
	}
	switch length := norm.Length(sum); {
	case length == 0:
	case keepLength:
		norm.Scale(dst, sum, lengths/count/length)
	default:
		norm.Scale(dst, sum, 1/count)
	}
}

// keptVectors returns a language's Vectors, which must not be changed.
func (m *Model) keptVectors(ctx context.Context, language string) (*matrix.Dense, error) {
	if m.held != nil {
		return m.held[language].Vectors, nil
	}
	size := func(rows *matrix.Dense) int64 { return 4 * int64(len(rows.Data)) }
	return keep(ctx, &m.index, key{kind: "vectors", language: m.version(language)}, size, func() (*matrix.Dense, error) { return m.Vectors(language) })
}
