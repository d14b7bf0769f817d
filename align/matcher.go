package align

import (
	"context"
	"math/rand/v2"

	"github.com/sparselex/sparselex/internal/search"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/vectors"
)

// matcher pairs the unit rows of two languages by CSLS, in both directions. Side 0 is mapped into the space of side 1.
type matcher [2]struct {
	rows              *matrix.Dense
	pool              *pool
	handicap, nearest []float32
	best              []search.Hit // for each row, one of the other side
}

// newMatcher keeps the rows, which may change between two calls of load.
func newMatcher(from, to *matrix.Dense, threads int) *matcher {
	m := new(matcher)
	for s, rows := range []*matrix.Dense{from, to} {
		m[s].rows, m[s].pool, m[s].best = rows, newPool(rows.Rows, rows.Cols, threads), make([]search.Hit, rows.Rows)
		m[s].handicap, m[s].nearest = make([]float32, rows.Rows), make([]float32, rows.Rows)
	}
	return m
}

// matched returns a matcher that has compared every row with every other.
func matched(ctx context.Context, from, to *matrix.Dense, threads int) (*matcher, error) {
	m := newMatcher(from, to, threads)
	m.load(nil)
	if err := m.survey(ctx, 0, 1); err != nil {
		return nil, err
	}
	return m, m.match(ctx, 1)
}

// load takes the rows as they now stand, in a new random order unless rng is nil.
func (m *matcher) load(rng *rand.Rand) {
	for s := range m {
		if rng != nil {
			m[s].pool.shuffle(rng)
		}
		m[s].pool.fill(m[s].rows)
	}
}

// survey measures the neighbourhoods of one of so many parts of each side.
func (m *matcher) survey(ctx context.Context, part, parts int) error {
	for s := range m {
		side := &m[s]
		from, to := part*side.rows.Rows/parts, (part+1)*side.rows.Rows/parts
		if err := m[1-s].pool.neighborhoods(ctx, side.handicap[from:to], side.nearest[from:to], side.rows.RowRange(from, to)); err != nil {
			return err
		}
	}
	return nil
}

// match finds each row's best among a share keep of the other side.
func (m *matcher) match(ctx context.Context, keep float64) error {
	for s := range m {
		other := &m[1-s]
		other.pool.setHandicap(other.handicap)
		if err := other.pool.match(ctx, m[s].best, m[s].rows, keep); err != nil {
			return err
		}
	}
	return nil
}

// objective is the mean cosine of a row and its nearest of the other side.
func (m *matcher) objective() (mean float64) {
	for s := range m {
		for _, cosine := range m[s].nearest {
			mean += float64(cosine) / float64(2*len(m[s].nearest))
		}
	}
	return mean
}

// pairs returns the matches of both directions, so a mutual one comes twice.
func (m *matcher) pairs() (pairs []vectors.Pair) {
	for i, hit := range m[0].best {
		pairs = append(pairs, vectors.Pair{From: i, To: hit.Row, Weight: 1})
	}
	for j, hit := range m[1].best {
		pairs = append(pairs, vectors.Pair{From: hit.Row, To: j, Weight: 1})
	}
	return pairs
}
