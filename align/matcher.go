package align

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/sparselex/sparselex/align/internal/rounded"
	"github.com/sparselex/sparselex/internal/algebra/search"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/vectors"
)

// leastGroups keeps a small vocabulary's groups small, as only the best of a group can count as a neighbour.
const leastGroups = 200

// matcher pairs the rows of two languages by CSLS, in both directions and in 8-bit integers.
// Side 0 is mapped into the space of side 1. Its memory is linear in the number of rows.
// Unlike search.Links it measures nothing, and may skip candidates: self-learning runs it thousands of times.
type matcher struct {
	sides [2]side
	ranks []rounded.Ranks // for each thread
}

type side struct {
	rows              *rounded.Rows
	candidates        rounded.Candidates
	groups            []int32 // every row, with rows of like frequency in different groups
	shuffled          []int32 // every row, twice over, so that a window that wraps round is one slice
	handicap, nearest []float32
	best              []int // for each row, one of the other side
}

// newMatcher takes the unit rows of side 1. Side 0 has so many, which are set later.
func newMatcher(fromRows int, to *matrix.Dense, threads int) *matcher {
	length := rounded.Length(to.Block())
	m := &matcher{sides: [2]side{newSide(fromRows, to.Cols, length), newSide(to.Rows, to.Cols, length)}}
	m.sides[1].rows.Set(to.Block())
	for range threads {
		m.ranks = append(m.ranks, make(rounded.Ranks, search.CSLSNeighbors*rounded.Lanes))
	}
	return m
}

func newSide(rows, cols int, length float32) side {
	s := side{rows: rounded.NewRows(rows, cols, length), handicap: make([]float32, rows), nearest: make([]float32, rows), best: make([]int, rows)}
	groups := max((rows+rounded.Group-1)/rounded.Group, min(rows, leastGroups))
	for group := range groups {
		for member := range rounded.Group {
			row := group + member*groups
			if row >= rows {
				row = group
			}
			s.groups = append(s.groups, int32(row))
		}
	}
	for place := range 2 * rows {
		s.shuffled = append(s.shuffled, int32(place%rows))
	}
	return s
}

// matched returns a matcher that has compared every row with every other. The rows of to have unit length.
func matched(ctx context.Context, from, to *matrix.Dense, threads int) (*matcher, error) {
	m := newMatcher(from.Rows, to, threads)
	m.sides[0].rows.Set(from.Block())
	if err := m.survey(ctx, 0, 1); err != nil {
		return nil, err
	}
	return m, m.match(ctx, 1, nil)
}

// survey measures the neighbourhoods of one of so many parts of each side.
func (m *matcher) survey(ctx context.Context, part, parts int) error {
	for s := range m.sides {
		own, other := &m.sides[s], &m.sides[1-s]
		other.candidates.Set(other.rows, nil)
		neighbors, stride := min(search.CSLSNeighbors, len(other.best)), parts*rounded.Lanes
		err := parallel.Ranges(ctx, len(m.ranks), len(own.best), stride, func(worker, from, to int) {
			ranks, first := m.ranks[worker], from+part*rounded.Lanes
			if first >= to {
				return
			}
			other.candidates.Rank(ranks, own.rows, first, other.groups)
			for lane := range min(rounded.Lanes, to-first) {
				own.handicap[first+lane] = other.candidates.Mean(ranks, neighbors, lane) / 2
				own.nearest[first+lane] = other.candidates.Mean(ranks, 1, lane)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// match finds each row's best among a random share keep of the other side. The cosines of the rest are never computed.
func (m *matcher) match(ctx context.Context, keep float64, rng *rand.Rand) error {
	for s := range m.sides {
		own, other := &m.sides[s], &m.sides[1-s]
		other.candidates.Set(other.rows, other.handicap)
		rows := len(other.best)
		window := rounded.Group * int(math.Ceil(keep*float64(rows)/rounded.Group))
		if window < rows {
			other.shuffle(rng)
		}
		err := parallel.Ranges(ctx, len(m.ranks), len(own.best), rounded.Lanes, func(worker, from, to int) {
			ranks, seen := m.ranks[worker][:rounded.Lanes], other.groups
			if window < rows {
				seen = other.shuffled[from*rows/len(own.best):][:window]
			}
			other.candidates.Rank(ranks, own.rows, from, seen)
			for lane := range to - from {
				own.best[from+lane] = ranks.Row(0, lane)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *side) shuffle(rng *rand.Rand) {
	once := s.shuffled[:len(s.best)]
	rng.Shuffle(len(once), func(a, b int) { once[a], once[b] = once[b], once[a] })
	copy(s.shuffled[len(once):], once)
}

// objective is the mean cosine of a row and its nearest of the other side.
func (m *matcher) objective() (mean float64) {
	for s := range m.sides {
		sum, nearest := 0.0, m.sides[s].nearest
		for _, cosine := range nearest {
			sum += float64(cosine)
		}
		mean += sum / float64(2*len(nearest))
	}
	return mean
}

// pairs returns the matches of both directions, so a mutual one comes twice.
func (m *matcher) pairs() (pairs []vectors.Pair) {
	for i, j := range m.sides[0].best {
		pairs = append(pairs, vectors.Pair{From: i, To: j, Weight: 1})
	}
	for j, i := range m.sides[1].best {
		pairs = append(pairs, vectors.Pair{From: i, To: j, Weight: 1})
	}
	return pairs
}
