package search

import (
	"context"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/matrix"
)

const (
	// The other language is dealt into at least fewestParts parts, of at most partRows words.
	fewestParts, partRows = 16, 3072
	// A measured cosine costs about as much as this many in a matrix product.
	measuringCost = 32
	// So many points for each thread meet a part between two looks at the context.
	meetingPoints = 8192
)

// neighborhoods finds the handicaps of points by degrees. Each point meets the other
// language one part at a time, and its handicap so far is a floor under the true one.
type neighborhoods struct {
	points  Points
	parts   []Points
	threads int
	lists   []Best // only the scores have a meaning
	met     []int  // how many parts each point has met

	screener *screener // nil where integers do not pay
	screens  []*scan.Screen
	postings []*matrix.CSR // of sparse parts
	pairs    int64         // of words that have been compared
}

// newNeighborhoods has every point meet the first part. others must have ten words for each part.
func newNeighborhoods(ctx context.Context, points, others Points, threads int) (n *neighborhoods, err error) {
	n = &neighborhoods{points: points, threads: threads, met: slices.Repeat([]int{1}, points.Len())}
	count := max(fewestParts, (others.Len()+partRows-1)/partRows)
	for part := range count {
		n.parts = append(n.parts, others.Select(strided(part, others.Len(), count)))
	}
	if n.lists, err = Top(ctx, points, n.parts[0], cslsNeighbors, nil, threads); err != nil {
		return nil, err
	}
	n.pairs = int64(points.Len()) * int64(n.parts[0].Len())
	for point := range n.met {
		if points.IsZero(point) {
			n.met[point] = count
		}
	}
	if points.Sparse != nil {
		for _, part := range n.parts {
			n.postings = append(n.postings, part.Sparse.Transposed())
		}
		return n, nil
	}
	if !scan.CanScreen() {
		return n, nil
	}
	return n, n.tryScreening(ctx, others.Len())
}

func (n *neighborhoods) setThreads(threads int) {
	if n.screener != nil && threads != n.threads {
		n.screener = newScreener(len(n.screener.noLimits), n.points.Dim(), threads)
	}
	n.threads = threads
}

func strided(first, end, step int) (rows []int) {
	for row := first; row < end; row += step {
		rows = append(rows, row)
	}
	return rows
}

// tryScreening turns screening on, unless a trial shows that cosines lie too close together for 8 bits.
func (n *neighborhoods) tryScreening(ctx context.Context, others int) error {
	padded := paddedBlock(scan.Pad(n.parts[0].Len()), n.points.Dim())
	s := newScreener(padded.Rows, n.points.Dim(), n.threads)
	tried := slices.DeleteFunc(strided(0, n.points.Len(), n.points.Len()/screenedRows+1), n.isComplete)
	trial, lists := n.points.Select(tried), NewBest(len(tried), cslsNeighbors)
	for _, part := range n.parts {
		screen := newScreen(part.Dense, padded)
		n.screens = append(n.screens, screen)
		if err := s.offer(ctx, lists, trial.Dense, strided(0, len(tried), 1), part.Dense, screen); err != nil {
			return err
		}
	}
	if s.measured.Load()*measuringCost < int64(len(tried))*int64(others) {
		n.screener = s
	}
	return nil
}

func (n *neighborhoods) isComplete(point int) bool { return n.met[point] == len(n.parts) }

// floor is at most the point's handicap, and equal to it once the point is complete.
func (n *neighborhoods) floor(point int) float32 { return n.lists[point].halfMean() }

// complete finds the handicaps of the points, which may repeat.
func (n *neighborhoods) complete(ctx context.Context, points []int) error {
	return n.pursue(ctx, slices.Compact(slices.Sorted(slices.Values(points))), func(int) bool { return false })
}

// pursue has distinct points meet further parts, until each is complete or settled. It overwrites the slice.
// It stops only between meetings, so that after an error the neighbourhoods are still sound.
func (n *neighborhoods) pursue(ctx context.Context, points []int, settled func(point int) bool) error {
	var due []int
	for part := range n.parts {
		points, due = slices.DeleteFunc(points, settled), due[:0]
		for _, point := range points {
			if n.met[point] == part {
				due = append(due, point)
			}
		}
		for group := range slices.Chunk(due, n.threads*meetingPoints) {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := n.meet(context.WithoutCancel(ctx), group, part); err != nil {
				return err
			}
		}
	}
	return nil
}

func (n *neighborhoods) meet(ctx context.Context, points []int, part int) error {
	others := n.parts[part]
	n.pairs += int64(len(points)) * int64(others.Len())
	for _, point := range points {
		n.met[point]++
	}
	if n.screener != nil {
		return n.screener.offer(ctx, n.lists, n.points.Dense, points, others.Dense, n.screens[part])
	}
	none := make([]float32, others.Len())
	offer := func(i, first int, cosines []float32) { n.lists[points[i]].offerRun(first, cosines, none) }
	if n.postings != nil {
		return scanSparse(ctx, n.points.Sparse.Select(points), n.postings[part], n.threads, offer)
	}
	return scanDense(ctx, n.points.Dense.Select(points), others, n.threads, offer)
}
