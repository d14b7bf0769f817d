package search

import (
	"context"
	"slices"
)

// CSLS answers many searches by CSLS from one language in another, and is safe for concurrent use.
//
// It completes a candidate's neighbourhood only when the candidate could be in an answer, and then keeps it.
// Until then a floor stands in for the handicap, so a list whose candidates are all complete is the true one.
type CSLS struct {
	candidates *Index
	home       Points

	turn      chan struct{} // full while one search has the fields below
	handicaps []float32     // true for complete candidates, and floors for the others
	near      *neighborhoods
}

// NewCSLS prepares for queries of the language home. It does no work until it is searched.
func NewCSLS(home Points, candidates *Index) *CSLS {
	if candidates.Len() > CSLSWords {
		candidates = NewIndex(candidates.Head(CSLSWords))
	}
	return &CSLS{candidates: candidates, home: home.Head(CSLSWords), turn: make(chan struct{}, 1)}
}

// Bytes is about how much memory c keeps alive.
func (c *CSLS) Bytes() int64 {
	const perNeighborhood = 16*CSLSNeighbors + 40
	return c.candidates.Bytes() + 2*c.home.Bytes() + perNeighborhood*int64(c.candidates.Len())
}

// Top returns each query's k best candidates by CSLS, and none for a zero query.
func (c *CSLS) Top(ctx context.Context, queries Points, k, threads int) ([]Best, error) {
	ours, err := c.candidates.Handicap(ctx, queries, threads)
	if err != nil {
		return nil, err
	}
	select {
	case c.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	defer func() { <-c.turn }()
	if err := c.start(ctx, threads); err != nil {
		return nil, err
	}
	lists := NewBest(queries.Len(), min(k, c.candidates.Len()))
	asking := queries.NonZero(len(lists)) // a zero query would leave every candidate in doubt
	for block := range slices.Chunk(asking, queryBlock) {
		if err := c.settle(ctx, lists, queries, block, threads); err != nil {
			return nil, err
		}
	}
	for query, hits := range lists {
		for i := range hits {
			hits[i].Score = 2 * (hits[i].Score - ours[query])
		}
	}
	return lists, nil
}

// start gives every candidate a floor, unless that has been done.
func (c *CSLS) start(ctx context.Context, threads int) error {
	if c.handicaps != nil {
		return nil
	}
	near, err := newNeighborhoods(ctx, c.candidates.Points, c.home, threads)
	if err != nil {
		return err
	}
	c.near, c.handicaps = near, near.floors()
	return nil
}

// settle fills the lists of the pending queries. Each round completes the leaders of those whose list is still in doubt.
func (c *CSLS) settle(ctx context.Context, lists []Best, queries Points, pending []int, threads int) error {
	const runnersUp = 48 // a round costs about as much as completing so many
	k := cap(lists[0])
	for len(pending) > 0 {
		leaders, err := c.candidates.Top(ctx, queries.Select(pending), k+runnersUp, c.handicaps, threads)
		if err != nil {
			return err
		}
		var doubted, rows []int
		for i, query := range pending {
			if !slices.ContainsFunc(leaders[i][:k], c.isIncomplete) {
				lists[query] = append(lists[query], leaders[i][:k]...)
				continue
			}
			doubted = append(doubted, query)
			for _, hit := range leaders[i] {
				rows = append(rows, hit.Row)
			}
		}
		err = c.near.complete(ctx, rows, threads)
		for _, row := range rows { // even after an error, as some may be complete
			c.handicaps[row] = c.near.floor(row)
		}
		if err != nil {
			return err
		}
		pending = doubted
	}
	return nil
}

func (c *CSLS) isIncomplete(hit Hit) bool { return !c.near.isComplete(hit.Row) }
