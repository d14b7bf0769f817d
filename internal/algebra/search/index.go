package search

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/matrix"
)

// queryBlock is how many queries are searched for together. Their lists stay in cache, and each tile is packed once for them.
const queryBlock = 1024

// Index answers many searches among the same points, and is safe for concurrent use. An
// answer's bits depend on its query alone: not on the batch, the threads or earlier searches.
type Index struct {
	Points

	postings func() *matrix.CSR // of sparse points: for each atom, the rows that use it
	none     func() []float32   // a handicap of zero for each point

	tileRows  int
	searched  atomic.Bool
	screening sync.Once
	screens   []scan.Screen // of dense points: each tile in 8-bit integers
}

// NewIndex keeps points, which must not change afterwards. It does no work until it is searched.
func NewIndex(points Points) *Index {
	return &Index{
		Points: points, tileRows: tileRows, postings: sync.OnceValue(points.Sparse.Transposed),
		none: sync.OnceValue(func() []float32 { return make([]float32, points.Len()) }),
	}
}

// Top is Index.Top for candidates that are searched once.
func Top(ctx context.Context, queries, candidates Points, k int, handicap []float32, threads int) ([]Best, error) {
	return NewIndex(candidates).Top(ctx, queries, k, handicap, threads)
}

// Top returns each query's k best points by cosine less handicap[point]. handicap may be nil.
func (x *Index) Top(ctx context.Context, queries Points, k int, handicap []float32, threads int) ([]Best, error) {
	if handicap == nil {
		handicap = x.none()
	}
	const few = 10 // so many times fewer queries than points share out worse than tiles do
	lists, all := NewBest(queries.Len(), min(k, x.Len())), strided(0, queries.Len(), 1)
	if x.Sparse != nil || few*len(all) >= x.Len() {
		return lists, x.offer(ctx, lists, queries, all, handicap, threads)
	}
	s := x.newDenseSearch(len(all), handicap, threads)
	for block := range slices.Chunk(all, queryBlock) {
		if err := s.shareTiles(ctx, lists, queries.Dense, block, threads); err != nil {
			return nil, err
		}
	}
	return lists, nil
}

// offer offers every point to the lists of the queries that which names. Threads share those queries.
func (x *Index) offer(ctx context.Context, lists []Best, queries Points, which []int, handicap []float32, threads int) error {
	if x.Sparse != nil {
		return scanSparse(ctx, queries.Sparse, which, x.postings(), threads, func(query, _ int, cosines []float32) {
			lists[query].offerRun(cosines, handicap)
		})
	}
	s, blocks := x.newDenseSearch(len(which), handicap, threads), memory.RoundUp(len(which)/queryBlock+1, threads)
	return parallel.Ranges(ctx, threads, len(which), memory.RoundUp(len(which)/blocks+1, screenedRows), func(_, from, to int) {
		w := newWorker(queries.Dense, which[from:to])
		defer w.release()
		for _, query := range which[from:to] {
			w.lists = append(w.lists, lists[query])
		}
		for first := 0; first < x.Len() && ctx.Err() == nil; first += x.tileRows {
			s.searchTile(w, first)
		}
		for i, query := range which[from:to] {
			lists[query] = w.lists[i]
		}
	})
}

// shareTiles fills the empty lists of a block of queries. Threads share the tiles, so that even one query uses them all.
func (s denseSearch) shareTiles(ctx context.Context, lists []Best, queries *matrix.Dense, block []int, threads int) error {
	k, team := cap(lists[0]), make([]*worker, min(threads, s.tiles()))
	for i := range team {
		team[i] = newWorker(queries, block)
		defer team[i].release()
		team[i].lists = NewBest(len(block), k)
	}
	err := parallel.Ranges(ctx, len(team), s.Len(), s.tileRows, func(worker, first, _ int) { s.searchTile(team[worker], first) })
	var hits []Hit
	for i, query := range block {
		hits = hits[:0]
		for _, w := range team {
			hits = append(hits, w.lists[i]...)
		}
		slices.SortFunc(hits, func(a, b Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.Row-b.Row) })
		lists[query] = append(lists[query], hits[:min(len(hits), k)]...)
	}
	return err
}

// Handicap returns half of each query's mean cosine to its nearest points.
// CSLS (Conneau et al. 2018) is twice what is left of a cosine after both sides' handicaps.
func (x *Index) Handicap(ctx context.Context, queries Points, threads int) ([]float32, error) {
	lists, err := x.Top(ctx, queries, CSLSNeighbors, nil, threads)
	return halfMeans(lists), err
}
