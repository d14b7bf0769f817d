package search

import (
	"math"

	"github.com/sparselex/sparselex/internal/algebra/scan"
)

const (
	// CSLSWords is how many words of a language CSLS looks at, since its cost is quadratic.
	CSLSWords = 200_000
	// CSLSNeighbors is the size of the neighbourhood in CSLS.
	CSLSNeighbors = 10
)

// Hit is a row with its score.
type Hit struct {
	Row   int
	Score float32
}

// Best keeps the highest-scoring hits, in falling order, up to its capacity. Of equal scores, the first offered wins.
type Best []Hit

// NewBest returns n empty lists that hold k hits each.
func NewBest(n, k int) []Best {
	lists, storage := make([]Best, n), make([]Hit, n*k)
	for i := range lists {
		lists[i] = storage[i*k : i*k : (i+1)*k]
	}
	return lists
}

// bar is the score that a hit must exceed.
func (b Best) bar() float32 {
	switch {
	case len(b) < cap(b):
		return float32(math.Inf(-1))
	case len(b) == 0:
		return float32(math.Inf(1))
	}
	return b[len(b)-1].Score
}

// Offer adds a hit if it is among the best.
func (b *Best) Offer(row int, score float32) {
	if !(score > b.bar()) {
		return
	}
	hits := (*b)[:min(len(*b)+1, cap(*b))]
	at := len(hits) - 1
	for ; at > 0 && hits[at-1].Score < score; at-- {
		hits[at] = hits[at-1]
	}
	hits[at], *b = Hit{row, score}, hits
}

// offerRun offers each row j with the score cosines[j] − less[j].
func (b *Best) offerRun(cosines, less []float32) {
	var room [8 * scan.Lanes]int32
	at := 0
	// Stretches grow, because the bar rises fast at first.
	for len(cosines)-at >= scan.Lanes {
		n := min(len(room), max(at, scan.Lanes), len(cosines)-at) / scan.Lanes * scan.Lanes
		for _, j := range scan.AppendExceeding(room[:0], cosines[at:at+n], less[at:at+n], b.bar()) {
			b.Offer(at+int(j), cosines[at+int(j)]-less[at+int(j)])
		}
		at += n
	}
	for ; at < len(cosines); at++ {
		b.Offer(at, cosines[at]-less[at])
	}
}

// halfMean is the handicap, in CSLS, of the point whose neighbours these are.
func (b Best) halfMean() (half float32) {
	for _, hit := range b {
		half += hit.Score / float32(2*len(b))
	}
	return half
}

func halfMeans(lists []Best) []float32 {
	halves := make([]float32, len(lists))
	for i, hits := range lists {
		halves[i] = hits.halfMean()
	}
	return halves
}
