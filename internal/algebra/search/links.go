package search

import (
	"cmp"
	"context"
)

// Link is a row with its nearest of another language by CSLS.
type Link struct {
	From, To       int
	Cosine, Margin float32 // the margin is half the CSLS
}

// Links returns one for each unit row of from or, with onlyMutual, for each that is also its nearest's nearest.
func Links(ctx context.Context, from, to Points, onlyMutual bool, threads int) (links []Link, err error) {
	home, abroad := NewIndex(from), NewIndex(to)
	ours, oursErr := abroad.Handicap(ctx, from, threads)
	theirs, err := home.Handicap(ctx, to, threads)
	if err := cmp.Or(oursErr, err); err != nil {
		return nil, err
	}
	forward, err := abroad.Top(ctx, from, 1, theirs, threads)
	var back []Best
	if onlyMutual && err == nil {
		back, err = home.Top(ctx, to, 1, ours, threads)
	}
	if err != nil {
		return nil, err
	}
	for i, hits := range forward {
		if hit := hits[0]; !onlyMutual || back[hit.Row][0].Row == i {
			links = append(links, Link{i, hit.Row, hit.Score + theirs[hit.Row], hit.Score - ours[i]})
		}
	}
	return links, nil
}
