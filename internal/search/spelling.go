package search

import "strings"

// Speller ranks a vocabulary by edit distance. It is safe for concurrent use.
type Speller struct{ words [][]rune }

// NewSpeller prepares words, in lower case.
func NewSpeller(words []string) *Speller {
	s := &Speller{make([][]rune, len(words))}
	for i, word := range words {
		s.words[i] = []rune(strings.ToLower(word))
	}
	return s
}

// Closest returns the k words that are fewest edits from word. A score is the negated number of edits.
func (s *Speller) Closest(word string, k int) Best {
	best, letters := NewBest(1, k)[0], []rune(strings.ToLower(word))
	costs := make([]int, len(letters)+1)
	for i, other := range s.words {
		if gap := len(other) - len(letters); float32(-max(gap, -gap)) > best.bar() {
			best.Offer(i, float32(-editDistance(letters, other, costs)))
		}
	}
	return best
}

// editDistance is Levenshtein's. costs has one entry more than a.
func editDistance(a, b []rune, costs []int) int {
	for i := range costs {
		costs[i] = i
	}
	for j, letter := range b {
		diagonal := costs[0]
		costs[0] = j + 1
		for i, own := range a {
			if own != letter {
				diagonal++
			}
			diagonal, costs[i+1] = costs[i+1], min(diagonal, costs[i]+1, costs[i+1]+1)
		}
	}
	return costs[len(a)]
}
