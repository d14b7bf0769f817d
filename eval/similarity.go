package eval

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/model"
)

// Similarity compares cosines with people's ratings of word pairs.
type Similarity struct {
	Pairs    int      `json:"pairs"`    // in which both words have a vector
	Coverage float64  `json:"coverage"` // their share of all pairs
	Spearman float64  `json:"spearman"`
	Interval Interval `json:"interval"`
	Baseline float64  `json:"baseline"` // Spearman's ρ of the letter pairs that the words share
}

// Similarity scores a file of rated pairs. Its words are in the two given
// languages, unless a prefix as in "en:dog" names another of the subject's.
func (s *Subject) Similarity(path, left, right string) (*Similarity, error) {
	ratings, err := s.readRatings(path)
	if err != nil {
		return nil, err
	}
	var human, cosines, spelling []float64
	held := map[string]*language{}
	for _, r := range ratings {
		var unit [2][]float32
		names := [2]string{left, right}
		for side, word := range r.words {
			if name, bare, ok := strings.Cut(word, ":"); ok && (name == names[side] || slices.Contains(s.names, name) || names[side] == "" && model.CheckNames(name) == nil) {
				names[side], r.words[side] = name, bare
			}
			l := held[names[side]]
			if l == nil {
				if l, err = s.language(names[side]); err != nil {
					return nil, err
				}
				held[names[side]] = l
			}
			unit[side] = l.unit(r.words[side])
		}
		if err := s.checkShared(names[:]...); err != nil {
			return nil, err
		}
		if unit[0] != nil && unit[1] != nil {
			human, cosines = append(human, r.score), append(cosines, float64(kernels.Dot(unit[0], unit[1])))
			spelling = append(spelling, sharedBigrams(r.words[0], r.words[1]))
		}
	}
	if len(human) < 3 {
		return nil, fmt.Errorf("only %d of the %d pairs in %s have vectors, and it takes 3; check the file's languages", len(human), len(ratings), path)
	}
	all := counting(len(human))
	return &Similarity{
		Pairs: len(human), Coverage: float64(len(human)) / float64(len(ratings)),
		Spearman: spearman(human, cosines, all), Baseline: spearman(human, spelling, all),
		Interval: bootstrap(s.opts.Seed, len(human), 1000, func(sample []int) float64 { return spearman(human, cosines, sample) }),
	}, nil
}

// sharedBigrams returns Dice's coefficient of two words' letter pairs.
func sharedBigrams(a, b string) float64 {
	left, right, shared := []rune(" "+strings.ToLower(a)+" "), []rune(" "+strings.ToLower(b)+" "), 0.0
	unmatched := map[[2]rune]int{}
	for i := range left[1:] {
		unmatched[[2]rune(left[i:])]++
	}
	for i := range right[1:] {
		shared += oneIf(unmatched[[2]rune(right[i:])] > 0)
		unmatched[[2]rune(right[i:])]--
	}
	return 2 * shared / float64(len(left)+len(right)-2)
}

func spearman(x, y []float64, sample []int) float64 {
	return pearson(ranks(x, sample), ranks(y, sample))
}

// pearson is 0 where either side is constant.
func pearson(x, y []float64) float64 {
	if r := stat.Correlation(x, y, nil); !math.IsNaN(r) {
		return r
	}
	return 0
}

// ranks gives tied values the mean of their ranks: most pairs of sparse codes tie at 0.
func ranks(values []float64, sample []int) []float64 {
	order, ranked := counting(len(sample)), make([]float64, len(sample))
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(values[sample[a]], values[sample[b]]) })
	for from, to := 0, 0; from < len(order); from = to {
		for to < len(order) && values[sample[order[to]]] == values[sample[order[from]]] {
			to++
		}
		for _, i := range order[from:to] {
			ranked[i] = float64(from+to-1) / 2
		}
	}
	return ranked
}
