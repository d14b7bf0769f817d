package eval

import (
	"context"
	"maps"
	"slices"

	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/vectors"
)

// languageFor returns a language for reading some texts. If it has subwords, their unseen words get rows too, after the stored ones.
func (s *Subject) languageFor(ctx context.Context, name string, texts []string) (*language, error) {
	l, err := s.language(name)
	if err != nil || s.model == nil || s.model.Languages[name].Subwords == nil {
		return l, err
	}
	unseen := map[string]bool{}
	for _, text := range texts {
		for _, word := range l.tokenizer.Split(text) {
			if l.row(word) < 0 {
				unseen[word] = true
			}
		}
	}
	if len(unseen) == 0 {
		return l, nil
	}
	words := slices.Sorted(maps.Keys(unseen))
	composed, err := s.model.TransformTexts(ctx, words, name, model.TransformOptions{Space: s.opts.Space, Threads: s.opts.Threads})
	if err != nil {
		return nil, err
	}
	wider := &language{Vocabulary: vectors.NewVocabulary(name, slices.Concat(l.Words, words)), tokenizer: l.tokenizer, composed: len(words)}
	if stored := l.rows.Dense; stored != nil {
		wider.rows.Dense = &matrix.Dense{Rows: len(wider.Words), Cols: stored.Cols, Data: slices.Concat(stored.Data, composed.Vectors.Data)}
	} else {
		wider.rows = l.rows.Select(counting(len(l.Words)))
		wider.rows.Sparse.Append(composed.Codes)
	}
	return wider, nil
}

// stores reports whether a row is that of a stored word. Subwords give any string a row, so only those count as covered.
func (l *language) stores(row int) bool { return row >= 0 && row < len(l.Words)-l.composed }
