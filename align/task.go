package align

import (
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/vectors"
)

// task holds the frequent words of two languages that are to be paired.
type task struct {
	from, to vocabulary
	threads  int
}

// vocabulary is a language's first words that are not zero: at unit length, centred, and at unit length again.
type vocabulary struct {
	rows     *matrix.Dense
	places   []int // of the rows in all
	all      *matrix.Dense
	unitMean []float32
}

func newTask(from, to *matrix.Dense, words, threads int) *task {
	return &task{newVocabulary(from, words), newVocabulary(to, words), threads}
}

func newVocabulary(all *matrix.Dense, words int) vocabulary {
	const wordsForMean = 10_000
	rows, places := directions(all, max(words, wordsForMean))
	v := vocabulary{rows: head(rows, words), places: places, all: all, unitMean: norm.Center(rows.Data, rows.Cols, 1)}
	unit(v.rows)
	return v
}

// standardize treats any rows of the language as its first words were, in place.
func (v *vocabulary) standardize(rows *matrix.Dense) {
	for i := range rows.Rows {
		if norm.Unit(rows.Row(i)) {
			kernels.Axpy(-1, v.unitMean, rows.Row(i))
			norm.Unit(rows.Row(i))
		}
	}
}

// words is the size of the smaller vocabulary.
func (t *task) words() int { return min(t.from.rows.Rows, t.to.rows.Rows) }

// pairedRows returns the standardized rows of pairs, which may be of any words.
func (t *task) pairedRows(pairs []vectors.Pair) (a, b *matrix.Dense) {
	a, b = PairedRows(pairs, t.from.all, t.to.all)
	t.from.standardize(a)
	t.to.standardize(b)
	return a, b
}

// covariance sums the outer products of pairs.
func (t *task) covariance(pairs []vectors.Pair) *matrix.Dense {
	return crossProduct(t.pairedRows(pairs))
}

// located turns pairs of the vocabularies' rows into pairs of the languages', in place.
func (t *task) located(pairs []vectors.Pair) []vectors.Pair {
	for i, pair := range pairs {
		pairs[i].From, pairs[i].To = t.from.places[pair.From], t.to.places[pair.To]
	}
	return pairs
}
