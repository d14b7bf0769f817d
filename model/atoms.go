package model

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/sparselex/sparselex/internal/search"
)

// Atom is one atom, seen through the words that use it most.
type Atom struct {
	Index  int                 `json:"atom"`
	Weight float32             `json:"weight,omitempty"` // its coefficient, in the result of WordAtoms
	Uses   int                 `json:"uses"`             // how many words of all languages use it
	Words  map[string][]Scored `json:"words"`            // by language, with the largest coefficient first
}

// TopWords returns every atom with its top words in each language.
func (m *Model) TopWords(top int) ([]Atom, error) {
	if top < 1 {
		return nil, fmt.Errorf("top is %d; it must be at least 1", top)
	}
	var atoms []Atom
	for _, language := range m.Names() {
		codes, err := m.Codes(language)
		if err != nil {
			return nil, err
		}
		words, err := m.Words(language)
		if err != nil {
			return nil, err
		}
		for j := len(atoms); j < m.Atoms; j++ {
			atoms = append(atoms, Atom{Index: j, Words: map[string][]Scored{}})
		}
		best := search.NewBest(m.Atoms, min(top, len(words)))
		for row := range codes.Rows {
			indices, values := codes.Row(row)
			for p, j := range indices {
				best[j].Offer(row, values[p])
				atoms[j].Uses++
			}
		}
		for j, hits := range best {
			atoms[j].Words[language] = (&labels{words: words}).named(hits)
		}
	}
	return atoms, nil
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
	codes, err := m.Codes(language)
	if err != nil {
		return nil, err
	}
	all, err := m.TopWords(top)
	if err != nil {
		return nil, err
	}
	indices, values := codes.Row(row)
	atoms := make([]Atom, len(indices))
	for p, j := range indices {
		atoms[p] = all[j]
		atoms[p].Weight = values[p]
	}
	slices.SortStableFunc(atoms, func(a, b Atom) int { return cmp.Compare(math.Abs(float64(b.Weight)), math.Abs(float64(a.Weight))) })
	return atoms, nil
}
