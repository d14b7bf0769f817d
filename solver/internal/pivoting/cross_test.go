package pivoting

import (
	"slices"
	"testing"

	"github.com/sparselex/sparselex/internal/machine/cpu"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/internal/testing/kerneltest"
	"github.com/sparselex/sparselex/internal/testing/testkit"
)

func TestCrossingsHaveTheBitsOfTheTable(t *testing.T) {
	has := cpu.ByteDot
	defer func() { cpu.ByteDot = has }()
	kerneltest.EachLevel(t, func(t *testing.T) {
		for seed := range 20 {
			rng := testkit.Rand(uint64(seed))
			cpu.ByteDot = has && seed%2 == 0
			const k = 30
			var table Table
			table.Set(unitBlock(rng, k, 1+rng.IntN(1+seed*seed), true), 1)
			testkit.Check(t, table.Fill(t.Context(), 1))
			c, atoms, one := table.newCrossing(), make([]int32, k), make([]int16, k)
			for i, atom := range rng.Perm(k) {
				atoms[i] = int32(atom)
			}
			listed := atoms[4 : 5+rng.IntN(k-8)]
			for i := range c.out {
				c.vectors[i], c.out[i] = table.atoms.row(int(atoms[i])), make([]int16, k)
			}
			crossFour(&c, listed)
			for i, four := range c.out {
				c.one(one, table.atoms.row(int(atoms[i])), listed)
				want := make([]int16, len(listed))
				for j, atom := range listed {
					want[j] = table.whole.entries[int(atoms[i])*table.width+int(atom)]
				}
				if !slices.Equal(four[:len(want)], want) || !slices.Equal(one[:len(want)], want) {
					t.Fatalf("seed %d: got %v with others and %v alone, want %v", seed, four, one, want)
				}
			}
		}
	})
}

func TestReconstruct(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		for seed := range 5 {
			p := randomProblem(seed)
			b, table := p.tableau, p.tableau.source
			if p.pass.Run(b, 0); !p.pass.Admit(b) || b.Settle() != Settled || len(b.Active()) == 0 {
				t.Fatalf("seed %d: there is no code", seed)
			}
			low, high := memory.Aligned[float32](table.atoms.stride), memory.Aligned[float32](table.atoms.stride)
			reconstruct(low, high, b)
			for d, got := range slices.Concat(low[:table.atoms.pairs], high)[:table.dim] {
				var want float64
				for _, lane := range b.Active() {
					atom, value := b.Entry(lane)
					want += float64(value) * float64(p.atoms.Row(int(atom))[d])
				}
				testkit.WantNear(t, "a value", got*0x1p-16/table.scale, want, 1e-4)
			}
		}
	})
}
