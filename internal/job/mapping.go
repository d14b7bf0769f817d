package job

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/internal/checkpoint"
	"github.com/sparselex/sparselex/internal/search"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/vectors"
)

// refineWords is how many of each language's first words refinement pairs up.
const refineWords = 10_000

// Mapping says how a target is brought into the source's space.
type Mapping struct {
	Method      align.Method
	Refine      int
	Supervision align.Supervision
	Seed        uint64
}

// Check reports what is wrong with the settings, if anything.
func (m Mapping) Check() error {
	if m.Refine < 0 {
		return fmt.Errorf("refine is %d; it must not be negative", m.Refine)
	}
	return errors.Join(m.Method.Check(), m.Supervision.Check())
}

// Identity describes the settings for checkpoints. It leaves out those that older runs lack, unless they are in use.
func (m Mapping) Identity() checkpoint.Identity {
	run := checkpoint.Settings("--map", m.Method, "--refine", m.Refine)
	if m.Supervision.Learns() {
		run.With("--"+string(m.Supervision), true, "--seed", m.Seed)
	}
	return run
}

// Record writes the settings into a language's.
func (m Mapping) Record(settings *model.Settings) {
	settings.Map, settings.Refine = m.Method, m.Refine
	if m.Supervision.Learns() {
		settings.Supervision, settings.Seed = m.Supervision, m.Seed
	}
}

// Map moves a target's vectors into the source's space, and warns if that has failed.
func (l *Loader) Map(ctx context.Context, target, source *Language, how Mapping) error {
	given, err := l.givenPairs(target, source, how.Supervision)
	if err != nil {
		return err
	}
	statistics := &target.Record.Statistics
	defer Time(statistics, "map")()
	var induced []vectors.Pair
	var agreement align.Agreement
	if how.Supervision.Learns() {
		induced, agreement, err = align.SelfLearn(ctx, target.Vectors, source.Vectors, given, how.Seed, l.Threads)
	} else {
		agreement, err = align.CrossCheck(ctx, target.Vectors, source.Vectors, given, how.Refine, l.Threads)
	}
	if err == nil {
		err = l.fit(ctx, target, source, given, induced, how)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", target.Name, err)
	}
	if target.Vectors, err = align.Apply(ctx, target.Vectors, target.Map, l.Threads); err != nil {
		return err
	}
	statistics.MeanCosine, statistics.Agreement = align.MeanCosine(align.PairedRows(given, target.Vectors, source.Vectors)), &agreement
	if agreement.Failed {
		remedy := "give it a larger or cleaner lexicon, or try --self-learn"
		if how.Supervision.Learns() {
			remedy = "give it more pairs with --self-learn, or try another --seed"
		}
		l.Reporter().Warnf("the alignment of %s has probably failed: two independent fits translate only %.0f%% of its most frequent words alike; %s",
			target.Name, 100*agreement.Share, remedy)
	}
	return nil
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
		return l.pair(target, source)
	}
	target.Record.Statistics.Mapping = &model.Mapping{}
	return nil, nil
}

func sharesSpellings(target, source *Language) bool {
	_, err := vectors.MatchSpellings(target.Vocabulary(), source.Vocabulary())
	return err == nil
}

// fit sets the target's map. Each round of refinement fits it again, to the given
// pairs and the words that are each other's nearest by CSLS.
func (l *Loader) fit(ctx context.Context, target, source *Language, given, induced []vectors.Pair, how Mapping) (err error) {
	for round := 0; ; round++ {
		from, to := align.PairedRows(slices.Concat(given, induced), target.Vectors, source.Vectors)
		if target.Map, err = align.Fit(from, to, how.Method); err != nil || round == how.Refine {
			return err
		}
		if induced, err = l.mutualNeighbors(ctx, target, source); err != nil {
			return err
		}
	}
}

func (l *Loader) mutualNeighbors(ctx context.Context, target, source *Language) (pairs []vectors.Pair, err error) {
	mapped, err := align.Apply(ctx, search.Points{Dense: target.Vectors}.Head(refineWords).Dense, target.Map, l.Threads)
	if err != nil {
		return nil, err
	}
	sides := [2]search.Points{search.Points{Dense: mapped}.Normalized(), search.Points{Dense: source.Vectors}.Head(refineWords).Unit()}
	var nearest [2][]search.Best
	for s, side := range sides {
		handicap, err := search.Handicap(ctx, sides[1-s], side, l.Threads)
		if err == nil {
			nearest[s], err = search.Top(ctx, side, sides[1-s], 1, handicap, l.Threads)
		}
		if err != nil {
			return nil, err
		}
	}
	for i, hits := range nearest[0] {
		if j := hits[0].Row; nearest[1][j][0].Row == i {
			pairs = append(pairs, vectors.Pair{From: i, To: j, Weight: 1})
		}
	}
	return pairs, nil
}
