package job

import (
	"context"
	"fmt"
	"slices"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/internal/search"
	"github.com/sparselex/sparselex/vectors"
)

// refineWords is how many of each language's first words refinement pairs up.
const refineWords = 10_000

// Map moves a target's vectors into the source's space. Each round of refinement
// fits the map again, to the lexicon and the words that are each other's nearest by CSLS.
func (l *Loader) Map(ctx context.Context, target, source *Language, method align.Method, refine int) error {
	given, err := l.Pair(target, source)
	if err != nil {
		return err
	}
	defer Time(&target.Record.Statistics, "map")()
	for pairs := given; ; refine-- {
		from, to := PairedRows(pairs, target.Vectors, source.Vectors)
		if target.Map, err = align.Fit(from, to, method); err != nil {
			return fmt.Errorf("%s: %w", target.Name, err)
		}
		if refine <= 0 {
			break
		}
		mutual, err := l.mutualNeighbors(ctx, target, source)
		if err != nil {
			return err
		}
		pairs = slices.Concat(given, mutual)
	}
	if target.Vectors, err = align.Apply(ctx, target.Vectors, target.Map, l.Threads); err != nil {
		return err
	}
	target.Record.Statistics.MeanCosine = align.MeanCosine(PairedRows(given, target.Vectors, source.Vectors))
	return nil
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
