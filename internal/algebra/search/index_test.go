package search

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/kernels"
)

// measuredTop sorts all scores of one dense query.
func measuredTop(query []float32, points Points, k int, handicap []float32) Best {
	hits := make(Best, points.Len())
	for row := range hits {
		hits[row] = Hit{row, kernels.Dot(query, points.Dense.Row(row)) - handicap[row]}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	return hits[:min(k, len(hits))]
}

func TestIndexGivesTheSameBitsHoweverItIsAsked(t *testing.T) {
	for _, c := range []struct {
		words, dim, k int
		offset        float32
	}{{2*tileRows + 5, 150, 7, 0}, {10 * tileRows, 21, 3, 9}, {40, 3, 50, 0}} {
		q, _ := noisyQuiz(c.words, min(c.words, 210), c.dim, c.offset)
		rng, handicap := testkit.Rand(3), make([]float32, c.words)
		for row := 8; row < c.words-1; row++ { // the twins stay tied
			handicap[row] = rng.Float32() / 50
		}
		var want []Best
		for i := range q.Queries.Len() {
			want = append(want, measuredTop(q.Queries.Dense.Row(i), q.Candidates, c.k, handicap))
		}
		for _, batch := range []int{1, fewestPacked + 4, 30, q.Queries.Len()} {
			x := NewIndex(q.Candidates)
			for _, threads := range []int{3, 1, 3} {
				got := testkit.Must(x.Top(t.Context(), q.Queries.Head(batch), c.k, handicap, threads))
				if !slices.EqualFunc(got, want[:batch], slices.Equal) {
					t.Errorf("%v, %d queries on %d threads: got %v, want %v", c, batch, threads, got, want[:batch])
				}
			}
		}
	}
}

func TestIndexScreensFromItsSecondSearch(t *testing.T) {
	q, _ := noisyQuiz(8*tileRows, 1, 100, 0)
	x := NewIndex(q.Candidates)
	for _, want := range []bool{false, scan.CanScreen()} {
		testkit.Must(x.Top(t.Context(), q.Queries, 5, nil, 1))
		if screened := x.screens != nil; screened != want {
			t.Fatalf("screening is %v", screened)
		}
	}
}

func TestScreeningStopsOnlyWhereCosinesAreCrowded(t *testing.T) {
	if !scan.CanScreen() {
		t.Skip("there is no screen at this kernel level")
	}
	for offset, want := range map[float32]int{0: 60, 9: 1} {
		q, _ := noisyQuiz(8*tileRows, 60, 100, offset)
		x := NewIndex(q.Candidates)
		w, s := newWorker(q.Queries.Dense, strided(0, 60, 1)), x.newDenseSearch(60, x.none(), 1)
		w.lists = NewBest(60, 5)
		s.searchTile(w, 0)
		for first := tileRows; first < x.Len(); first += tileRows {
			if done := s.screen(w, first, first+tileRows); done != want {
				t.Errorf("offset %v, from row %d: screened %d queries, want %d", offset, first, done, want)
			}
		}
	}
}

func TestInvertedIndexAgreesWithTheDenseOne(t *testing.T) {
	q, _ := noisyQuiz(500, 40, 12, 0)
	x, want := NewIndex(asSparse(q.Candidates)), testkit.Must(Top(t.Context(), q.Queries, q.Candidates, 6, nil, 1))
	same := func(a, b Hit) bool { return a.Row == b.Row && max(a.Score-b.Score, b.Score-a.Score) < 1e-6 }
	for range 2 {
		for i, got := range testkit.Must(x.Top(t.Context(), asSparse(q.Queries), 6, nil, 2)) {
			if !slices.EqualFunc(got, want[i], same) {
				t.Errorf("got %v, want %v", got, want[i])
			}
		}
	}
}

// impatient is a context that ends after it has been asked so many times.
type impatient struct {
	context.Context
	left atomic.Int64
}

func (c *impatient) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestLazyCSLSAgreesWithAllNeighborhoods(t *testing.T) {
	for _, sparse := range []bool{false, true} {
		q, home := noisyQuiz(2500, 12, 16, 0)
		if sparse {
			q.Queries, q.Candidates, home = asSparse(q.Queries), asSparse(q.Candidates), asSparse(home)
		}
		ours := testkit.Must(NewIndex(q.Candidates).Handicap(t.Context(), q.Queries, 2))
		want := testkit.Must(Top(t.Context(), q.Queries, q.Candidates, 5, testkit.Must(NewIndex(home).Handicap(t.Context(), q.Candidates, 2)), 2))
		c := NewCSLS(home, NewIndex(q.Candidates))
		cancelled := func(patience int64) bool {
			ctx := &impatient{Context: t.Context()}
			ctx.left.Store(patience)
			_, err := c.Top(ctx, q.Queries.Head(2), 5, 1)
			return errors.Is(err, context.Canceled)
		}
		if !cancelled(8) || c.near != nil {
			t.Fatal("the search did not stop while it found the floors")
		}
		testkit.Check(t, c.start(t.Context(), 2))
		stops := int64(0)
		for cancelled(2 * stops) { // later each time, so also between two meetings
			stops++
		}
		if stops < 5 {
			t.Fatalf("the search stopped only %d times", stops)
		}
		var group sync.WaitGroup
		for i := range want {
			group.Go(func() {
				for rank, hit := range testkit.Must(c.Top(t.Context(), q.Queries.Select([]int{i}), 5, 1+i%3))[0] {
					testkit.WantNear(t, "a score", hit.Score, 2*float64(want[i][rank].Score-ours[i]), 1e-5)
				}
			})
		}
		group.Wait()
		pairs := c.near.pairs
		testkit.Must(c.Top(t.Context(), q.Queries, 5, 2))
		if share := float64(pairs) / (2500 * 2500); c.near.pairs != pairs || share > 0.5 {
			t.Errorf("compared %.2f of all pairs, and %d more when asked again", share, c.near.pairs-pairs)
		}
	}
}

func TestAQueryOfNaNHasNoNeighbors(t *testing.T) {
	q, _ := noisyQuiz(200, 40, 9, 0)
	q.Queries.Dense.Row(1)[2] = float32(math.NaN())
	for _, batch := range []int{2, fewestPacked, 40} {
		if got := testkit.Must(Top(t.Context(), q.Queries.Head(batch), q.Candidates, 3, nil, 2)); len(got[0]) != 3 || len(got[1]) != 0 {
			t.Errorf("of %d queries, the first two got %v", batch, got[:2])
		}
	}
}
