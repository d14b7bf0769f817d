package transgram

import (
	"fmt"
	"slices"

	"github.com/sparselex/sparselex/sgd"
)

func languages(corpus sgd.Corpus) (names []string) {
	for _, text := range corpus.Texts {
		names = append(names, text.Language)
	}
	for _, pair := range corpus.Pairs {
		names = append(names, pair[0].Language, pair[1].Language)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// checkLinked rejects a language that no chain of pairs ties to one of the anchors.
func checkLinked(corpus sgd.Corpus, anchors ...string) error {
	linked := slices.Clone(anchors)
	for i := 0; i < len(linked); i++ {
		for _, pair := range corpus.Pairs {
			for side, text := range pair {
				if other := pair[1-side].Language; text.Language == linked[i] && !slices.Contains(linked, other) {
					linked = append(linked, other)
				}
			}
		}
	}
	for _, name := range languages(corpus) {
		if !slices.Contains(linked, name) {
			return fmt.Errorf("no parallel text links %s to %s, so it would not be aligned; give it a pair of files", name, anchors[0])
		}
	}
	return nil
}
