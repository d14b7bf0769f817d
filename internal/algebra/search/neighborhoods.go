package search

import (
	"context"
	"slices"
)

const (
	// The other language is dealt into parts of at most partRows words: at least fewestParts, if it has ten words for each.
	fewestParts, partRows = 16, 3072
	// So many points for each thread meet a part between two looks at the context.
	meetingPoints = 8192
)

// neighborhoods finds the handicaps of points by degrees. Each point meets the other
// language one part at a time, and its handicap so far is a floor under the true one.
type neighborhoods struct {
	points Points
	parts  []*Index
	lists  []Best // only the scores have a meaning
	met    []int  // how many parts each point has met
	pairs  int64  // of words that have been compared
}

// newNeighborhoods has every point meet the first part.
func newNeighborhoods(ctx context.Context, points, others Points, threads int) (n *neighborhoods, err error) {
	n = &neighborhoods{points: points, met: slices.Repeat([]int{1}, points.Len())}
	count := max(fewestParts, (others.Len()+partRows-1)/partRows)
	if others.Len() < count*CSLSNeighbors {
		count = 1
	}
	for part := range count {
		n.parts = append(n.parts, NewIndex(others.Select(strided(part, others.Len(), count))))
		n.parts[part].tileRows = partRows // so that a point is rounded once for it
	}
	for point := range n.met {
		if points.IsZero(point) {
			n.met[point] = count
		}
	}
	n.pairs = int64(points.Len()) * int64(n.parts[0].Len())
	n.lists, err = n.parts[0].Top(ctx, points, CSLSNeighbors, nil, threads)
	return n, err
}

func strided(first, end, step int) (rows []int) {
	for row := first; row < end; row += step {
		rows = append(rows, row)
	}
	return rows
}

func (n *neighborhoods) isComplete(point int) bool { return n.met[point] == len(n.parts) }

// floor is at most the point's handicap, and equal to it once the point is complete.
func (n *neighborhoods) floor(point int) float32 { return n.lists[point].halfMean() }

func (n *neighborhoods) floors() []float32 { return halfMeans(n.lists) }

// complete finds the handicaps of the points, which may repeat.
func (n *neighborhoods) complete(ctx context.Context, points []int, threads int) error {
	return n.pursue(ctx, slices.Compact(slices.Sorted(slices.Values(points))), threads, func(int) bool { return false })
}

// pursue has distinct points meet further parts, until each is complete or settled. It overwrites the slice.
// It stops only between meetings, so that after an error the neighbourhoods are still sound.
func (n *neighborhoods) pursue(ctx context.Context, points []int, threads int, settled func(point int) bool) error {
	var due []int
	for part, others := range n.parts {
		points, due = slices.DeleteFunc(points, settled), due[:0]
		for _, point := range points {
			if n.met[point] == part {
				due = append(due, point)
			}
		}
		for group := range slices.Chunk(due, threads*meetingPoints) {
			if err := ctx.Err(); err != nil {
				return err
			}
			n.pairs += int64(len(group)) * int64(others.Len())
			_ = others.offer(context.WithoutCancel(ctx), n.lists, n.points, group, others.none(), threads) // fails only if its context ends
			for _, point := range group {
				n.met[point]++
			}
		}
	}
	return nil
}
