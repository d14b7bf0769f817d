package pivoting

import (
	"math"
	"slices"
	"testing"

	"github.com/sparselex/sparselex/internal/testing/kerneltest"
	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/kernels"
)

// problem is one row's, with what it takes to work out each step again in float64.
type problem struct {
	atoms          kernels.Block
	x              []float32
	penalty, ridge []float32
	signed         bool

	rows      *Rows
	penalties Penalties
	pass      *Pass
	tableau   *Tableau
	residual  *Residual
}

func newProblem(atoms kernels.Block, x []float32, penalty, ridge []float32, signed bool) *problem {
	table := new(Table)
	table.Set(atoms, 1)
	p := &problem{
		atoms: atoms, x: x, penalty: penalty, ridge: ridge, signed: signed,
		rows: table.NewRows(1), pass: table.NewPass(signed), tableau: table.NewTableau(signed), residual: NewResidual(atoms),
	}
	p.rows.Set(0, x[:atoms.Cols], 1)
	p.rows.Multiply(1)
	p.penalties.Set(penalty, ridge)
	p.start()
	return p
}

func (p *problem) start() {
	p.pass.Start(p.tableau, p.rows.Correlations(0), &p.penalties, 1)
	p.residual.Start(p.x, 1)
}

func randomProblem(seed int) *problem {
	rng := testkit.Rand(uint64(seed))
	dim := []int{17, 64, 100, 150, 290}[seed%5]
	k, lambda := 1+rng.IntN(600), (0.1+rng.Float32())/float32(math.Sqrt(float64(dim)))
	penalty, ridge := make([]float32, k), make([]float32, k)
	for j := range k {
		penalty[j], ridge[j] = lambda*(1+rng.Float32()/2), float32(seed%3)*rng.Float32()
	}
	penalty[rng.IntN(k)] = float32(math.Inf(1))
	return newProblem(unitBlock(rng, k, dim, false), unitBlock(rng, 1, dim, false).Data, penalty, ridge, seed%2 == 1)
}

// exact returns the squared residual, each atom's slack, and the worst drift of an active one.
func (p *problem) exact() (squared float64, slacks []float64, worstDrift float64) {
	residual, code := make([]float64, p.atoms.Cols), make([]float64, p.atoms.Rows)
	for d := range residual {
		residual[d] = float64(p.x[d])
		for _, lane := range p.tableau.Active() {
			atom, value := p.tableau.Entry(lane)
			residual[d], code[atom] = residual[d]-float64(value)*float64(p.atoms.Row(int(atom))[d]), float64(value)
		}
		squared += residual[d] * residual[d]
	}
	for j, value := range code {
		var correlation float64
		for d, v := range p.atoms.Row(j) {
			correlation += float64(v) * residual[d]
		}
		if value != 0 {
			worstDrift = max(worstDrift, math.Abs(correlation-math.Copysign(float64(p.penalty[j]), value)-float64(p.ridge[j])*value))
		}
		if p.signed {
			correlation = math.Abs(correlation)
		}
		slacks = append(slacks, correlation-float64(p.penalty[j]))
	}
	return squared, slacks, worstDrift
}

// checkPass runs a pass, and holds it to its twin and to its bound.
func (p *problem) checkPass(t *testing.T) {
	twin := *p.pass
	twin.now = slices.Clone(twin.now)
	got, inRange := p.pass, p.pass.Run(p.tableau, 0) == Settled
	twin.wanted = got.wanted
	passGo(&twin, p.tableau)
	if !inRange || !slices.Equal(got.now, twin.now) || got.best != twin.best || got.top() != twin.top() ||
		slices.Min(got.lowest[:]) != twin.lowest[0] || got.largest != twin.largest {
		t.Fatal("the pass differs from its twin")
	}
	testkit.WantNear(t, "the mass", got.Mass(), float64(twin.mass), 1e-4)
	_, slacks, _ := p.exact()
	bound := float64(got.Error(p.tableau))
	for j, slack := range slacks {
		if !math.IsInf(slack, 0) {
			testkit.WantNear(t, "a slack", float32(got.excess(j, got.limits))*got.perUnit, slack, bound)
		}
	}
}

func (p *problem) checkNear(t *testing.T) {
	const margin = 0.03
	_, slacks, _ := p.exact()
	bound, near := float64(p.pass.Error(p.tableau)), p.pass.AppendNear(nil, margin, p.tableau)
	for j, slack := range slacks {
		lane, member := p.pass.Lane(int32(j))
		listed := slices.Contains(near, int32(j))
		if (!member || !p.tableau.IsActive(lane)) && (listed && slack < -margin-bound-2e-4 || !listed && slack > bound-margin) {
			t.Fatalf("atom %d has a slack of %g; listed as near: %v", j, slack, listed)
		}
	}
}

func TestEachStepAgreesWithFloat64(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		widest, left := 0, 0
		for seed := range 15 {
			p := randomProblem(seed)
			b := p.tableau
			for p.checkPass(t); p.pass.Violated(); p.checkPass(t) {
				if !p.pass.Admit(b) || b.Settle() != Settled {
					t.Fatalf("seed %d: the pivots failed", seed)
				}
				_, slacks, drift := p.exact()
				testkit.WantNear(t, "the drift after pivots", drift, 0, 2e-3)
				for lane := range uint(b.Size) {
					if slack := slacks[b.atom[lane]]; !b.IsActive(lane) && slack > 2e-3 {
						t.Fatalf("seed %d: lane %d is left with a slack of %g", seed, lane, slack)
					}
				}
			}
			p.checkNear(t)
			p.residual.Measure(b)
			p.residual.Mark()
			squared, _, before := p.exact()
			testkit.WantNear(t, "the squared residual", p.residual.Squared, squared, 1e-6)
			if float64(p.residual.WorstDrift) < before-1e-6 || p.residual.WorstDrift > 2e-3 {
				t.Errorf("seed %d: the drift is measured as %g, and is %g", seed, p.residual.WorstDrift, before)
			}
			b.Correct()
			if b.Settle() != Settled {
				t.Fatalf("seed %d: the pivots after the Newton step failed", seed)
			}
			p.residual.Measure(b)
			if _, _, after := p.exact(); after > before/10+1e-6 || !p.residual.Within(0.01) || before > 2e-5 && p.residual.Within(1e-5) {
				t.Errorf("seed %d: a Newton step takes the drift from %g to %g, and moves by %g squared", seed, before, after, p.residual.moved)
			}
			widest, left = max(widest, b.Size), left+b.Pivots-len(b.Active())
		}
		if widest <= 8*group || left == 0 {
			t.Errorf("the problems miss a path: %d lanes at most, and %d pivots undone", widest, left)
		}
	})
}

func TestPivotsSayWhenTheyCannotGoOn(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		pair := func(second, x [2]float32) *problem {
			atoms, row := kernels.NewBlock(2, 2), kernels.NewBlock(1, 2)
			atoms.Row(0)[0] = 1
			copy(atoms.Row(1), second[:])
			copy(row.Data, x[:])
			p := newProblem(atoms, row.Data, make([]float32, 2), make([]float32, 2), true)
			p.pass.Run(p.tableau, 0)
			p.pass.Admit(p.tableau)
			return p
		}
		if status := pair([2]float32{0.9998, 0.02}, [2]float32{0.99995, 0.01}).tableau.Settle(); status != Unstable {
			t.Errorf("a row between near twins gives status %d", status)
		}
		p := pair([2]float32{-0.96, 0.28}, [2]float32{0.1, 0.995})
		if p.tableau.Settle() != Settled || p.pass.Run(p.tableau, 0) == Settled {
			t.Error("a pass takes coefficients of over 3")
		}
		p = pair([2]float32{0, 1}, [2]float32{0.6, 0.8})
		p.tableau.room = 1
		if status := p.tableau.Settle(); status != Full || p.tableau.Pivots != 1 {
			t.Errorf("with room for one pivot, %d were made, with status %d", p.tableau.Pivots, status)
		}
	})
}

func TestAWarmRowDoesNotAllocate(t *testing.T) {
	p := randomProblem(4)
	allocations := testing.AllocsPerRun(2, func() {
		for p.start(); p.pass.Run(p.tableau, 0) == Settled && p.pass.Violated(); p.tableau.Settle() {
			p.pass.Admit(p.tableau)
		}
		p.residual.Measure(p.tableau)
		p.tableau.Correct()
	})
	if allocations > 0 {
		t.Errorf("a row takes %g allocations", allocations)
	}
}
