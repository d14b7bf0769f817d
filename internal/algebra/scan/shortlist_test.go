package scan

import (
	"math"
	"testing"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/machine/cpu"
	"github.com/sparselex/sparselex/internal/testing/kerneltest"
	"github.com/sparselex/sparselex/internal/testing/testkit"
)

func TestShortlistsHideNoAtom(t *testing.T) {
	has := cpu.ByteDot
	defer func() { cpu.ByteDot = has }()
	kerneltest.EachLevel(t, func(t *testing.T) {
		thinned := 0
		for seed := range 12 {
			rng := testkit.Rand(uint64(seed))
			cpu.ByteDot = has && seed%2 == 0
			dim, k := 1+rng.IntN(200), Lanes*(1+rng.IntN(40))
			atoms, rows, penalty := hardRows(rng, k, dim, 1), hardRows(rng, 7, dim, 1), make([]float32, k)
			for j := range k {
				norm.Unit(atoms.Row(j))
				penalty[j] = [...]float32{0.1, 0.2, 0.4, float32(math.Inf(1))}[rng.IntN(4)]
			}
			var s Screen
			s.Set(atoms, dim)
			lists, probes := make([]Shortlist, rows.Rows), []*Probe{}
			for i := range lists {
				norm.Unit(rows.Row(i))
				lists[i].Ask(&s, rows.Row(i), Wish{Penalty: penalty, Scale: 0.5, Signed: i%2 == 0, Depth: 0.01, Enough: 1 + rng.IntN(k/8)})
				probes = append(probes, &lists[i].Probe)
			}
			s.Sweep(probes, new(Probes))
			for i := range lists {
				l, listed := &lists[i], map[int]float32{}
				for _, c := range l.Candidates {
					listed[int(c.Atom)] = c.Slack
				}
				for j := range k {
					correlation := norm.Dot(rows.Row(i), atoms.Row(j))
					if l.wish.Signed {
						correlation = math.Abs(correlation)
					}
					slack := correlation - float64(penalty[j])/2
					got, isListed := listed[j]
					if !isListed {
						got = l.Floor
					}
					if slack > float64(got+l.Bound) || isListed && slack < float64(got-2*s.Bound(&l.Probe)) {
						t.Fatalf("seed %d, row %d: atom %d has a slack of %g, but is given %g ± %g", seed, i, j, slack, got, l.Bound)
					}
				}
				if !l.IsWhole() {
					thinned++
					if l.Floor <= 0 || len(listed) < l.wish.Enough {
						t.Errorf("seed %d, row %d: thinned to %d of %d atoms, above %g", seed, i, len(listed), l.wish.Enough, l.Floor)
					}
				}
			}
		}
		if thinned == 0 {
			t.Error("no list was thinned")
		}
	})
}
