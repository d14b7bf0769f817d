// Package corpus tokenises text once, into a compact cache of word numbers on
// disk, and reads any part of it back. Memory holds only the vocabulary.
package corpus

import (
	"cmp"
	"slices"
)

// Vocabulary numbers the words of a language in the order met, and counts them. The zero value is empty.
type Vocabulary struct {
	Words  []string
	Counts []int64
	// Rename, if not nil, replaces each word before it is numbered.
	Rename func(word string) string

	numbers map[string]uint32
}

func (v *Vocabulary) number(word string) uint32 {
	if v.Rename != nil {
		word = v.Rename(word)
	}
	n, known := v.numbers[word]
	if !known {
		if v.numbers == nil {
			v.numbers = map[string]uint32{}
		}
		n = uint32(len(v.Words))
		v.numbers[word], v.Words, v.Counts = n, append(v.Words, word), append(v.Counts, 0)
	}
	return n
}

// Count is how often the word with some number occurs.
type Count struct {
	Number int
	Times  int64
}

// Since lists the words that have been met since Counts was as before.
func (v *Vocabulary) Since(before []int64) (met []Count) {
	for n, times := range v.Counts {
		if n < len(before) {
			times -= before[n]
		}
		if times > 0 {
			met = append(met, Count{n, times})
		}
	}
	return met
}

// Frequent returns the words that occur at least minCount times: the most frequent first, and equal ones as met.
func (v *Vocabulary) Frequent(minCount int) []string {
	var kept []int
	for n, count := range v.Counts {
		if count >= int64(minCount) {
			kept = append(kept, n)
		}
	}
	slices.SortStableFunc(kept, func(a, b int) int { return cmp.Compare(v.Counts[b], v.Counts[a]) })
	words := make([]string, len(kept))
	for i, n := range kept {
		words[i] = v.Words[n]
	}
	return words
}

// Rows returns, for each word number, the word's place in words or -1; and the count of each of words.
func (v *Vocabulary) Rows(words []string) (rows []int32, counts []int64) {
	rows, counts = slices.Repeat([]int32{-1}, len(v.Words)), make([]int64, len(words))
	for row, word := range words {
		if n, known := v.numbers[word]; known {
			rows[n], counts[row] = int32(row), v.Counts[n]
		}
	}
	return rows, counts
}
