package job

import (
	"context"
	"fmt"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/vectors"
)

// RecordMapping writes the settings into a language's.
func RecordMapping(settings *model.Settings, how align.Mapping) {
	settings.Map, settings.Refine = how.Method, how.Refine
	if how.Supervision.Learns() {
		settings.Supervision, settings.Seed = how.Supervision, how.Seed
	}
}

// Map moves a target's vectors into the source's space, and warns if that has failed.
func (l *Loader) Map(ctx context.Context, target, source *Language, how align.Mapping) error {
	given, err := l.givenPairs(target, source, how.Supervision)
	if err != nil {
		return err
	}
	held, mappedBytes := 4*int64(len(source.Vectors.Data)+len(target.Vectors.Data)), 4*float64(target.Vectors.Rows)*float64(source.Vectors.Cols)
	if err := memory.CheckMore(held, mappedBytes, "mapping "+target.Name, "keep the most frequent words with {max-words}"); err != nil {
		return err
	}
	statistics := &target.Record.Statistics
	defer Time(statistics, "map")()
	mapped, err := how.Run(ctx, target.Vectors, source.Vectors, given, l.Threads)
	if err != nil {
		return fmt.Errorf("%s: %w", target.Name, err)
	}
	agreement := mapped.Agreement // a pointer into mapped would keep its vectors alive
	target.Map, target.Vectors = mapped.Map, mapped.Vectors
	statistics.MeanCosine, statistics.Agreement = mapped.MeanCosine, &agreement
	RecordMapping(&target.Record.Settings, how)
	if agreement.Failed {
		l.Reporter().Warnf("the alignment of %s has probably failed: two independent fits translate only %.0f%% of its most frequent words alike; "+remedy(how.Supervision),
			target.Name, 100*agreement.Share)
	}
	return nil
}

func remedy(supervision align.Supervision) string {
	if supervision.Learns() {
		return "give it more pairs with {self-learn=true}, or try another {seed}"
	}
	return "give it a larger or cleaner lexicon, or try {self-learn=true}"
}

// givenPairs returns the pairs to start from. Self-learning can do without any.
func (l *Loader) givenPairs(target, source *Language, supervision align.Supervision) ([]vectors.Pair, error) {
	hasLexicon := l.lexicons[target.Name] != nil
	switch {
	case !supervision.Learns():
		return l.Pair(target, source)
	case supervision == align.Unsupervised && hasLexicon:
		return nil, fmt.Errorf("%s has a lexicon, which unsupervised alignment would not use; leave it out, or self-learn from it", target.Name)
	case hasLexicon, supervision == align.SelfLearning && sharesSpellings(target, source):
		return l.pairHoweverFew(target, source)
	}
	target.Record.Statistics.Mapping = &model.Mapping{}
	return nil, nil
}

func sharesSpellings(target, source *Language) bool {
	_, err := vectors.MatchSpellings(target.Vocabulary(), source.Vocabulary())
	return err == nil
}
