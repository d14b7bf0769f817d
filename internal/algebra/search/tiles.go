package search

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
)

const (
	// tileRows dense points are searched at a time. A block of queries meets them while they are in L2.
	tileRows = 1024
	// So many queries meet a screen at a time, and so many meet so many points in a matrix product. Their estimates stay in L2 too.
	screenedRows, multipliedRows, packedRows = 24, 96, 512
	// So many queries show whether a tile's cosines lie too close together for 8 bits.
	trialRows = 6
	// With fewer queries than this, measuring every cosine is quicker than packing a tile.
	fewestPacked = 4
	// Measuring a cosine, and packing a point, cost about as much as so many cosines in a matrix product.
	measuringCost, packingCost = 32, 24
)

// denseSearch offers tiles to lists. Estimates, in 8 bits or from a matrix
// product, only rule points out. Every score in a list is a measured one.
type denseSearch struct {
	*Index
	handicap []float32
	screened bool
}

func (x *Index) newDenseSearch(queries int, handicap []float32, threads int) denseSearch {
	// Screens cost several queries to make, so an index that is asked a few, once, does without.
	s := denseSearch{x, handicap, (x.searched.Swap(true) || queries >= screenedRows) && scan.CanScreen()}
	if s.screened {
		x.screening.Do(func() {
			x.screens = make([]scan.Screen, x.tiles())
			rooms := make([][]float32, threads)
			_ = parallel.Ranges(context.Background(), threads, x.Len(), x.tileRows, func(worker, from, to int) {
				x.screens[from/x.tileRows].Set(padded(&rooms[worker], x.Dense, strided(from, to, 1), scan.Pad(to-from)), x.Dim())
			})
		})
	}
	return s
}

func (x *Index) tiles() int { return (x.Len() + x.tileRows - 1) / x.tileRows }

// padded copies some rows into a block of so many, in the layout that scan.Screen takes.
func padded(room *[]float32, rows *matrix.Dense, which []int, count int) kernels.Block {
	cols := memory.RoundUp(rows.Cols, 16)
	*room = memory.Resize(*room, count*cols)
	clear(*room)
	for i, row := range which {
		copy((*room)[i*cols:], rows.Row(row))
	}
	return kernels.Block{Data: *room, Rows: count, Cols: cols, Stride: cols}
}

// worker is one goroutine's block of queries with their lists, and its room.
type worker struct {
	queries kernels.Block // padded
	lists   []Best

	estimates kernels.Block
	less      [partRows]float32 // the tile's handicaps
	probes    scan.Probes
	packed    kernels.Packed
	doubtful  []int32
}

const skew = 16 // keeps rows of estimates out of each other's cache sets

var workers = sync.Pool{New: func() any { return &worker{estimates: kernels.NewBlock(screenedRows, partRows+skew)} }}

func newWorker(queries *matrix.Dense, which []int) *worker {
	w := workers.Get().(*worker)
	w.queries = padded(&w.queries.Data, queries, which, len(which))
	return w
}

func (w *worker) release() {
	w.lists = nil
	workers.Put(w)
}

// searchTile offers the tile that starts at first to the worker's lists.
func (s denseSearch) searchTile(w *worker, first int) {
	end, done := min(first+s.tileRows, s.Len()), 0
	if s.screened {
		done = s.screen(w, first, end)
	}
	if len(w.lists)-done >= fewestPacked {
		for ; first < end; first += packedRows {
			s.multiply(w, first, min(first+packedRows, end), done)
		}
		return
	}
	for query := done; query < len(w.lists); query++ {
		row := w.queries.Row(query)[:s.Dense.Cols]
		for j := first; j < end; j++ {
			w.lists[query].Offer(j, kernels.Dot(row, s.Dense.Row(j))-s.handicap[j])
		}
	}
}

// screen estimates in 8 bits, and returns for how many queries. It stops
// early if cosines lie so close together that a product would serve the rest better.
func (s denseSearch) screen(w *worker, first, end int) (done int) {
	measured, points := 0, end-first
	copy(w.less[:points], s.handicap[first:])
	for n := trialRows; done < len(w.lists); n = screenedRows {
		queries := w.queries.RowRange(done, min(done+n, len(w.lists)))
		s.screens[first/s.tileRows].Mul(w.estimates.RowRange(0, queries.Rows).ColRange(0, scan.Pad(points)), queries, &w.probes)
		for i := range queries.Rows {
			measured, done = measured+s.measure(w, done, first, w.estimates.Row(i)[:points], w.probes.Bounds[i]), done+1
			if rest := len(w.lists) - done; rest >= fewestPacked && measured*measuringCost/points*rest > max(done, trialRows)*(rest+packingCost) {
				return done
			}
		}
	}
	return done
}

// multiply estimates in float32, for the queries from one on.
func (s denseSearch) multiply(w *worker, first, end, from int) {
	bound := rounding + float32(s.Dim())*0x1p-23 // between two float32 sums of one cosine, in any order
	copy(w.less[:end-first], s.handicap[first:])
	w.packed.Set(s.Dense.RowRange(first, end).Block())
	for ; from < len(w.lists); from += multipliedRows {
		queries := w.queries.RowRange(from, min(from+multipliedRows, len(w.lists))).ColRange(0, s.Dim())
		out := kernels.Block{Data: w.estimates.Data, Rows: queries.Rows, Cols: end - first, Stride: packedRows + skew}
		w.packed.Mul(out, queries)
		for i := range queries.Rows {
			if norm.IsZero(queries.Row(i)) { // its estimates are exact, and all tied
				s.measure(w, from+i, first, out.Row(i), 0)
			} else {
				s.measure(w, from+i, first, out.Row(i), bound)
			}
		}
	}
}

// measure offers a query's list those points from first on that their estimates, good to bound, cannot rule out. It returns their number.
func (s denseSearch) measure(w *worker, query, first int, estimates []float32, bound float32) (measured int) {
	best, row, width := &w.lists[query], w.queries.Row(query)[:s.Dense.Cols], scan.Pad(len(estimates))
	floor := best.bar() - bound
	if whole := width - scan.Lanes; len(*best) == 0 && cap(*best) <= scan.Lanes && whole > 0 { // or it would measure many on its way up
		floor = math.Nextafter32(reached(estimates[:whole], w.less[:whole], cap(*best))-2*bound, floor)
	}
	w.doubtful = scan.AppendExceeding(w.doubtful[:0], estimates[:width], w.less[:width], floor)
	for _, j := range w.doubtful {
		if int(j) < len(estimates) && estimates[j]-w.less[j] > best.bar()-bound {
			best.Offer(first+int(j), kernels.Dot(row, s.Dense.Row(first+int(j)))-w.less[j])
			measured++
		}
	}
	return measured
}

// reached returns a high score that k of estimates[j] − less[j] reach. k is at most scan.Lanes.
func reached(estimates, less []float32, k int) float32 {
	var leaders scan.Leaders
	var none [scan.Lanes]float32
	leaders.Excess(estimates, less)
	low, high := slices.Min(leaders.Value[:]), slices.Max(leaders.Value[:])
	for range 6 { // halving is several times as quick as a sort
		if middle := (low + high) / 2; countAbove(leaders.Value[:], none[:], middle) >= k {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
