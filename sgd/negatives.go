package sgd

import "github.com/sparselex/sparselex/internal/text/corpus"

// negatives draws rows by their counts: among those that it lists, or else among all.
type negatives struct {
	sampler corpus.Sampler
	rows    []int32
}

func (n *negatives) draw(bits uint64) int32 {
	at := n.sampler.Draw(bits)
	if n.rows != nil {
		return n.rows[at]
	}
	return at
}

// negativesAmong takes the counts of some word numbers. It lists no rows if all of those are left out.
func (l *language) negativesAmong(some []corpus.Count) (n negatives) {
	var counts []int64
	for _, c := range some {
		if e := l.lookup[c.Number]; e.keep > 0 {
			n.rows, counts = append(n.rows, e.row), append(counts, c.Times)
		}
	}
	n.sampler = corpus.NewSampler(counts)
	return n
}
