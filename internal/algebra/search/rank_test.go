package search

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
)

// noisyQuiz has answers at every depth, a zero row on each side, and an answer with an earlier and a later twin.
// offset crowds all rows around one direction.
func noisyQuiz(words, queries, dim int, offset float32) (q Quiz, home Points) {
	rng := testkit.Rand(1)
	to, from := testkit.UnitRows(rng, words, dim), testkit.UnitRows(rng, words, dim)
	for i := range words {
		kernels.Axpy(0.2+rng.Float32(), to.Row(i), from.Row(i))
		to.Row(i)[0], from.Row(i)[0] = to.Row(i)[0]+offset, from.Row(i)[0]+offset
	}
	clear(from.Row(3))
	clear(to.Row(4))
	copy(from.Row(7), to.Row(7))
	copy(to.Row(2), to.Row(7))
	copy(to.Row(words-1), to.Row(7))
	home = Points{Dense: from}.Normalized()
	q = Quiz{Queries: home.Head(queries), Candidates: Points{Dense: to}.Normalized(), Threads: 2}
	for i := range queries {
		q.Answers = append(q.Answers, []int{i, words/2 + i}[:1+i%2])
	}
	return q, home
}

func asSparse(p Points) Points {
	return Points{Sparse: &matrix.CSR{Cols: p.Dim()}}.Like(p.Len(), func(dst []float32, i int) { p.AddTo(dst, 1, i) })
}

func TestRanksMatchTheirDefinition(t *testing.T) {
	q, home := noisyQuiz(300, 40, 9, 0)
	var cosines mat.Dense
	cosines.Mul(home.Dense.Gonum(), q.Candidates.Dense.Gonum().T())
	ranks, estimated, err := q.CSLSRanks(t.Context(), home)
	testkit.Check(t, err)
	testkit.WantNear(t, "estimated ranks", float64(estimated), 0, 0)
	handicaps := make([]float64, 300)
	for j := range handicaps {
		handicaps[j] = floats.Sum(slices.Sorted(slices.Values(mat.Col(nil, j, &cosines)))[290:]) / 20
	}
	for query, answers := range q.Answers {
		scores, order := mat.Row(nil, query, &cosines), make([]int, 300)
		floats.SubTo(scores, handicaps, scores)
		floats.ArgsortStable(scores, order)
		want := float64(1 + slices.IndexFunc(order, func(row int) bool { return slices.Contains(answers, row) }))
		if query == 3 {
			want = math.Inf(1)
		}
		if ranks[query] != want {
			t.Errorf("query %d: got %g, want %g", query, ranks[query], want)
		}
	}
}

func TestPrunedRanksAgreeWithAllNeighborhoods(t *testing.T) {
	for _, c := range []struct {
		words, dim    int
		offset        float32
		sparse, large bool
	}{{12_000, 21, 0, false, true}, {3000, 21, 9, false, false}, {1500, 12, 0, true, false}} {
		q, home := noisyQuiz(c.words, c.words/120, c.dim, c.offset)
		if c.sparse {
			q.Queries, q.Candidates, home = asSparse(q.Queries), asSparse(q.Candidates), asSparse(home)
		}
		want := testkit.Must(q.Ranks(t.Context(), testkit.Must(NewIndex(home).Handicap(t.Context(), q.Candidates, 2))))
		for _, budget := range []float64{0, math.Inf(1)} {
			r := testkit.Must(newRanker(t.Context(), q, home))
			got, estimated, err := r.rank(t.Context(), budget)
			testkit.Check(t, err)
			differing, errorOfMRR := 0, 0.0
			for i := range want {
				if got[i] == want[i] {
					continue
				}
				differing, errorOfMRR = differing+1, errorOfMRR+(1/got[i]-1/want[i])/float64(len(want))
				if min(got[i], want[i]) <= exactDepth {
					t.Errorf("%v, query %d: got %g, want %g", c, i, got[i], want[i])
				}
			}
			if differing > estimated || (estimated > 0) != (budget == 0) || math.Abs(errorOfMRR) > 1e-3 {
				t.Errorf("%v, budget %g: %d ranks differ, %d are estimated, and MRR is off by %g", c, budget, differing, estimated, errorOfMRR)
			}
			if share := float64(r.near.pairs) / float64(c.words*c.words); c.large && budget == 0 && share > 0.25 {
				t.Errorf("%v: compared %.2f of all pairs", c, share)
			}
		}
	}
}

func TestSpellerRanksInTheOrderOfClosest(t *testing.T) {
	rng, words := testkit.Rand(2), make([]string, 400)
	for i := range words {
		for range 1 + rng.IntN(6) {
			words[i] += []string{"a", "B", "c", "é", "!", "я"}[rng.IntN(6)]
		}
	}
	speller := NewSpeller(words[:300])
	for _, word := range words[200:] {
		closest := speller.Closest(word, 20)
		first := rng.IntN(19)
		want := float64(first + 1)
		if first >= 10 {
			want = math.Inf(1)
		}
		if got := speller.Rank(word, []int{closest[19].Row, closest[first].Row}, 10); got != want {
			t.Errorf("%s: got %g, want %g", word, got, want)
		}
	}
}
