package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/internal/formats/npy"
	"github.com/sparselex/sparselex/internal/text/tokenize"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/vectors"
)

const (
	ngramsFile  = "ngrams.npy"
	bucketsFile = "buckets.npy"
)

// Subwords describes a language's n-grams. The fields are those of vectors.Subwords.
type Subwords struct {
	MinN     int     `json:"min_n"`
	MaxN     int     `json:"max_n"`
	Buckets  int     `json:"buckets"`
	Spelling float32 `json:"spelling,omitempty"`
}

func describeSubwords(s *vectors.Subwords) *Subwords {
	if s == nil {
		return nil
	}
	return &Subwords{s.MinN, s.MaxN, s.Buckets, s.Spelling}
}

// With returns the subwords that s describes, given their arrays.
func (s Subwords) With(used []int32, rows *matrix.Dense) *vectors.Subwords {
	return &vectors.Subwords{MinN: s.MinN, MaxN: s.MaxN, Buckets: s.Buckets, Spelling: s.Spelling, Used: used, Rows: rows}
}

func subwordOutputs(folder, language string, s *vectors.Subwords) []files.Output {
	if s == nil {
		return nil
	}
	return []files.Output{
		{Path: languageFile(folder, language, ngramsFile), Content: s.Rows.WriteNPY},
		{Path: languageFile(folder, language, bucketsFile), Content: func(w io.Writer) error { return npy.Write(w, s.Used, "i4", len(s.Used)) }},
	}
}

// Subwords returns a language's n-grams, or nil if it has none.
func (m *Model) Subwords(language string) (*vectors.Subwords, error) {
	record, err := m.Lookup(language)
	if err != nil || record.Subwords == nil {
		return nil, err
	}
	if m.held != nil {
		return m.held[language].Subwords.Clone(), nil
	}
	path, r := languageFile(m.Path, language, bucketsFile), record.Subwords
	if min(r.MinN, r.Buckets) < 1 || r.MaxN < r.MinN {
		return nil, damaged(filepath.Join(m.Path, manifestFile), fmt.Errorf("%s cannot have n-grams of %d to %d characters in %d buckets", language, r.MinN, r.MaxN, r.Buckets))
	}
	used, err := readBuckets(path)
	if err := cmp.Or(record.verify(path), err); err != nil {
		return nil, err
	}
	rows, err := m.load(language, ngramsFile, len(used), record.Dim)
	return r.With(used, rows), err
}

func readBuckets(path string) ([]int32, error) {
	source, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	header, err := npy.ReadHeader(source)
	if err != nil {
		return nil, damaged(path, err)
	}
	used, err := npy.ReadValues[int32](source, header, source.SizeHint)
	if err == nil && !slices.IsSorted(used) {
		err = errors.New("its buckets are out of order")
	}
	if err != nil {
		return nil, damaged(path, err)
	}
	return used, nil
}

func subwordBytes(s *vectors.Subwords) int64 { return 4 * int64(len(s.Used)+len(s.Rows.Data)) }

// compose transforms the vector that a word's n-grams give it.
// It returns nil for a word that is stored, and if the language has no n-grams, or they give none.
func (m *Model) compose(ctx context.Context, known *vectors.Vocabulary, word string, space Space) (*Transformed, error) {
	language, record := known.Language, m.Languages[known.Language]
	if record.Subwords == nil {
		return nil, nil
	}
	if _, found := known.Find(word); found {
		return nil, nil
	}
	s, err := keep(ctx, &m.index, key{kind: "subwords", language: m.version(language)}, subwordBytes, func() (*vectors.Subwords, error) {
		if m.held != nil {
			return m.held[language].Subwords, nil
		}
		return m.Subwords(language)
	})
	row := matrix.NewDense(1, record.Dim)
	if err != nil || !s.Vector(row.Data, tokenize.Tokenizer(record.Tokenizer).Normalize(word)) {
		return nil, err
	}
	return m.Transform(ctx, row, language, TransformOptions{Space: space, Threads: 1})
}

// WordVector returns a word's row of Vectors. If the language has subwords, a word that it lacks gets one from those.
func (m *Model) WordVector(ctx context.Context, language, word string) ([]float32, error) {
	l, err := m.labels(language)
	if err != nil {
		return nil, err
	}
	if composed, err := m.compose(ctx, l.vocabulary(), word, DenseSpace); err != nil {
		return nil, err
	} else if composed != nil {
		return composed.Vectors.Data, nil
	}
	row, err := l.find(word)
	if err != nil {
		return nil, err
	}
	stored, err := m.keptVectors(ctx, language)
	if err != nil {
		return nil, err
	}
	return slices.Clone(stored.Row(row)), nil
}
