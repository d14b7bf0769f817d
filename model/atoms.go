package model

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/search"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/option"
)

// Atom is one atom, seen through the words that use it most.
type Atom struct {
	Index  int                 `json:"atom"`
	Weight float32             `json:"weight,omitempty"` // its coefficient, in the result of WordAtoms
	Uses   int                 `json:"uses"`             // how many words of all languages use it
	Words  map[string][]Scored `json:"words"`            // by language, with the largest coefficient first
	Name   string              `json:"name,omitempty"`   // from the manifest's AtomNames
	// NegativeWords is like Words, with the most negative coefficient first. It is nil if no word has a negative one.
	NegativeWords map[string][]Scored `json:"negative_words,omitempty"`
}

// TopWords returns every atom with its top words in each language.
func (m *Model) TopWords(top int) ([]Atom, error) {
	atoms := make([]Atom, m.Atoms)
	for j := range atoms {
		atoms[j].Index = j
	}
	return m.describe(atoms, top, nil)
}

// WordAtoms returns the atoms in one word's code, the heaviest first, each with its top words.
func (m *Model) WordAtoms(language, word string, top int) ([]Atom, error) {
	l, err := m.labels(language)
	if err != nil {
		return nil, err
	}
	row, err := l.find(word)
	if err != nil {
		return nil, err
	}
	codes, err := keep(context.Background(), &m.index, key{kind: "codes", language: m.version(language)}, codeBytes, func() (*matrix.CSR, error) { return m.Codes(language) })
	if err != nil {
		return nil, err
	}
	indices, values := codes.Row(row)
	atoms := make([]Atom, len(indices))
	for p, j := range indices {
		atoms[p] = Atom{Index: int(j), Weight: values[p]}
	}
	slices.SortStableFunc(atoms, func(a, b Atom) int { return cmp.Compare(math.Abs(float64(b.Weight)), math.Abs(float64(a.Weight))) })
	return m.describe(atoms, top, map[string]Arrays{language: {Words: l.words, Codes: codes}})
}

func codeBytes(codes *matrix.CSR) int64 { return 8 * int64(len(codes.Values)+codes.Rows) }

// describe gives atoms, which have their indices, their names, uses and top words. It does not read again the languages in loaded.
func (m *Model) describe(atoms []Atom, top int, loaded map[string]Arrays) ([]Atom, error) {
	if err := option.AtLeast("top", top, 1); err != nil {
		return nil, err
	}
	for i := range atoms {
		atoms[i].Words = make(map[string][]Scored, len(m.Languages))
		if atoms[i].Index < len(m.AtomNames) {
			atoms[i].Name = m.AtomNames[atoms[i].Index]
		}
	}
	for _, language := range m.Names() {
		users, err := keep(context.Background(), &m.index, key{kind: "users", language: m.version(language), top: top}, (*atomUsers).Bytes, func() (*atomUsers, error) {
			if own, found := loaded[language]; found {
				return newAtomUsers(own.Words, own.Codes, top), nil
			}
			codes, codesErr := m.Codes(language)
			words, err := m.Words(language)
			if err := cmp.Or(codesErr, err); err != nil {
				return nil, err
			}
			return newAtomUsers(words, codes, top), nil
		})
		if err != nil {
			return nil, err
		}
		users.fill(atoms, language)
	}
	return atoms, nil
}

// atomUsers holds, for each atom, how many words of one language use it, and those that use it most.
type atomUsers struct {
	counts        []int
	top, negative [][]Scored
}

// fill gives atoms their uses and words in the language. The copies of the lists share one allocation.
func (u *atomUsers) fill(atoms []Atom, language string) {
	total := 0
	for i := range atoms {
		total += len(u.top[atoms[i].Index]) + len(u.negative[atoms[i].Index])
	}
	room := make([]Scored, total)
	clone := func(list []Scored) (own []Scored) {
		own, room = room[:len(list):len(list)], room[len(list):]
		copy(own, list)
		return own
	}
	for i := range atoms {
		atom := &atoms[i]
		atom.Uses, atom.Words[language] = atom.Uses+u.counts[atom.Index], clone(u.top[atom.Index])
		if negative := u.negative[atom.Index]; len(negative) > 0 {
			if atom.NegativeWords == nil {
				atom.NegativeWords = map[string][]Scored{}
			}
			atom.NegativeWords[language] = clone(negative)
		}
	}
}

func (u *atomUsers) Bytes() (bytes int64) {
	for j := range u.top {
		bytes += 32 * int64(2+len(u.top[j])+len(u.negative[j]))
	}
	return bytes
}

func newAtomUsers(words []string, codes *matrix.CSR, top int) *atomUsers {
	users := &atomUsers{counts: make([]int, codes.Cols)}
	negatives := make([]int, codes.Cols)
	for p, j := range codes.Indices {
		users.counts[j]++
		if codes.Values[p] < 0 {
			negatives[j]++
		}
	}
	highest, lowest := make([]search.Best, codes.Cols), make([]search.Best, codes.Cols)
	for j := range codes.Cols {
		highest[j], lowest[j] = make(search.Best, 0, min(top, users.counts[j])), make(search.Best, 0, min(top, negatives[j]))
	}
	for row := range codes.Rows {
		indices, values := codes.Row(row)
		for p, j := range indices {
			highest[j].Offer(row, values[p])
			if values[p] < 0 {
				lowest[j].Offer(row, -values[p])
			}
		}
	}
	for j := range codes.Cols {
		for i := range lowest[j] {
			lowest[j][i].Score *= -1
		}
		users.top, users.negative = append(users.top, named(highest[j], words)), append(users.negative, named(lowest[j], words))
	}
	return users
}
