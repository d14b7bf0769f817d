package align

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/sparselex/sparselex/internal/parallel"
	"github.com/sparselex/sparselex/internal/scan"
	"github.com/sparselex/sparselex/internal/search"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
)

const (
	runRows   = 64 // candidates are packed, and dropped, so many at a time
	blockRows = 48 // queries that share a product
	// cslsNeighbors is the size of the neighbourhood in CSLS (Conneau et al. 2018).
	cslsNeighbors = 10
)

// pool holds one language's unit rows as candidates for the words of another. Its memory is linear in their number.
type pool struct {
	runs  []kernels.Packed
	order []int // the row at each place
	// handicap is taken off the cosine at each place, and is +Inf past the last.
	// It is stored twice over, so that a window that wraps round is one slice.
	handicap []float32
	padding  []float32 // a handicap of zero
	gathered *matrix.Dense
	workers  []scratch
}

type scratch struct {
	scores  kernels.Block
	leaders scan.Leaders
	places  []int32
	best    search.Best
}

func newPool(rows, cols, threads int) *pool {
	runs := (rows + runRows - 1) / runRows
	p := &pool{
		runs: make([]kernels.Packed, runs), order: make([]int, rows), gathered: matrix.NewDense(runRows, cols),
		handicap: make([]float32, 2*runs*runRows), padding: make([]float32, runs*runRows), workers: make([]scratch, threads),
	}
	for place := range p.padding {
		if place < rows {
			p.order[place] = place
		} else {
			p.padding[place] = float32(math.Inf(1))
		}
	}
	p.setHandicap(make([]float32, rows))
	return p
}

func poolOf(rows *matrix.Dense, threads int) *pool {
	p := newPool(rows.Rows, rows.Cols, threads)
	p.fill(rows)
	return p
}

// shuffle changes the order of the next fill.
func (p *pool) shuffle(rng *rand.Rand) {
	rng.Shuffle(len(p.order), func(a, b int) { p.order[a], p.order[b] = p.order[b], p.order[a] })
}

func (p *pool) fill(rows *matrix.Dense) {
	for r := range p.runs {
		members := p.order[r*runRows : min((r+1)*runRows, len(p.order))]
		for i, row := range members {
			copy(p.gathered.Row(i), rows.Row(row))
		}
		clear(p.gathered.Data[len(members)*rows.Cols:])
		p.runs[r].Set(p.gathered.Block())
	}
}

func (p *pool) setHandicap(byRow []float32) {
	copy(p.handicap, p.padding)
	for place, row := range p.order {
		p.handicap[place] = byRow[row]
	}
	copy(p.handicap[len(p.padding):], p.handicap[:len(p.padding)])
}

// scan gives visit each query's cosines with a window of the places, which starts at first and
// holds the share keep of them. The cosines of dropped candidates are never computed.
func (p *pool) scan(ctx context.Context, queries *matrix.Dense, keep float64, visit func(s *scratch, query, first int, cosines []float32)) error {
	window := max(1, int(math.Round(keep*float64(len(p.runs)))))
	return parallel.Ranges(ctx, len(p.workers), queries.Rows, blockRows, func(worker, from, to int) {
		s, firstRun := &p.workers[worker], 0
		if s.best == nil {
			s.scores, s.best = kernels.NewBlock(blockRows, len(p.padding)+16), make(search.Best, 0, cslsNeighbors) // 16 more, or rows may share cache sets
		}
		if window < len(p.runs) {
			firstRun = from / blockRows % len(p.runs)
		}
		scores, block := s.scores.RowRange(0, to-from).ColRange(0, window*runRows), queries.RowRange(from, to).Block()
		for r := range window {
			p.runs[(firstRun+r)%len(p.runs)].Mul(scores.ColRange(r*runRows, (r+1)*runRows), block)
		}
		for i := range scores.Rows {
			visit(s, from+i, firstRun*runRows, scores.Row(i))
		}
	})
}

// match sets best[i] to the row with the highest cosine less handicap, among a share keep of them.
func (p *pool) match(ctx context.Context, best []search.Hit, queries *matrix.Dense, keep float64) error {
	return p.scan(ctx, queries, keep, func(s *scratch, query, first int, cosines []float32) {
		s.leaders.Excess(cosines, p.handicap[first:][:len(cosines)])
		lane, score := 0, s.leaders.Value[0]
		for l, value := range &s.leaders.Value {
			if value > score {
				lane, score = l, value
			}
		}
		best[query] = search.Hit{Row: p.order[(first+int(s.leaders.Position(lane)))%len(p.padding)], Score: score}
	})
}

// neighborhoods sets each query's handicap, which is half its mean cosine to its nearest rows, and its highest cosine.
func (p *pool) neighborhoods(ctx context.Context, handicap, nearest []float32, queries *matrix.Dense) error {
	return p.scan(ctx, queries, 1, func(s *scratch, query, _ int, cosines []float32) {
		hits, sum := s.top(cosines, p.padding), float32(0)
		for _, hit := range hits {
			sum += hit.Score
		}
		handicap[query], nearest[query] = sum/float32(2*len(hits)), hits[0].Score
	})
}

// top returns the places with the highest cosines less handicaps, best first. They are valid until its next call.
func (s *scratch) top(cosines, handicap []float32) search.Best {
	// Each group of three lanes has a value as high as the bar, so at least ten values reach it.
	const group = scan.Lanes / cslsNeighbors
	s.leaders.Excess(cosines, handicap)
	bar := float32(math.Inf(1))
	for lane := 0; lane < group*cslsNeighbors; lane += group {
		bar = min(bar, max(s.leaders.Value[lane], s.leaders.Value[lane+1], s.leaders.Value[lane+2]))
	}
	s.places, s.best = scan.AppendExceeding(s.places[:0], cosines, handicap, math.Nextafter32(bar, float32(math.Inf(-1)))), s.best[:0]
	for _, place := range s.places {
		s.best.Offer(int(place), cosines[place]-handicap[place])
	}
	return s.best
}
