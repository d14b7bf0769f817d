package model

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/sparselex/sparselex/internal/algebra/search"
	"github.com/sparselex/sparselex/vectors"
)

// ErrNoWord is wrapped by the error of a query for a word that the model lacks.
var ErrNoWord = errors.New("has no word")

// labels are a language's words, and the ways to look them up, each made on first use.
type labels struct {
	words      []string
	vocabulary func() *vectors.Vocabulary
	speller    func() *search.Speller
}

func (m *Model) labels(language string) (*labels, error) {
	return keep(context.Background(), &m.index, key{kind: "labels", language: m.version(language)}, (*labels).Bytes, func() (*labels, error) {
		words, err := m.Words(language)
		if err != nil {
			return nil, err
		}
		return &labels{
			words:      words,
			vocabulary: sync.OnceValue(func() *vectors.Vocabulary { return vectors.NewVocabulary(language, words) }),
			speller:    sync.OnceValue(func() *search.Speller { return search.NewSpeller(words) }),
		}, nil
	})
}

func (l *labels) Bytes() (bytes int64) {
	const perWord, perLetter = 100, 5 // the maps and headers; a byte and the speller's rune
	for _, word := range l.words {
		bytes += perWord + perLetter*int64(len(word))
	}
	return bytes
}

// has reports whether a label is spelled exactly so.
func (l *labels) has(label string) bool {
	row, found := l.vocabulary().Find(label)
	return found && l.words[row] == label
}

// repeat finds the row that LABEL@ROW names, or LABEL#N: the Nth with that label.
func (l *labels) repeat(name string) (row int, found bool) {
	at := strings.LastIndexAny(name, "@#")
	n, err := strconv.Atoi(name[at+1:])
	switch {
	case at < 0 || err != nil:
		return 0, false
	case name[at] == '@':
		return n, n >= 0 && n < len(l.words) && l.words[n] == name[:at]
	case n < 2:
		return 0, false
	}
	for row, word := range l.words {
		if word != name[:at] {
			continue
		}
		n--
		if n == 0 {
			return row, true
		}
	}
	return 0, false
}

// find returns a word's row, or an error that suggests near spellings.
func (l *labels) find(word string) (int, error) {
	if row, found := l.vocabulary().Find(word); found {
		return row, nil
	}
	if row, found := l.repeat(word); found {
		return row, nil
	}
	var near []string
	for _, hit := range l.speller().Closest(word, 3) {
		quoted := strconv.Quote(l.words[hit.Row])
		if int(-hit.Score) <= 1+utf8.RuneCountInString(word)/4 && !slices.Contains(near, quoted) {
			near = append(near, quoted)
		}
	}
	if near == nil {
		return 0, fmt.Errorf("%s %w %q", l.vocabulary().Language, ErrNoWord, word)
	}
	return 0, fmt.Errorf("%s %w %q; did you mean %s?", l.vocabulary().Language, ErrNoWord, word, strings.Join(near, " or "))
}

func named(hits search.Best, words []string) []Scored {
	scored := make([]Scored, len(hits))
	for i, hit := range hits {
		scored[i] = Scored{words[hit.Row], hit.Score, int32(hit.Row)}
	}
	return scored
}
