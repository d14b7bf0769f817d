package job

import (
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/vectors"
)

// Pair is pairHoweverFew, with a warning if the pairs cannot fix a map.
func (l *Loader) Pair(target, source *Language) ([]vectors.Pair, error) {
	pairs, err := l.pairHoweverFew(target, source)
	if err == nil && len(pairs) < target.Vectors.Cols {
		l.Reporter().Warnf("%s has %d pairs for %d dimensions, too few to fix its place; give it a larger lexicon", target.Name, len(pairs), target.Vectors.Cols)
	}
	return pairs, err
}

// pairHoweverFew returns the pairs of a target's and the source's rows: from the
// target's lexicon or, if it has none, from identical spellings.
func (l *Loader) pairHoweverFew(target, source *Language) ([]vectors.Pair, error) {
	defer Time(&target.Record.Statistics, "pair")()
	matching, err := l.match(target, source)
	if err != nil {
		return nil, err
	}
	pairs := matching.Pairs
	if l.MaxPairs > 0 {
		pairs = pairs[:min(len(pairs), l.MaxPairs)]
	}
	target.Record.Settings.MaxPairs = l.MaxPairs
	target.Record.Statistics.Mapping = &model.Mapping{Pairs: len(pairs), Coverage: matching.Coverage}
	return pairs, nil
}

func (l *Loader) match(target, source *Language) (*vectors.Matching, error) {
	lexicon := l.lexicons[target.Name]
	if lexicon == nil {
		l.Reporter().Warnf("%s has no lexicon; pairing the words that are spelled as in %s", target.Name, source.Name)
		return vectors.MatchSpellings(target.Vocabulary(), source.Vocabulary())
	}
	target.Record.Inputs = append(target.Record.Inputs, DescribeLexicon(lexicon))
	return l.Match(lexicon, target.Vocabulary(), source.Vocabulary())
}

// Match is Lexicon.Match, with a note if the columns were found to be in the other order.
func (l *Loader) Match(lexicon *vectors.Lexicon, from, to *vectors.Vocabulary) (*vectors.Matching, error) {
	matching, err := lexicon.Match(from, to, l.Order)
	if err == nil && matching.Swapped && l.Order == vectors.DetectOrder {
		l.Reporter().Warnf("%s: reading the first column as %s and the second as %s; {lexicon-order} overrides this", lexicon.Path, to.Language, from.Language)
	}
	return matching, err
}
